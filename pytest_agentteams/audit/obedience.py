"""Holds a real run against a protocol: which of its rules were used, and where it was left.

A rule is *due* each time that a member in its role meets its event. It is *followed* if the member
then makes its moves, in any order, by the end of that turn; for the Lead's start and the `all ...`
events, by the end of the run. A rule counts as not followed only where the log proves both halves.
Everything else is put down as something that the log cannot show.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from ..core.events import LEAD
from ..core.naming import role_of
from ..files import shown
from ..logs.history import History
from ..protocols.model import Move, Protocol, Reaction, When
from ..protocols.vocabulary import TEAMMATE, is_word
from ..report.data import Record
from ..text import count, printable
from .cues import UNSEEN_EVENTS, Act, Cue, Cues

MAX_DEPARTURES = 3  # shown for each rule
# What shows each move, where that is not just an act of the same name.
_SIGNS = {
    "order": ("tell", "spawn", "assign"),
    "assign": ("assign", "claim"),
    "replace": ("spawn",),
    "reuse": ("assign", "tell"),
    "stop": ("stop", "dismiss"),
    "dismiss": ("dismiss", "stop"),
    "reopen": ("reopen", "file"),
    "review": ("work",),
    "undo": ("work",),
    "retry": ("claim", "complete", "assign", "release", "reopen"),
    "ask": ("ask", "answered"),
    "wait": ("wait", "end-turn"),
    "finish": ("end-turn",),
}
_UNSETTLED = "it may have been due, but the log does not settle that"
_AIMED = ("spawn", "order", "tell", "stop", "dismiss")
_LASTING = ("file", "spawn", "dismiss", "stop")  # made earlier, they need not be made again
_NO_PROOF_IF_UNSEEN = ("work", "review", "undo", "ask", "finish", "give-up")


class Departure(NamedTuple):
    """A rule was due, and was not followed."""

    step: int
    message: str


@dataclass
class RuleUse:
    """What a run, or many, made of one rule of the protocol."""

    rule: Reaction
    followed: int = 0
    departures: list[Departure] = field(default_factory=list)
    unknown: str = ""  # why the log may hide a use of it

    @property
    def status(self) -> str:
        if self.departures:
            return "not followed"
        if self.followed:
            return "used"
        return "cannot be shown" if self.unknown else "never due"

    @property
    def title(self) -> str:
        place = self.rule.place
        where = f"{shown(place.path)}:{place.line}: " if place else ""
        return f"{where}{self.rule.role}: {self.rule}"


class Obedience:
    """The use of each rule in one run. Of the log's text, it holds only masked names."""

    def __init__(self, history: History, protocol: Protocol, mask: Callable[[str], str]) -> None:
        comparison = _Comparison(history, protocol, mask)
        self.uses = [comparison.use_of(rule) for rule in protocol.rules]
        self.roles = {mask(member): role for member, role in comparison.run.roles.items()}

    def lines(self, place: Callable[[int], object]) -> Iterator[str]:
        matches = ", ".join(f"{name} as {role or 'no role'}" for name, role in self.roles.items())
        yield printable(f"protocol: {matches or 'no teammates'}")
        for use in self.uses:
            times = f" (followed {count(use.followed, 'time')})" if use.followed else ""
            why = f" ({use.unknown})" if use.status == "cannot be shown" else ""
            yield printable(f"  {use.status:15}  {use.title}{times}{why}")
            for step, message in use.departures[:MAX_DEPARTURES]:
                yield printable(f"{place(step)}: warning: left the protocol: {message}")
            if len(use.departures) > MAX_DEPARTURES:
                yield f"  and {len(use.departures) - MAX_DEPARTURES:,} more"

    def record(self, place: Callable[[int], Record]) -> Record:
        rules = [
            {
                "rule": use.title,
                "status": use.status,
                "followed": use.followed,
                "unknown": use.unknown or None,
                "departures": [{"message": text, **place(step)} for step, text in use.departures],
            }
            for use in self.uses
        ]
        return {"roles": self.roles, "rules": rules}


