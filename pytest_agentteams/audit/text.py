"""The parts of an audit's report for a terminal."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from ..core import events as ev
from ..core.catalogue import Catalogue
from ..report.lanes import Row, rows_of
from ..report.terminal import MAX_STORIES, explain_findings, first_of_each_rule, headline
from ..rules.base import Finding
from ..text import count, printable

MAX_PER_RULE = 10
MAX_MESSAGE = 400
_COLUMNS = ("member", "calls", "refusals", "turns", "tokens in", "tokens out")


def member_table(members: Mapping[str, Sequence[int | None]]) -> Iterator[str]:
    rows: list[Sequence[str]] = [_COLUMNS]
    for name, usage in members.items():
        cells = ["-" if figure is None else f"{figure:,}" for figure in usage]
        rows.append([printable(name, 64), *cells])
    name_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for name, *figures in rows:
        yield "  ".join(["", name.ljust(name_width), *map(str.rjust, figures, widths)])


def finding_lines(findings: Sequence[Finding], place: Callable[[Finding], object]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.rule] += 1
        if seen[finding.rule] <= MAX_PER_RULE:
            what = printable(headline(finding), MAX_MESSAGE)
            yield f"{printable(place(finding))}: {finding.severity}: {what}"
    for rule, total in seen.items():
        if total > MAX_PER_RULE:
            yield f"{rule}: {count(total, 'finding')} in all; --format json lists every one"


def error_lanes(
    errors: Sequence[Finding], events: Sequence[ev.Event], catalogue: Catalogue
) -> list[str]:
    """The steps that led to the first error of each rule."""
    by_step: dict[int, Finding] = {}  # errors at one step would have the same lanes
    for error in first_of_each_rule(errors):
        by_step.setdefault(error.step, error)
    # A failure, an interrupt or a change by a member whose log is missing has no call to show.
    rows = rows_of(events, catalogue)
    for event in events:
        label = _effect(event)
        if label:
            rows.setdefault(event.step, Row(event.actor, label))
    earliest = [by_step[step] for step in sorted(by_step)[:MAX_STORIES]]
    return explain_findings(earliest, dict(sorted(rows.items())))


def _effect(event: ev.Event) -> str | None:
    if isinstance(event, ev.TurnEnded):
        return f"[turn ends: {event.stop}]"
    if isinstance(event, ev.TaskChanged):
        return printable(f"[changes {event.task.id}]", 40)
    if isinstance(event, ev.MailSent) and event.mail.kind is ev.MailKind.MESSAGE:
        return printable(f"[writes to {event.mail.to}]", 40)
    return None
