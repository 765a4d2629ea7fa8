# The team that this skill and team-worker teach. Asking the user ends a run, so it is `give-up`.
skill: [SKILL.md, ../team-worker/SKILL.md]
host: claude-code
tasks:
  parser: {by: parser, writes: src/parser}
  docs: {by: writer, after: parser, writes: docs}

lead:
  - {when: start, do: file, says: on the board before}
  - {when: start, do: spawn parser, says: "Agent({name"}
  - {when: DONE, do: review, says: Read the task's files}
  - {when: approved, do: order next, says: tell its worker}
  - {when: rejected, do: [reopen, order owner], max: 2, then: give-up,
     says: hand it out again ... third}
  - {when: FAILED, do: [reopen, order owner], max: 2, then: give-up, says: three failures}
  - {when: [idle, error], if: holding, do: order owner, max: 2, then: [stop owner, replace],
     says: ask it for its status}
  - {when: quiet, if: owed, do: order owner, max: 2, then: give-up,
     says: send ... ask the user}
  - {when: strayed, do: tell sender UNDO, says: author undo}
  - {when: quiet, if: not owed, do: finish, says: answer each time}
  # A teammate leaves only if it approves, so this quotes the worker. A pin holds the Lead's half.
  - {when: quiet, if: not owed, do: dismiss all, says: approve ... id}

teammate:
  - when: ready
    do: [{call: TaskUpdate, args: {taskId: $task, status: in_progress}, as: claim}, work]
    says: without naming
  - {when: done, do: complete, says: status to completed}
  - when: done
    do: {call: SendMessage, args: {to: team-lead, summary: Done, message: DONE}, as: tell lead DONE}
    says: "to: team-lead, summary"
  - {when: failed, do: tell lead FAILED, says: always send the Lead}
  - {when: UNDO, do: undo, says: author undo}

expect:
  order:
    - file before spawn
    - claim before work
    - approved before finish