class _Comparison:
    """Does the work for `Obedience`, with the log's own events at hand."""

    def __init__(self, history: History, protocol: Protocol, mask: Callable[[str], str]) -> None:
        self.run = Cues(history.events, protocol)
        self._history = history
        self._mask = mask
        self._cues: defaultdict[str, list[Cue]] = defaultdict(list)  # by name
        for cue in self.run.cues:
            self._cues[cue.name].append(cue)
        # Each member's first and last act of each verb and target, which stand for all between.
        self._firsts: dict[str, dict[tuple[str, str | None], Act]] = defaultdict(dict)
        self._lasts: dict[str, dict[tuple[str, str | None], Act]] = defaultdict(dict)
        for member, acts in self.run.acts.items():
            for act in acts:
                self._firsts[member].setdefault((act.verb, act.target), act)
                self._lasts[member][act.verb, act.target] = act

    def use_of(self, rule: Reaction) -> RuleUse:
        use = RuleUse(rule, unknown=self._blind_spot(rule))
        answered: set[tuple[int, tuple[str, ...]]] = set()  # one answer serves a batch of notices
        times: Counter[tuple[str, ...]] = Counter()  # by sender, who stands for the task
        cues = (cue for when in rule.when for cue in self._met(when, rule.role))
        for cue in sorted(cues, key=attrgetter("step")):
            is_due = self._is_due(rule, cue)
            if is_due is None:
                use.unknown = use.unknown or _UNSETTLED
            elif is_due and (id(cue.turn), cue.senders) not in answered:
                answered.add((id(cue.turn), cue.senders))
                times[cue.senders] += 1
                self._judge(use, cue, is_past_limit=times[cue.senders] > (rule.limit or 0))
        return use

    def _judge(self, use: RuleUse, cue: Cue, *, is_past_limit: bool) -> None:
        rule = use.rule
        last_resort = rule.past_limit if is_past_limit else ()
        sides = [side for side in (rule.do, rule.alternative, last_resort) if side]
        seen = [[self._was_made(move, cue) for move in side] for side in sides]
        if any(True in side and False not in side for side in seen):
            use.followed += 1
        elif cue.is_sure and self._had_its_chance(cue) and all(False in side for side in seen):
            missing = [
                f"`{move}`" for move, made in zip(rule.do, seen[0], strict=True) if made is False
            ]
            source = f" from {cue.senders[0]}" if _has_one_sender(cue) else ""
            message = f"{cue.member} met `{cue.name}`{source}, and did not {' or '.join(missing)}"
            use.departures.append(Departure(cue.step, self._mask(message)))
        else:
            use.unknown = use.unknown or _UNSETTLED

    def _blind_spot(self, rule: Reaction) -> str:
        players = [member for member in (LEAD, *self.run.roles) if self._plays(member, rule.role)]
        if not players:
            return f"no member was matched to {rule.role}"
        if self.run.unlogged.issuperset(players):
            return f"no {rule.role} has a log"
        for when in rule.when:
            if when.name in UNSEEN_EVENTS:
                return f"a log does not show `{when.name}`"
            if is_word(word := when.name.removeprefix("all ")):
                return f"a message may have meant {word} in other words"
            if when.name in ("ready", "yes", "no") or (
                when.source and None in self.run.roles.values()
            ):
                return f"a log does not show every `{when}`"
        if self._history.gap is not None:
            return "some of the logs are missing"
        return ""

    def _plays(self, member: str, who: str) -> bool:
        if member == LEAD:
            return who == LEAD
        return who in (TEAMMATE, "all") or role_of(who) == self.run.roles.get(member)

    def _met(self, when: When, role: str) -> Iterator[Cue]:
        for cue in self._cues[when.name]:
            if not self._plays(cue.member, role) or cue.member in self.run.unlogged:
                continue
            if when.name.startswith("all "):
                group = [name for name in self.run.roles if self._plays(name, when.source or "all")]
                if group and set(cue.senders).issuperset(group):
                    yield cue
            elif when.source is None or any(self._plays(name, when.source) for name in cue.senders):
                yield cue

    def _is_due(self, rule: Reaction, cue: Cue) -> bool | None:
        """None if the log does not settle the rule's `if` or `after`."""
        holds = cue.conditions.get(rule.condition) if rule.condition else not rule.is_negated
        if holds is not None and holds == rule.is_negated:
            return False
        if rule.after and not any(met.step <= cue.step for met in self._met(rule.after, rule.role)):
            return None
        return None if holds is None else True

    def _had_its_chance(self, cue: Cue) -> bool:
        history = self._history
        if _has_the_whole_run(cue) and not (history.is_over or history.has_ended):
            return False
        gap = history.lead_gap if cue.member == LEAD else history.gap
        return cue.turn.is_over and gap is None

    def _was_made(self, move: Move, cue: Cue) -> bool | None:
        """None if the log cannot tell, or if there was nothing to do."""
        if move.verb == "dismiss" and not self._history.declared.needs_shutdown:
            return None
        signs = _SIGNS.get(move.verb, (move.verb,))
        if not move.verb and move.call:
            signs = (move.call.tool,)
        targets = self._targets(move, cue)
        reached = {act.target for act in self._acts(move, cue) if act.verb in signs}
        if targets is None:
            if reached:
                return True
            is_unsure = move.verb in ("nothing", *_NO_PROOF_IF_UNSEEN) or move.target == "next"
            # Someone else may have made the change to the board already.
            return None if is_unsure or (move.verb == "complete" and cue.member == LEAD) else False
        if not targets:
            is_surely_absent = move.verb == "spawn" and None not in self.run.roles.values()
            return False if is_surely_absent else None
        if move.target == "all" and move.verb == "dismiss":
            return reached.issuperset(targets)
        return not reached.isdisjoint(targets)

    def _targets(self, move: Move, cue: Cue) -> list[str] | None:
        """The members that a move is aimed at. None if any will do."""
        if move.verb not in _AIMED or move.target in (None, "next"):
            return None
        if move.target == "owner":
            is_the_sender = cue.member == LEAD and _has_one_sender(cue) and not is_word(cue.name)
            return list(cue.senders) if is_the_sender else None
        if move.target == "sender":
            return list(cue.senders[:1])
        return [name for name in (LEAD, *self.run.roles) if self._plays(name, str(move.target))]

    def _acts(self, move: Move, cue: Cue) -> Sequence[Act]:
        """Those that could be the move."""
        earlier = list(self._firsts[cue.member].values()) if move.verb in _LASTING else []
        if _has_the_whole_run(cue):
            since = 0 if cue.name == "start" else cue.step
            lasts = self._lasts[cue.member].values()
            return [*earlier, *(act for act in lasts if act.step >= since)]
        # A report may come just before the completion that shows the work to be done.
        since = 0 if cue.name in ("done", "ready") else cue.step
        earlier = [act for act in earlier if act.step < cue.step]
        return [*earlier, *(act for act in cue.turn.acts if act.step >= since)]


def _is_state(cue: Cue) -> bool:
    return cue.name.startswith("all ") or cue.name == "start"


def _has_one_sender(cue: Cue) -> bool:
    return len(cue.senders) == 1 and not _is_state(cue)


def _has_the_whole_run(cue: Cue) -> bool:
    return cue.member == LEAD and (_is_state(cue) or cue.name in ("yes", "no"))
