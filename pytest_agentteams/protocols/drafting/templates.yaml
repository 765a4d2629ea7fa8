# The teams that `agentteams protocol` starts from. Each `says` is a sentence that a skill of this
# shape would have, and a real sentence that fits all the `clues` is offered as a guess. A rule with
# `only` is for the hosts that can `wait`, that `dismiss`, or that have `no board`.

pipeline:
  summary: Tasks wait on a board, and the Lead wakes each owner
  members: [researcher, builder, tester]
  rules:
    lead:
      - {when: start, do: [file, assign, spawn all],
         says: "Create the tasks with their dependencies and owners, then spawn the teammates.",
         clues: [spawn|launch, task, creat|board|before|then]}
      - {when: ready, if: idle, do: order owner,
         says: "When a task is unblocked and its owner is idle, message the owner.",
         clues: [unblock|blocker|dependen, message|wake|tell|notif]}
      - &retry {when: FAILED, do: order sender, max: 2, then: give-up,
         says: "Have a failed task retried twice, then escalate to the user.",
         clues: [fail|blocked, retr|again|escalat|replace|reassign]}
      - &resume {when: error, if: owed, do: order sender, max: 2, then: give-up,
         says: "If a teammate crashes with an error, message it to resume.",
         clues: [crash|error|model fail|dies, teammate|agent|worker|owner]}
      - &wait {when: waiting, do: wait, only: wait,
         says: "While teammates are running, wait for them with a timeout.",
         clues: [wait, timeout|while|running]}
      - &nudge {when: quiet, if: owed, do: order owner, max: 2, then: give-up,
         says: "If everyone has stopped and work is still open, ask its owner for the status.",
         clues: [idle|stopped|stuck|stall|silent, status|nudge|ask|check|message]}
      - &finish {when: all done, do: finish,
         says: "When all tasks are complete, give the user the final summary.",
         clues: [summar|final|results|synthes, user|all|answer]}
      - &dismiss {when: all done, do: dismiss all, only: dismiss,
         says: "Send each teammate a shutdown request.",
         clues: [shutdown|shut down, each|all|every]}
    teammate:
      - {when: ready, do: [claim, work], says: "Claim your task once it is unblocked, and do it.",
         clues: [claim, task]}
      - &complete {when: done, do: [complete, tell lead DONE],
         says: "Mark the task completed, and report to the lead.",
         clues: [mark|set, complete]}
      - &fail {when: failed, do: tell lead FAILED,
         says: "If you are blocked or cannot finish, tell the lead.",
         clues: [blocked|cannot|fail|stuck, tell|message|report|say|notif]}

swarm:
  summary: A pool of like workers claim tasks from a board
  members: [worker]
  has_pool: true
  rules:
    lead:
      - {when: start, do: [file, spawn all],
         says: "Create the pool of tasks, then spawn the workers in parallel.",
         clues: [spawn|launch, worker|parallel|pool|task]}
      - {when: ready, if: idle, do: order owner, only: no board,
         says: "Hand the next task to a worker that is free.",
         clues: [assign|dispatch|hand|give, task|worker]}
      - *retry
      - *resume
      - *wait
      - *nudge
      - *finish
      - *dismiss
    teammate:
      - {when: ready, do: [claim, work], says: "Find a pending task with no owner, and claim it.",
         clues: [claim, task]}
      - *complete
      - *fail

hub:
  summary: The Lead hands out each task, and has it reviewed
  members: [builder-1, builder-2]
  rules:
    lead:
      - {when: ready, do: order owner, says: "Dispatch an implementer for each task that is ready.",
         clues: [dispatch|assign|delegat|hand out, task]}
      - {when: BUILT, do: order reviewer, says: "Send the finished work to the reviewer.",
         clues: [review, dispatch|send|spawn|after|once]}
      - {when: APPROVED, do: complete, says: "Mark the task complete once the review passes.",
         clues: [review|approv, complete|accept|done]}
      - {when: REJECTED, do: order owner, max: 3, then: give-up,
         says: "Have the author fix the issues, for three review rounds at most.",
         clues: [fix|rework|revis, review|issue|finding|round]}
      - *retry
      - *resume
      - *wait
      - *nudge
      - *finish
      - *dismiss
    teammate:
      - {when: done, do: tell lead BUILT, says: "Report to the lead when your work is done.",
         clues: [report|send|message, done|finish|complete]}
      - *fail
    reviewer:
      - {when: ready, do: review, says: "Review the work against its requirements.",
         clues: [review|verif, against|spec|requirement|diff]}
      - {when: approved, do: tell lead APPROVED, says: "Approve the work if it passes.",
         clues: [approv, review|pass|verdict]}
      - {when: rejected, do: tell lead REJECTED, says: "Report the issues that you found.",
         clues: [issue|finding|reject, report|list|send]}

relay:
  summary: With no board, the Lead starts each stage in turn
  members: [analyst, builder, tester]
  rules:
    lead:
      - {when: ready, do: order owner,
         says: "Start the next stage once the previous phase has delivered its output.",
         clues: [next|then|after, stage|phase|step|role]}
      - *retry
      - *resume
      - *wait
      - *nudge
      - *finish
      - *dismiss
    teammate:
      - {when: ready, do: work, says: "Do the work that your prompt describes.",
         clues: [prompt, work|task]}
      - {when: done, do: tell lead DONE, says: "Report your result to the lead.",
         clues: [report|send|return, result|output|done]}
      - *fail
