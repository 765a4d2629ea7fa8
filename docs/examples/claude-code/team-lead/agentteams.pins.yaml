# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: claude-code
pins:
  board-before-spawn:
    under: ["Lead a team", "Start"]
    text: "on the board before ... blockers"
    forbidden: false
  clean-shutdown:
    under: ["Lead a team", "Finish"]
    text: "everyone is idle ... shut down ... `TaskStop` ... answer each time ... no thanks"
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
    text: "files or folders ... one wait ... the first is done"
    forbidden: false
  end-turn:
    under: ["Lead a team", "Supervise"]
    text: "end your turn ... Do not poll"
    forbidden: false
  minimal-roster:
    under: ["Lead a team", "Plan"]
    text: "Spawn only teammates"
    forbidden: false
  reassign-stalled-owner:
    under: ["Lead a team", "Supervise"]
    text: "its status ... stop it ... clear its owner ... take those back ... complete the task"
    forbidden: false
  replan-stranded:
    under: ["Lead a team", "Supervise"]
    text: "a replacement ... every dependent ... three ... the user"
    forbidden: false
  verify-before-accept:
    under: ["Lead a team", "Finish"]
    text: "Read the task's files ... pending ... to the user ... run the project's tests"
    forbidden: false
  wake-on-unblock:
    under: ["Lead a team", "Supervise"]
    text: "tell ... worker ... or spawn"
    forbidden: false
