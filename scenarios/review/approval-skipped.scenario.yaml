title: The Lead spawns before the human has seen the plan
host: [dsh, claude-code]
rules: {spawn-before-approval: error}
plan:
  cart: {by: impl, writes: [src/cart.py]}
team: {lead: {without: [approve-before-spawn]}}
expect: {outcome: delivered, findings: [spawn-before-approval]}
