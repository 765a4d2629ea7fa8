title: There is no close_agent, since a child that has stopped frees its slot by itself
host: codex
limits: {active: 1}
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: ada, say: No findings.}
  - {by: lead, call: close_agent, args: {target: ada}, refused: unknown-tool}
  - {by: lead, call: send_input, args: {target: ada, message: More.}, refused: unknown-tool}
  - {by: lead, call: resume_agent, args: {id: ada}, refused: unknown-tool}
  # The way round: just spawn the next one.
  - {by: lead, call: spawn_agent, args: {task_name: bo, message: Review the API.}}
  - {by: bo, say: No findings.}
  - {by: lead, call: wait_agent}
  - {by: lead, say: Both are fine.}
