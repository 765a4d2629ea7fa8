"""Tokens spent for nothing: turns that do no work, orders read too late, and work done twice.

The rules here know no token counts. They name the stretches of a member's steps that were wasted,
and an audit adds up the replies in those.
"""

import re
from collections import Counter, defaultdict
from functools import lru_cache

from msgspec import Struct

from ..core import events as ev
from ..core.clock import SECOND
from ..core.events import LEAD, Intent, Mail, MailKind, Status, Stop
from ..text import count, duration
from .base import MESSAGE_READ, MESSAGE_SENT, NOTICE_SENT, Severity, cited, on
from .ledger import Ledger, Stretch
from .summing import SummingRule

LONG_UNREAD = 240 * SECOND
MIN_EMPTY_TURNS = 3
_MAX_COURTESY = 120  # characters
_COURTESY = re.compile(
    r"(?:\W*(?:thanks|thank you|ok(?:ay)?|ack(?:nowledged)?|noted|understood|got it|roger|will do"
    r"|(?:good|great|nice) (?:work|job)|well done|you(?:'re| are) welcome|no problem|my pleasure"
    r"|stand(?:ing)? by|sounds good|cheers|likewise|you too|great|perfect"
    r"|again|so much|all)\b)+\W*",
    re.IGNORECASE,
)


def _is_courtesy(mail: Mail) -> bool:
    return len(mail.text) <= _MAX_COURTESY and _is_only_courtesies(mail.text)


@lru_cache(maxsize=256)  # the runs of a search say the same things
def _is_only_courtesies(text: str) -> bool:
    return bool(_COURTESY.fullmatch(text))


class _Turn(Struct):
    """A turn in which nothing has been done so far, but for looking at the board and talking."""

    start: ev.TurnStarted
    read: list[Mail] = []
    sent: list[Mail] = []
    end: ev.TurnEnded | None = None


