title: A hook that always refuses holds a teammate for ever, since each call restarts the host's count
host: claude-code@2.1.358
config:
  max_refusals: 2
  hooks:
    - {event: TeammateIdle, answers: {refuse: Look for more work first.}}
steps:
  - {by: lead, call: Agent, args: {name: ada, description: Reads., prompt: Sum up the log.}}
  - {by: ada, call: SendMessage, args: {to: team-lead, message: Forty timeouts.}}
  - {by: lead, call: SendMessage, args: {to: ada, message: {type: shutdown_request}}}
  - {by: ada, say: Reported.}
  - {by: ada, call: TaskList}
  - {by: ada, say: The board is empty.}
  - {by: ada, call: Glob, args: {pattern: "**/TODO*"}}
  - {by: ada, say: There is no list of things to do.}
  - {by: ada, call: Grep, args: {pattern: FIXME}}
  - {by: ada, say: There is no more work.}
expect:
  findings: [held-by-hook]
