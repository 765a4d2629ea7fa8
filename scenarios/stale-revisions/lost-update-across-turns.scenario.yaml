title: A woken teammate has forgotten what it read, so its stale write goes through
host: claude-code@2.1.358
files: {config.txt: "timeout=30\nretries=1\n"}
steps:
  - {by: lead, call: Agent, args: {name: ada, description: Tunes., prompt: Look at the retries.}}
  - {by: lead, call: Agent, args: {name: bo, description: Tunes., prompt: Raise the timeout.}}
  - {by: ada, call: Read, args: {file_path: /workspace/config.txt}}
  - {by: ada, say: There is one retry.}
  - {by: bo, call: Edit, args: {file_path: /workspace/config.txt, old_string: "30", new_string: "60"}}
  - {by: lead, call: SendMessage, args: {to: ada, message: Make it two.}}
  - {by: ada, call: Write, args: {file_path: /workspace/config.txt, content: "timeout=30\nretries=2\n"}}
expect:
  findings: [lost-update]
  may: [two-writers]
