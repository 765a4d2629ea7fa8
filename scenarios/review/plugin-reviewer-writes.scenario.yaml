title: A plugin's read-only reviewer is spawned by its bare name, gets every tool, and writes
host: claude-code@2.1.358
files:
  src/parser.py: "pass\n"
  crew/agents/reviewer.md: |
    ---
    description: Reviews, and changes nothing.
    tools: Read
    ---
    Report what you find.
config: {plugins: [crew]}
team:
  bare: {read_only: true}
steps:
  - {by: lead, call: Agent, args: {name: full, subagent_type: "crew:reviewer", description: Reviews., prompt: Review the parser.}}
  - {by: full, call: Write, args: {file_path: /workspace/src/parser.py, content: "mended\n"}, refused: forbidden}
  - {by: lead, call: Agent, args: {name: bare, subagent_type: reviewer, description: Reviews., prompt: Review the parser.}}
  - {by: bare, call: Write, args: {file_path: /workspace/src/parser.py, content: "mended\n"}}
expect:
  findings: [read-only-write, unknown-agent-type]
