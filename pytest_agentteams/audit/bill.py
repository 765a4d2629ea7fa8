"""What a team cost in tokens and in time, and whether its work finished."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

from ..core import events as ev
from ..core.clock import SECOND
from ..core.events import LEAD, USER, Intent, MailKind, Status
from ..logs.costs import BilledReply, Tokens
from ..logs.history import History
from ..report.data import Record
from ..rules.ledger import Stretch
from ..rules.waste import LONG_UNREAD
from ..text import count

LONG_WAIT = 60 * SECOND
MAX_WAITS = 5
_STEP = attrgetter("step")


class Wait(NamedTuple):
    """A time in which something stood still."""

    duration: int  # in milliseconds, as are all times here
    step: int  # at which it began
    what: str


class Bill:
    """The figures of one team. It holds no text from the log but names, which are masked."""

    def __init__(self, history: History, mask: Callable[[str], str]) -> None:
        self._mask = mask
        self._replies: defaultdict[str, list[BilledReply]] = defaultdict(list)  # by member
        self.replies = [self._masked(reply) for reply in history.replies.values()]
        counts: defaultdict[tuple[str, str], list[Tokens]] = defaultdict(list)
        for reply in self.replies:
            self._replies[reply.member].append(reply)
            counts[reply.member, reply.model].append(reply.tokens)
        self.by_member = {key: Tokens.sum(tokens) for key, tokens in counts.items()}  # and model
        self.tokens = Tokens.sum(self.by_member.values())

        events = history.events
        self.work = _work(history)
        self.duration = events[-1].time
        formed, ended = _time_of(history.formed_at, events), _time_of(history.ended_at, events)
        self.team_duration = ended - formed
        delays = _mail_delays(events)
        self.messages_read = len(delays)
        self.messages_read_late = sum(delay.duration > LONG_UNREAD for delay in delays)
        longest_delay = sorted(delays)[-1:]
        waits = [*_slow_calls(events), *_silences(history), *longest_delay]
        first, last = history.formed_at or 0, history.moved_on_at or history.step
        waits = [wait for wait in waits if first <= wait.step <= last]
        waits = sorted((wait for wait in waits if wait.duration >= LONG_WAIT), reverse=True)
        self.waits = [wait._replace(what=mask(wait.what)) for wait in waits[:MAX_WAITS]]
        idle_turns = list(_idle_turns(events))
        self.idle_turns = len(idle_turns)  # of the Lead, which only answered idle notices
        self.idle_tokens = self.cost_of(idle_turns)

    def _masked(self, reply: BilledReply) -> BilledReply:
        member, model = self._mask(reply.member), self._mask(reply.model)
        if (member, model) == (reply.member, reply.model):
            return reply  # as nearly all are, and a copy of each would be slow
        return replace(reply, member=member, model=model)

    def of_member(self, member: str) -> Tokens:
        return Tokens.sum(tokens for (name, _), tokens in self.by_member.items() if name == member)

    def cost_of(self, stretches: Iterable[Stretch]) -> Tokens:
        """A reply that is in several of them counts once."""
        inside: dict[int, Tokens] = {}
        for stretch in stretches:
            replies = self._replies.get(self._mask(stretch.member), [])
            start = bisect_left(replies, stretch.first, key=_STEP)
            end = bisect_right(replies, stretch.last, key=_STEP)
            inside.update((id(reply), reply.tokens) for reply in replies[start:end])
        return Tokens.sum(inside.values())

    def record(self) -> Record:
        by_member = [
            {"member": member, "model": model, **tokens._asdict()}
            for (member, model), tokens in self.by_member.items()
        ]
        return {
            "work": self.work,
            "tokens": self.tokens.record(),
            "output_at_first_row": sum(reply.output_at_first_row for reply in self.replies),
            "by_member": by_member,
            "duration_ms": self.duration,
            "team_duration_ms": self.team_duration,
            "waits": [
                {"ms": wait.duration, "step": wait.step, "what": wait.what} for wait in self.waits
            ],
            "messages_read": self.messages_read,
            "messages_read_late": self.messages_read_late,
            "idle_turns": self.idle_turns,
            "idle_tokens": self.idle_tokens.total,
        }


def _work(history: History) -> str:
    """Whether the work finished, as far as the board and the roster tell."""
    statuses = Counter(history.statuses.values())
    done, total = statuses[Status.COMPLETED], statuses.total() - statuses[Status.DELETED]
    ending = ", and the team ended" if history.has_ended else ""
    if not total:
        return f"no tasks on a board{ending}"
    if done == total:
        verdict = "finished"
    else:
        verdict = "not seen to finish" if history.gap is not None else "not finished"
    return f"{verdict}: {done} of {count(total, 'task')} completed{ending}"


def _time_of(step: int | None, events: list[ev.Event]) -> int:
    """With no step, the time of the last event."""
    index = len(events) if step is None else bisect_left(events, step, key=_STEP)
    return events[min(index, len(events) - 1)].time


def _mail_delays(events: Iterable[ev.Event]) -> list[Wait]:
    """How long each message lay unread, if both its sending and its reading are in the logs."""
    sent: dict[ev.Mail, ev.MailSent] = {}
    unlogged, delays = set(), []
    for event in events:
        if type(event) is ev.Unlogged:
            unlogged.add(event.actor)
        elif type(event) is ev.MailSent and event.mail.kind is MailKind.MESSAGE:
            if event.actor not in unlogged:
                sent[event.mail] = event
        elif type(event) is ev.MailRead and event.mail in sent:
            sending = sent.pop(event.mail)
            what = f"a message from {sending.actor} to {event.actor} lay unread"
            delays.append(Wait(event.time - sending.time, sending.step, what))
    return delays


def _slow_calls(events: Iterable[ev.Event]) -> Iterator[Wait]:
    """The slow calls of one turn make one wait."""
    turns: list[list[ev.Called]] = []
    present: dict[str, list[ev.Called]] = {}
    for event in events:
        if type(event) is ev.TurnEnded:
            present.pop(event.actor, None)
        elif type(event) is ev.Called and event.took >= LONG_WAIT:
            if event.actor not in present:
                turns.append(present.setdefault(event.actor, []))
            present[event.actor].append(event)
    for calls in turns:
        total = waited_until = 0
        for call in calls:  # those of one reply overlap
            end = max(call.time + call.took, waited_until)
            total += end - max(call.time, waited_until)
            waited_until = end
        tools = ", ".join(dict.fromkeys(call.tool for call in calls))
        what = f"{calls[0].actor} sat in {count(len(calls), 'slow call')} ({tools})"
        yield Wait(total, calls[0].step, what)


def _silences(history: History) -> Iterator[Wait]:
    """The times, in the life of the team, between the Lead's turns."""
    stop: ev.Event | None = None
    first, last = history.formed_at or 0, history.ended_at or history.step
    for event in history.events:
        if type(event) is ev.TurnEnded and event.actor == LEAD and first <= event.step < last:
            stop = event
        elif stop and type(event) is ev.MailRead and event.actor == LEAD:
            sender = event.mail.sender
            what = f"{LEAD} waited for {'the user' if sender == USER else sender}"
            yield Wait(event.time - stop.time, stop.step, what)
            stop = None
        elif type(event) is ev.Called and event.actor == LEAD:
            stop = None


def _idle_turns(events: Iterable[ev.Event]) -> Iterator[Stretch]:
    """The Lead's turns that read nothing but idle notices, and did nothing about them."""
    began, has_read, is_idle = 0, False, False
    for event in events:
        if event.actor != LEAD:
            continue
        if type(event) is ev.TurnStarted:
            began, has_read, is_idle = event.step, False, True
        elif type(event) is ev.MailRead:
            has_read = True
            is_idle &= event.mail.is_idle_notice
        elif type(event) is ev.Called:
            is_idle &= event.intent is Intent.WAIT
        elif type(event) is ev.TurnEnded and has_read and is_idle:
            yield Stretch(LEAD, began + 1, event.step)
