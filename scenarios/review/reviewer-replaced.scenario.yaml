title: A review that was planned for the author goes to a new teammate
host: [dsh, claude-code]
rules: {self-review: error}
plan:
  cart: {by: impl, writes: [src/cart.py]}
  review: {by: impl, kind: review, after: [cart]}
expect: {outcome: delivered, finished_by: {review: impl-2}}
