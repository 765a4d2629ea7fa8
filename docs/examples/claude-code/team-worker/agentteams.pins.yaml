# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: claude-code
pins:
  claim-before-work:
    under: ["Work as a teammate", "Take the task"]
    text: "Claim the task before you write anything, by starting it without naming an owner: that makes it yours only if nobody has it. If the result does not list `owner` among the updated fields, go on only if `TaskList` shows the task as yours. The notice of your own claim needs no answer."
    forbidden: false
  complete-task:
    under: ["Work as a teammate", "Hand it back"]
    text: "When the work is done and tested, set the task's status to `completed`. If you cannot finish it, leave it uncompleted and say why."
    forbidden: false
  report-before-idle:
    under: ["Work as a teammate", "Hand it back"]
    text: "Before you end your turn, always send the Lead the task number, the outcome (DONE, FAILED or a question) and every file that you changed, even by mistake. See that the result reports success, and then change nothing more."
    forbidden: false
  stay-in-scope:
    under: ["Work as a teammate", "Do the work"]
    text: "Write only the files and folders that the task names. If the work needs another, ask the Lead first."
    forbidden: false
