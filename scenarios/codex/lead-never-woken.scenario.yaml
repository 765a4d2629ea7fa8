title: A Lead that spawns and ends its turn is never woken
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: lead, say: I will report when the review is in.}
  - {by: ada, say: It loses the last field.}
expect: {findings: [never-waited]}
