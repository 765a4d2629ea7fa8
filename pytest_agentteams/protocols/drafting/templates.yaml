# The teams that `agentteams protocol` starts from. Each `says` is a sentence that a skill of this
# shape would have. A rule with `only` is for the hosts that can `wait`, or those that `dismiss`.

pipeline:
  summary: Tasks wait for each other on a board, and the Lead wakes each owner in turn
  members: [researcher, builder, tester]
  rules:
    lead:
      - {when: start, do: [file, assign, spawn all],
         says: "Create the tasks with their dependencies and owners, then spawn the teammates."}
      - {when: ready, if: idle, do: order owner,
         says: "When a task is unblocked and its owner is idle, message the owner."}
      - &retry {when: FAILED, do: order sender, max: 2, then: give-up,
         says: "Have a failed task retried twice, then escalate to the user."}
      - &resume {when: error, if: owed, do: order sender, max: 2, then: give-up,
         says: "If a teammate crashes with an error, message it to resume."}
      - &wait {when: waiting, do: wait, only: wait,
         says: "While teammates are running, wait for them with a timeout."}
      - &nudge {when: quiet, if: owed, do: order owner, max: 2, then: give-up,
         says: "If everyone has stopped and work is still open, ask its owner for the status."}
      - &finish {when: all done, do: finish,
         says: "When all tasks are complete, give the user the final summary."}
      - &dismiss {when: all done, do: dismiss all, only: dismiss,
         says: "Send each teammate a shutdown request."}
    teammate:
      - {when: ready, do: [claim, work], says: "Claim your task once it is unblocked, and do it."}
      - &complete {when: done, do: [complete, tell lead DONE],
         says: "Mark the task completed, and report to the lead."}
      - &fail {when: failed, do: tell lead FAILED,
         says: "If you are blocked or cannot finish, tell the lead."}

swarm:
  summary: A pool of like workers claim tasks from a board
  members: [worker]
  has_pool: true
  rules:
    lead:
      - {when: start, do: [file, spawn all],
         says: "Create the pool of tasks, then spawn the workers in parallel."}
      - *retry
      - *resume
      - *wait
      - *nudge
      - *finish
      - *dismiss
    teammate:
      - {when: ready, do: [claim, work], says: "Find a pending task with no owner, and claim it."}
      - *complete
      - *fail

hub:
  summary: The Lead hands out each task, and has a reviewer judge it before it counts as done
  members: [builder-1, builder-2]
  rules:
    lead:
      - {when: ready, do: order owner, says: "Dispatch an implementer for each task that is ready."}
      - {when: BUILT, do: order reviewer, says: "Send the finished work to the reviewer."}
      - {when: APPROVED, do: complete, says: "Mark the task complete once the review passes."}
      - {when: REJECTED, do: order owner, max: 3, then: give-up,
         says: "Have the author fix the issues, for three review rounds at most."}
      - *retry
      - *resume
      - *wait
      - *nudge
      - *finish
      - *dismiss
    teammate:
      - {when: done, do: tell lead BUILT, says: "Report to the lead when your work is done."}
      - *fail
    reviewer:
      - {when: ready, do: review, says: "Review the work against its requirements."}
      - {when: approved, do: tell lead APPROVED, says: "Approve the work if it passes."}
      - {when: rejected, do: tell lead REJECTED, says: "Report the issues that you found."}

relay:
  summary: There is no board, and the Lead starts each stage when the one before has reported
  members: [analyst, builder, tester]
  rules:
    lead:
      - {when: ready, do: order owner,
         says: "Start the next stage once the previous phase has delivered its output."}
      - *retry
      - *resume
      - *wait
      - *nudge
      - *finish
      - *dismiss
    teammate:
      - {when: ready, do: work, says: "Do the work that your prompt describes."}
      - {when: done, do: tell lead DONE, says: "Report your result to the lead."}
      - *fail
