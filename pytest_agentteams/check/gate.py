"""One run of `agentteams check`, from the paths to the verdict."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..omissions import Weight
from ..project.discovery import Discovery
from ..project.settings import Settings
from ..rules.base import Severity
from ..skills.findings import SkillFinding, in_order
from .checker import SkillChecker
from .left_out import account
from .required import add_missing_pins, lost_pins
from .results import Options, Report
from .selection import Selection, locate, project_of, select


def check(paths: Sequence[Path], options: Options, since: str | None = None) -> Report:
    """Check the skills under the paths. With `since`, keep only what is new after that revision."""
    places = [locate(path) for path in paths]
    discovery = Discovery()
    selection = select(places, discovery)
    report = _judge(selection, options, discovery)
    add_missing_pins(report.results, selection.projects, discovery)
    if since is not None:
        _set_levels(report, selection, discovery)
        _keep_new(report, places, options, since)
    _set_levels(report, selection, discovery)
    if options.strict:
        _make_strict(report)
    return report


def text_findings(skill: Path, host: str | None = None) -> list[SkillFinding]:
    """What `check` finds in one skill's text, under the settings of its project."""
    discovery = Discovery()
    selection = select([locate(skill)], discovery)
    report = _judge(selection, Options([host] if host else [], plays_pins=False), discovery)
    _set_levels(report, selection, discovery)
    return in_order(finding for result in report.results for finding in result.findings)


def levelled(findings: Iterable[SkillFinding], settings: Settings) -> Iterator[SkillFinding]:
    """The findings at the levels that the settings give them, without those that are off."""
    for finding in findings:
        level = Severity(settings.checks.get(finding.rule, finding.severity))
        if level is not Severity.OFF:
            yield replace(finding, severity=level)


def _judge(selection: Selection, options: Options, discovery: Discovery) -> Report:
    results = SkillChecker(options, discovery).check(selection.skills)
    return Report(results, account(selection, results, discovery))


def _set_levels(report: Report, selection: Selection, discovery: Discovery) -> None:
    repositories = dict(selection.skills.values())
    for result in report.results:
        if result.findings:
            project = project_of(result.path, repositories[result.path], discovery)
            result.findings = in_order(levelled(result.findings, project.settings))


def _make_strict(report: Report) -> None:
    for result in report.results:
        result.findings = [replace(found, severity=Severity.ERROR) for found in result.findings]
    report.left_out = [
        replace(omission, weight=Weight.ERROR) if omission.fails(strict=True) else omission
        for omission in report.left_out
    ]


def _keep_new(report: Report, places: Sequence[Path], options: Options, ref: str) -> None:
    """Compare with a check of the revision, under the settings and catalogues that it had."""
    from .history import Revision
    from .since import drop_older, gone_pins

    revision = Revision.around(places, ref)
    has_news = any(result.findings for result in report.results)
    if has_news or any(omission.weight is Weight.WARNING for omission in report.left_out):
        with revision.exported() as old_top:
            try:
                older = _check_export(revision.top, old_top, places, options)
            except InputError:  # it could not be checked then, so nothing is old
                older = Report([], [])
            drop_older(report, revision.top, older, old_top)
    gone, deleted = gone_pins(report, revision, places)
    report.left_out += deleted
    for result in report.results:
        if result.path in gone:
            result.findings.append(lost_pins(result.path, gone[result.path], ref))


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
