"""One team's logs, judged, and the three forms of its report: text, JSON and a timeline."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from ..core import events as ev
from ..errors import pick
from ..files import shown
from ..hosts import parts_of
from ..logs.costs import BilledReply, Tokens
from ..logs.history import History
from ..logs.reader import Place
from ..omissions import Omission, Weight
from ..report.data import Record, finding_record
from ..rules.base import Finding, Severity
from ..rules.judge import Judge, Judgement
from ..rules.ledger import Outcome, Stretch
from ..rules.rule import Rule
from ..scenario.verdict import Verdict
from ..text import count, duration, printable
from .bill import Bill
from .redact import Redactor
from .text import bill_lines, error_lanes, finding_lines, member_table, share

if TYPE_CHECKING:
    from ..protocols.model import Protocol
    from ..report.html import Timeline
    from .obedience import Obedience

_MAY_BE_WAITING = "work is open, and the Lead's last reply seems to ask the user a question"
# Whatever the teammates' logs lack, the Lead's own shows all that these ask of it.
_PROVEN_BY_THE_LEADS_LOG = {"cap-retry", "duplicate-message", "duplicate-spawn", "stolen-task"}


class OpenOutcome(StrEnum):
    """How a real team ended, where the logs do not show enough for an `Outcome`."""

    ENDED = "ended"  # it was dismissed or deleted, with some of its work unseen or left open
    UNKNOWN = "unknown"  # nobody is known to run, but logs are missing


class Usage(NamedTuple):
    """What one member did and cost."""

    calls: int
    refusals: int
    turns: int
    tokens_in: int | None  # None where the log has no counts
    tokens_out: int | None


class Audit:
    """What the rules found in one team's logs. All of its text has been through a `Redactor`."""

    def __init__(
        self, history: History, judge: Judge, redactor: Redactor, protocol: "Protocol | None" = None
    ) -> None:
        judge = judge.with_rules(parts_of(history.host.name).rules())
        judgement, findings, self.inconclusive = _judge(history, judge)
        self.host = history.host
        self.is_finished = history.is_over
        self.has_ended = history.has_ended
        self.outcome = _outcome(history, judgement)
        self.exercised = judgement.exercised
        self.unexercised = [rule for rule in judgement.unexercised if _applies(rule, history)]
        self._rules = [rule.name for rule in judge.rules]

        self.name = redactor.mask(history.name)
        self.path = shown(redactor.path(history.log))
        self.notes = [redactor.mask(note) for note in history.notes]
        self.bill = Bill(history, redactor.mask)
        self.members = _usage(history, self.bill, redactor)
        self.unlogged = {redactor.mask(name) for name in history.unlogged}
        self.findings = [redactor.finding(finding) for finding in findings]
        omissions = _omissions(history, judgement, self.inconclusive)
        self.left_out = [redactor.omission(omission) for omission in omissions]
        self.protocol: Obedience | None = None  # what the run made of the protocol, if one is given
        if protocol:
            from . import obedience  # most audits have none

            self.protocol = obedience.Obedience(history, protocol, redactor.mask)
        self._wasted = judgement.team.wasted
        self._redactor = redactor
        self._redacted_events = partial(redactor.events, history.events)
        self._places = history.places

    @cached_property
    def events(self) -> list[ev.Event]:
        return self._redacted_events()  # on demand, since most reports show none

    @cached_property
    def places(self) -> Mapping[int, Place]:
        """The row of each step."""
        return self._redactor.places(self._places)

    @property
    def replies(self) -> list[BilledReply]:
        return self.bill.replies

    def wasted(self, *findings: Finding) -> Tokens:
        """The tokens of the replies that these mistakes made pointless."""
        return self.bill.cost_of(self._stretches(findings))

    def _cost(self, *findings: Finding) -> str:
        wasted = self.wasted(*findings).total
        if not wasted:
            return ""
        spenders = {stretch.member for stretch in self._stretches(findings)}
        whole, whose = self.bill.tokens, "all"
        if len(spenders) == 1:
            name = self._redactor.mask(spenders.pop())
            whole, whose = self.bill.of_member(name), f"{name}'s"
        return printable(f"; {wasted:,} tokens wasted, {share(wasted, whole.total)} of {whose}")

    def _stretches(self, findings: Iterable[Finding]) -> Iterator[Stretch]:
        for finding in findings:
            yield from self._wasted.get((finding.rule, finding.step), ())

    @cached_property
    def by_rule(self) -> dict[str, list[Finding]]:
        """The findings in groups. The costliest come first, and of equal ones the errors."""

        def weight(*findings: Finding) -> tuple[int, bool]:
            has_error = any(finding.severity is Severity.ERROR for finding in findings)
            return self.wasted(*findings).total, has_error

        groups: dict[str, list[Finding]] = {}
        for finding in sorted(self.findings, key=weight, reverse=True):
            groups.setdefault(finding.rule, []).append(finding)
        return dict(sorted(groups.items(), key=lambda group: weight(*group[1]), reverse=True))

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
        rule = pick("rule that is on", rule, self._rules)
        return [finding for finding in self.findings if finding.rule == rule]

    def place(self, finding: Finding) -> Place | None:
        """The row that a finding is about. One about the team as a whole cites the first."""
        return self._place_of(finding.step)

    def _place_of(self, step: int) -> Place | None:
        return self.places.get(step) or next(iter(self.places.values()), None)

    def explain(self) -> str:
        """The verdict, the bill, the findings by rule, and lanes for the first errors."""
        title = f"{self.name} on {self.host.label}: {self.verdict} ({self.outcome})"
        sections = [
            [printable(title), printable(self.path)],
            bill_lines(self.bill, self.places),
            self._member_table(),
            [printable(f"note: {note}") for note in self.notes],
            *(
                finding_lines(findings, lambda found: self.place(found) or self.path, self._cost)
                for findings in self.by_rule.values()
            ),
            self.protocol.lines(self._place_of) if self.protocol else (),
            [str(omission) for omission in self.left_out],
        ]
        paragraphs = ["\n".join(lines) for lines in sections]
        if self.errors:
            paragraphs += error_lanes(self.errors, self.events, self.host.catalogue)
        return "\n\n".join(filter(None, paragraphs))

    def _member_table(self) -> Iterator[str]:
        logged = {name: usage for name, usage in self.members.items() if name not in self.unlogged}
        return member_table(logged, self.bill)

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
            "bill": self.bill.record(),
            "protocol": self.protocol and self.protocol.record(self._place_record),
            "notes": self.notes,
            "inconclusive": self.inconclusive,
            "exercised": self.exercised,
            "unexercised": self.unexercised,
            "left_out": [omission.record() for omission in self.left_out],
        }

    def _finding_record(self, finding: Finding) -> Record:
        wasted = {"wasted_tokens": self.wasted(finding).total}
        return finding_record(finding) | self._place_record(finding.step) | wasted

    def _place_record(self, step: int) -> Record:
        place = self._place_of(step)
        return {"path": place and shown(place.path), "line": place and place.line}

    def timeline(self) -> "Timeline":
        """The data for the HTML page."""
        from ..report.html import Costs, timeline_data  # most audits write no page

        bill = self.bill
        tokens = count(bill.tokens.total, "token") if bill.tokens.total else ""
        time = duration(bill.duration) if bill.duration else ""
        costs = Costs(
            " · ".join(filter(None, [tokens, time, bill.work])),
            [*bill_lines(bill, self.places), "", *self._member_table()],
            [(reply.step, reply.member, reply.tokens.total) for reply in bill.replies],
            {finding: self.wasted(finding).total for finding in self.findings},
        )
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
            costs=costs,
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
        findings = [
            found for found in findings if found.rule not in misled or _is_proven(found, history)
        ]
        unsure |= misled
    if not history.is_over:
        unsure |= {rule.name for rule in judge.rules if rule.at_rest is not Rule.at_rest}
    names = [rule.name for rule in judge.rules if rule.name in unsure]
    return judgement, findings, [name for name in names if _applies(name, history)]


