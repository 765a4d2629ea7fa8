"""One team's logs, judged, and the three forms of its report: text, JSON and a timeline."""

import shlex
from collections import Counter
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ..core import events as ev
from ..errors import pick
from ..files import shown
from ..hosts import parts_of
from ..logs.history import History
from ..logs.reader import Place
from ..omissions import Omission, Weight
from ..report.data import Record, finding_record
from ..rules.base import Finding, Severity
from ..rules.judge import Judge, Judgement
from ..rules.ledger import Outcome
from ..rules.rule import Rule
from ..scenario.run import Verdict
from ..text import printable
from .redact import Redactor
from .text import error_lanes, finding_lines, member_table

if TYPE_CHECKING:
    from ..report.html import Timeline

_MAY_BE_WAITING = "work is open, and the Lead's last reply seems to ask the user a question"


class Usage(NamedTuple):
    """What one member did and cost."""

    calls: int
    refusals: int
    turns: int
    tokens_in: int | None  # None where the log has no counts
    tokens_out: int | None


class Audit:
    """What the rules found in one team's logs. All of its text has been through a `Redactor`."""

    def __init__(self, history: History, judge: Judge, redactor: Redactor) -> None:
        judge = judge.with_rules(parts_of(history.host.name).rules())
        judgement, findings, self.inconclusive = _judge(history, judge)
        self.host = history.host
        self.is_finished = history.is_over
        self.outcome = judgement.outcome
        self.exercised = judgement.exercised
        self.unexercised = judgement.unexercised

        self.name = redactor.mask(history.name)
        self.path = shown(redactor.path(history.log))
        self.places = {step: redactor.place(place) for step, place in history.places.items()}
        self.notes = [redactor.mask(note) for note in history.notes]
        self.members = {redactor.mask(name): usage for name, usage in _usage(history).items()}
        self.findings = [redactor.finding(finding) for finding in findings]
        omissions = _omissions(history, judgement, self.inconclusive)
        self.left_out = [redactor.omission(omission) for omission in omissions]
        self._redacted_events = partial(redactor.events, history.events)

    @cached_property
    def events(self) -> list[ev.Event]:
        return self._redacted_events()  # on demand, since most reports show none

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is Severity.ERROR]

    @property
    def is_conclusive(self) -> bool:
        return self.is_finished and not self.inconclusive

    @property
    def verdict(self) -> Verdict:
        if self.errors:
            return Verdict.FAIL
        return Verdict.PASS if self.is_conclusive else Verdict.INCONCLUSIVE

    def found(self, rule: str) -> list[Finding]:
        rule = pick("rule that is on", rule, self.exercised + self.unexercised)
        return [finding for finding in self.findings if finding.rule == rule]

    def place(self, finding: Finding) -> Place | None:
        """The row that a finding is about. One about the team as a whole cites the first."""
        return self.places.get(finding.step) or next(iter(self.places.values()), None)

    def explain(self) -> str:
        """The verdict, the members, a line per finding, and lanes for the first errors."""
        title = f"{self.name} on {self.host.label}: {self.verdict} ({self.outcome})"
        sections = [
            [printable(title), printable(self.path)],
            member_table(self.members),
            [printable(f"note: {note}") for note in self.notes],
            finding_lines(self.findings, lambda finding: self.place(finding) or self.path),
            [str(omission) for omission in self.left_out],
        ]
        paragraphs = ["\n".join(lines) for lines in sections]
        if self.errors:
            paragraphs += error_lanes(self.errors, self.events, self.host.catalogue)
        return "\n\n".join(filter(None, paragraphs))

    def record(self) -> Record:
        """An entry for `runs` in the JSON report."""
        is_inconclusive = self.verdict is Verdict.INCONCLUSIVE
        return {
            "name": self.name,
            "path": self.path,
            "host": self.host.label,
            "source": "log",
            "verdict": str(self.verdict),
            "why_inconclusive": "; ".join(self.notes) if is_inconclusive else None,
            "outcome": str(self.outcome),
            "schedules": 1,
            "calls": sum(usage.calls for usage in self.members.values()),
            "unmet": [],
            "findings": [self._finding_record(finding) for finding in self.findings],
            "members": [{"name": name, **usage._asdict()} for name, usage in self.members.items()],
            "notes": self.notes,
            "inconclusive": self.inconclusive,
            "exercised": self.exercised,
            "unexercised": self.unexercised,
            "left_out": [omission.record() for omission in self.left_out],
        }

    def _finding_record(self, finding: Finding) -> Record:
        place = self.place(finding)
        path, line = (shown(place.path), place.line) if place else (None, None)
        return finding_record(finding) | {"path": path, "line": line}

    def timeline(self) -> "Timeline":
        """The data for the HTML page."""
        from ..report.html import timeline_data  # most audits write no page

        return timeline_data(
            self.name,
            self.host.label,
            self.verdict,
            self.events,
            self.host.catalogue,
            self.findings,
            self.notes,
            {step: str(place) for step, place in self.places.items()},
            file=self.path,
            replay=shlex.join(["agentteams", "audit", self.path]),
        )

    def __repr__(self) -> str:
        return f"<Audit {self.name!r}: {self.verdict}>"


def _judge(history: History, judge: Judge) -> tuple[Judgement, list[Finding], list[str]]:
    """Also gives the findings that can be trusted, and the rules that are inconclusive."""
    judgement = judge(history.events, at_rest=history.is_over)
    unsure: set[str] = set()
    if history.question and judgement.outcome is Outcome.STALLED:
        # Only its words tell a Lead that waits for the user from one that has given up.
        if_waiting = judge([*history.events, history.question], at_rest=True)
        unsure = _rules_of(judgement) - _rules_of(if_waiting)
        judgement = if_waiting
        history.notes.append(f"{history.places[history.question.step]}: {_MAY_BE_WAITING}")
    findings, gap = judgement.findings, history.gap
    if gap is not None and gap < history.step:
        misled = {rule.name for rule in judge.rules if rule.needs_whole_log}
        findings = [found for found in findings if found.rule not in misled or found.step <= gap]
        unsure |= misled
    if not history.is_over:
        unsure |= {rule.name for rule in judge.rules if rule.at_rest is not Rule.at_rest}
    return judgement, findings, [rule.name for rule in judge.rules if rule.name in unsure]


def _rules_of(judgement: Judgement) -> set[str]:
    return {finding.rule for finding in judgement.findings}


def _omissions(history: History, judgement: Judgement, inconclusive: list[str]) -> list[Omission]:
    omissions = [Omission("rule", f"the rule {rule} is off", Weight.NOTE) for rule in judgement.off]
    for unjudged in judgement.unjudged:
        path, line = history.places[unjudged.event.step]
        why = f"{unjudged.rule} was not judged: {unjudged.message}"
        omissions.append(Omission("rule", why, Weight.WARNING, path, line))
    if inconclusive:
        why = f"the logs leave these rules inconclusive: {', '.join(inconclusive)}"
        omissions.append(Omission("rule", why, Weight.WARNING, history.log))
    return omissions


def _usage(history: History) -> dict[str, Usage]:
    counts = Counter((event.actor, type(event)) for event in history.events)
    return {
        name: Usage(
            counts[name, ev.Called],
            counts[name, ev.Refused],
            counts[name, ev.TurnStarted],
            history.tokens_in[name] or None,
            history.tokens_out[name] or None,
        )
        for name in (ev.LEAD, *history.spawns)
    }
