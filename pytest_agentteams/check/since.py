"""What is new since a revision: findings that were not there, and pins that were."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..errors import InputError, canonical
from ..files import read_text
from ..omissions import Omission, Weight
from ..skills.checks.pins_missing import PinsMissing
from ..skills.files.repository import MAIN, MAX_SIZE, PIN_FILE, real
from ..skills.findings import QUOTES, Place, SkillFinding
from ..yamlfile import parse_yaml
from .history import Revision
from .results import Report, SkillResult


def drop_older(report: Report, top: Path, older: Report, old_top: Path) -> None:
    """Take out the findings that the older report has too. Its omissions become mere notes."""

    def today(path: Path) -> Path:
        return top / path.relative_to(old_top)

    # A finding counts as often as it occurred on any one host version.
    stocks: dict[Path, Counter[tuple[Hashable, str]]] = defaultdict(Counter)
    for result in older.results:
        found = ((_identity(result, finding), finding.source) for finding in result.findings)
        stocks[today(result.path)] |= Counter(found)
    moved = {path.parts[-2:]: path for path in stocks if not os.path.lexists(path)}
    for result in report.results:
        is_known = result.path in stocks
        before = result.path if is_known else moved.get(result.path.parts[-2:])
        if before:
            _drop(result, stocks[before])

    omitted = {
        (today(omission.path), omission.message)
        for omission in older.left_out
        if omission.path and omission.path.is_relative_to(old_top)
    }
    for index, omission in enumerate(report.left_out):
        if omission.weight is Weight.WARNING and (omission.path, omission.message) in omitted:
            report.left_out[index] = replace(omission, weight=Weight.NOTE)


def _drop(result: SkillResult, older: Counter[tuple[Hashable, str]]) -> None:
    """A finding stays old when its line moves or is reworded. Unchanged lines are paired first."""
    unpaired = older.copy()
    changed = []
    for finding in result.findings:
        if not _take(unpaired, (_identity(result, finding), finding.source)):
            changed.append(finding)
    reworded = Counter(identity for identity, _ in unpaired.elements())
    new = [finding for finding in changed if not _take(reworded, _identity(result, finding))]
    result.older_findings += len(result.findings) - len(new)
    result.findings = new


def _take(stock: Counter[Any], key: Hashable) -> bool:
    stock[key] -= 1
    return stock[key] >= 0


def _identity(result: SkillResult, finding: SkillFinding) -> Hashable:
    """The details of a broken pin quote its passage, so a second edit makes a new finding."""
    file = os.path.relpath(finding.path, result.path.parent)
    quoted = tuple(detail for detail in finding.details if detail.startswith(QUOTES))
    return file, finding.rule, finding.severity, finding.message, quoted


def add_lost_pins(report: Report, revision: Revision, places: Sequence[Path]) -> None:
    """Fail each skill that has lost a pin, and warn of a pinned skill that was deleted."""
    results = {real(result.path): result for result in report.results}
    known = {revision.top / path for path in revision.files}
    new_skills = [path for path in results if path.name == MAIN and path not in known]
    pin_files = (path for path in revision.files if path.name == PIN_FILE)
    for path, content in revision.read(pin_files).items():
        main = revision.top / path.with_name(MAIN)
        had = _pinned_texts(content.decode("utf-8-sig", "replace"))
        skill = real(main) if os.path.lexists(main) else _successor(main, had.values(), new_skills)
        if skill is None:
            if had and any(map(main.is_relative_to, places)):
                message = f"the skill had pins at {revision.ref}, and is deleted"
                report.left_out.append(Omission("skill", message, Weight.WARNING, main))
        elif skill in results:
            result = results[skill]
            has = _pinned_texts(_text(result.path.with_name(PIN_FILE)))
            if lost := had.keys() - has.keys():
                result.findings.append(_lost(result.path, lost, revision.ref))


def _lost(skill: Path, practices: Iterable[str], ref: str) -> SkillFinding:
    message = f"at {ref} this skill had pins that are now gone: {', '.join(sorted(practices))}"
    fix = "restore them; to drop a pin on purpose, let this change in without --since"
    return PinsMissing.finding(Place(skill), message, fix)


def _successor(main: Path, passages: Iterable[str], new_skills: Sequence[Path]) -> Path | None:
    """Where a skill has moved to: the new one with most of its pinned passages, or its name."""
    wanted = [" ".join(passage.split()) for passage in passages if passage.strip()]

    def likeness(skill: Path) -> int:
        text = " ".join(_text(skill).split())
        return sum(passage in text for passage in wanted) + (skill.parent.name == main.parent.name)

    best = max(new_skills, key=likeness, default=None)
    return best if best and likeness(best) else None


def _pinned_texts(text: str) -> Mapping[str, str]:
    """Each practice's passage. The file is read loosely, as it may be of any age."""
    try:
        data = parse_yaml(text)
    except InputError:
        return {}
    pins = _entries(_entries(data).get("pins"))
    return {practice: str(_entries(pin).get("text", "")) for practice, pin in pins.items()}


def _entries(data: object) -> dict[str, object]:
    items = data.items() if isinstance(data, dict) else ()
    return {canonical(key): value for key, value in items}


def _text(path: Path) -> str:
    """Empty if the file is missing or unreadable, which the check itself has reported."""
    try:
        return read_text(path, MAX_SIZE)
    except InputError:
        return ""
