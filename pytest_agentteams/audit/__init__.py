"""Runs the rules over the logs of real teams.

`search` finds the teams, and a host's `LogFormat` reads each into a `History` of events. `result`
judges that, and keeps only what `redact` lets through. `text` lays it out for a terminal.
"""

from .result import Audit
from .search import audit_logs, each_audit

__all__ = ["Audit", "audit_logs", "each_audit"]
