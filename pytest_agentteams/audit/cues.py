"""A real run in a protocol's terms: the events that each member met, and the moves that it made.

A log has its own names, tasks and prose, and shows what members did but not what they thought. So
only some of a protocol's events can be inferred, and of those some only as likely.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core import events as ev
from ..core.events import LEAD, USER, Intent, MailKind, Reason, Status, Stop
from ..core.naming import role_of
from ..protocols.model import Protocol
from ..protocols.vocabulary import DONE, TEAMMATE, is_word
from ..rules.roles import role_named

# These are judgements, or beliefs of the Lead's.
UNSEEN_EVENTS = frozenset({"failed", "approved", "rejected", "strayed", "quiet", "waiting"})
_CAPS = (Reason.MEMBER_CAP, Reason.ACTIVE_CAP, Reason.TASK_CAP, Reason.QUEUE_CAP, Reason.SIZE_CAP)
_MIN_STEM = 3  # letters


class Act(NamedTuple):
    """A move that a member was seen to make."""

    step: int
    verb: str  # or the name of a tool
    target: str | None = None


@dataclass(slots=True)
class Turn:
    """One turn of a member."""

    acts: list[Act] = field(default_factory=list)
    is_over: bool = False


class Cue(NamedTuple):
    """An event of the protocol that a member met."""

    name: str
    member: str
    step: int
    turn: Turn
    senders: tuple[str, ...]  # for an `all ...` event, those of whom it has become true
    conditions: dict[str, bool]  # of the protocol's, those that the log settles
    is_sure: bool  # if not, the member may have missed it, or taken it for something else


def roles_of(spawns: Iterable[ev.Spawned], protocol: Protocol) -> dict[str, str | None]:
    """Each teammate's role: by its name, then its agent type, then a word of the same meaning."""
    named = [*protocol.team, *(job.by for job in protocol.tasks.values())]
    named += [rule.role for rule in protocol.rules]
    roles = [role for role in dict.fromkeys(map(role_of, named)) if role not in (LEAD, TEAMMATE)]
    found: dict[str, str | None] = {}
    for spawn in spawns:
        labels = [spawn.member, spawn.agent_type.rpartition(":")[2]]
        found[spawn.member] = _role_for(labels, roles)
    return found


def _role_for(labels: Sequence[str], roles: Sequence[str]) -> str | None:
    for fits in (_is_same, _shares_a_stem, _means_the_same):
        for label in labels:
            fitting = [role for role in roles if fits(label.lower(), role.lower())]
            if len(fitting) == 1:
                return fitting[0]
    return roles[0] if len(roles) == 1 else None


def _is_same(label: str, role: str) -> bool:
    return role_of(label) == role


def _shares_a_stem(label: str, role: str) -> bool:
    """`api-implementer` fits `impl`, and `code-review` fits `reviewer`."""
    words = [word for word in re.findall(r"[^\W\d_]+", label) if len(word) >= _MIN_STEM]
    return all(
        any(word.startswith(part) or part.startswith(word) for word in words)
        for part in re.split(r"[-_]", role)
    )


def _means_the_same(label: str, role: str) -> bool:
    return role_named(role) is not None and role_named(role) is role_named(label)


