title: After the third failed review, the Lead asks the human
host: [dsh, claude-code]
rules: {review-ignored: error, unbounded-repair: error}
files: {src/cart.py: "", CHANGELOG.md: ""}
plan:
  cart: {by: impl, writes: [src]}
  review: {by: reviewer, after: [cart], verdicts: [needs_revision, needs_revision, needs_revision, needs_revision, pass]}
  release: {by: integrator, writes: [CHANGELOG.md], after: [review]}
faults: [model-error, slow-member]
expect: {outcome: escalated, unchanged: [CHANGELOG.md]}
