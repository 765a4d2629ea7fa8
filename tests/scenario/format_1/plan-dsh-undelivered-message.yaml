version: 1
title: impl never read this message from lead, and nothing made up for it
host: dsh@0.2.1
steps:
  - {by: lead, call: team_task_create, args: {blocked_by: [], write_scopes: [src/parser], subject: parser, description: Do parser. Meant for impl.}}
  - {by: lead, call: spawn_teammate, args: {name: impl, description: Works from the task board., prompt: "Take task-1.\nNote: you may write src/parser."}}
  - {by: lead, call: send_message, args: {target: impl, message: 'Note: welcome. Claim, work, complete, report. task-1'}}
  - {by: lead, say: The team is at work; I will report when it is done.}
  - {by: impl, fault: model-error}
expect: {findings: [undelivered-message], may: [team-stalled]}
