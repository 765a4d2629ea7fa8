"""What checking a skill yields."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..rules.base import Severity
from .checks import CHECKS

ERROR, WARNING = Severity.ERROR, Severity.WARNING


@dataclass(frozen=True)
class SkillFinding:
    rule: str  # a key of CHECKS
    severity: Severity
    path: Path
    line: int
    message: str  # holds no line number or absolute path, so that it outlives edits elsewhere
    fix: str
    source: str = ""  # the text of that line
    reason: str = ""  # why it is suppressed
    is_upgrade: bool = False  # the oldest host version that was checked does not have it
    details: tuple[str, ...] = ()  # more lines, which are never cut short


class Problem(NamedTuple):
    """A finding that is not yet placed. `key` is the argument or frontmatter key at fault."""

    rule: str
    message: str
    fix: str = ""
    key: str = ""
    severity: Severity = ERROR

    def at(self, path: Path, line: int, source: str = "") -> SkillFinding:
        fix = self.fix or CHECKS[self.rule].fix
        return SkillFinding(self.rule, self.severity, path, line, self.message, fix, source)


class CounterExample(NamedTuple):
    """A call that was not judged, since the text shows it as wrong, forbidden or out of date."""

    path: Path
    line: int
    tool: str


def in_order(findings: Iterable[SkillFinding]) -> list[SkillFinding]:
    """Without repeats, by place."""
    return sorted(dict.fromkeys(findings), key=lambda finding: (finding.path, finding.line))
