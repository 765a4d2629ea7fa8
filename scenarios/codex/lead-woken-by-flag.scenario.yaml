title: With the feature wake_on_agent_messages, an answer wakes the Lead
host: codex
config: {wake_on_agent_messages: true}
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: lead, say: I will report when the review is in.}
  - {by: ada, say: It loses the last field.}
  - {by: lead, say: The parser loses the last field.}
