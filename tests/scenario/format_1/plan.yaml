version: 1
title: A plan with a fake of the project's own
host: [dsh, claude-code]
plan:
  parser: {by: impl, writes: [src/parser]}
  review: {by: checker, after: [parser]}
team: {lead: greeter}
faults: [model-error]
expect: {outcome: delivered}
