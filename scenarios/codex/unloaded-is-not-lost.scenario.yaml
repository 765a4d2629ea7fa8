title: A child that is missing from list_agents has finished and been unloaded
host: codex
limits: {active: 1}
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: ada, say: No findings.}
  - {by: lead, call: spawn_agent, args: {task_name: bo, message: Review the API.}}
  - {by: bo, say: No findings.}
  - {by: lead, call: list_agents, result: {agents: [{agent_name: /root}, {agent_name: /root/bo}]}}
  # The way round: go by the final answers. A follow-up still reaches it.
  - {by: lead, call: followup_task, args: {target: ada, message: Now review the lexer.}}
  - {by: ada, say: No findings.}
  - {by: lead, call: wait_agent}
  - {by: lead, say: All is fine.}
