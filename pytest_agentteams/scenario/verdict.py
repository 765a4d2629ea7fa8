"""The verdict on a run. It stands alone, so that an audit need not load the simulator."""

from enum import StrEnum


class Verdict(StrEnum):
    """Whether a run passed. It is inconclusive if its steps ran out."""

    PASS = "pass"
    FAIL = "fail"
    INCONCLUSIVE = "inconclusive"
