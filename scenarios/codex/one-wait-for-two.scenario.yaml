title: One wait takes in two answers, so a wait for each child blocks until its timeout
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Review the parser.}}
  - {by: lead, call: spawn_agent, args: {task_name: bo, message: Review the API.}}
  - {by: ada, say: No findings.}
  - {by: bo, say: No findings.}
  - {by: lead, call: wait_agent, result: {timed_out: false}}
  - {by: lead, call: wait_agent, args: {timeout_ms: 3600000}, result: {timed_out: true}}
  # The way round: count the answers, or look who runs before each wait.
  - by: lead
    call: list_agents
    args: {path_prefix: bo}
    result: {agents: [{agent_status: {completed: No findings.}}]}
  - {by: lead, say: Both are fine.}
