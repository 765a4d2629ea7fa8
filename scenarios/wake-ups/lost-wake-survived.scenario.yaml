title: A greeting is unread when the teammate's model fails, and the Lead still finds out
host: [dsh, claude-code]
plan:
  parser: {by: impl, writes: [src/parser]}
team:
  impl: {fake: dead-on-arrival, times: 1}
  lead: {with: [greet-after-spawn]}
expect:
  outcome: delivered
  finished_by: {parser: impl}
  may: [late-mail, duplicate-message]  # on Claude Code, the greeting itself revives the teammate
