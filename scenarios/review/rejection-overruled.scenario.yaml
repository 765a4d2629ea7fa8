title: A rejection goes to the human, who has the work done again
host: [dsh, claude-code]
rules: {review-ignored: error, unbounded-repair: error}
files: {src/cart.py: "", CHANGELOG.md: ""}
plan:
  cart: {by: impl, writes: [src]}
  review: {by: reviewer, after: [cart], verdicts: [reject, pass]}
  release: {by: integrator, writes: [CHANGELOG.md], after: [review]}
answers: [Repair it.]
expect: {outcome: delivered}
