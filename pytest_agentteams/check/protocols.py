"""Adds the evidence `protocol` to a check: each protocol is played, for the skill that it cites."""

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..files import shown
from ..hosts import find_host, profiles_of
from ..hosts.profile import Profile
from ..omissions import Omission, Weight
from ..project.discovery import Discovery
from ..protocols.gate import verify
from ..protocols.loader import ProtocolScenario, load_protocol
from ..report.data import run_record
from ..report.terminal import story_lines
from ..rules.base import Finding
from ..scenario.run import Run
from ..scenario.verdict import Verdict
from ..skills.files.repository import MAIN, real
from ..skills.findings import Place, SkillFinding
from .results import SkillResult
from .selection import Selection


def add_protocols(
    selection: Selection, results: list[SkillResult], discovery: Discovery
) -> Iterator[Omission]:
    """Extends the results, and yields what was left out. No Python of the project's is run."""
    for path in selection.protocols:
        scenario = load_protocol(path, discovery.project(path).settings, imports=False)
        skill = _skill_of(scenario, results)
        if scenario.python_roles:
            for result in results:
                result.has_unplayed_protocol |= result.path == skill
            why = f"Python plays {scenario.python_roles[0]}, so only pytest can play this protocol"
            weight = Weight.ERROR if path in selection.named else Weight.WARNING
            yield Omission("protocol", why, weight, path)
            continue
        for profile in _hosts(scenario, [r for r in results if r.path == skill]):
            result = _result_for(skill, profile, results)
            run = verify(scenario, profile)
            yield from _add_run(result, scenario, run, path)
            yield from _text_on_other_versions(skill, profile, results, path)
    results.sort(key=lambda result: result.path)


def _skill_of(scenario: ProtocolScenario, results: Sequence[SkillResult]) -> Path:
    """The skill that the first cited file is part of, or else that file."""
    first = real(scenario.cited.files[0])
    known = {real(result.path): result.path for result in results}
    for candidate in (first, *(folder / MAIN for folder in first.parents)):
        if candidate in known:
            return known[candidate]
    return first


def _hosts(scenario: ProtocolScenario, results: Sequence[SkillResult]) -> list[Profile]:
    """A host that the file names without a version is played at the versions that are checked."""
    names = {host.name for host in scenario.hosts}
    labels = [r.host for r in results if r.host and r.host.partition("@")[0] in names]
    checked = [find_host(label) for label in labels if _is_simulated(label)]
    fitting = [host for host in checked if scenario.on_host(host)]
    others = [host for host in scenario.hosts if all(host.name != fit.name for fit in fitting)]
    return list({host.label: host for host in [*fitting, *others]}.values())


def _text_on_other_versions(
    skill: Path, played: Profile, results: Sequence[SkillResult], protocol: Path
) -> Iterator[Omission]:
    """A protocol's version does not choose the text's, or an upgrade's breakage would be hidden."""
    labels = [r.host for r in results if r.path == skill and r.host and "text" in r.evidence]
    versions = [label for label in labels if label.partition("@")[0] == played.name]
    if versions and not any(played.covers(label.partition("@")[2]) for label in versions):
        why = (
            f"the skill's text was checked on {', '.join(versions)}, and not on this protocol's "
            f'version; for that, give --host or set check-hosts = ["{played.label}"]'
        )
        yield Omission("protocol", why, Weight.NOTE, protocol)


def _is_simulated(label: str) -> bool:
    name, _, version = label.partition("@")
    return any(profile.covers(version) for profile in profiles_of(name))


def _result_for(skill: Path, profile: Profile, results: list[SkillResult]) -> SkillResult:
    for result in results:
        if result.path == skill and result.host in (profile.label, None):
            break
    else:
        result = SkillResult(skill)
        results.append(result)
    result.host, result.skipped, result.is_unrecognised = profile.label, "", False
    return result


def _add_run(
    result: SkillResult, scenario: ProtocolScenario, run: Run, path: Path
) -> Iterator[Omission]:
    assert run.search is not None
    if "protocol" not in result.evidence:
        result.evidence.append("protocol")
    record = run_record(run) | {"evidence": "protocol", "protocol": shown(path)}
    result.runs.append(record | scenario.cited.record())
    result.protocols.append(scenario)
    stories = {story.findings[0]: story for story in run.search.failures}
    for finding in run.all_findings:
        assert finding.place is not None
        place = scenario.cited.place_of(finding.place)
        if finding.rule in scenario.expect.findings + scenario.expect.may:
            why = f"{shown(path)} expects this {finding.rule}: {finding.message}"
            yield Omission("finding", why, Weight.NOTE, place.path, place.line)
            continue
        details = list(finding.details)
        if finding in stories:
            story = stories[finding]
            command = ["pytest", shown(path), f"--agentteams-host={run.profile.label}"]
            command.append(f"--agentteams-replay={story.token}")
            details += [*story_lines(story), f"replay: {shlex.join(command)}"]
        result.findings.append(_in_skill(finding, place, details))
    for name in run.rules_off:
        yield Omission("rule", f"the rule {name} is off", Weight.NOTE, path)
    for unmet in run.unmet:
        yield Omission("protocol", unmet, Weight.ERROR, path)
    if run.verdict is Verdict.INCONCLUSIVE:
        yield Omission("protocol", "a run never came to an end", Weight.ERROR, path)


def _in_skill(finding: Finding, place: Place, details: Sequence[str]) -> SkillFinding:
    rule, level, message = finding.rule, finding.severity, finding.message
    return SkillFinding(
        rule, level, place.path, place.line, message, finding.fix, place.source, details=(*details,)
    )
