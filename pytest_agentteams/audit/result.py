"""One team's logs, judged."""

from collections import Counter
from typing import NamedTuple

from ..core import events as ev
from ..errors import pick
from ..files import shown
from ..hosts import parts_of
from ..logs.reader import Place
from ..logs.story import Story
from ..report.data import Record
from ..rules.base import Finding, Rule, Severity
from ..rules.judge import Judge
from ..rules.ledger import Outcome
from ..scenario.run import Verdict
from .report import audit_record, explain_audit

_MAY_BE_WAITING = "work is open, and the Lead's last reply seems to ask the user a question"


class Usage(NamedTuple):
    calls: int
    refusals: int
    turns: int
    tokens_in: int | None  # None where the log has no counts
    tokens_out: int | None


class Audit:
    def __init__(self, story: Story, judge: Judge) -> None:
        self.name = story.name
        self.path = shown(story.log)
        self.profile = story.profile
        self.events = story.events
        self.places = story.places
        self.notes = story.notes
        self.is_finished = story.is_over
        self.members = _usage(story)
        judge = judge.with_rules(parts_of(story.profile.name).rules())
        judgement = judge(story.events, at_rest=story.is_over)
        doubted: set[str] = set()
        if story.question and judgement.outcome is Outcome.STALLED:
            # Only its words tell a Lead that waits for the user from one that has given up.
            stalled, judgement = judgement, judge([*story.events, story.question], at_rest=True)
            doubted = _rules_of(stalled.findings) - _rules_of(judgement.findings)
            self.notes.append(f"{story.places[story.question.step]}: {_MAY_BE_WAITING}")
        self.outcome = judgement.outcome
        self.exercised = judgement.exercised
        self.unexercised = judgement.unexercised
        gap = story.step if story.gap is None else story.gap
        blinded = {rule.name for rule in judge.rules if rule.needs_whole_log and gap < story.step}
        self.findings = [
            one for one in judgement.findings if one.rule not in blinded or one.step <= gap
        ]
        self.inconclusive = [
            rule.name
            for rule in judge.rules
            if rule.name in blinded | doubted
            or (not story.is_over and rule.at_rest is not Rule.at_rest)
        ]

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
        return explain_audit(self)

    def record(self) -> Record:
        """An entry for `runs` in the JSON report."""
        return audit_record(self)

    def __repr__(self) -> str:
        return f"<Audit {self.name!r}: {self.verdict}>"


def _rules_of(findings: list[Finding]) -> set[str]:
    return {finding.rule for finding in findings}


def _usage(story: Story) -> dict[str, Usage]:
    counts = Counter((event.actor, type(event)) for event in story.events)
    return {
        name: Usage(
            counts[name, ev.Called],
            counts[name, ev.Refused],
            counts[name, ev.TurnStarted],
            story.tokens_in[name] or None,
            story.tokens_out[name] or None,
        )
        for name in (ev.LEAD, *story.spawns)
    }
