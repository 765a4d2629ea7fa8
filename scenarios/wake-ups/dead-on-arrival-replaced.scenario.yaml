title: A teammate is on the roster and never makes a call, so the Lead spawns a stand-in
host: [dsh, claude-code]
plan:
  parser: {by: impl, writes: [src/parser]}
team:
  impl: {fake: dead-on-arrival}
expect:
  outcome: delivered
  finished_by: {parser: impl-2}
  may: [no-shutdown, refused-cleanup]  # where nothing can stop a teammate that never answers
