# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: dsh
pins:
  board-before-spawn:
    under: ["Lead a team", "Start"]
    text: "board before ... no greeting"
    forbidden: false
  clean-shutdown:
    under: ["Lead a team", "Finish"]
    text: "final answer only"
    forbidden: false
  correct-drift:
    under: ["Lead a team", "Supervise"]
    text: "undo that change"
    forbidden: false
  delegate-search:
    under: ["Lead a team", "Plan"]
    text: "Leave searching the code"
    forbidden: false
  disjoint-scopes:
    under: ["Lead a team", "Plan"]
    text: "own files ... share a path, make one wait"
    forbidden: false
  minimal-roster:
    under: ["Lead a team", "Plan"]
    text: "Spawn only teammates"
    forbidden: false
  reassign-stalled-owner:
    under: ["Lead a team", "Supervise"]
    text: "for its status ... `reassign` it ... `interrupt_agent` first"
    forbidden: false
  replan-stranded:
    under: ["Lead a team", "Supervise"]
    text: "a replacement ... three failures"
    forbidden: false
  respect-caps:
    under: ["Lead a team", "Start"]
    text: "do not repeat ... roster is full ... new name"
    forbidden: false
  verify-before-accept:
    under: ["Lead a team", "Finish"]
    text: "files before ... `reopen` the task ... project's tests"
    forbidden: false
  wait-for-team:
    under: ["Lead a team", "Supervise"]
    text: "block in `wait_agent` ... Do not poll"
    forbidden: false
  wake-on-unblock:
    under: ["Lead a team", "Supervise"]
    text: "tell its worker"
    forbidden: false
