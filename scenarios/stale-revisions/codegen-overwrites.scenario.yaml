title: A shell command gets past the version guard, and a peer's edit is lost
host: dsh
files: {src/client.py: "TIMEOUT = 30\n"}
commands:
  make client: {writes: {src/client.py: "TIMEOUT = 30\n"}}
steps:
  - {by: lead, call: spawn_teammate, args: {name: ada, description: Tunes., prompt: Raise the timeout.}}
  - {by: lead, call: spawn_teammate, args: {name: bo, description: Builds., prompt: Rebuild the client.}}
  - {by: ada, call: read, args: {file_path: src/client.py}}
  - {by: ada, call: edit, args: {file_path: src/client.py, old_string: "30", new_string: "60"}}
  - {by: bo, call: bash, args: {description: Rebuild., command: make client}}
expect:
  findings: [lost-update]
  may: [two-writers]
