# ruff: noqa: RUF001 (skills are written in many scripts)
"""`agentteams: ignore CHECK -- REASON`, in a comment on or above what it excuses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from ..errors import canonical, unknown
from .checks import CHECKS
from .files.markdown import Block, Page, per_page
from .findings import WARNING, Problem, SkillFinding
from .skill import Skill

_COMMENT = re.compile(
    r"(?:<!--|#|//)[ \t]*+agentteams:[ \t]*+ignore\b[ \t]*+"
    r"(?P<rule>\w++(?:-\w++)*+)?(?P<rest>[^\n]*+)",
    re.IGNORECASE,
)


class Suppression(NamedTuple):
    page: Page
    line: int
    covers: range
    rule: str
    reason: str


class Judged(Protocol):
    """A skill's findings on one host version."""

    findings: list[SkillFinding]
    suppressed: list[SkillFinding]


def suppress(skill: Skill, results: Sequence[Judged]) -> None:
    """Set aside what comments excuse, in a skill's results for every host version."""
    written = [one for page in skill.pages for one in _written(page)]
    excuses = _by_line(one for one in written if one.reason and one.rule in CHECKS)
    used = set()
    for result in results:
        kept = []
        for finding in result.findings:
            if excuse := excuses.get((finding.path, finding.line, finding.rule)):
                used.add(excuse)
                result.suppressed.append(replace(finding, reason=excuse.reason))
            else:
                kept.append(finding)
        result.findings = kept
    faults = [_fault(one) for one in written if one not in used]
    for result in results:
        result.findings += faults


def _by_line(suppressions: Iterable[Suppression]) -> dict[tuple[Path, int, str], Suppression]:
    """Where two overlap, the first counts."""
    excuses: dict[tuple[Path, int, str], Suppression] = {}
    reached: dict[tuple[Path, str], int] = {}
    for one in sorted(suppressions, key=lambda one: one.line):
        path = one.page.path
        start = max(one.covers.start, reached.get((path, one.rule), 0))
        excuses |= {(path, line, one.rule): one for line in range(start, one.covers.stop)}
        reached[path, one.rule] = max(start, one.covers.stop)
    return excuses


def _fault(unused: Suppression) -> SkillFinding:
    if unused.rule not in CHECKS:
        problem = Problem("bad-suppression", unknown("check", unused.rule, CHECKS))
    elif not unused.reason:
        problem = Problem("bad-suppression", "the suppression gives no reason")
    else:
        message = f"there is no `{unused.rule}` here to suppress"
        problem = Problem("bad-suppression", message, "remove the comment", severity=WARNING)
    return unused.page.finding(problem, unused.line)


@per_page
def _written(page: Page) -> list[Suppression]:
    return list(_suppressions(page)) if "agentteams:" in page.text.lower() else []


def _suppressions(page: Page) -> Iterator[Suppression]:
    for line, text in enumerate(page.lines[: page.front.length], 1):
        if match := _COMMENT.search(text):
            yield _suppression(page, line, range(1, page.front.length + 1), match)
    following: Block | None = None
    for block in reversed(page.blocks):
        for match in _COMMENT.finditer(block.text):
            if not block.span_at(match.start()) and (block.kind == "code" or match[0][0] == "<"):
                line = block.line_at(match.start())
                yield _suppression(page, line, _reach(block, following, match, page), match)
        following = following if block.kind == "comment" else block


def _reach(block: Block, following: Block | None, match: re.Match[str], page: Page) -> range:
    """A comment covers its own line. Alone, it covers the next block, or in code the next call."""
    line = block.line_at(match.start())
    if block.kind == "comment":
        return range(line, (following or block).last + 1)
    start = block.line_around(match.start())[0]
    if block.kind != "code" or block.text[start : match.start()].strip():
        return range(line, line + 1)
    last, indent = line + 1, _indent(page.lines[line - 1])
    while last < block.last and _indent(page.lines[last]) > indent:
        last += 1
    return range(line, last + 1)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))


def _suppression(page: Page, line: int, covers: range, match: re.Match[str]) -> Suppression:
    reason = match["rest"].partition("-->")[0].strip(" \t:—–-")
    return Suppression(page, line, covers, canonical(match["rule"] or ""), reason)
