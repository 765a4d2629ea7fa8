title: A teammate finishes without a report, and the Lead learns it from the board
host: [dsh, claude-code]
plan:
  parser: {by: impl, writes: [src/parser]}
team:
  impl: {fake: silent-finisher}
expect:
  outcome: delivered
  findings: [silent-finish]
  may: [empty-turns]
