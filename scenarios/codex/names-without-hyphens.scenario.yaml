title: A child's name has only small letters, digits and underscores
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: code-review, message: Go.}, refused: invalid}
  - {by: lead, call: spawn_agent, args: {task_name: IMPL-001, message: Go.}, refused: invalid}
  # The way round:
  - {by: lead, call: spawn_agent, args: {task_name: impl_001, message: Go.}}
  - {by: impl_001, say: Done.}
  - {by: lead, call: wait_agent}
  - {by: lead, say: Done.}
