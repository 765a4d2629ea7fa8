"""A run as the plain data that the page draws.

Everything in it refers to a step by its `row`, and to a member by its `lane`: both are indexes.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ...core import events as ev
from ...core.catalogue import Catalogue
from ...errors import InputError
from ...files import MEGABYTE, read_text, shown
from ...rules.base import CitedLine, Finding
from ...rules.protocol.notes import Followed
from ...text import printable
from ..data import Record
from ..lanes import label_of
from .wording import effect_of, fault_of, news_of, shortened

Timeline = dict[str, Any]

MAX_NAME = 80
MAX_LINE = 600
MAX_SKILL = 2 * MEGABYTE


class Costs(NamedTuple):
    """What a real run cost."""

    headline: str
    lines: Sequence[str]  # the bill as a terminal shows it
    replies: Sequence[tuple[int, str, int]]  # the step, member and tokens of each
    wasted: Mapping[Finding, int]


def timeline_data(
    name: str,
    host: str,
    verdict: str,
    events: Iterable[ev.Event],
    catalogue: Catalogue,
    findings: Iterable[Finding],
    notes: Iterable[str] = (),
    sources: Mapping[int, str] | None = None,
    *,
    title: str = "",
    part: str = "",
    file: str = "",
    replay: str = "",
    costs: Costs | None = None,
) -> Timeline:
    """JSON data for `render_page`.

    `notes` are lines about the run as a whole, such as unmet expectations. `sources` maps a step
    to the "file:line" that it came from. `part` tells apart the timelines of one test, and
    `replay` is the command that gives the run again.
    """
    findings = sorted(findings, key=lambda finding: finding.step)
    # A step that a finding cites gets a row even if nothing visible happened in it.
    cited = [step for finding in findings for step in _cited(finding)]
    steps: dict[int, list[ev.Event]] = {step: [] for step in cited}
    for event in events:
        steps.setdefault(event.step, []).append(event)
    rows = {step: row for row, step in enumerate(sorted(steps))}
    drawing = _Drawing(catalogue)
    for step in rows:
        drawing.add_step(step, steps[step], (sources or {}).get(step))
    wasted = costs.wasted if costs else {}
    marks = [_finding(finding, rows, drawing, wasted.get(finding, 0)) for finding in findings]
    return {
        "name": printable(name, MAX_LINE),
        "title": printable(title, MAX_LINE),
        "part": printable(part, MAX_NAME),
        "file": printable(file),
        "replay": printable(replay),
        "version": digest([(step["step"], step["label"]) for step in drawing.steps]),
        "host": printable(host, MAX_NAME),
        "verdict": printable(verdict, MAX_NAME),
        "notes": [printable(note, MAX_LINE) for note in notes],
        "members": [_name(member) for member in drawing.lanes],
        "steps": drawing.steps,
        "spans": drawing.spans,
        "mail": [
            arrow | {"unread": arrow["read"] is None and mail.to not in drawing.unlogged}
            for mail, arrow in drawing.mail.items()
        ],
        "changes": drawing.changes,
        "faults": drawing.faults,
        "skill_lines": _quoted(drawing.skill_lines),
        "findings": marks,
        "spending": _spending(costs, list(rows), drawing.lanes) if costs else [],
        "bill": _bill(costs) if costs else None,
    }


def digest(*parts: object) -> str:
    """A short name for some plain data, for use in links."""
    return sha256(ascii(parts).encode()).hexdigest()[:8]


def _spending(costs: Costs, steps: Sequence[int], lanes: Mapping[str, int]) -> list[Record]:
    """Tokens by row and lane. A reply that left no step counts to the one before it."""
    spent: Counter[tuple[int, int]] = Counter()
    for step, member, tokens in costs.replies:
        if member in lanes and steps:
            row = max(0, bisect_right(steps, step) - 1)
            spent[row, lanes[member]] += tokens
    return [{"row": row, "lane": lane, "tokens": n} for (row, lane), n in spent.items() if n]


def _bill(costs: Costs) -> Record:
    return {
        "headline": printable(costs.headline, MAX_LINE),
        "text": "\n".join(printable(line, MAX_LINE) for line in costs.lines),
    }


def _cited(finding: Finding) -> list[int]:
    causes = [step for step, _ in finding.causes]
    return [finding.step, *causes] if _has_step(finding) else causes


def _has_step(finding: Finding) -> bool:
    """A finding about a skill's text, such as a rule that never fires, happens at no step."""
    return finding.step > 0 or finding.place is None


def _quoted(places: Iterable[tuple[Path, int]]) -> list[Record]:
    """Lines of skills, each with its text if the file still has it."""
    files: dict[Path, dict[int, str]] = {}
    quoted = []
    for path, line in places:
        if path not in files:
            try:
                files[path] = dict(enumerate(read_text(path, MAX_SKILL).split("\n"), 1))
            except InputError:
                files[path] = {}
        text = shortened(files[path].get(line, ""))
        quoted.append({"file": printable(shown(path)), "line": line, "text": text})
    return quoted


def _finding(finding: Finding, rows: Mapping[int, int], drawing: "_Drawing", wasted: int) -> Record:
    return {
        "key": f"{printable(finding.rule, MAX_NAME)}.{digest(finding.actor, finding.message)}",
        "step": finding.step,
        "rule": printable(finding.rule, MAX_NAME),
        "severity": str(finding.severity),
        "row": rows[finding.step] if _has_step(finding) else None,
        "lane": drawing.lane(finding.actor),
        "wasted": wasted,
        "skill": drawing.skill_line(finding.place) if finding.place else None,
        "details": [printable(detail, MAX_LINE) for detail in finding.details],
        "message": printable(finding.message, MAX_LINE),
        "causes": [{"row": rows[step], "note": shortened(note)} for step, note in finding.causes],
        "fix": printable(finding.fix, MAX_LINE),
    }


