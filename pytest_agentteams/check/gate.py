"""One run of `agentteams check`, from the paths to the verdict."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..omissions import Weight
from ..project.discovery import Discovery
from ..rules.base import Severity
from ..rules.levels import at_levels
from ..skills.findings import QUOTES, SkillFinding, folded, in_order
from .checker import SkillChecker
from .left_out import account
from .required import add_missing_pins
from .results import Options, Report, SkillResult
from .selection import Selection, locate, project_of, select

if TYPE_CHECKING:
    from .history import Revision


def check(paths: Sequence[Path], options: Options, since: str | None = None) -> Report:
    """Check the skills under the paths. With `since`, keep only what is new after that revision."""
    places = [locate(path) for path in paths]
    discovery = Discovery(options.drafts)
    selection = select(places, discovery)
    report = _judge(selection, options, discovery)
    if options.plays_protocols:  # or a skill that has only a protocol would seem to have nothing
        add_missing_pins(report.results, selection.projects, discovery)
    if since is None:
        _set_levels(report, selection, discovery)
    else:
        from .history import Revision
        from .protocol_history import (
            add_dropped_citations,
            add_lost_protocols,
            add_uncited_passages,
        )
        from .since import add_lost_pins

        revision = Revision.around(places, since)
        add_lost_pins(report, revision, places)
        add_lost_protocols(report, revision, places)
        add_uncited_passages(report, revision)
        add_dropped_citations(report, revision)
        _set_levels(report, selection, discovery)
        _keep_new(report, revision, places, options)
    if options.strict:
        _make_strict(report)
    _report_once(report)
    masked = cache(_masked)  # many findings say the same
    for result in report.results:
        result.findings = folded(result.findings)
        for findings in (result.findings, result.elsewhere, result.suppressed):
            findings[:] = (_without_credentials(finding, masked) for finding in findings)
    return report


def _masked(text: str) -> str:
    from ..credentials import masked  # its patterns are slow to compile, and a pass needs none

    return masked(text)


def _without_credentials(finding: SkillFinding, masked: Callable[[str], str]) -> SkillFinding:
    """A line of settings or of a hook can hold a key, and a report is often public."""
    # These details quote the skill. The others hold commands, whose tokens look like keys.
    details = tuple(masked(line) if line.startswith(QUOTES) else line for line in finding.details)
    message, source = masked(finding.message), masked(finding.source)
    return replace(finding, message=message, source=source, details=details)


def _report_once(report: Report) -> None:
    """A finding in a shared file goes to the result whose file or folder that is, or the first."""
    reporters: dict[tuple[SkillFinding, str | None], tuple[int, SkillResult]] = {}
    for result in report.results:
        for finding in result.findings:
            key, nearness = (finding, result.host), _nearness(finding, result)
            if key not in reporters or nearness > reporters[key][0]:
                reporters[key] = nearness, result
    for result in report.results:
        found, result.findings = result.findings, []
        for finding in found:
            is_own = reporters[finding, result.host][1] is result
            (result.findings if is_own else result.elsewhere).append(finding)


def _nearness(finding: SkillFinding, result: SkillResult) -> int:
    """2 in the result's own file, 1 under its folder, and 0 anywhere else."""
    if finding.path == result.path:
        return 2
    return 1 if finding.path.is_relative_to(result.path.parent) else 0


def _judge(selection: Selection, options: Options, discovery: Discovery) -> Report:
    results = SkillChecker(options, discovery).check(selection)
    unplayed = []
    if selection.protocols and options.plays_protocols:
        from .protocols import add_protocols  # the simulator, which text alone does not need

        unplayed = list(add_protocols(selection, results, discovery))
    return Report(results, account(selection, results, discovery) + unplayed)


def _set_levels(report: Report, selection: Selection, discovery: Discovery) -> None:
    repositories = dict(selection.skills.values())
    for result in report.results:
        if result.findings:
            repository = repositories.get(result.path) or discovery.repository(result.path)
            project = project_of(result.path, repository, discovery)
            result.findings = in_order(at_levels(result.findings, project.settings.checks))


def _make_strict(report: Report) -> None:
    for result in report.results:
        result.findings = [replace(found, severity=Severity.ERROR) for found in result.findings]
    report.left_out = [
        replace(omission, weight=Weight.ERROR) if omission.fails(strict=True) else omission
        for omission in report.left_out
    ]


def _keep_new(
    report: Report, revision: "Revision", places: Sequence[Path], options: Options
) -> None:
    """Compare with a check of the revision, under the settings and catalogues that it had."""
    from .since import drop_older

    has_findings = any(result.findings for result in report.results)
    if not has_findings and all(omission.weight is Weight.NOTE for omission in report.left_out):
        return
    # If it could not be checked then, nothing is old.
    with revision.exported() as old_top, contextlib.suppress(InputError):
        older = _check_export(revision.top, old_top, places, options)
        drop_older(report, revision.top, older, old_top)


def _check_export(top: Path, old_top: Path, places: Sequence[Path], options: Options) -> Report:
    """Required pins are left aside: that they were missing before excuses nothing."""

    def as_it_was(paths: Iterable[Path]) -> list[Path]:
        moved = (
            old_top / path.relative_to(top) if path.is_relative_to(top) else path for path in paths
        )
        return [path for path in moved if path.exists()]

    discovery = Discovery()
    selection = select(as_it_was(places), discovery)
    catalogues = as_it_was(map(locate, options.catalogues))
    older = _judge(selection, replace(options, catalogues=catalogues), discovery)
    _set_levels(older, selection, discovery)
    return older
