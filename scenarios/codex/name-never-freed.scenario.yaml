title: A child that has failed keeps its name, and a follow-up revives it
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: ada, fault: model-error}
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Again.}, refused: name-taken}
  # The way round:
  - {by: lead, call: followup_task, args: {target: ada, message: Try again.}}
  - {by: ada, say: No findings.}
  - {by: lead, call: wait_agent}
  - {by: lead, say: It is fine.}
