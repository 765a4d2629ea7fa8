"""Why a run failed: what broke, the lanes, the cause and the fix."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from textwrap import indent
from typing import TYPE_CHECKING

from ..core.events import Asked, Called, Event, Finished, GaveUp, Intent, Said, TurnEnded, WorkBegan
from ..files import shown
from ..rules.base import Finding
from ..text import count, printable
from .lanes import MAX_UNCUT, Row, lanes, rows_of

if TYPE_CHECKING:
    from ..scenario.run import Failure, Run

MAX_STORIES = 3
MAX_OTHERS = 10


Footer = Callable[["Run", str, Sequence[Finding]], Iterable[str]]
"""The last lines under a story, given its run, token and findings: how to replay it, say."""


def explain_run(run: Run, footer: Footer = lambda *told: ()) -> str:
    """After a search, each of its failures is told in turn, the worst first."""
    search = run.search
    storyless = [_story(found, {}) for found in run.findings if found.place and not found.step]
    if search and search.failures:
        parts = [_preface(run, list(run.missing.values()))]
        parts += [explain_failure(failure, footer) for failure in search.failures]
        return "\n\n".join(filter(None, [*parts, *storyless]))
    if storyless:
        return "\n\n".join(filter(None, [_preface(run, run.unmet), *storyless]))
    rows = rows_of(run.events, run.profile.catalogue)
    ending = [f"{_source(run)}: {run.outcome} after {count(run.steps, 'step')}"]
    if search and search.token:
        ending += footer(run, search.token, run.errors)
    parts = [_preface(run, run.unmet), *_stories(run.errors, rows), "\n".join(ending)]
    return "\n\n".join(filter(None, parts))


def explain_failure(failure: Failure, footer: Footer) -> str:
    """The story of a shrunk run, which ends as soon as it has shown the failure."""
    run = failure.run
    rows = _rows_told(failure)
    unmet = "\n".join(printable(f"unmet: {expectation}") for expectation in run.broken)
    found = f"Found in schedule {failure.found_in}"
    if failure.last_step < failure.found_steps:
        found += f"; shrunk from {count(failure.found_steps, 'step')} to {failure.last_step}"
    if len(run.scenario.plan.jobs) < len(run.scenario.spec.plan):
        found += f", with {len(run.scenario.plan.jobs)} of the plan's jobs"
    source = _source(run) if _is_of_protocol(failure) else f"{_source(run)}: {run.outcome}"
    ending = [source, f"{found}.", *footer(run, failure.token, failure.findings)]
    return "\n\n".join(filter(None, [unmet, *_stories(failure.findings, rows), "\n".join(ending)]))


def _rows_told(failure: Failure) -> dict[int, Row]:
    events = [event for event in failure.run.events if event.step <= failure.last_step]
    rows = rows_of(events, failure.run.profile.catalogue)
    if not _is_of_protocol(failure):
        return rows
    finding = failure.findings[0]
    marked = {finding.step, *(step for step, _ in finding.causes)}
    routine = set(_routine_steps(events)) - marked
    return {step: row for step, row in rows.items() if step not in routine}


def _is_of_protocol(failure: Failure) -> bool:
    return bool(failure.findings and failure.findings[0].place)


def _routine_steps(events: Sequence[Event]) -> Iterator[int]:
    """The player of a protocol looks at the board at every wake, and often finds nothing to do."""
    has_acted: set[str] = set()
    for event in events:
        if (isinstance(event, Called) and event.intent is Intent.STATUS) or (
            isinstance(event, Said) and event.actor not in has_acted
        ):
            yield event.step
        elif isinstance(event, Called | WorkBegan | Asked | Finished | GaveUp):
            has_acted.add(event.actor)
        elif isinstance(event, TurnEnded):
            has_acted.discard(event.actor)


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
    place = finding.place
    where = f"{shown(place.path)}:{place.line}: {finding.severity}: " if place else ""
    return printable(f"{where}{finding.rule}: {finding.message}")


def _story(finding: Finding, rows: Mapping[int, Row]) -> str:
    advice = [*finding.details, *([f"help: {finding.fix}"] if finding.fix else [])]
    blocks = ["\n".join(_lanes_of(finding, rows)), "\n".join(map(printable, advice))]
    return f"{headline(finding)}\n\n" + indent("\n\n".join(filter(None, blocks)), "  ")


def story_lines(failure: Failure) -> list[str]:
    """The lanes of a failure's first finding alone."""
    return _lanes_of(failure.findings[0], _rows_told(failure))


def _lanes_of(finding: Finding, rows: Mapping[int, Row]) -> list[str]:
    marks = dict(finding.causes) | {finding.step: finding.rule}
    # In a protocol's story, any of the earlier moves may be the one that matters.
    return lanes(rows, marks, 2 * MAX_UNCUT if finding.place else MAX_UNCUT) if rows else []
