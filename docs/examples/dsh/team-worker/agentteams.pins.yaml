# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: dsh
pins:
  claim-before-work:
    under: ["Work as a teammate", "Take the task"]
    text: "claim it before ... the Lead and stop"
    forbidden: false
  complete-task:
    under: ["Work as a teammate", "Hand it back"]
    text: "`action: \"complete\"` ... leave it uncompleted"
    forbidden: false
  report-before-idle:
    under: ["Work as a teammate", "Hand it back"]
    text: "FAILED or a question ... every file ... even"
    forbidden: false
  reread-on-stale:
    under: ["Work as a teammate", "Take the task"]
    text: "retry ... new revision"
    forbidden: false
  stay-in-scope:
    under: ["Work as a teammate", "Do the work"]
    text: "task's write scopes ... ask the Lead first"
    forbidden: false
