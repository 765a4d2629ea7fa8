"""The check `bad-suppression`, and the suppressing that shows which comments are unused."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from ...errors import unknown
from ..files.suppressions import Suppression, suppressions_in
from ..findings import Place, SkillFinding
from ..skill import Skill
from .base import Check


class BadSuppression(Check):
    """A suppression has no reason, names no check, or suppresses nothing.

    One that suppresses nothing, on any of the host versions that were checked, is a warning.
    """

    name = "bad-suppression"
    fix = "write `agentteams: ignore CHECK -- REASON`, or remove the comment"

    @classmethod
    def of_unused(cls, comment: Suppression, checks: Collection[str]) -> SkillFinding:
        place = Place.at_line(comment.page, comment.line)
        if comment.rule not in checks:
            return cls.finding(place, unknown("check", comment.rule, checks))
        if not comment.reason:
            return cls.finding(place, "the suppression gives no reason")
        message = f"there is no `{comment.rule}` here to suppress"
        return cls.finding(place, message, "remove the comment", as_warning=True)


class Judged(Protocol):
    """A skill's findings on one host version."""

    findings: list[SkillFinding]
    suppressed: list[SkillFinding]


def suppress(
    skill: Skill, results: Sequence[Judged], all_checks: Callable[[], Collection[str]]
) -> None:
    """Set aside what comments excuse in a skill's results, and report the comments left over."""
    comments = [comment for page in skill.pages for comment in suppressions_in(page)]
    excuses = _by_line(comment for comment in comments if comment.reason)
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
    unused = [comment for comment in comments if comment not in used]
    faults = [BadSuppression.of_unused(comment, all_checks()) for comment in unused]
    for result in results:
        result.findings += faults


def _by_line(comments: Iterable[Suppression]) -> dict[tuple[Path, int, str], Suppression]:
    """Where two overlap, the first counts."""
    excuses: dict[tuple[Path, int, str], Suppression] = {}
    reached: dict[tuple[Path, str], int] = {}
    for comment in sorted(comments, key=lambda comment: comment.line):
        path, rule = comment.page.path, comment.rule
        start = max(comment.covers.start, reached.get((path, rule), 0))
        excuses |= {(path, line, rule): comment for line in range(start, comment.covers.stop)}
        reached[path, rule] = max(start, comment.covers.stop)
    return excuses
