"""Turns the rows of a team's rollouts into events.

A call's effect can show in another agent's log before its output shows in the caller's. So the
outputs are collected first, and a call takes effect on its own row. Mail is logged only when it is
read, and is paired with its sending by sender, recipient and type, since its text may be encrypted.
"""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Mapping
from itertools import islice

from msgspec import Raw

from ....core import events as ev
from ....core.events import LEAD, USER, Intent, Mail, MailKind, Stop, WaitEnd
from ....logs.costs import Tokens
from ....logs.history import MAX_EXCERPT, History
from ....logs.reader import Json, Place, decode, json_object
from ..addresses import member_at, parent_of, path_of, resolved
from ..catalogue import NAMESPACE, TEAM_TOOLS, refusal_in
from ..mail import ERRORED, FollowUp, message_type
from . import rows
from .work import Work

_TEAM_TOOLS = {"sleep", *(tool.name for tool in TEAM_TOOLS)}
_OWN_NAMESPACES = (None, NAMESPACE, "clock", "functions")
_QUOTED = re.compile(r'".*')  # a parse error quotes the value, which may be a message
_LOOKAHEAD = 50  # how much lost mail a reading can pass over


class Team:
    """A Codex team as its logs are read. `feed` it each row in order of time, then `close` it."""

    def __init__(
        self, history: History, names: Mapping[str, str], outputs: Mapping[str, Mapping[str, str]]
    ) -> None:
        """`names` are the logged members by thread id, and `outputs` theirs by call id."""
        self.history = history
        history.declared.has_board = False
        self._names = names
        self._outputs = outputs
        self._work = Work(history)
        self._unread: defaultdict[tuple[str, str, str], deque[Mail]] = defaultdict(deque)
        self._waits: dict[tuple[str, str], tuple[ev.Called, int]] = {}  # with when each began
        self._replying: dict[str, int] = {}  # by member: the last step before its open reply
        self._last_call: dict[str, ev.Called] = {}
        self._answered_early: set[str] = set()  # their answer was read before its row was written
        self._due: set[str] = set()
        self._place, self._time = Place(history.log, 1), 0

    def feed(self, member: str, row: rows.Row, place: Place, time: int) -> None:
        """A row of the wrong shape raises `ValueError`."""
        self._place, self._time = place, time
        self._admit(member)
        HANDLERS[row.type](self, member, row.payload)
        self.history.mark_current(member)

    def close(self) -> None:
        self.history.close(self._outputs.keys(), self._due)

    def _step(self) -> None:
        self.history.begin_step(self._place, self._time)

    def _admit(self, member: str) -> None:
        """A child may turn up though no log shows its spawn."""
        if member != LEAD and member not in self.history.spawns:
            self._step()
            self.history.mark_behind(parent_of(member))
            self._spawn(parent_of(member), member, "", {})

    # Turns.

    def _context(self, member: str, payload: Raw) -> None:
        model, history = decode(payload, rows.Charge).model, self.history
        if member == LEAD:
            history.declared.model = history.declared.model or model
        else:
            history.spawns[member].model = model
            history.spawns[member].inherits_model = model == history.declared.model

    def _happened(self, member: str, payload: Raw) -> None:
        kind = decode(payload, rows.Typed).type
        if kind == "task_started":
            self._due.discard(member)
            self.history.running.pop(member, None)  # a crash leaves a turn without an end
            self.history.start_turn(member)
        elif kind == "turn_aborted":
            self._step()
            self.history.end_turn(member, Stop.ABORTED)
        elif kind == "task_complete":
            self._turn_ended(member, decode(payload, rows.Happening))
        elif kind == "item_completed" and (item := decode(payload, rows.Happening).item):
            self._item_completed(member, item)

    def _turn_ended(self, member: str, row: rows.Happening) -> None:
        history, text = self.history, row.last_agent_message or ""
        stop = Stop.ERROR if row.error else Stop.COMPLETED
        self._replying.pop(member, None)
        if row.error:
            self._step()
        else:
            history.say(member, text, self._place, self._time)
        if member != LEAD and not row.error:
            history.emit(ev.Reported(member))
        history.end_turn(member, stop)
        if member in self._answered_early:
            self._answered_early.remove(member)
        elif member != LEAD:
            self._post(Mail(MailKind.NOTICE, member, parent_of(member), text[:MAX_EXCERPT], stop))

    def _item_completed(self, member: str, item: rows.Item) -> None:
        if item.type == "FileChange":
            self._work.patched(member, item, self._place, self._time)
        elif item.type == "CommandExecution":
            self._work.ran(member, item, self._place, self._time)
        elif item.type == "UserMessage":
            text = "".join(part.text for part in decode(item.content, list[rows.Part]))
            self._step()
            prompt = self.history.post(Mail(MailKind.PROMPT, USER, member, text[:MAX_EXCERPT]))
            self.history.emit(ev.MailRead(member, prompt))

    def _charged(self, member: str, payload: Raw) -> None:
        """The record of a reply's tokens follows its calls, and so closes it."""
        row, history = decode(payload, rows.Charge), self.history
        usage, before = row.usage, self._replying.pop(member, history.step)
        read, written = usage.cached_input_tokens, usage.cache_write_input_tokens
        fresh = max(usage.input_tokens - read - written, 0)
        tokens = Tokens(fresh, written, read, usage.output_tokens)
        call = self._last_call.get(member)
        step = call.reply if call and call.step > before else None
        reply = member, str(self._place.line)
        history.bill(reply, row.model, tokens, tokens.output, step=step)

    # Calls.

    def _responded(self, member: str, payload: Raw) -> None:
        kind = decode(payload, rows.Typed).type
        if kind in ("function_call", "custom_tool_call"):
            if member not in self._replying:
                self._replying[member] = self.history.step
                self.history.begin_reply(member)
            self._called(member, decode(payload, rows.ToolRow))
        elif kind in ("function_call_output", "custom_tool_call_output"):
            self._replying.pop(member, None)
            self._returned(member, decode(payload, rows.ToolRow))
        elif kind == "agent_message":
            self._read(member, decode(payload, rows.AgentMail))

    def _called(self, member: str, row: rows.ToolRow) -> None:
        if row.namespace not in _OWN_NAMESPACES:  # a chat server has a `send_message` too
            row.name = f"{row.namespace}.{row.name}"
        if row.name not in _TEAM_TOOLS:
            self._work.began(member, row, self._place)
            return
        args = json_object(row.arguments) or {}
        call = self._last_call[member] = self.history.describe(member, row.name, args)
        if call.subject:
            path = resolved(path_of(member), call.subject)
            call.subject = self._names.get(call.subject) or member_at(path)
        self.history.call(call, self._place, self._time)
        output = self._outputs[member].get(row.call_id)
        if call.intent is Intent.WAIT:
            self._waits[member, row.call_id] = call, self._time
        elif output is not None and self._is_accepted(call, output):
            self._take_effect(call, args)

    def _returned(self, member: str, row: rows.ToolRow) -> None:
        wait = self._waits.pop((member, row.call_id), None)
        if wait is None:
            self._work.returned(member, row, self._time)
            return
        call, began = wait
        call.took = max(self._time - began, 0)
        if self._is_accepted(call, row.text):
            is_timeout = "timed out" in row.text or "Sleep completed" in row.text
            if is_timeout:
                self._step()
            self.history.emit(
                ev.Waited(member, call, WaitEnd.TIMEOUT if is_timeout else WaitEnd.CHANGE)
            )

    def _is_accepted(self, call: ev.Called, output: str) -> bool:
        """A result is JSON or empty, and a refusal is a bare sentence."""
        call.pending = False
        refusal = refusal_in(output)
        may_be_prose = call.tool in ("sleep", "list_agents") and not refusal.words
        if not output or output.startswith("{") or may_be_prose:
            return True
        self.history.refuse(call, refusal.reason, None, _QUOTED.sub("...", output))
        return False

    def _take_effect(self, call: ev.Called, args: Json) -> None:
        if not call.subject or (call.subject == LEAD and call.tool != "send_message"):
            return
        if call.intent is Intent.SPAWN and call.subject not in self.history.spawns:
            self._spawn(call.actor, call.subject, call.text, args)
        elif call.tool == "send_message":
            self._post(Mail(MailKind.MESSAGE, call.actor, call.subject, call.text))
        elif call.tool == "followup_task":
            self._post(FollowUp(MailKind.MESSAGE, call.actor, call.subject, call.text))
            self._due.add(call.subject)

    def _spawn(self, parent: str, child: str, prompt: str, args: Json) -> None:
        spawned = ev.Spawned(parent, child, prompt, agent_type=str(args.get("agent_type") or ""))
        self._unread[parent, child, "NEW_TASK"].append(self.history.spawn(spawned))
        if child in self._outputs:
            self._due.add(child)
        else:
            self.history.mark_unlogged(child)

    # Mail.

    def _post(self, mail: Mail) -> None:
        self._unread[mail.sender, mail.to, message_type(mail)].append(self.history.post(mail))

    def _read(self, member: str, row: rows.AgentMail) -> None:
        sender, (heading, text) = member_at(row.author), row.split()
        self._admit(sender)
        queue = self._unread[sender, member, heading]
        if heading == "NEW_TASK":
            self._due.discard(member)
        if queue:
            # A restart loses mail, so one that has this very text goes before the oldest.
            start = text[:MAX_EXCERPT]
            same = (sent for sent in islice(queue, _LOOKAHEAD) if sent.text[:MAX_EXCERPT] == start)
            mail = next(same, queue[0])
            queue.remove(mail)
        else:
            mail = self._unannounced(sender, member, heading, text[:MAX_EXCERPT])
        self.history.pass_time(self._time)
        self.history.emit(ev.MailRead(member, mail))

    def _unannounced(self, sender: str, to: str, heading: str, text: str) -> Mail:
        """Mail that its sender's log does not show, or not yet."""
        self._step()
        self.history.mark_behind(sender)
        if heading != "FINAL_ANSWER":
            return self.history.post(Mail(MailKind.MESSAGE, sender, to, text))
        self._answered_early.add(sender)
        stop = Stop.ERROR if text.startswith(ERRORED) else Stop.COMPLETED
        return self.history.post(Mail(MailKind.NOTICE, sender, to, text, stop))


HANDLERS: dict[str, Callable[[Team, str, Raw], None]] = {
    "turn_context": Team._context,
    "event_msg": Team._happened,
    "response_item": Team._responded,
    "token_usage_record": Team._charged,
}
