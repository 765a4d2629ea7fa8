title: The team starts only once the human has said yes
host: [dsh, claude-code]
rules: {spawn-before-approval: error}
config: {approval: "Wait, I want to read it first."}
plan:
  cart: {by: impl, writes: [src/cart.py]}
answers: [Go ahead.]
expect: {outcome: delivered}
