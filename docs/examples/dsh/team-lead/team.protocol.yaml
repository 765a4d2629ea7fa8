# The team that this skill and team-worker teach. Asking the user ends a run, so it is `give-up`.
skill: [SKILL.md, ../team-worker/SKILL.md]
host: dsh
limits: {members: 2}
tasks:
  parser: {by: parser, writes: src/parser}
  api: {by: api, after: parser, writes: src/api}
  docs: {by: writer, after: api, writes: docs}

lead:
  - {when: start, do: file, says: on the board before}
  - {when: start, do: spawn parser, says: "spawn_teammate({name"}
  - {when: capped, do: reuse, says: roster is full}
  - {when: waiting, do: wait, says: block in wait_agent}
  - {when: DONE, do: review, says: Read the task's files}
  - {when: approved, do: order next, says: tell its worker}
  - {when: rejected, do: [reopen, order owner], max: 2, then: give-up,
     says: reopen ... third}
  - {when: FAILED, do: [reopen, order owner], max: 2, then: give-up, says: three failures}
  - {when: [idle, error], if: holding, do: order owner, max: 2, then: [stop owner, replace],
     says: ask it for its status}
  - {when: quiet, if: owed, do: order owner, max: 2, then: give-up,
     says: send ... ask the user}
  - {when: stale, do: retry, says: read it again and retry}
  - {when: strayed, do: tell sender UNDO, says: author undo}
  - {when: quiet, if: not owed, do: finish, says: your final answer}

teammate:
  - when: ready
    do:
      - call: team_task_update
        args: {task_id: $task, expected_revision: $revision, action: claim}
        as: claim
      - work
    says: claim it before
  - {when: stale, do: retry, says: retry with the new}
  - {when: done, do: complete, says: "action: complete"}
  - when: done
    do: {call: send_message, args: {target: lead, message: DONE}, as: tell lead DONE}
    says: "target: lead"
  - {when: failed, do: tell lead FAILED, says: always send the Lead}
  - {when: UNDO, do: undo, says: author undo}

expect:
  order:
    - file before spawn
    - claim before work
    - approved before finish
