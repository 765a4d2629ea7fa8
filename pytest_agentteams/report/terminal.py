"""Why a run failed: what broke, the lanes, the cause and the fix."""

from collections.abc import Mapping, Sequence
from textwrap import indent

from ..rules.base import Finding
from ..scenario.run import Run
from ..text import count, printable
from .lanes import Row, lanes, rows_of

MAX_STORIES = 3
MAX_OTHERS = 10


def explain_run(run: Run) -> str:
    rows = rows_of(run.events, run.profile.catalogue)
    parts = [printable(f"unmet: {expectation}") for expectation in run.unmet]
    if run.out_of_steps:
        parts = [
            f"inconclusive: the team was still moving after {count(run.steps, 'step')}; "
            "if it needs more, raise `budget`"
        ]
    parts += [printable(f"note: {note}") for note in run.notes]
    parts = ["\n".join(parts)] if parts else []
    parts += explain_findings(run.errors, rows) or [indent("\n".join(lanes(rows, {})), "  ")]
    path = run.scenario.document.path
    source = f"{run.scenario.name} on {run.profile.title}" + (f" ({path})" if path else "")
    parts.append(printable(f"{source}: {run.outcome} after {count(run.steps, 'step')}"))
    if (search := run.search) and search.shrunk_from:
        jobs = len(run.scenario.plan.jobs)
        fewer = f", with {jobs} of the plan's jobs" if jobs < len(run.scenario.spec.plan) else ""
        shrunk = f"shrunk from {count(search.shrunk_from, 'step')} to {search.shrunk_to}{fewer}"
        parts[-1] += f"\nFound in schedule {search.schedules}; {shrunk}."
    return "\n\n".join(parts)


def explain_findings(findings: Sequence[Finding], rows: Mapping[int, Row]) -> list[str]:
    """The first finding of each rule as a story, and the rest as a line each."""
    told = first_of_each_rule(findings)[:MAX_STORIES]
    rest = [f"  step {one.step}: {headline(one)}" for one in findings if one not in told]
    if len(rest) > MAX_OTHERS:
        rest[MAX_OTHERS:] = [f"  and {len(rest) - MAX_OTHERS} more"]
    return [_story(finding, rows) for finding in told] + (
        ["\n".join(["also:", *rest])] if rest else []
    )


def first_of_each_rule(findings: Sequence[Finding]) -> list[Finding]:
    firsts: dict[str, Finding] = {}
    for finding in findings:
        firsts.setdefault(finding.rule, finding)
    return list(firsts.values())


def headline(finding: Finding) -> str:
    return printable(f"{finding.rule}: {finding.message}")


def _story(finding: Finding, rows: Mapping[int, Row]) -> str:
    marks = dict(finding.causes) | {finding.step: finding.rule}
    body = [*lanes(rows, marks), *(["", f"help: {finding.fix}"] if finding.fix else [])]
    return f"{headline(finding)}\n\n" + indent("\n".join(body), "  ")