class Cues:
    """Reads the events of a run once, and keeps the `cues` and each member's `acts`."""

    def __init__(self, events: Sequence[ev.Event], protocol: Protocol) -> None:
        self.cues: list[Cue] = []
        self.acts: defaultdict[str, list[Act]] = defaultdict(list)
        self.unlogged: set[str] = set()
        self.roles = roles_of((e for e in events if isinstance(e, ev.Spawned)), protocol)
        awaited = (when for rule in protocol.rules for when in (*rule.when, rule.after) if when)
        names = dict.fromkeys(when.name.removeprefix("all ") for when in awaited)
        self._words = [name for name in names if is_word(name)]
        self._turns: defaultdict[str, Turn] = defaultdict(Turn)
        self._running: set[str] = set()
        self._spawned: list[str] = []
        self._gone: list[str] = []
        self._open: dict[str, ev.Task] = {}
        self._held: defaultdict[str | None, set[str]] = defaultdict(set)  # in progress, by owner
        self._dependents: defaultdict[str, set[str]] = defaultdict(set)
        self._has_completed: set[str] = set()  # in their present turn
        self._has_reported: set[str] = set()  # since they were last written to
        self._reports: set[ev.Mail] = set()  # sent in a turn that completed a task
        self._said: defaultdict[str, dict[str, None]] = defaultdict(dict)  # who has, by word
        self._for_lead: dict[str, tuple[str, ...]] = {}  # states that it will see once it looks
        for event in events:
            self._take(event)

    def _take(self, event: ev.Event) -> None:
        actor = event.actor
        match event:
            case ev.Unlogged():
                self.unlogged.add(actor)
            case ev.TurnStarted():
                self._turns[actor] = Turn()
                self._running.add(actor)
            case ev.TurnEnded():
                self._act(event, "end-turn")
                self._turns[actor].is_over = event.stop is Stop.COMPLETED
                self._running.discard(actor)
                self._has_completed.discard(actor)
            case ev.Spawned():
                if not self._spawned:
                    self._cue("start", LEAD, event)
                self._spawned.append(event.member)
                self._for_lead.pop("all gone", None)
                self._act(event, "spawn", event.member)
            case ev.Left():
                self._running.discard(actor)
                self._gone.append(actor)
                if set(self._gone).issuperset(self._spawned):
                    self._for_lead["all gone"] = tuple(self._gone)
            case ev.Called():
                self._called(event)
            case ev.Refused() if event.reason is Reason.STALE or event.reason in _CAPS:
                self._cue("stale" if event.reason is Reason.STALE else "capped", actor, event)
            case ev.Waited(end=ev.WaitEnd.TIMEOUT):
                self._cue("silence", actor, event)
            case ev.Asked():
                self._act(event, "ask")
            case ev.UserDecided():
                self._cue("yes" if event.approved else "no", LEAD, event)
            case ev.MailSent():
                self._sent(event)
            case ev.MailRead():
                self._read(event)
            case ev.TaskChanged():
                self._changed(event)
            case ev.FileRead() | ev.FileWritten() | ev.CommandRan():
                self._act(event, "work")

    def _act(self, event: ev.Event, verb: str, target: str | None = None) -> None:
        act = Act(event.step, verb, target)
        self.acts[event.actor].append(act)
        self._turns[event.actor].acts.append(act)

    def _cue(
        self, name: str, member: str, event: ev.Event, *senders: str, is_sure: bool = True
    ) -> None:
        conditions = dict(self._conditions(senders[0])) if len(senders) == 1 else {}
        turn = self._turns[member]
        self.cues.append(Cue(name, member, event.step, turn, senders, conditions, is_sure))

    def _conditions(self, sender: str) -> Iterator[tuple[str, bool]]:
        if sender == LEAD or sender in self.unlogged:
            return
        is_holding = bool(self._held[sender])
        yield "holding", is_holding and sender not in self._has_reported
        yield "idle", sender not in self._running
        if is_holding or not self._open:  # otherwise, which task the event is about is not known
            yield "owed", is_holding

    def _called(self, call: ev.Called) -> None:
        self._act(call, call.tool)
        if call.intent is Intent.INTERRUPT:
            self._act(call, "stop", call.subject)
        elif call.intent is Intent.WAIT:
            self._act(call, "wait")
        elif call.intent is Intent.SEARCH:
            self._act(call, "work")
        elif call.intent is Intent.STATUS and call.actor == LEAD:
            self._lead_looks(call)

    def _sent(self, event: ev.MailSent) -> None:
        mail = event.mail
        if mail.form == "shutdown_request":
            self._act(event, "dismiss", mail.to)
        elif mail.sender == USER and self.acts[LEAD]:
            self.acts[LEAD].append(Act(event.step, "answered"))
        elif mail.kind is MailKind.MESSAGE:
            self._act(event, "tell", mail.to)
            self._has_reported.add(mail.sender)
            self._has_reported.discard(mail.to)
            if mail.sender in self._has_completed:
                self._reports.add(mail)

    def _read(self, event: ev.MailRead) -> None:
        mail, reader = event.mail, event.actor
        if mail.kind is MailKind.PROMPT and mail.sender != USER:
            self._cue("start", reader, event, mail.sender)
        elif mail.is_idle_notice:
            self._cue("error" if mail.stop is Stop.ERROR else "idle", reader, event, mail.sender)
        elif mail.kind is MailKind.MESSAGE:
            self._hear_words(event)
        if reader == LEAD and mail.sender != USER:
            self._lead_looks(event)

    def _hear_words(self, event: ev.MailRead) -> None:
        mail = event.mail
        for word in self._words:
            is_there = re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", mail.text) is not None
            if is_there or (word == DONE and mail in self._reports):
                self._cue(word, event.actor, event, mail.sender, is_sure=is_there)
                if event.actor == LEAD and mail.sender not in self._said[word]:
                    self._said[word][mail.sender] = None
                    self._cue(f"all {word}", LEAD, event, *self._said[word], is_sure=False)

    def _lead_looks(self, event: ev.Event) -> None:
        for name, members in self._for_lead.items():
            is_sure = name == "all gone" or (name == "all done" and not self.unlogged)
            self._cue(name, LEAD, event, *members, is_sure=is_sure)
        self._for_lead.clear()

    def _changed(self, event: ev.TaskChanged) -> None:
        before, task, actor = event.before, event.task, event.actor
        if before:
            self._held[before.owner].discard(task.id)
        self._open.pop(task.id, None)
        if task.is_open:
            self._open[task.id] = task
            self._for_lead.pop("all done", None)
        if task.status is Status.IN_PROGRESS:
            self._held[task.owner].add(task.id)
        for blocker in task.blockers:
            self._dependents[blocker].add(task.id)
        for verb in _board_moves(event):
            self._act(event, verb, task.owner)
            if verb == "claim":
                self._cue("ready", actor, event, is_sure=False)
            elif verb == "complete":
                self._completed(event)

    def _completed(self, event: ev.TaskChanged) -> None:
        task = event.task
        if event.actor != LEAD:
            self._has_completed.add(event.actor)
            self._cue("done", event.actor, event)
        for dependent in filter(None, map(self._open.get, self._dependents[task.id])):
            if self._open.keys().isdisjoint(dependent.blockers):
                self._for_lead["ready"] = (dependent.owner,) if dependent.owner else ()
        if not self._open and self._spawned:
            self._for_lead["all done"] = tuple(self._spawned)
        if event.actor == LEAD:
            self._lead_looks(event)


def _board_moves(event: ev.TaskChanged) -> Iterator[str]:
    before, task = event.before, event.task
    if before is None:
        yield "file"
        return
    if task.owner != before.owner and task.owner not in (None, event.actor):
        yield "assign"
    if task.status is Status.IN_PROGRESS and task.owner == event.actor:
        yield "claim"
    if task.status is before.status:
        return
    if task.status is Status.COMPLETED:
        yield "complete"
    elif task.status is Status.DELETED:
        yield "drop"
    elif not before.is_open:
        yield "reopen"
    elif task.status is Status.PENDING:
        yield "release"
