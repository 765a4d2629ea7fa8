"""The JSON report."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..files import shown
from ..rules.base import Finding
from . import JSON_VERSION

if TYPE_CHECKING:
    from ..scenario.run import Failure, Run

Record = dict[str, Any]


def run_record(run: Run) -> Record:
    from ..scenario.run import Search  # an audit has records too, and no use for the simulator

    faults = [fault.name for fault in run.scenario.faults.kinds]
    search = run.search or Search(1, 1, int(run.out_of_steps), run.call_count, idle_faults=faults)
    allowed = run.scenario.expect.findings + run.scenario.expect.may
    return {
        "name": run.scenario.name,
        "title": run.scenario.spec.title,
        "host": run.profile.label,
        "source": "real" if run.profile.is_real else "simulated",
        "verdict": str(run.verdict),
        "outcome": str(run.outcome),
        "schedules": search.schedules,
        "distinct": search.distinct,
        "capped": search.capped,
        "exhaustive": search.exhaustive,
        "calls": search.calls,
        "unmet": run.unmet,
        "notes": run.notes,
        "findings": [
            finding_record(finding) | {"expected": finding.rule in allowed}
            for finding in run.all_findings
        ],
        "exercised": run.exercised,
        "unexercised": run.unexercised,
        "idle_faults": search.idle_faults,
        "token": search.token,
        "failures": [_failure_record(failure) for failure in search.failures],
        "explored": run.search is not None,
        "replayed": search.is_replay,
    }


def _failure_record(failure: Failure) -> Record:
    return {
        "rules": list(dict.fromkeys(finding.rule for finding in failure.findings)),
        "unmet": failure.run.broken,
        "steps": failure.last_step,
        "token": failure.token,
    }


def finding_record(finding: Finding) -> Record:
    place = finding.place
    in_skill = {"path": shown(place.path), "line": place.line, "fix": finding.fix} if place else {}
    return in_skill | {
        "rule": finding.rule,
        "severity": str(finding.severity),
        "actor": finding.actor,
        "step": finding.step,
        "message": finding.message,
    }


def report_of(runs: Iterable[Record], skills: Iterable[Record]) -> Record:
    return {"version": JSON_VERSION, "runs": list(runs), "skills": list(skills)}


def as_json(runs: Iterable[Record] = (), skills: Iterable[Record] = ()) -> str:
    return json.dumps(report_of(runs, skills), indent=2) + "\n"
