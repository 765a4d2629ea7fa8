# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: dsh
pins:
  board-before-spawn:
    under: ["Lead a team", "Start"]
    text: "on the board before ... no greeting"
    forbidden: false
  clean-shutdown:
    under: ["Lead a team", "Finish"]
    text: "final answer ... `list_agents` shows ... interrupt"
    forbidden: false
  correct-drift:
    under: ["Lead a team", "Supervise"]
    text: "its author undo ... then read"
    forbidden: false
  delegate-search:
    under: ["Lead a team", "Plan"]
    text: "Leave searching the code"
    forbidden: false
  disjoint-scopes:
    under: ["Lead a team", "Plan"]
    text: "its own ... share a path, make one wait"
    forbidden: false
  minimal-roster:
    under: ["Lead a team", "Plan"]
    text: "Spawn only teammates"
    forbidden: false
  reassign-stalled-owner:
    under: ["Lead a team", "Supervise"]
    text: "its status ... `reassign` it ... message the new owner ... longer than its task ... complete the task"
    forbidden: false
  replan-stranded:
    under: ["Lead a team", "Supervise"]
    text: "every dependent ... `set_dependencies` ... three ... the user"
    forbidden: false
  respect-caps:
    under: ["Lead a team", "Start"]
    text: "made room ... has finished ... new name ... dependents first"
    forbidden: false
  verify-before-accept:
    under: ["Lead a team", "Finish"]
    text: "Read the task's files ... `reopen` ... claim it ... to the user ... run the project's tests"
    forbidden: false
  wait-for-team:
    under: ["Lead a team", "Supervise"]
    text: "`wait_agent` ... Do not poll"
    forbidden: false
  wake-on-unblock:
    under: ["Lead a team", "Supervise"]
    text: "tell ... worker ... or spawn"
    forbidden: false
