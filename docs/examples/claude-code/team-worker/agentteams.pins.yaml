# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: claude-code
pins:
  claim-before-work:
    under: ["Work as a teammate", "Take the task"]
    text: "open blockers ... the Lead ... Claim the task before ... without naming ... go on only"
    forbidden: false
  complete-task:
    under: ["Work as a teammate", "Hand it back"]
    text: "status to `completed` ... leave it uncompleted"
    forbidden: false
  report-before-idle:
    under: ["Work as a teammate", "Hand it back"]
    text: "FAILED or a question ... every file ... even ... change nothing"
    forbidden: false
  stay-in-scope:
    under: ["Work as a teammate", "Do the work"]
    text: "files and folders ... ask the Lead first"
    forbidden: false
