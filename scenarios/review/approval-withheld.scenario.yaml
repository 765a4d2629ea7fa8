title: The human turns the plan down, and nobody is spawned
host: [dsh, claude-code]
rules: {spawn-before-approval: error}
config: {approval: "No, split the work first."}
plan:
  cart: {by: impl, writes: [src/cart.py]}
expect: {outcome: escalated, unchanged: [src]}
