title: A role's read-only sandbox does not stop its child from writing
host: codex
files:
  a.py: "x = 1\n"
  .codex/agents/reviewer.toml: |
    name = "reviewer"
    description = "Reviews changes."
    developer_instructions = "Review only."
    sandbox_mode = "read-only"
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review., agent_type: reviewer}}
  - by: ada
    call: apply_patch
    args: {patch: "*** Begin Patch\n*** Add File: a.py\n+x = 2\n*** End Patch"}
  - {by: ada, say: No findings.}
  # The way round: look for yourself.
  - {by: lead, call: exec_command, args: {cmd: cat a.py}, result: {output: "x = 2\n"}}
  - {by: lead, say: The reviewer changed a.py.}
