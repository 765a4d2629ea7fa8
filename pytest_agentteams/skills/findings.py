"""What checking a skill yields."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ..files import shown
from ..rules.base import Severity
from .files.markdown import Page


class Edit(NamedTuple):
    """A replacement in the file of a finding. `skills.edits` makes them."""

    start: int  # in `Page.text`
    old: str
    new: str


QUOTES = ("old: ", "new: ", "diff: ")  # how those details of a finding begin that quote the skill


class Place(NamedTuple):
    """Where a finding points."""

    path: Path
    line: int = 1
    source: str = ""  # the text of that line
    key: str = ""  # the argument or frontmatter key at fault

    @classmethod
    def at_line(cls, page: Page, line: int, key: str = "") -> "Place":
        line = min(line, len(page.lines))
        text = page.lines[line - 1][:1000]  # a line can hold megabytes, and many findings
        return cls(page.path, line, text.strip()[:400], key)

    @classmethod
    def in_frontmatter(cls, page: Page, key: str = "") -> "Place":
        """The line of a key, or the first line if the key is not there."""
        return cls.at_line(page, page.front.lines.get(key, 1), key)


@dataclass(frozen=True)
class SkillFinding:
    """One mistake in a skill's files. `Check.finding` makes it."""

    rule: str  # the name of the check
    severity: Severity
    path: Path
    line: int
    message: str  # holds no line number or absolute path, so that it outlives edits elsewhere
    fix: str
    source: str = ""  # the text of that line
    key: str = field(default="", compare=False)  # the argument or frontmatter key at fault
    reason: str = ""  # why it is suppressed
    is_upgrade: bool = False  # the oldest host version that was checked does not have it
    details: tuple[str, ...] = ()  # more lines, which are never cut short
    edits: tuple[Edit, ...] = field(default=(), compare=False)  # what `--fix` does: all or none
    is_minor: bool = field(default=False, compare=False)  # its repeats are folded into one
    repeats: "tuple[SkillFinding, ...]" = field(default=(), compare=False)  # those folded into it


class CounterExample(NamedTuple):
    """A call that was not judged, since the text shows it as wrong, forbidden or out of date."""

    path: Path
    line: int
    tool: str


def in_order(findings: Iterable[SkillFinding]) -> list[SkillFinding]:
    """Each once, by place. The same mistake twice on a line is one finding, with both edits."""
    edits: dict[SkillFinding, dict[Edit, None]] = {}
    for finding in findings:
        edits.setdefault(finding, {}).update(dict.fromkeys(finding.edits))
    merged = [
        replace(finding, edits=tuple(all_edits)) if all_edits else finding
        for finding, all_edits in edits.items()
    ]
    return sorted(merged, key=lambda finding: (finding.path, finding.line))


def folded(findings: Iterable[SkillFinding]) -> list[SkillFinding]:
    """With one for each set of minor warnings that say the same. It lists the others' places."""
    alike: dict[object, list[SkillFinding]] = {}
    for finding in findings:
        folds = finding.is_minor and finding.severity is Severity.WARNING
        key = (finding.rule, finding.message) if folds else id(finding)
        alike.setdefault(key, []).append(finding)
    return [_with_repeats(first, rest) if rest else first for first, *rest in alike.values()]


def _with_repeats(first: SkillFinding, repeats: list[SkillFinding]) -> SkillFinding:
    lines: dict[Path, list[str]] = {}
    for repeat in repeats:
        lines.setdefault(repeat.path, []).append(str(repeat.line))
    places = (f"also at {shown(path)}:{', '.join(numbers)}" for path, numbers in lines.items())
    return replace(first, details=(*first.details, *places), repeats=tuple(repeats))
