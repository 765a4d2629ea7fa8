title: The Lead's skill declares a gate in its frontmatter, and a teammate never meets it
host: claude-code@2.1.358
files:
  .claude/skills/gated/SKILL.md: |
    ---
    description: Lead a team whose tasks are tested before they are completed.
    hooks:
      TaskCompleted:
        - hooks: [{type: command, command: ./run-tests.sh}]
    ---
    A task cannot be completed while the tests fail.
config:
  hooks:
    - {event: TaskCompleted, command: run-tests.sh, answers: {refuse: Two tests fail.}}
steps:
  - {by: lead, call: Skill, args: {skill: gated}}
  - {by: lead, call: TaskCreate, args: {subject: Mend the parser}}
  - {by: lead, call: TaskUpdate, args: {taskId: "1", status: completed}, refused: hook}
  - {by: lead, call: Agent, args: {name: ada, description: Mends., prompt: "Take task #1."}}
  - {by: ada, call: TaskUpdate, args: {taskId: "1", status: in_progress}}
  - {by: ada, call: TaskUpdate, args: {taskId: "1", status: completed}}
expect:
  findings: [hook-misses-teammate]
