title: A Lead that stays in wait_agent gets the answer, even under codex exec
host: codex
config: {exec: true}
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: lead, call: wait_agent, args: {timeout_ms: 600000}, result: {timed_out: false}}
  - {by: ada, say: It loses the last field.}
  - {by: lead, say: The parser loses the last field.}
