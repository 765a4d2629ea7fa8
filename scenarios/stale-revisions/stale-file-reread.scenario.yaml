title: A write over a peer's change is refused, and goes through after a fresh read
host: dsh
files: {config.txt: "timeout=30\nretries=1\n"}
steps:
  - {by: lead, call: spawn_teammate, args: {name: ada, description: Tunes., prompt: Raise the timeout.}}
  - {by: lead, call: spawn_teammate, args: {name: bo, description: Tunes., prompt: Add a retry.}}
  - {by: ada, call: read, args: {file_path: config.txt}}
  - {by: bo, call: read, args: {file_path: config.txt}}
  - {by: ada, call: edit, args: {file_path: config.txt, old_string: "30", new_string: "60"}}
  - {by: bo, call: write, args: {file_path: config.txt, content: "timeout=30\nretries=2\n"}, refused: FS_STALE_VERSION}
  - {by: bo, call: read, args: {file_path: config.txt}, result: timeout=60}
  - {by: bo, call: write, args: {file_path: config.txt, content: "timeout=60\nretries=2\n"}}
expect: {may: [two-writers]}
