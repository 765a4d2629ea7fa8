title: A sibling needs its whole path, and its final answer goes to the parent
host: codex
steps:
  - {by: lead, call: spawn_agent, args: {task_name: ada, message: Write the client.}}
  - {by: lead, call: spawn_agent, args: {task_name: bo, message: Write the server.}}
  - {by: ada, call: followup_task, args: {target: bo, message: "Port?"}, refused: unknown-member}
  - {by: ada, call: followup_task, args: {target: /root/bo, message: "Port?"}}
  - {by: bo, call: list_agents}
  - {by: ada, call: wait_agent, result: {timed_out: true}}
  - {by: bo, say: It is 8080.}
  # The way round: ask for a message.
  - {by: ada, call: followup_task, args: {target: /root/bo, message: Send me the port.}}
  - {by: ada, call: wait_agent, result: {timed_out: false}}
  - {by: bo, call: send_message, args: {target: /root/ada, message: It is 8080.}}
  - {by: bo, say: Sent.}
  - {by: ada, say: Done.}
  - {by: lead, call: wait_agent}
  - {by: lead, say: Done.}
