"""The check `passage-uncited`, which is raised where protocols are compared with a revision."""

from ...rules.base import Severity
from .base import Check


class PassageUncited(Check):
    """With `--since`: a new or changed passage speaks of the team, and no protocol cites it.

    The simulator plays only what is cited, so this passage has not been tested. It may add a step
    that the protocol lacks, or contradict one that it has. A passage whose rule was deleted is
    reported too.
    """

    name = "passage-uncited"
    severity = Severity.WARNING
    fix = "add a rule that quotes it, or make sure that it changes nothing that the team does"
