"""An audit as text, as a JSON record and as a timeline."""

from collections import Counter
from collections.abc import Iterator
from textwrap import fill
from typing import TYPE_CHECKING

from ..core import events as ev
from ..files import shown
from ..report.data import Record, finding_record
from ..report.lanes import Row, rows_of
from ..report.terminal import MAX_STORIES, explain_findings, first_of_each_rule, headline
from ..rules.base import Finding
from ..text import count, printable

if TYPE_CHECKING:
    from ..report.html import Timeline
    from .result import Audit

MAX_PER_RULE = 10
MAX_MESSAGE = 400
_COLUMNS = ("member", "calls", "refusals", "turns", "tokens in", "tokens out")


def explain_audit(audit: "Audit") -> str:
    """The verdict, the members, a line per finding, and lanes for the first errors."""
    title = printable(f"{audit.name} on {audit.profile.label}: {audit.verdict} ({audit.outcome})")
    notes = [printable(f"note: {note}") for note in audit.notes]
    if audit.inconclusive:
        rules = f"inconclusive: {', '.join(audit.inconclusive)}"
        notes.append(fill(rules, 100, subsequent_indent="  ", break_on_hyphens=False))
    parts = [
        [title, printable(audit.path)],
        _table(audit),
        notes,
        _findings(audit),
    ]
    return "\n\n".join([*filter(None, map("\n".join, parts)), *_stories(audit)])


def _table(audit: "Audit") -> Iterator[str]:
    rows = [_COLUMNS] + [
        (printable(name, 64), *("-" if figure is None else f"{figure:,}" for figure in usage))
        for name, usage in audit.members.items()
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *figures in rows:
        yield "  ".join(["", name.ljust(first), *map(str.rjust, figures, widths)])


def _findings(audit: "Audit") -> Iterator[str]:
    seen: Counter[str] = Counter()
    for finding in audit.findings:
        seen[finding.rule] += 1
        if seen[finding.rule] <= MAX_PER_RULE:
            place = printable(audit.place(finding) or audit.path)
            yield f"{place}: {finding.severity}: {printable(headline(finding), MAX_MESSAGE)}"
    for rule, total in seen.items():
        if total > MAX_PER_RULE:
            yield f"{rule}: {count(total, 'finding')} in all; --format json lists every one"


def _stories(audit: "Audit") -> list[str]:
    firsts = first_of_each_rule(audit.errors)
    told = {one.step: one for one in reversed(firsts)}  # the same lanes only once
    if not told:
        return []
    # A failure, an interrupt or a change by a member whose log is missing has no call to show.
    rows = {
        event.step: Row(event.actor, label)
        for event in reversed(audit.events)
        if (label := _effect(event))
    } | rows_of(audit.events, audit.profile.catalogue)
    return explain_findings(
        [told[step] for step in sorted(told)[:MAX_STORIES]], dict(sorted(rows.items()))
    )


def _effect(event: ev.Event) -> str | None:
    if isinstance(event, ev.TurnEnded):
        return f"[turn ends: {event.stop}]"
    if isinstance(event, ev.TaskChanged):
        return printable(f"[changes {event.task.id}]", 40)
    if isinstance(event, ev.MailSent) and event.mail.kind is ev.MailKind.MESSAGE:
        return printable(f"[writes to {event.mail.to}]", 40)
    return None


def audit_record(audit: "Audit") -> Record:
    return {
        "name": audit.name,
        "path": audit.path,
        "host": audit.profile.label,
        "source": "log",
        "verdict": str(audit.verdict),
        "outcome": str(audit.outcome),
        "schedules": 1,
        "calls": sum(usage.calls for usage in audit.members.values()),
        "unmet": [],
        "findings": [_finding_record(audit, finding) for finding in audit.findings],
        "members": [{"name": name, **usage._asdict()} for name, usage in audit.members.items()],
        "notes": audit.notes,
        "inconclusive": audit.inconclusive,
        "exercised": audit.exercised,
        "unexercised": audit.unexercised,
    }


def _finding_record(audit: "Audit", finding: Finding) -> Record:
    place = audit.place(finding)
    path, line = (shown(place.path), place.line) if place else (None, None)
    return finding_record(finding) | {"path": path, "line": line}


def audit_timeline(audit: "Audit") -> "Timeline":
    from ..report.html import timeline_data  # most audits write no page

    return timeline_data(
        audit.name,
        audit.profile.label,
        audit.verdict,
        audit.events,
        audit.profile.catalogue,
        audit.findings,
        audit.notes,
        {step: str(place) for step, place in audit.places.items()},
    )
