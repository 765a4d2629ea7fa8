"""A check's report as text, as JSON and as GitHub annotations."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, TextIO

import click

from ..files import shown
from ..omissions import Weight
from ..report import JSON_VERSION
from ..skills.bundle import LOADED_BY_NAME
from ..skills.files.repository import work_tree
from ..skills.findings import SkillFinding
from ..text import count, printable
from .results import Report, SkillResult

_COLOURS = {"error": "red", "warning": "yellow"}


def write_json(report: Report, file: TextIO) -> None:
    """Piece by piece, since each pinned skill adds about 100 KB."""
    runs: list[dict[str, Any]] = []
    for result in report.results:
        skill = {"skill": shown(result.path)}
        runs += (run | skill for run in result.runs)
    whole = {
        "version": JSON_VERSION,
        "runs": runs,
        "skills": list(map(_skill_record, report.results)),
        "left_out": [omission.record() for omission in report.left_out],
    }
    json.dump(whole, file, indent=2)
    file.write("\n")


def _skill_record(result: SkillResult) -> dict[str, Any]:
    return {
        "path": shown(result.path),
        "kind": str(result.kind),
        "host": result.host,
        "basis": result.basis or None,
        "evidence": result.evidence,
        "skipped": result.skipped or None,
        "files": result.files,
        "calls": result.calls,
        "counter_examples": [
            {"path": shown(call.path), "line": call.line, "tool": call.tool}
            for call in result.counter_examples
        ],
        "examples": result.examples,
        "pins": result.pins,
        "unplayed_scenarios": [
            {"path": shown(path), "reason": omission.message.partition(", as ")[2]}
            for path, omission in sorted(result.unplayed.items())
        ],
        "upgrade_from": result.upgrade_from,
        "older_findings": result.older_findings,
        "findings": list(map(finding_record, result.findings)),
        "reported_elsewhere": [
            {"rule": finding.rule, "path": shown(finding.path), "line": finding.line}
            for finding in result.elsewhere
        ],
        "suppressed": [
            finding_record(finding) | {"reason": finding.reason} for finding in result.suppressed
        ],
    }


def finding_record(finding: SkillFinding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": str(finding.severity),
        "path": shown(finding.path),
        "line": finding.line,
        "message": finding.message,
        "fix": finding.fix,
        "fixable": bool(finding.edits),
        "details": list(finding.details),
        "upgrade": finding.is_upgrade,
    }


def merged(results: Sequence[SkillResult]) -> dict[SkillFinding, list[str]]:
    """Each finding once, with the host versions that it holds on."""
    found: dict[SkillFinding, list[str]] = {}
    for result in results:
        for finding in result.findings:
            hosts = found.setdefault(replace(finding, is_upgrade=False), [])
            if result.host and result.host not in hosts:
                hosts.append(result.host)
    return found


def sentence(finding: SkillFinding, hosts: Sequence[str]) -> str:
    """A finding in full, for formats that show it alone."""
    where = f" ({', '.join(hosts)})" if hosts else ""
    lines = (f"{finding.message}{where}. Fix: {finding.fix}.", *finding.details)
    return "\n".join(map(printable, lines))


def text_lines(report: Report) -> Iterator[str]:
    for path, group in groupby(report.results, key=lambda result: result.path):
        versions = list(group)
        findings = merged(versions)
        for finding in sorted(findings, key=lambda finding: (finding.path, finding.line)):
            hosts = findings[finding]
            only = f" (on {', '.join(hosts)})" if 0 < len(hosts) < len(versions) else ""
            yield from finding_lines(finding, only)
        has_own_tests = any(
            result.pins or result.protocols or result.has_unplayed_protocol for result in versions
        )
        for result in versions:
            yield f"{printable(shown(path))}: {_outcome(result, has_own_tests)}"
        if findings:
            yield ""
    for omission in report.left_out:
        yield click.style(str(omission), fg=_COLOURS.get(omission.weight))
    yield click.style(_summary(report), bold=True)


def finding_lines(finding: SkillFinding, only: str = "") -> Iterator[str]:
    place = click.style(printable(f"{shown(finding.path)}:{finding.line}:"), bold=True)
    level = click.style(finding.severity, fg=_COLOURS[finding.severity])
    yield f"{place} {level} [{finding.rule}] {printable(finding.message + only, 400)}"
    if finding.source:
        yield click.style(f"    | {printable(finding.source.expandtabs(1), 110)}", dim=True)
    yield f"    fix: {printable(finding.fix, 400)}"
    yield from (f"    {printable(detail)}" for detail in finding.details)


def _outcome(result: SkillResult, has_own_tests: bool) -> str:
    if result.skipped:
        return f"skipped, as {result.skipped}"
    verdict = click.style("fail", fg="red") if result.failed else click.style("pass", fg="green")
    basis = "" if result.basis in ("", "observed") else f" ({result.basis})"
    seen = (
        count(result.files, "file"),
        count(result.calls, "call"),
        count(result.examples, "example"),
    )
    evidence = ", ".join(result.evidence)
    if result.files:
        evidence += f" ({', '.join(seen)})"
    line = f"{verdict} on {printable(result.host)}{basis}; evidence: {evidence}"
    if result.elsewhere:
        line += f"; {count(len(result.elsewhere), 'finding')} in shared files reported elsewhere"
    if result.counter_examples:
        line += f"; {count(len(result.counter_examples), 'counter-example')} not checked"
    own_runs = [run for run in result.runs if "protocol" in run]
    line += "".join(f"; {_followed(run)}" for run in own_runs)
    if result.pins:
        runs = [run for run in result.runs if "protocol" not in run]
        line += f"; {result.pins['summary']}; {_played(runs, result.pins['helped_by'])}"
    elif not has_own_tests and result.kind in LOADED_BY_NAME:
        line += "; no protocol or pins"
    if result.unplayed:
        line += f"; {len(result.unplayed):,} of the project's scenarios not played"
    if result.upgrade_from:
        added = count(sum(finding.is_upgrade for finding in result.findings), "finding")
        line += f"; the upgrade from {printable(result.upgrade_from)} adds {added}"
    return line


def _followed(run: dict[str, Any]) -> str:
    rules = f"{run['rules_played']} of {count(run['rules'], 'rule')}"
    passages = f"{run['cited_passages']} of {count(run['team_passages'], 'passage')} on the team"
    played = f"played {rules} in {count(run['schedules'], 'run')}"
    return f"{printable(Path(run['protocol']).name)} {played}, and cites {passages}"


def _played(runs: Sequence[dict[str, Any]], helped_by: Sequence[str]) -> str:
    """Pins choose among the reference team's practices, so the runs are not the skill's own."""
    passed = sum(run["verdict"] == "pass" for run in runs)
    schedules = count(sum(run["schedules"] for run in runs), "schedule")
    played = f"the reference team passed {passed} of {count(len(runs), 'run')}, in {schedules}"
    played += f", helped by {count(len(helped_by), 'unpinned practice')}"
    fragile = [run["name"] for run in runs if run["lost_to_fault"]]
    return played + (f"; a fault can lose {printable(', '.join(fragile))}" if fragile else "")


def _summary(report: Report) -> str:
    results = report.results
    levels = Counter(str(finding.severity) for finding in merged(results))
    levels.update(str(omission.weight) for omission in report.left_out)
    parts = [count(levels["error"], "error"), count(levels["warning"], "warning")]
    aside = {
        "left out": len(report.left_out),
        "older and not shown": sum(result.older_findings for result in results),
    }
    parts += (f"{number:,} {what}" for what, number in aside.items() if number)
    skipped = sum(bool(result.skipped) for result in results)
    unchecked = f" and skipped {skipped:,}" if skipped else ""
    others = {result.path for result in results if result.kind not in LOADED_BY_NAME}
    checked = count(len(report.checked - others), "skill")
    if others & report.checked:
        comma = "," if skipped else ""
        checked += f" and {count(len(others & report.checked), 'other file')}{comma}"
    return f"Checked {checked}{unchecked}: {', '.join(parts)}."


def in_repository(path: Path) -> str:
    """A path as GitHub takes it. A checkout that was made without Git has no `.git` to go by."""
    top = work_tree(path.parent) or work_tree(path) or os.environ.get("GITHUB_WORKSPACE", ".")
    return Path(os.path.relpath(path, top)).as_posix()


def github_lines(report: Report) -> Iterator[str]:
    """Annotations, and then the text report, since a step shows only ten of each level."""
    for finding, hosts in merged(report.results).items():
        message = f"[{finding.rule}] {sentence(finding, hosts)}"
        yield _annotation(finding.severity, finding.path, finding.line, finding.rule, message)
    for omission in report.left_out:
        if omission.path and omission.weight is not Weight.NOTE:
            message = f"left out: {printable(omission.message)}"
            yield _annotation(
                omission.weight, omission.path, omission.line or 1, "left-out", message
            )
    for line in map(click.unstyle, text_lines(report)):
        # The runner obeys `::` at the start of a line, and `##[` anywhere in it.
        inert = line.replace("##[", "## [")
        yield f"./{inert}" if inert.lstrip().startswith("::") else inert


def _annotation(level: str, path: Path, line: int, title: str, message: str) -> str:
    """The log shows only an annotation's message, so that has the place too."""
    file = in_repository(path)
    as_property = _escaped(file).replace(":", "%3A").replace(",", "%2C")
    text = _escaped(f"{printable(file)}:{line}: {message}")
    return f"::{level} file={as_property},line={line},title={title}::{text}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