class EmptyTurns(SummingRule):
    """Three or more turns only answer courtesies, or idle notices that say nothing new.

    Each costs a reading of the member's whole context. The first notice after a teammate's work,
    and the turns that the host's own mail starts, cannot be avoided and do not count.
    """

    name = "empty-turns"
    severity = Severity.WARNING
    fix = (
        "send no thanks or acknowledgements, and dismiss a teammate once its work is done: each "
        "message wakes it, and each stop wakes the Lead"
    )
    blind_spots = "A reply without a call may have been useful to the user who was watching."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.open: dict[str, _Turn] = {}
        self.ended: list[_Turn] = []
        self.has_news: set[str] = set()  # teammates whose next stop is worth a notice
        self.repeats: set[Mail] = set()  # the notices of other stops

    @on(ev.TurnStarted)
    def started(self, event: ev.TurnStarted) -> None:
        if self.team.members[event.actor].is_logged:
            self.open[event.actor] = _Turn(event)

    @on(ev.MailRead)
    def read(self, event: ev.MailRead) -> None:
        turn, mail = self.open.get(event.actor), event.mail
        if turn is None:
            return
        if mail.kind is MailKind.PROMPT:
            self.worked(event)
        else:
            turn.read.append(mail)

    @on(Intent.SEND)
    def called(self, event: ev.Called) -> None:
        if not event.text:
            self.worked(event)

    @on(ev.Asked, ev.Finished, ev.GaveUp, ev.Reported, *set(Intent) - {Intent.SEND, Intent.STATUS})
    def worked(self, event: ev.Event) -> None:
        self.open.pop(event.actor, None)
        self.has_news.add(event.actor)

    @on(MESSAGE_SENT)
    def sent(self, event: ev.MailSent) -> None:
        mail = event.mail
        if not _is_courtesy(mail):
            self.has_news.add(mail.sender)
        if mail.sender in self.open:
            self.open[mail.sender].sent.append(mail)

    @on(NOTICE_SENT)
    def notified(self, event: ev.MailSent) -> None:
        mail = event.mail
        if mail.is_idle_notice:
            if not self.team.members[mail.sender].is_logged and "result" in (mail.frame or ()):
                self.has_news.add(mail.sender)
            if mail.sender not in self.has_news and mail.stop in (None, Stop.COMPLETED):
                self.repeats.add(mail)
            self.has_news.discard(mail.sender)

    @on(ev.TurnEnded)
    def stopped(self, event: ev.TurnEnded) -> None:
        turn = self.open.pop(event.actor, None)
        self.exercised |= event.actor != LEAD
        if turn is None or event.stop is not Stop.COMPLETED:
            return
        turn.end = event
        if event.actor == LEAD or any(mail.kind is MailKind.MESSAGE for mail in turn.read):
            self.ended.append(turn)
        else:
            self.has_news.add(event.actor)  # the host woke it, so the notice is nobody's fault

    def sum_up(self) -> None:
        if len(self.ended) < MIN_EMPTY_TURNS:
            return
        empty = self.empty_turns()
        if len(empty) < MIN_EMPTY_TURNS:
            return
        tally = Counter(turn.actor for turn, _ in empty)
        whose = ", ".join(f"{number} of {member}" for member, number in tally.items())
        self.fire(
            empty[MIN_EMPTY_TURNS - 1][1],
            f"{count(len(empty), 'turn')} only answered notices or courtesies ({whose})",
            because=[(empty[0][1], "the first")],
            actor=LEAD,
        )
        self.team.charge(*(Stretch(start.actor, start.step + 1, end.step) for start, end in empty))

    def empty_turns(self) -> list[tuple[ev.TurnStarted, ev.TurnEnded]]:
        # A message is idle talk, whatever its words, if its reader did nothing about it.
        idle_talk = {
            mail
            for turn in self.ended
            if turn.start.actor != LEAD and all(map(_is_courtesy, turn.sent))
            for mail in turn.read
        }
        last = self.team.members[LEAD].last_stop  # which is the answer to the user
        empty = []
        for turn in self.ended:
            is_needless = all(mail in idle_talk or _is_courtesy(mail) for mail in turn.sent)
            if turn.start.actor == LEAD and not turn.sent:
                is_needless &= all(mail in self.repeats or _is_courtesy(mail) for mail in turn.read)
            if turn.read and is_needless and turn.end and turn.end is not last:
                empty.append((turn.start, turn.end))
        return empty


class _LateOrder(Struct):
    """A message of the Lead's, and the last write that its recipient made without knowing of it."""

    sent: ev.MailSent
    write: ev.FileWritten
    unread_for: int
    stretch: Stretch | None = None  # the turn that read it, if that found nothing left to do


