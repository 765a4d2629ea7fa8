title: A stale write is refused once, and the same write then replaces a peer's change
host: claude-code@2.1.358
steps:
  - {by: lead, call: Agent, args: {name: ada, description: Writes., prompt: Keep the notes.}}
  - {by: lead, call: Agent, args: {name: bo, description: Writes., prompt: Add to the notes.}}
  - {by: ada, call: Write, args: {file_path: /workspace/notes.txt, content: "one\n"}}
  - {by: bo, call: Edit, args: {file_path: /workspace/notes.txt, old_string: one, new_string: "one\nbo"}}
  - {by: ada, call: Write, args: &again {file_path: /workspace/notes.txt, content: "one\ntwo\n"}, refused: stale-file}
  - {by: ada, call: Write, args: *again}
expect:
  findings: [lost-update]
  may: [two-writers]
