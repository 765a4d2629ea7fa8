"""Why a run failed: what broke, the lanes, the cause and the fix."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import indent

from ..rules.base import Finding
from ..scenario.run import Failure, Run
from ..text import count, printable
from .lanes import Row, lanes, rows_of

MAX_STORIES = 3
MAX_OTHERS = 10


Footer = Callable[[Run, str], Iterable[str]]
"""The last lines under a run that has a replay token, such as the command that replays it."""


def explain_run(run: Run, footer: Footer = lambda run, token: ()) -> str:
    """After a search, each of its failures is told in turn, the worst first."""
    search = run.search
    if search and search.failures:
        parts = [_preface(run, list(run.missing.values()))]
        parts += [explain_failure(failure, footer) for failure in search.failures]
        return "\n\n".join(filter(None, parts))
    rows = rows_of(run.events, run.profile.catalogue)
    ending = [f"{_source(run)}: {run.outcome} after {count(run.steps, 'step')}"]
    if search and search.token:
        ending += footer(run, search.token)
    parts = [_preface(run, run.unmet), *_stories(run.errors, rows), "\n".join(ending)]
    return "\n\n".join(filter(None, parts))


def explain_failure(failure: Failure, footer: Footer) -> str:
    """The story of a shrunk run, which ends as soon as it has shown the failure."""
    run = failure.run
    rows = rows_of(run.events, run.profile.catalogue)
    rows = {step: row for step, row in rows.items() if step <= failure.last_step}
    unmet = "\n".join(printable(f"unmet: {expectation}") for expectation in run.broken)
    found = f"Found in schedule {failure.found_in}"
    if failure.last_step < failure.found_steps:
        found += f"; shrunk from {count(failure.found_steps, 'step')} to {failure.last_step}"
    if len(run.scenario.plan.jobs) < len(run.scenario.spec.plan):
        found += f", with {len(run.scenario.plan.jobs)} of the plan's jobs"
    ending = [f"{_source(run)}: {run.outcome}", f"{found}.", *footer(run, failure.token)]
    return "\n\n".join(filter(None, [unmet, *_stories(failure.findings, rows), "\n".join(ending)]))


def _preface(run: Run, unmet: Sequence[str]) -> str:
    lines = [f"unmet: {expectation}" for expectation in unmet]
    if run.out_of_steps:
        steps = count(run.steps, "step")
        lines = [
            f"inconclusive: the team was still moving after {steps}; "
            "if it needs more, raise `budget`"
        ]
    lines += [f"note: {note}" for note in run.notes]
    return "\n".join(map(printable, lines))


def _source(run: Run) -> str:
    path = run.scenario.document.path
    return printable(f"{run.scenario.name} on {run.profile.title}" + (f" ({path})" if path else ""))


def _stories(findings: Sequence[Finding], rows: Mapping[int, Row]) -> list[str]:
    """With no finding to tell, the end of the run is shown."""
    return explain_findings(findings, rows) or [indent("\n".join(lanes(rows, {})), "  ")]


def explain_findings(findings: Sequence[Finding], rows: Mapping[int, Row]) -> list[str]:
    """The first finding of each rule as a story, and the rest as a line each."""
    told = first_of_each_rule(findings)[:MAX_STORIES]
    rest = [f"  step {other.step}: {headline(other)}" for other in findings if other not in told]
    if len(rest) > MAX_OTHERS:
        rest[MAX_OTHERS:] = [f"  and {len(rest) - MAX_OTHERS} more"]
    parts = [_story(finding, rows) for finding in told]
    if rest:
        parts.append("\n".join(["also:", *rest]))
    return parts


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
