title: A worker that was replaced and not killed writes under its old attempt
host: captain
styles: [quality-gates]
plan:
  cart: {by: implementer, writes: [src/cart.py]}
team: {implementer: straggler, lead: {without: [kill-before-reassign]}}
expect:
  findings: [stale-attempt, stolen-task, silent-finish]
  may: [double-work, two-writers, unverified-done, lost-update]
