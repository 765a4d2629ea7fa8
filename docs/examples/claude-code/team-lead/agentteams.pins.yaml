# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: claude-code
pins:
  board-before-spawn:
    under: ["Lead a team", "Start"]
    text: "board before ... Add blockers"
    forbidden: false
  clean-shutdown:
    under: ["Lead a team", "Finish"]
    text: "teammate to shut down ... whole answer ... no thanks"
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
    text: "it may write ... share a path, make one wait"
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
    text: "for its status ... clear its owner"
    forbidden: false
  replan-stranded:
    under: ["Lead a team", "Supervise"]
    text: "a replacement ... three failures"
    forbidden: false
  verify-before-accept:
    under: ["Lead a team", "Finish"]
    text: "files before ... out again ... project's tests"
    forbidden: false
  wake-on-unblock:
    under: ["Lead a team", "Supervise"]
    text: "tell its worker"
    forbidden: false
