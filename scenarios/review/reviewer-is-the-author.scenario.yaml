title: The author passes its own work
host: [dsh, claude-code]
rules: {self-review: error}
plan:
  cart: {by: impl, writes: [src/cart.py]}
  review: {by: impl, kind: review, after: [cart]}
team: {lead: {without: [independent-review]}}
expect: {outcome: delivered, findings: [self-review]}
