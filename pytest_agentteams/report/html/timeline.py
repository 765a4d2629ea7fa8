"""A run as the plain data that the page draws.

Everything in it refers to a step by its `row`, and to a member by its `lane`: both are indexes.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ...core import events as ev
from ...core.catalogue import Catalogue
from ...rules.base import Finding
from ...text import printable
from ..lanes import label_of
from .wording import effect_of, shortened

Timeline = dict[str, Any]
Record = dict[str, Any]

MAX_NAME = 80
MAX_LINE = 600


def timeline_data(
    name: str,
    host: str,
    verdict: str,
    events: Iterable[ev.Event],
    catalogue: Catalogue,
    findings: Iterable[Finding],
    notes: Iterable[str] = (),
    sources: Mapping[int, str] | None = None,
) -> Timeline:
    """JSON data for `render_page`. `notes` are lines about the run as a whole, such as unmet
    expectations; `sources` maps a step to the "file:line" that it came from."""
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
    marks = [_finding(finding, rows, drawing.lane(finding.actor)) for finding in findings]
    return {
        "name": printable(name, MAX_LINE),
        "host": printable(host, MAX_NAME),
        "verdict": printable(verdict, MAX_NAME),
        "notes": [printable(note, MAX_LINE) for note in notes],
        "members": [printable(member, MAX_NAME) for member in drawing.lanes],
        "steps": drawing.steps,
        "spans": drawing.spans,
        "mail": list(drawing.mail.values()),
        "changes": drawing.changes,
        "findings": marks,
    }


def _cited(finding: Finding) -> list[int]:
    return [finding.step, *(step for step, _ in finding.causes)]


def _finding(finding: Finding, rows: Mapping[int, int], lane: int) -> Record:
    return {
        "rule": printable(finding.rule, MAX_NAME),
        "severity": str(finding.severity),
        "row": rows[finding.step],
        "lane": lane,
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
        self._catalogue = catalogue
        self._turns: dict[str, Record] = {}  # by member, while they last
        self._waits: dict[str, int] = {}  # the row of each member's latest wait

    def lane(self, member: str) -> int:
        return self.lanes.setdefault(member, len(self.lanes))

    def add_step(self, step: int, events: Sequence[ev.Event], source: str | None) -> None:
        moves, effects = [], []
        for event in events:
            self._follow(event, len(self.steps))
            if label := label_of(event, self._catalogue):
                moves.append((event, label))
            if effect := effect_of(event):
                effects.append((event, shortened(effect)))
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
                "effects": [f"{printable(event.actor, MAX_NAME)} {text}" for event, text in others],
                "source": printable(source or "", MAX_LINE),
            }
        )

    def _follow(self, event: ev.Event, row: int) -> None:
        actor = event.actor
        match event:
            case ev.Spawned():
                self.lane(event.member)
            case ev.TurnStarted():
                self._end_turn(actor, row, "")
                self._turns[actor] = self._span("turn", actor, row, None)
            case ev.TurnEnded():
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
                self.changes.append(self._task(event.task, row))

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

    def _task(self, task: ev.Task, row: int) -> Record:
        return {
            "row": row,
            "id": printable(task.id),
            "subject": shortened(task.subject),
            "status": printable(task.status, MAX_NAME),
            "open": task.is_open,
            "owner": printable(task.owner or "", MAX_NAME),
            "blockers": [printable(blocker) for blocker in task.blockers],
            "scopes": shortened(", ".join(task.scopes)),
        }


def _kind(event: ev.Event) -> str:
    if isinstance(event, ev.Called):
        return "refused" if event.refusal else "call"
    return "fault" if isinstance(event, ev.FaultInjected) else "other"
