# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: dsh
pins:
  board-before-spawn:
    under: ["Lead a team", "Start"]
    text: "Put the tasks on the board before you spawn anyone, so that each prompt can cite a task by its id. Say in each description what done looks like. The prompt is the whole briefing: send no greeting after it."
    forbidden: false
  clean-shutdown:
    under: ["Lead a team", "Finish"]
    text: "Give your final answer only when `list_agents` shows nobody running, and interrupt a teammate that keeps going after its work is accepted. Completed tasks need no release, and there is no team to tear down."
    forbidden: false
  correct-drift:
    under: ["Lead a team", "Supervise"]
    text: "If a report lists a file outside the task's scopes, have its author undo that change, then read the file to see that it is undone."
    forbidden: false
  delegate-search:
    under: ["Lead a team", "Plan"]
    text: "Leave searching the code to the teammates. If you cannot plan without it, make the search a task."
    forbidden: false
  disjoint-scopes:
    under: ["Lead a team", "Plan"]
    text: "Give each task its own files or folders in `write_scopes`, as plain paths. The host does not enforce them, so when two tasks share a path, make one wait for the other with `blocked_by`."
    forbidden: false
  minimal-roster:
    under: ["Lead a team", "Plan"]
    text: "Spawn only teammates for whom you have a task, and keep no spares. If the user wants no team, do the work yourself and skip the rest of this skill."
    forbidden: false
  reassign-stalled-owner:
    under: ["Lead a team", "Supervise"]
    text: "If an owner has stopped with its task in progress, ask it for its status, and ask once more if its model failed. If that brings nothing, read the task, `reassign` it at the revision you read, and message the new owner, who must not claim it. Use `interrupt_agent` first only on an owner that is still running and has been silent far longer than its task needs. If the work was reported and only the board is behind, check the work and complete the task yourself."
    forbidden: false
  replan-stranded:
    under: ["Lead a team", "Supervise"]
    text: "When a task fails, create a replacement and point every dependent at it with `set_dependencies`. After three failures of the same work, ask the user."
    forbidden: false
  respect-caps:
    under: ["Lead a team", "Start"]
    text: "When a call is refused at a limit, do not repeat it until something has made room. If the roster is full, give the task to a teammate who has finished. If too many are running, wait for one to stop, and spawn under a new name, since the failed spawn used up the old one. If the board is full, delete accepted tasks, dependents first."
    forbidden: false
  verify-before-accept:
    under: ["Lead a team", "Finish"]
    text: "A report of DONE is a claim. Read the task's files before you accept it. If the work is not there, `reopen` the task, which leaves it unowned, and tell a teammate to claim it again. When all tasks are accepted, run the project's tests yourself."
    forbidden: false
  wait-for-team:
    under: ["Lead a team", "Supervise"]
    text: "While teammates run, block in `wait_agent({timeout_ms: 60000})`, and lengthen the timeout after each silence. When it returns, read your mail and call `list_agents`. Do not poll the board, and do not wait when nobody is running."
    forbidden: false
  wake-on-unblock:
    under: ["Lead a team", "Supervise"]
    text: "The board wakes nobody. When you accept a task's last blocker, tell its worker with `send_message`, or spawn one for it."
    forbidden: false
