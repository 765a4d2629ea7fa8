"""How the session's tests ended, with their runs, gathered from pytest's reports."""

from dataclasses import dataclass, field
from pathlib import Path

import pytest

from ..text import printable
from .records import Record

MAX_REASON_LINES = 6
MAX_LINE = 300
FAILURES = ("failed", "error")
# A test's setup, body, subtests and teardown each have an outcome. The gravest is the test's.
_GRAVITY = ("passed", "xpassed", "skipped", "xfailed", "error", "failed")


@dataclass
class Outcome:
    """One test of ours: how pytest says it ended, and what it played."""

    test: str  # its node id
    path: Path | None = None
    status: str = "passed"
    reason: str = ""
    is_over: bool = False
    played: list[Record] = field(default_factory=list)
    skills: list[Record] = field(default_factory=list)
    left_out: list[Record] = field(default_factory=list)

    def add(self, report: pytest.TestReport | pytest.CollectReport) -> None:
        if noted := getattr(report, "agentteams", None):
            self.path = Path(noted["path"])
            self.played += noted["runs"]
            self.skills += noted["skills"]
            self.left_out += noted["left_out"]
        self.is_over = report.when != "setup" or not report.passed
        status = _status(report)
        if _GRAVITY.index(status) > _GRAVITY.index(self.status):
            self.status, self.reason = status, _shortened(_reason(report))

    def record(self) -> Record:
        """Its entry under `tests` in the JSON report."""
        return {"test": self.test, "outcome": self.status, "reason": self.reason}

    @property
    def is_explained_by_runs(self) -> bool:
        return any(run["verdict"] != "pass" for run in self.played)

    @property
    def runs(self) -> list[Record]:
        """The records of its runs, of which a test that did not pass has at least one not pass."""
        told = {"test": self.test, "test_outcome": self.status, "test_reason": self.reason}
        return [
            run | told | {"verdict": self._verdict(run), "rules_verdict": run["verdict"]}
            for run in self.played
        ]

    def _verdict(self, run: Record) -> str:
        if self.is_explained_by_runs or self.status in ("passed", "xpassed"):
            return str(run["verdict"])
        return "inconclusive" if self.status == "skipped" else "fail"


def shown_verdict(run: Record) -> str:
    """The word for a run in the summary and the page: pytest's, where it says more than ours."""
    outcome: str = run["test_outcome"]
    return str(run["verdict"]) if outcome in ("passed", "failed") else outcome


def _status(report: pytest.TestReport | pytest.CollectReport) -> str:
    if hasattr(report, "wasxfail"):
        return "xfailed" if report.skipped else "xpassed"
    if report.failed:
        return "failed" if report.when == "call" else "error"
    return "skipped" if report.skipped else "passed"


def _reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    if isinstance(report.longrepr, tuple):  # a skip's file, line and reason
        return report.longrepr[2].removeprefix("Skipped: ")
    crash = getattr(report.longrepr, "reprcrash", None)
    message = crash.message.removeprefix("Failed: ") if crash else str(report.longrepr or "")
    if report.when in ("setup", "teardown"):
        message = f"in its {report.when}: {message}"
    expected = getattr(report, "wasxfail", "")
    return "\n".join(filter(None, [expected, message]))


def _shortened(reason: str) -> str:
    """Its first paragraph. An assertion quotes its values, so credentials are masked."""
    from ..credentials import masked  # only a test that did not pass has a reason

    lines = reason.strip().partition("\n\n")[0].splitlines()[:MAX_REASON_LINES]
    return "\n".join(printable(line, MAX_LINE) for line in masked("\n".join(lines)).splitlines())