def _is_proven(finding: Finding, history: History) -> bool:
    """Whether a finding stands in spite of a gap in the logs."""
    is_leads = finding.actor == ev.LEAD and finding.rule in _PROVEN_BY_THE_LEADS_LOG
    gap = history.lead_gap if is_leads else history.gap
    return gap is None or finding.step <= gap


def _applies(rule: str, history: History) -> bool:
    return rule not in history.host.idle_rules


def _outcome(history: History, judgement: Judgement) -> Outcome | OpenOutcome:
    outcome = judgement.outcome
    if history.has_ended:
        left_open = set(history.statuses.values()) - {ev.Status.COMPLETED, ev.Status.DELETED}
        was_wiped = outcome is Outcome.DELIVERED and left_open
        return OpenOutcome.ENDED if was_wiped or outcome is Outcome.RUNNING else outcome
    if outcome is Outcome.RUNNING and history.unlogged and not history.running:
        return OpenOutcome.UNKNOWN
    return outcome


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


def _usage(history: History, bill: Bill, redactor: Redactor) -> dict[str, Usage]:
    counts = Counter([(event.actor, type(event)) for event in history.events])
    members = {}
    for name in (ev.LEAD, *history.spawns):
        masked = redactor.mask(name)
        tokens = bill.of_member(masked)
        members[masked] = Usage(
            counts[name, ev.Called],
            counts[name, ev.Refused],
            counts[name, ev.TurnStarted],
            tokens.input or None,
            tokens.output or None,
        )
    return members