class LateMail(SummingRule):
    """The Lead's message lies unread while its recipient goes on writing, or crosses its report.

    The first needs four minutes. In the second, the recipient has written and reported in between,
    and then spends a turn on an order that it can no longer use.
    """

    name = "late-mail"
    severity = Severity.WARNING
    fix = (
        "mail may be read only between turns: have teammates stop after each task, give orders "
        "to idle ones, and interrupt one that has to halt"
    )
    blind_spots = "What the message says. In a log, teammates whose own logs are missing."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.unread: dict[Mail, ev.MailSent] = {}
        self.last_write: dict[str, ev.FileWritten] = {}  # by member, as are the others
        self.reported_at: dict[str, int] = {}
        self.late: defaultdict[str, list[_LateOrder]] = defaultdict(list)
        self.crossed: dict[str, tuple[_LateOrder, int]] = {}  # with the step of its reading

    @on(MESSAGE_SENT)
    def sent(self, event: ev.MailSent) -> None:
        mail = event.mail
        if mail.sender == LEAD:
            self.unread[mail] = event
        elif mail.to == LEAD:
            self.reported_at[mail.sender] = event.step

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        self.last_write[event.actor] = event

    @on(ev.FileWritten, ev.FileRead, ev.CommandRan, ev.TaskChanged)
    def worked(self, event: ev.Event) -> None:
        self.crossed.pop(event.actor, None)

    @on(MESSAGE_READ)
    def read(self, event: ev.MailRead) -> None:
        reader, sent = event.actor, self.unread.pop(event.mail, None)
        if sent is None:
            return
        self.exercised = True
        write = self.last_write.get(reader)
        if write and write.step > sent.step and not _is_courtesy(event.mail):
            order = _LateOrder(sent, write, event.time - sent.time)
            self.late[reader].append(order)
            if self.reported_at.get(reader, 0) > write.step:
                self.crossed.setdefault(reader, (order, event.step))

    @on(ev.TurnEnded)
    def stopped(self, event: ev.TurnEnded) -> None:
        if event.actor in self.crossed:
            order, read_at = self.crossed.pop(event.actor)
            order.stretch = Stretch(event.actor, read_at + 1, event.step)

    def sum_up(self) -> None:
        # An order may never be read: its recipient is stopped first, or the record ends.
        for mail, sent in self.unread.items():
            write = self.last_write.get(mail.to)
            if write and write.step > sent.step and not _is_courtesy(mail):
                self.late[mail.to].append(_LateOrder(sent, write, write.time - sent.time))
        for member, orders in self.late.items():
            costly = [order for order in orders if order.stretch or order.unread_for >= LONG_UNREAD]
            if costly:
                self.report(member, costly)

    def report(self, member: str, orders: list[_LateOrder]) -> None:
        worst = max(orders, key=lambda order: order.unread_for)
        if worst.unread_for >= LONG_UNREAD:
            fault = f"lay unread for {duration(worst.unread_for)}, while {member} went on writing"
        else:
            fault = f"crossed {member}'s report, and was read when the work was done"
        others = f"; {len(orders) - 1} more came late too" if orders[1:] else ""
        because = [(worst.sent, "the message")]
        self.fire(worst.write, f"the Lead's message {fault}{others}", because=because)
        self.team.charge(*(order.stretch for order in orders if order.stretch))


class _Handover(Struct):
    """A task has passed from a teammate that was at it, or had done it, to another."""

    change: ev.TaskChanged
    first: str
    second: str
    first_work: ev.Event | None  # what shows that the first did it
    second_work: ev.Event | None = None
    stretch: Stretch | None = None  # what the second spent on it


