"""Runs the rules over the logs of real teams.

`search` finds the teams, and a host's `LogFormat` reads each into a `History` of events. `result`
judges that, and keeps only what `redact` lets through. `bill` adds up the tokens and the
time, and `summary` does so over many teams. `text` lays it out for a terminal.

`save` makes a finding a scenario, which `replay` plays. `obedience` holds a run against a
protocol, once `cues` has put it in the protocol's terms.
"""

from .result import Audit
from .search import audit_logs, each_audit
from .summary import Summary

__all__ = ["Audit", "Summary", "audit_logs", "each_audit"]
