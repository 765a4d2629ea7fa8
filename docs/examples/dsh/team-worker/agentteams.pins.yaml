# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: dsh
pins:
  claim-before-work:
    under: ["Work as a teammate", "Take the task"]
    text: "Read the task with `team_task_get`, and claim it before you write anything. If the Lead has reassigned it to you, it is yours already. If the claim is refused because the task is blocked or someone else has it, tell the Lead and stop; you will get a message when there is work."
    forbidden: false
  complete-task:
    under: ["Work as a teammate", "Hand it back"]
    text: "When the work is done and tested, mark the task with `action: \"complete\"`, at its latest revision. If you cannot finish it, leave it uncompleted and say why."
    forbidden: false
  report-before-idle:
    under: ["Work as a teammate", "Hand it back"]
    text: "Before you stop, always send the Lead the task id, the outcome (DONE, FAILED or a question) and every file that you changed, even by mistake. Then end your turn and change nothing more."
    forbidden: false
  reread-on-stale:
    under: ["Work as a teammate", "Take the task"]
    text: "If an update is refused because the task has changed, read the task again, take in what changed, and retry with the new revision. Never send the same revision twice."
    forbidden: false
  stay-in-scope:
    under: ["Work as a teammate", "Do the work"]
    text: "Write only inside the task's write scopes. If the work needs another file, ask the Lead first."
    forbidden: false
