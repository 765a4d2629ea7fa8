# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: claude-code
pins:
  board-before-spawn:
    under: ["Lead a team", "Start"]
    text: "Put the tasks on the board before you spawn anyone, so that each prompt can cite a task by its number. Add blockers afterwards with `TaskUpdate`. They are advice: the host lets anyone start a blocked task."
    forbidden: false
  clean-shutdown:
    under: ["Lead a team", "Finish"]
    text: "Once you have read every report and everyone is idle, ask each teammate to shut down, and use `TaskStop` on any that ends a turn without leaving. Give your whole answer each time that you stop for them, since the last one to leave may not wake you. Send no thanks: text brings a teammate back."
    forbidden: false
  correct-drift:
    under: ["Lead a team", "Supervise"]
    text: "If a report lists a file that is not its task's, have its author undo that change, then read the file to see that it is undone."
    forbidden: false
  delegate-search:
    under: ["Lead a team", "Plan"]
    text: "Leave searching the code to the teammates. If you cannot plan without it, make the search a task."
    forbidden: false
  disjoint-scopes:
    under: ["Lead a team", "Plan"]
    text: "Name in each task's description the files or folders that it may write. Nothing locks a file, so when two tasks share a path, make one wait for the other, and do not hand it out until the first is done."
    forbidden: false
  end-turn:
    under: ["Lead a team", "Supervise"]
    text: "While teammates work, end your turn. Mail reaches you only between turns, and it wakes you. Do not poll the board or sleep. An idle notice is normal, and means only that a turn has ended."
    forbidden: false
  minimal-roster:
    under: ["Lead a team", "Plan"]
    text: "Spawn only teammates for whom you have a task, and keep no spares. If the user wants no team, do the work yourself and skip the rest of this skill."
    forbidden: false
  reassign-stalled-owner:
    under: ["Lead a team", "Supervise"]
    text: "If an owner goes idle with its task in progress and no report, ask it for its status, and ask once more if its model failed. If that brings nothing, set the task back to pending, clear its owner and give it to another teammate. A teammate that you stop keeps its tasks, so take those back too. If the work was reported and only the board is behind, check the work and complete the task yourself."
    forbidden: false
  replan-stranded:
    under: ["Lead a team", "Supervise"]
    text: "When a task fails, create a replacement, add it as a blocker of every dependent, and delete the failed task. After three failures of the same work, ask the user."
    forbidden: false
  verify-before-accept:
    under: ["Lead a team", "Finish"]
    text: "A report of DONE is a claim. Read the task's files before you accept it. If the work is not there, set the task back to pending and hand it out again; a finished board is wiped within seconds, so you may have to create it anew. When all tasks are accepted, run the project's tests yourself."
    forbidden: false
  wake-on-unblock:
    under: ["Lead a team", "Supervise"]
    text: "A finished blocker wakes nobody. When you accept a task's last blocker, tell its worker with `SendMessage`, or spawn one for it."
    forbidden: false
