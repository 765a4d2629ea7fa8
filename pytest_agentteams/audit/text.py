"""The parts of an audit's report for a terminal."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from ..core import events as ev
from ..core.catalogue import Catalogue
from ..core.clock import SECOND
from ..logs.costs import Tokens
from ..logs.reader import Place
from ..report.lanes import Row, rows_of
from ..report.terminal import MAX_STORIES, explain_findings, first_of_each_rule, headline
from ..rules.base import Finding
from ..rules.waste import LONG_UNREAD
from ..text import count, duration, printable
from .bill import Bill

MAX_PER_RULE = 10
MAX_MESSAGE = 400
_USAGE = ("calls", "refusals", "turns")
_TOKENS = ("fresh", "cache-written", "cache-read", "output")


def share(part: int, whole: int) -> str:
    return f"{part / (whole or 1):.1%}"


def token_line(tokens: Tokens) -> str:
    if not tokens.total:
        return "the log has no counts"
    return (
        f"{tokens.total:,}: {tokens.fresh:,} fresh, {tokens.cache_written:,} cache-written, "
        f"{tokens.cache_read:,} cache-read ({share(tokens.cache_read, tokens.input)} of the "
        f"input), {tokens.output:,} output"
    )


def table(header: Sequence[str], rows: Iterable[Sequence[object]], names: int = 1) -> Iterator[str]:
    """The first `names` columns are text, and the others figures."""
    cells = [header, *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        left = map(str.ljust, row[:names], widths)
        yield "  ".join(["", *left, *map(str.rjust, row[names:], widths[names:])]).rstrip()


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else printable(value, 64)


def bill_lines(bill: Bill, places: Mapping[int, Place]) -> Iterator[str]:
    yield f"  work    {bill.work}"
    yield f"  tokens  {token_line(bill.tokens)}"
    if bill.idle_turns and bill.tokens.total:
        part = share(bill.idle_tokens.input, bill.of_member(ev.LEAD).input)
        turns = count(bill.idle_turns, "turn")
        yield f"          {turns} of the Lead only answered idle notices: {part} of its input"
    if not bill.duration:
        return
    yield f"  time    {duration(bill.duration)}; the team lasted {duration(bill.team_duration)}"
    for index, wait in enumerate(bill.waits):
        place = places.get(wait.step)
        where = f", at {place.path.name}:{place.line}" if place else ""
        length = f"{duration(wait.duration)} ({wait.duration / bill.duration:.0%})"
        yield printable(f"  {'' if index else 'waits':6}  {length}: {wait.what}{where}")
    if bill.messages_read_late:
        messages = count(bill.messages_read, "message")
        late = f"lay unread for over {LONG_UNREAD // (60 * SECOND)} minutes"
        yield f"          {bill.messages_read_late} of {messages} {late}"


def member_table(members: Mapping[str, Sequence[object]], bill: Bill) -> Iterator[str]:
    """A row for each member and model."""
    models: dict[str, list[tuple[str, Tokens]]] = {name: [] for name in members}
    for (name, model), tokens in bill.by_member.items():
        models.setdefault(name, []).append((model, tokens))
    rows: list[Sequence[object]] = []
    for name, bills in models.items():
        usage = members[name][: len(_USAGE)] if name in members else ["-"] * len(_USAGE)
        if not bills:
            rows.append([name, "-", *usage, *["-"] * len(_TOKENS)])
        for model, tokens in bills:
            rows.append([name, model or "-", *usage, *tokens])
            usage = [""] * len(_USAGE)  # it is the member's, so only its first row has it
    return table(("member", "model", *_USAGE, *_TOKENS), rows, names=2)


def finding_lines(
    findings: Sequence[Finding], place: Callable[[Finding], object], cost: Callable[..., str]
) -> Iterator[str]:
    """The findings of one rule, under what they cost together."""
    yield f"{findings[0].rule}: {count(len(findings), 'finding')}{cost(*findings)}"
    for finding in findings[:MAX_PER_RULE]:
        what = printable(headline(finding), MAX_MESSAGE) + (cost(finding) if findings[1:] else "")
        yield f"{printable(place(finding))}: {finding.severity}: {what}"
    if len(findings) > MAX_PER_RULE:
        yield f"  and {len(findings) - MAX_PER_RULE:,} more; --format json lists every one"
    if findings[0].fix:
        yield f"  help: {findings[0].fix}"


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
