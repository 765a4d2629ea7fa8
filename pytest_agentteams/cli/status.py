"""Exit statuses."""

CLEAN = 0
FAILED = 1
UNUSABLE = 2
INCONCLUSIVE = 3
INTERRUPTED = 130  # as a shell reports Ctrl-C
