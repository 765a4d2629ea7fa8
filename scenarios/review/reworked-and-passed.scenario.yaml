title: A review fails, the work is reopened, and the release waits for the second round
host: [dsh, claude-code]
rules: {review-ignored: error, unbounded-repair: error}
files: {src/cart.py: "", CHANGELOG.md: ""}
plan:
  cart: {by: impl, writes: [src]}
  review: {by: reviewer, after: [cart], verdicts: [needs_revision, pass]}
  release: {by: integrator, writes: [CHANGELOG.md], after: [review]}
faults: [model-error, slow-member]
expect: {outcome: delivered, finished_by: {review: reviewer}}
