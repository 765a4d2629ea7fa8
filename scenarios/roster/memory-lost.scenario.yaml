title: The Lead forgets that it has a team, and sets one up again
host: [dsh, claude-code]
plan:
  parser: {by: impl, writes: [src/parser], takes: 60}
team:
  lead: {fake: forgetful-lead}
expect:
  findings: [duplicate-spawn]
  may: [empty-turns, lost-update, overlapping-scopes, unverified-done]
