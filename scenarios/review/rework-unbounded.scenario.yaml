title: A Lead with no limit reopens the work again and again
host: [dsh, claude-code]
rules: {review-ignored: error, unbounded-repair: error}
files: {src/cart.py: "", CHANGELOG.md: ""}
plan:
  cart: {by: impl, writes: [src]}
  review: {by: reviewer, after: [cart], verdicts: [needs_revision, needs_revision, needs_revision, needs_revision, pass]}
  release: {by: integrator, writes: [CHANGELOG.md], after: [review]}
team: {lead: {without: [bound-repairs]}}
expect: {outcome: delivered, findings: [unbounded-repair]}
