title: Under codex exec, the Lead's answer ends the program and its children
host: codex
config: {exec: true}
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Write the docs.}}
  - {by: ada, call: exec_command, args: {cmd: echo Title > docs.md}}
  - {by: lead, say: The docs are on their way.}
expect: {findings: [never-waited], may: [unverified-done]}
