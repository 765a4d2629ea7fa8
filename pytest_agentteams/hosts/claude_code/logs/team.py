"""Turns the moves of a team's members, in order of time, into events."""

from collections.abc import Collection

from ....core import events as ev
from ....core.consent import is_consent
from ....core.events import LEAD, USER, Intent, Mail, MailKind, Stop
from ....logs.history import MAX_EXCERPT, History
from ..definitions import READ_ONLY_TYPES
from . import board, tools
from .mail import IDLE, Inboxes, letters_in, member_named, notice
from .transcript import Call, Heard, Interrupted, Move, Reply

_APPROVED = "shutdown_approved"
_MID_TURN_ADDRESS = "main"
_USER_DECLINED = "user doesn't want to proceed"


class Team:
    """A Claude Code team as its logs are read. `feed` it each move, then `close` it."""

    def __init__(self, history: History, *, is_legacy: bool) -> None:
        self.history = history
        history.declared.needs_shutdown = True
        self._is_legacy = is_legacy
        self._inboxes = Inboxes(history)
        self._names = {LEAD: LEAD}  # by lower case
        self._alive: set[str] = {LEAD}
        self._is_withholding = False  # the Lead's mail, until there is a teammate again

    def feed(self, move: Move) -> None:
        member, history = move.member, self.history
        if member != LEAD and member not in history.spawns:
            if isinstance(move, Heard) and any(letters_in(move.text)):
                history.mark_behind(LEAD)
            return
        match move:
            case Call():
                self._call(move)
            case Reply():
                self._reply(move)
            case Heard():
                self._hear(move)
            case Interrupted() if member in history.running:
                history.begin_step(move.place, move.time)
                self._end_turn(move, Stop.ABORTED)
        history.mark_current(member)

    def disband(self) -> None:
        """The Lead goes on to another team, which is the end of this one."""
        self.history.end_turn(LEAD, Stop.COMPLETED)
        self._inboxes.never_wake(LEAD)

    def close(self, logged: Collection[str]) -> None:
        self.history.close(logged, self._inboxes.due - ({LEAD} if self._is_withholding else set()))

    # Turns and mail.

    def _hear(self, move: Heard) -> None:
        history, member = self.history, move.member
        letters = list(letters_in(move.text))
        if letters or member == LEAD:
            self._alive.add(member)
        if not letters:
            history.begin_step(move.place, move.time)
            self._tell(USER, member, move.text)
        history.start_turn(member)
        letters = [
            letter for letter in letters if letter.sender == LEAD or letter.sender in history.spawns
        ]
        self._is_withholding &= not (letters and member == LEAD)
        for mail in self._inboxes.deliver(member, letters, move.time):
            history.mark_behind(mail.sender)
            if mail.frame == {"type": _APPROVED}:
                self._leave(mail.sender)

    def _tell(self, sender: str, to: str, text: str) -> None:
        """Mail that is read as soon as it is sent."""
        is_prompt = sender == USER
        kind = MailKind.PROMPT if is_prompt else MailKind.MESSAGE
        mail = Mail(kind, sender, to, text[:MAX_EXCERPT] if is_prompt else text)
        self.history.emit(ev.MailRead(to, self.history.post(mail)))

    def _reply(self, move: Reply) -> None:
        history, member, usage = self.history, move.member, move.usage
        history.reply(member, usage.all_input if usage else 0, (usage and usage.output_tokens) or 0)
        if member not in self._alive:
            return
        if member == LEAD and move.stop is not Stop.ERROR:
            history.declared.model = history.declared.model or move.model
        history.start_turn(member)
        if not move.calls and (move.text or move.stop):
            history.say(member, move.text, move.place, move.time)
            if move.stop:
                self._end_turn(move, move.stop, move.text)

    def _end_turn(self, move: Move, stop: Stop, text: str = "") -> None:
        self.history.end_turn(move.member, stop)
        if move.member != LEAD:
            self._send(notice(move.member, LEAD, IDLE, text, stop), move.time)

    def _send(self, mail: Mail, time: int, *, revives: bool = False) -> None:
        self._inboxes.expect(self.history.post(mail), time, wakes=revives or mail.to in self._alive)

    def _leave(self, member: str) -> None:
        if member in self._alive and member != LEAD:
            self._alive.remove(member)
            self._inboxes.never_wake(member)
            self.history.running.pop(member, None)
            self.history.emit(ev.Left(member))
            is_last = self._alive == {LEAD}
            self._is_withholding = is_last and LEAD in self.history.running and not self._is_legacy

    # Calls.

    def _call(self, move: Call) -> None:
        history = self.history
        call = history.describe(move.member, move.tool, move.args, move.cwd)
        history.call(call, move.place, move.time)
        if move.tool == "AskUserQuestion":
            history.emit(ev.Asked(move.member, _question(move)))
        call.pending = not move.has_returned
        sentence = tools.refusal(move)
        if sentence is not None:
            history.refuse(call, tools.reason_for(call, sentence), None, sentence)
            if _asks_to_approve_plan(move) and _USER_DECLINED in sentence:
                self._decide(move.member, approved=False)
        elif move.has_returned or _answer(move) is True:  # an approval can end the log at once
            self._take_effect(call, move)
            for name in tools.dropped_arguments(history, call, move):
                history.emit(ev.ArgumentIgnored(move.member, call, name))

    def _take_effect(self, call: ev.Called, move: Call) -> None:
        history, actor = self.history, move.member
        if call.intent is Intent.CREATE_TASK:
            board.create(history, actor, move.result)
        elif call.intent is Intent.UPDATE_TASK:
            owner = board.update(history, actor, move.args, move.result)
            if owner is not None and owner in history.spawns:
                self._send(notice(actor, owner, "task_assignment"), move.time)
        elif call.intent is Intent.SEND:
            self._message(call, move)
        elif call.intent is Intent.INTERRUPT:
            self._leave(self._member((call.subject or "").partition("@")[0]))
        elif move.result.get("status") == "teammate_spawned":
            self._spawn(call, move)
        elif move.tool == "AskUserQuestion":
            approved = _consent(move)
            if approved is not None:
                history.emit(ev.UserDecided(USER, approved))
            self._tell(USER, actor, "(answers)")
        elif _asks_to_approve_plan(move):
            self._decide(actor, approved=True)
        else:
            tools.work(history, call, move)

    def _decide(self, asker: str, *, approved: bool) -> None:
        """The user answers the host's own dialogue about a plan."""
        self.history.emit(ev.Asked(asker, "(the plan)"))
        self.history.emit(ev.UserDecided(USER, approved))
        self._tell(USER, asker, "(yes)" if approved else "(no)")

    def _member(self, address: str) -> str:
        name = member_named(address)
        if self._is_legacy:
            return name
        return self._names.get(member_named(address.lower()).lower(), name)

    def _spawn(self, call: ev.Called, move: Call) -> None:
        history, args, result = self.history, move.args, move.result
        name, kind = member_named(str(result.get("name"))), str(args.get("subagent_type", ""))
        model, description = str(result.get("model", "")), str(args.get("description", ""))
        self._names[name.lower()] = name
        self._alive.add(name)
        self._is_withholding = False
        if "agentId" in result:
            self._names[str(result["agentId"]).lower()] = name
        history.emit(ev.RoleDeclared(name, read_only=kind in READ_ONLY_TYPES))
        prompt = history.spawn(ev.Spawned(call.actor, name, call.text, model, kind, description))
        self._inboxes.expect(prompt, move.time, wakes=True)

    def _message(self, call: ev.Called, move: Call) -> None:
        actor, address, body = call.actor, call.subject or "", move.args.get("message")
        to = self._member(address)
        approves = _answer(move)
        if approves is not None:
            self._send(
                notice(actor, LEAD, _APPROVED if approves else "shutdown_rejected"), move.time
            )
            if approves:
                board.release(self.history, actor)
                self._leave(actor)
        elif isinstance(body, dict):
            self._send(notice(actor, to, str(body.get("type"))), move.time)
        elif address.lower() == _MID_TURN_ADDRESS and not self._is_legacy:
            self._tell(actor, LEAD, call.text)
        elif (
            self._is_legacy or to == LEAD or to in self.history.spawns
        ):  # else it is for a subagent
            mail = Mail(MailKind.MESSAGE, actor, to, call.text)
            self._send(mail, move.time, revives="pin" in move.result)


def _answer(move: Call) -> bool | None:
    """Whether the call approves a shutdown. None if it is no answer to a request for one."""
    match move.args.get("message"):
        case {"type": "shutdown_response", "approve": approves} if move.tool == "SendMessage":
            return approves in (True, "true")
    return None


def _asks_to_approve_plan(move: Call) -> bool:
    """A teammate's plan is approved by the runtime, and not by the user."""
    return move.tool == "ExitPlanMode" and move.member == LEAD


def _consent(move: Call) -> bool | None:
    """Whether the user's answers to a question tool agree. None if the log lacks them."""
    answers = move.result.get("answers")
    if not isinstance(answers, dict) or not answers:
        return None
    return all(is_consent(str(answer)) for answer in answers.values())


def _question(move: Call) -> str:
    match move.args.get("questions"):
        case [{"question": str(question)}, *_]:
            return question[:MAX_EXCERPT]
    return ""
