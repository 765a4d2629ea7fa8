title: Three children run at once, so the fourth has to wait for an answer
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: a, message: Review security.}}
  - {by: lead, call: spawn_agent, args: {task_name: b, message: Review speed.}}
  - {by: lead, call: spawn_agent, args: {task_name: c, message: Review style.}}
  - {by: lead, call: spawn_agent, args: {task_name: d, message: Review tests.}, refused: active-cap}
  - {by: lead, call: spawn_agent, args: {task_name: e, message: Review tests.}, refused: active-cap}
  # The way round: wait until one has stopped.
  - {by: lead, call: wait_agent}
  - {by: a, say: No findings.}
  - {by: lead, call: spawn_agent, args: {task_name: d, message: Review tests.}}
  - {by: b, say: No findings.}
  - {by: c, say: No findings.}
  - {by: d, say: No findings.}
  - {by: lead, call: wait_agent}
  - {by: lead, say: All four are fine.}
expect: {findings: [cap-retry]}
