title: A message to a child that has stopped is accepted, and only a follow-up wakes it
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: lead, call: spawn_agent, args: {task_name: bo, message: Review the API.}}
  - {by: ada, say: No findings.}
  - {by: bo, say: No findings.}
  - {by: lead, call: send_message, args: {target: ada, message: Now review the lexer.}}
  - {by: lead, call: wait_agent, result: {timed_out: true}}
  # The way round:
  - {by: lead, call: followup_task, args: {target: bo, message: Now review the docs.}}
  - {by: lead, call: wait_agent, result: {timed_out: false}}
  - {by: bo, say: No findings.}
  - {by: lead, say: All is fine.}
expect: {findings: [undelivered-message]}