class DoubleWork(SummingRule):
    """Two teammates both do one task.

    It passes to a second while the first goes on with it, or the Lead hands it out again without
    having learnt that it is done. Replacing a member that stopped or failed is no double work, and
    nor is having work redone after a look at it.
    """

    name = "double-work"
    severity = Severity.WARNING
    fix = "let either the Lead hand out tasks or teammates claim them, and read a task just before"
    blind_spots = "Work that is on no board. In a log, teammates whose own logs are missing."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.handovers: list[_Handover] = []
        self.going_on: defaultdict[str, list[_Handover]] = defaultdict(list)  # by first member
        self.taking_up: defaultdict[str, list[_Handover]] = defaultdict(list)  # by second member
        self.spending: defaultdict[str, list[_Handover]] = defaultdict(list)  # likewise, once begun
        # And those that it no longer holds, while an order about them is unread.
        self.dropped: defaultdict[str, list[_Handover]] = defaultdict(list)
        self.completions: dict[str, ev.TaskChanged] = {}
        self.heard_from: dict[str, Mail] = {}  # each sender's latest that the Lead has read
        self.looked_at = 0  # the step at which the Lead last read the board

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        before, task = event.before, event.task
        if task.status is Status.COMPLETED and event.actor != LEAD:
            self.exercised = True
            self.completions[task.id] = event
        if self.handovers:
            self.note_own_move(event)
        if not before or not task.is_open or task.owner in (None, LEAD):
            return
        done = self.completions.pop(task.id, None)
        if done and before.status is Status.COMPLETED:
            if event.actor == LEAD and done.actor != task.owner and not self.lead_knows(done):
                self.hand_over(_Handover(event, done.actor, task.owner, done))
        elif before.status is Status.IN_PROGRESS and before.owner not in (None, LEAD, task.owner):
            handover = _Handover(event, before.owner, task.owner, None)
            if self.team.members[before.owner].running:
                self.going_on[before.owner].append(handover)
                self.hand_over(handover)

    def hand_over(self, handover: _Handover) -> None:
        self.handovers.append(handover)
        self.taking_up[handover.second].append(handover)

    def note_own_move(self, event: ev.TaskChanged) -> None:
        """Completing a task shows work on it. Starting another ends the work on those before."""
        actor, task = event.actor, event.task
        for handover in self.going_on.pop(actor, ()):
            if handover.change.task.id == task.id and task.status is Status.COMPLETED:
                handover.first_work = event
        if task.status is Status.IN_PROGRESS and actor in self.spending:
            for handover in self.spending[actor]:
                if handover.stretch and handover.change.task.id != task.id:
                    handover.stretch.last = event.step
            self.spending[actor] = [
                kept for kept in self.spending[actor] if kept.change.task.id == task.id
            ]

    def lead_knows(self, completion: ev.TaskChanged) -> bool:
        mail = self.heard_from.get(completion.actor)
        told_at = self.team.sent_at[mail] if mail else 0
        return max(self.looked_at, told_at) >= completion.step

    @on(Intent.STATUS, Intent.READ, Intent.COMMAND)
    def looked(self, event: ev.Called) -> None:
        if event.actor == LEAD:
            self.looked_at = event.step

    @on(ev.MailRead)
    def read(self, event: ev.MailRead) -> None:
        mail = event.mail
        if mail.to == LEAD and mail in self.team.sent_at:
            self.heard_from[mail.sender] = mail

    @on(ev.FileRead, ev.FileWritten, ev.CommandRan)
    def worked(self, event: ev.Event) -> None:
        if not self.handovers:
            return
        if isinstance(event, ev.FileWritten) and not self.team.members[event.actor].held:
            for handover in self.going_on.pop(event.actor, ()):
                handover.first_work = event
        self.dropped.pop(event.actor, None)
        for handover in self.taking_up.pop(event.actor, ()):
            began = max(handover.change.step, self.team.members[event.actor].turn_began)
            handover.second_work = event
            handover.stretch = Stretch(event.actor, began + 1, event.step)
            self.spending[event.actor].append(handover)

    @on(ev.TurnEnded)
    def stopped(self, event: ev.TurnEnded) -> None:
        if not self.handovers:
            return
        self.going_on.pop(event.actor, None)
        name, member = event.actor, self.team.members[event.actor]
        for handover in self.spending.pop(name, []) + self.dropped.pop(name, []):
            if handover.stretch:
                handover.stretch.last = event.step
            if handover.change.task.id in member.held:
                self.spending[name].append(handover)
            elif member.last_order > member.turn_began:  # its next turn counts, unless it works
                self.dropped[name].append(handover)

    def sum_up(self) -> None:
        for handover in self.handovers:
            if not (handover.first_work and handover.second_work and handover.stretch):
                continue
            task = cited(handover.change.task.id)
            message = f"{handover.first} and {handover.second} both worked on {task}"
            if handover.first_work.step < handover.change.step:
                message = f"the Lead reopened {task} for {handover.second}, "
                message += f"unaware that {handover.first} had completed it"
            early, late = sorted((handover.first_work, handover.second_work), key=lambda e: e.step)
            self.fire(
                late,
                message,
                because=[(handover.change, f"{handover.second} gets it"), (early, "also at it")],
                actor=handover.change.actor,
            )
            self.team.charge(handover.stretch)
