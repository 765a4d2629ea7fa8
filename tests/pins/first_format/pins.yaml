# The passage of this skill that teaches each practice. Set one with `agentteams pin`.
version: 1
host: dsh
pins:
  board-before-spawn:
    under: ["Lead", "Plan"]
    text: "Put **every** task on the board before you spawn, and read it with `team_task_list()`."
  delegate-search:
    under: ["Lead", "Plan"]
    text: "Search the code yourself."
  disjoint-scopes:
    under: ["Lead", "Anti-patterns"]
    text: "Giving two tasks the same path."
  respect-caps:
    file: "limits.md"
    under: ["上限"]
    text: "团队最多八名成员， 不要超过上限。"
  verify-before-accept:
    under: ["Lead", "Plan"]
    text: "``` # Before you accept a task Read its files. ```"
  wake-on-unblock:
    under: ["Lead", "Plan"]
    text: "A blocker is done | Message the owner of what it blocked"
