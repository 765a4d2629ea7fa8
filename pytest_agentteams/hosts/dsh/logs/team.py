"""Turns the rows of a team's sessions into events."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection

from msgspec import Raw, convert

from ....core import events as ev
from ....core.events import LEAD, USER, Intent, Mail, MailKind, Stop
from ....logs.costs import Tokens
from ....logs.history import MAX_EXCERPT, History
from ....logs.reader import Place, decode, json_object
from . import rows
from .calls import Calls

_BOARD_WRITES = (Intent.CREATE_TASK, Intent.UPDATE_TASK)


class Team:
    """A DSH team as its logs are read. `feed` it each row in order of time, then `close` it."""

    def __init__(self, history: History, lead_session: str) -> None:
        self.history = history
        self._names = {lead_session: LEAD}
        self._joining: dict[str, rows.Member] = {}
        self._calls = Calls(history)
        self._in_transit: defaultdict[tuple[str, str], deque[Mail]] = defaultdict(deque)
        self._inboxes: defaultdict[str, dict[str, Mail]] = defaultdict(dict)  # by message id
        self._last_words: dict[str, tuple[str, Place]] = {}  # not yet given a step
        self._settling: dict[str, Stop] = {}  # have stopped, and the Lead is yet to be told
        self._due: set[str] = set()
        self._jobs: dict[object, str] = {}  # commands in the background, and whom each will wake
        self._place = Place(history.log, 1)
        self._time = 0

    def feed(self, session: str, row: rows.Row, place: Place) -> None:
        """Skips sessions that are no members. A row of the wrong shape raises `ValueError`."""
        member = self._names.get(session)
        if member:
            self._place, self._time = place, row.time
            HANDLERS[row.type](self, member, row.data)
            self.history.mark_current(member)

    def close(self, logged: Collection[str]) -> None:
        """`logged` are the sessions whose rows were fed."""
        self._calls.abandon(None, self._time)
        for member in list(self._last_words):
            self._say(member)
        addressed = {to for (_, to), mail in self._in_transit.items() if mail}
        for member in addressed:
            self.history.mark_behind(member)
        due = {*self._due, *self._jobs.values(), *([LEAD] if self._settling else [])}
        self.history.close({self._names.get(session, "") for session in logged}, due)

    # Turns.

    def _turn_started(self, member: str, data: Raw) -> None:
        self._due.discard(member)
        self._settling.pop(member, None)
        self.history.running.pop(member, None)  # a crash leaves a turn without an end
        self.history.start_turn(member)

    def _replied(self, member: str, data: Raw) -> None:
        row, history = decode(data, rows.Reply), self.history
        usage = row.usage or rows.Usage()
        tokens = Tokens(
            usage.input_tokens,
            usage.cache_write_tokens,
            usage.cache_read_tokens,
            usage.output_tokens,
        )
        self._say(member)
        history.begin_reply(member)
        reply = member, str(len(history.replies))  # a reply has one row
        history.bill(reply, row.message.source.model, tokens, tokens.output)
        if member == LEAD:
            history.declared.model = history.declared.model or row.message.source.model
        if all(block.type != "tool-call" for block in row.message.content):
            self._last_words[member] = row.message.text(), self._place

    def _say(self, member: str) -> bool:
        """A reply waits for its step, so that it shares one with the end of its turn."""
        words = self._last_words.pop(member, None)
        if words:
            self.history.say(member, *words, self._time)
        return words is not None

    def _turn_ended(self, member: str, data: Raw) -> None:
        reason = decode(data, rows.TurnEnd).reason
        stop = reason.stop
        self._calls.abandon(member, self._time)
        if reason.reason == {"kind": "disposed"}:
            return  # the runtime was shut down, and the turn never reached its end
        if not self._say(member):
            self.history.begin_step(self._place, self._time)
        self.history.end_turn(member, stop)
        if self._inboxes[member]:
            if stop is Stop.COMPLETED:
                self._due.add(member)
        elif member != LEAD:
            self._settling[member] = stop

    def _job_started(self, member: str, data: Raw) -> None:
        self._jobs[decode(data, rows.Job).job_id] = member

    def _job_ended(self, member: str, data: Raw) -> None:
        self._jobs.pop(decode(data, rows.Job).job_id, None)

    # Calls and the board.

    def _called(self, member: str, data: Raw) -> None:
        self._calls.begin(member, decode(data, rows.Call), self._place, self._time)

    def _returned(self, member: str, data: Raw) -> None:
        row = decode(data, rows.Result)
        call = self._calls.end(member, row, self._place, self._time)
        if call and call.intent is Intent.SEND:
            self._dispatch(self.history.post(_message(member, call.subject or "", call.text)))
        elif call and call.intent in _BOARD_WRITES:
            task = convert(json_object(row.message.text()), rows.Task)
            if self._is_news(task):
                self.history.change(member, task.as_task(task.owner_name))

    def _task_changed(self, member: str, data: Raw) -> None:
        row = decode(data, rows.TaskChange).task
        if not self._is_news(row):
            return
        owner = self._names.get(row.owner_id, row.owner_id) if row.owner_id else None
        call = self._calls.cause(lambda call: _could_make(call, row, owner), self._time)
        if call is None:
            self.history.begin_step(self._place, self._time)
        self.history.change(call.actor if call else owner or LEAD, row.as_task(owner))

    def _is_news(self, task: rows.Task) -> bool:
        known = self.history.tasks.get(task.id)
        return known is None or known.revision < task.revision

    # The roster and mail.

    def _member_changed(self, member: str, data: Raw) -> None:
        row = decode(data, rows.MemberChange).member
        if row.id not in self._names:
            self._names[row.id], self._joining[row.name] = row.name, row
        if row.phase == "active":
            self._join(row.name)

    def _join(self, name: str) -> None:
        row = self._joining.pop(name, None)
        if row:
            call = self._calls.cause(
                lambda call: call.intent is Intent.SPAWN and call.subject == name, self._time
            )
            prompt = call.text if call else ""
            spawned = ev.Spawned(LEAD, name, prompt, description=row.description)
            self._dispatch(self.history.spawn(spawned))

    def _dispatch(self, mail: Mail) -> None:
        self._in_transit[mail.sender, mail.to].append(mail)

    def _spliced(self, member: str, data: Raw) -> None:
        row = decode(data, rows.Splice)
        if row.outcome == "canceled":
            self._inboxes[member].clear()
        for message in row.inserted:
            is_unprompted = self._is_unprompted(message)
            mail = self._arrival(member, message)
            if mail:
                self._inboxes[member][message.id] = mail
                if member not in self.history.running and not is_unprompted:
                    self._due.add(member)

    def _is_unprompted(self, message: rows.Message) -> bool:
        """Shutting down sends a notice for a teammate that stopped long ago without one."""
        sender = self._names.get(message.source.sender_session_id)
        return message.source.kind == "subagent-settled" and sender not in self._settling

    def _arrival(self, member: str, message: rows.Message) -> Mail | None:
        history, kind = self.history, message.source.kind
        sender = self._names.get(message.source.sender_session_id)
        if kind == "user":
            self._join(member)
            queue = self._in_transit[LEAD, member]
            if queue and queue[0].kind is MailKind.PROMPT:
                return queue.popleft()
            history.begin_step(self._place, self._time)
            return history.post(Mail(MailKind.PROMPT, USER, member, message.body[:MAX_EXCERPT]))
        if kind == "agent-message" and sender:
            return self._message_from(sender, member, message)
        if kind == "subagent-settled" and sender:
            if sender in history.running or sender in self._due:
                history.mark_behind(sender)
            text = message.body[:MAX_EXCERPT]
            stop = self._settling.pop(sender, None)
            return history.post(Mail(MailKind.NOTICE, sender, member, text, stop))
        return None

    def _message_from(self, sender: str, to: str, message: rows.Message) -> Mail:
        queue = self._in_transit[sender, to]
        if queue:
            return queue.popleft()
        sending = (Intent.SEND, sender, to)
        call = self._calls.cause(
            lambda call: (call.intent, call.actor, call.subject) == sending, self._time
        )
        if call is None:
            self.history.mark_behind(sender)
            self.history.begin_step(self._place, self._time)
        return self.history.post(_message(sender, to, call.text if call else message.body))

    def _read(self, member: str, data: Raw) -> None:
        message = decode(data, rows.Message)
        mail = self._inboxes[member].pop(message.id, None)
        if mail:
            self._say(member)
            self.history.pass_time(self._time)
            self.history.emit(ev.MailRead(member, mail))
        elif message.source.kind == "skill-catalog" and member == LEAD:
            self.history.declared.skills = tuple(skill.name for skill in message.source.entries)


HANDLERS: dict[str, Callable[[Team, str, Raw], None]] = {
    "turn/start": Team._turn_started,
    "turn/end": Team._turn_ended,
    "assistant/message": Team._replied,
    "tool/call": Team._called,
    "tool/result": Team._returned,
    "team/task": Team._task_changed,
    "team/member": Team._member_changed,
    "agent/inbox/spliced": Team._spliced,
    "user/message": Team._read,
    "job/registered": Team._job_started,
    "job/settled": Team._job_ended,
}


def _message(sender: str, to: str, text: str) -> Mail:
    return Mail(MailKind.MESSAGE, sender, to, text)


def _could_make(call: ev.Called, task: rows.Task, owner: str | None) -> bool:
    """The Lead's log has every change to the board, but not who made it."""
    if task.revision == 1:
        subject = str(call.args.get("subject")).strip()
        return call.intent is Intent.CREATE_TASK and subject[:100] == task.subject[:100]
    is_lost_claim = call.args.get("action") == "claim" and call.actor != owner
    is_for_it = call.subject == task.id and call.revision == task.revision - 1
    return call.intent is Intent.UPDATE_TASK and is_for_it and not is_lost_claim
