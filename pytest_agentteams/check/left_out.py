"""The account of all that a check did not judge."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..omissions import Omission, Weight
from ..project.discovery import Discovery, Project
from ..skills.files.repository import MAIN
from .results import SkillResult
from .selection import Selection


def account(
    selection: Selection, results: Sequence[SkillResult], discovery: Discovery
) -> list[Omission]:
    """Each omission once, by place."""
    pinned: dict[Project, list[SkillResult]] = {}
    for result in results:
        if "policy" in result.evidence:
            pinned.setdefault(discovery.project(result.path), []).append(result)
    omissions = list(selection.left_out)
    for project in dict.fromkeys((*selection.projects, *pinned)):
        omissions += _turned_off(project)
    for result in results:
        omissions += _in_skill(result, is_named=result.path in selection.named)
    for project, skills in pinned.items():
        omissions += _in_scenarios(project, skills)
    for path in selection.scenarios:
        if discovery.project(path) not in pinned:
            message = "the scenario was not played, as no pinned skill of its project was checked"
            omissions.append(Omission("scenario", message, Weight.NOTE, path))
    return sorted(dict.fromkeys(omissions), key=_place)


def _place(omission: Omission) -> tuple[Path, int]:
    return omission.path or Path(), omission.line or 0


def _turned_off(project: Project) -> Iterator[Omission]:
    settings = project.settings
    yield from settings.turned_off("check")
    yield from settings.turned_off("rule")
    for path in settings.exclude:
        named = path.relative_to(project.root) if path.is_relative_to(project.root) else path
        message = f"{named.as_posix()} is excluded"
        yield Omission("path", message, Weight.NOTE, settings.path, settings.line_of("exclude"))


def _in_skill(result: SkillResult, *, is_named: bool) -> Iterator[Omission]:
    if result.skipped and not result.failed:
        if result.is_unrecognised:
            weight = Weight.ERROR if is_named else Weight.WARNING
            message = f"the skill speaks of a team, but {result.skipped}"
            yield Omission("skill", message, weight, result.path)
        elif is_named and result.path.name == MAIN:  # as `skills/*` names those of every kind
            message = f"the skill was skipped, as {result.skipped}"
            yield Omission("skill", message, Weight.NOTE, result.path)
        elif is_named:
            message = "this file was named, and it is no team skill"
            yield Omission("path", message, Weight.ERROR, result.path)
    for call in result.counter_examples:
        message = f"the call of `{call.tool}` was taken for a counter-example"
        yield Omission("call", message, Weight.NOTE, call.path, call.line)
    for finding in result.suppressed:
        message = f"a comment suppresses {finding.rule}: {finding.reason}"
        yield Omission("finding", message, Weight.NOTE, finding.path, finding.line)


def _in_scenarios(project: Project, skills: Sequence[SkillResult]) -> Iterator[Omission]:
    """What none of a project's pinned skills played, and the folders where more may lie."""
    from ..pins.scenarios import ProjectScenarios, rules_off  # which imports the simulator

    scenarios = ProjectScenarios.of(project)
    for path in (*scenarios.own, *scenarios.outside):
        if all(path in result.unplayed for result in skills):
            yield from (result.unplayed[path] for result in skills)
        else:
            yield from rules_off(path)
    for omission in project.contents.left_out:
        if omission.path is None or not project.discovery.is_excluded(omission.path):
            yield omission