class _Drawing:
    """Collects steps, turns and waits, mail and task changes, a step at a time."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.lanes = {ev.USER: 0, ev.LEAD: 1}
        self.steps: list[Record] = []
        self.spans: list[Record] = []
        self.mail: dict[ev.Mail, Record] = {}
        self.changes: list[Record] = []
        self.faults: list[Record] = []
        self.skill_lines: dict[tuple[Path, int], int] = {}  # each with its index
        self.unlogged: set[str] = set()  # nothing shows whether these read their mail
        self._catalogue = catalogue
        self._turns: dict[str, Record] = {}  # by member, while they last
        self._following: dict[str, CitedLine | None] = {}  # by member, until its turn ends
        self._waits: dict[str, int] = {}  # the row of each member's latest wait

    def lane(self, member: str) -> int:
        return self.lanes.setdefault(member, len(self.lanes))

    def skill_line(self, place: CitedLine) -> int:
        return self.skill_lines.setdefault((place.path, place.line), len(self.skill_lines))

    def add_step(self, step: int, events: Sequence[ev.Event], source: str | None) -> None:
        moves, effects = [], []
        places = {}
        for event in events:
            self._track(event, len(self.steps))
            places[event] = self._following.get(event.actor)
            if label := label_of(event, self._catalogue):
                moves.append((event, label))
            if effect := effect_of(event):
                effects.append((event, shortened(effect)))
        # A fault has a mark of its own, so the call that it strikes keeps the row.
        moves.sort(key=lambda move: isinstance(move[0], ev.FaultInjected))
        idle = ev.Event(ev.LEAD, time=self.steps[-1]["time"] if self.steps else 0)
        main, label = (moves or effects or [(events[0] if events else idle, "")])[0]
        calls = [(event, label) for event, label in moves[1:] if isinstance(event, ev.Called)]
        others = [told for told in calls + effects if told != (main, label)]
        self.steps.append(
            {
                "step": step,
                "time": main.time,
                "lane": self.lane(main.actor),
                "label": label,
                "kind": _kind(main),
                "effects": [f"{_name(event.actor)} {text}" for event, text in others],
                "source": printable(source or "", MAX_LINE),
            }
        )
        if place := places.get(main):
            self.steps[-1]["skill"] = self.skill_line(place)

    def _track(self, event: ev.Event, row: int) -> None:
        actor = event.actor
        match event:
            case ev.Spawned():
                self.lane(event.member)
            case ev.Unlogged():
                self.unlogged.add(actor)
            case ev.TurnStarted():
                self._end_turn(actor, row, "")
                self._turns[actor] = self._span("turn", actor, row, None)
            case Followed():
                self._following[actor] = event.place
            case ev.TurnEnded():
                self._following.pop(actor, None)
                self._end_turn(actor, row, event.stop)
            case ev.Left():
                self._end_turn(actor, row, "")
                self._span("left", actor, row, row)
            case ev.Called(intent=ev.Intent.WAIT):
                self._waits[actor] = row
            case ev.Waited():
                self._span("wait", actor, self._waits.pop(actor, row), row)
            case ev.MailSent():
                self._arrow(event.mail)["sent"] = row
            case ev.MailRead():
                self._arrow(event.mail)["read"] = row
            case ev.TaskChanged():
                self.changes.append(self._change(event, row))
            case ev.FaultInjected() | ev.Setback():
                name, meaning = fault_of(event)
                lane = self.lane(actor)
                self.faults.append({"row": row, "lane": lane, "name": name, "meaning": meaning})

    def _span(self, kind: str, member: str, start: int, end: int | None) -> Record:
        span = {"kind": kind, "lane": self.lane(member), "start": start, "end": end, "stop": ""}
        self.spans.append(span)
        return span

    def _end_turn(self, member: str, row: int, stop: str) -> None:
        if turn := self._turns.pop(member, None):
            turn.update(end=row, stop=str(stop))

    def _arrow(self, mail: ev.Mail) -> Record:
        """A log can show either end of an arrow without the other."""
        if mail not in self.mail:
            self.mail[mail] = {
                "kind": str(mail.kind),
                "from": self.lane(mail.sender),
                "to": self.lane(mail.to),
                "sent": None,
                "read": None,
                "text": shortened(mail.text),
            }
        return self.mail[mail]

    def _change(self, change: ev.TaskChanged, row: int) -> Record:
        task = change.task
        return {
            "row": row,
            "by": _name(change.actor),
            "news": shortened(news_of(change)),
            "id": printable(task.id),
            "subject": shortened(task.subject),
            "status": printable(task.status, MAX_NAME),
            "open": task.is_open,
            "owner": printable(task.owner or "", MAX_NAME),
            "blockers": [printable(blocker) for blocker in task.blockers],
            "scopes": shortened(", ".join(task.scopes)),
        }


def _name(actor: str) -> str:
    """What the host does by itself, such as clearing a finished board, has no actor."""
    return printable(actor or "(host)", MAX_NAME)


def _kind(event: ev.Event) -> str:
    if isinstance(event, ev.Called):
        return "refused" if event.refusal else "call"
    return "fault" if isinstance(event, ev.FaultInjected | ev.Setback) else "other"
