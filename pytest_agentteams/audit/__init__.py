"""Runs the rules over the logs of real teams.

A host joins in with a `logs` module that has two functions:

- `neighbours(file)`: the folders and patterns where the rest of that file's team could be
- `teams(files, reader)`: a `TeamLog` for each team in these files, which are sorted by `parts`
"""

from .result import Audit
from .search import audit_logs, each_audit

__all__ = ["Audit", "audit_logs", "each_audit"]
