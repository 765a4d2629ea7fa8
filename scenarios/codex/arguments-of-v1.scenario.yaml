title: The arguments of the older tools get the whole call refused
host: codex
steps:
  - by: lead
    call: spawn_agent
    args: {task_name: ada, message: Go., fork_context: false}
    refused: invalid
  # The way round, here and after each refusal below. Without it, a child inherits everything.
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Go., fork_turns: none}}
  - by: lead
    call: followup_task
    args: {target: ada, message: Do the API first., interrupt: true}
    refused: invalid
  - {by: lead, call: interrupt_agent, args: {target: ada}, result: {previous_status: running}}
  - {by: lead, call: followup_task, args: {target: ada, message: Do the API first.}}
  - {by: lead, call: wait_agent, args: {targets: [ada]}, refused: invalid}
  - {by: lead, call: wait_agent, result: {timed_out: false}}
  - {by: ada, say: Done.}
  - {by: lead, say: Done.}
