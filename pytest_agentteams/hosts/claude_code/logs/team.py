"""Turns the moves of a team's members, in order of time, into events.

Often only the Lead's log is kept. A teammate without a log is then known by its mail alone: it runs
from when it is written to until its idle notice, and leaves with its approval of a shutdown.
"""

from ....core import events as ev
from ....core.consent import is_consent
from ....core.events import LEAD, USER, Intent, Mail, MailKind, Stop
from ....logs.costs import SUBAGENTS
from ....logs.history import MAX_EXCERPT, History
from ....versions import numbers
from ..definitions import READ_ONLY_TYPES
from . import board, tools
from .layout import Roster, Session
from .mail import IDLE, Inboxes, Letter, frame_in, letters_in, member_named, notice, sent_at
from .transcript import Call, Heard, Interrupted, Move, Reply

_APPROVED = "shutdown_approved"
_MID_TURN_ADDRESS = "main"
_EVERYONE = "*"
_USER_DECLINED = "user doesn't want to proceed"
_BACKGROUND_NEWS = "<task-notification>"
_LAST_MUTE_NOTICES = (2, 1, 240)  # later, an idle notice carries the teammate's final text


class Team:
    """A Claude Code team as its logs are read. `feed` it each move, then `close` it."""

    def __init__(self, history: History, session: Session, roster: Roster) -> None:
        self.history = history
        history.declared.needs_shutdown = True
        self._roster = roster
        self._is_legacy = "TeamCreate" in history.host.catalogue.tools
        self._relays_text = numbers(history.host.version) > _LAST_MUTE_NOTICES
        self._panes = {member_named(log.pane.name) for log in session.others if log.pane}
        # Outside a team that it has to create, the Lead's tasks are on a list of its own.
        self._has_board = not session.creates_teams
        self._is_disbanded = False
        self._inboxes = Inboxes()
        self._names = {LEAD: LEAD}  # by lower case
        self._alive = {LEAD: None}  # an ordered set
        self._written_to: dict[str, int] = {}  # when each teammate without a log last was
        self._is_withholding = False  # the Lead's mail, until there is a teammate again
        self._subagents: dict[str, bool] = {}  # by name, whether each has ended
        self._for_subagents: list[Mail] = []  # sent to those that had
        self._in_background = 0  # subagents that have yet to wake the Lead

    def feed(self, move: Move) -> None:
        member, history = move.member, self.history
        if type(move) is Reply:
            self._bill(move)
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
        self.history.end_team()
        self._is_disbanded = True

    def close(self) -> None:
        history = self.history
        due = self._inboxes.due - ({LEAD} if self._is_withholding else set())
        if self._in_background and not history.has_ended:
            due.add(LEAD)
        history.close(self._roster.files, () if self._is_disbanded or history.moved_on_at else due)

    # Turns and mail.

    def _hear(self, move: Heard) -> None:
        history, member = self.history, move.member
        letters = list(letters_in(move.text))
        if letters or member == LEAD:
            self._alive[member] = None
        history.pass_time(move.time)
        if not letters and move.text.startswith(_BACKGROUND_NEWS):
            if member == LEAD:
                self._in_background = max(self._in_background - 1, 0)
                self._subagents_answered()
        elif not letters:
            history.begin_step(move.place, move.time)
            self._tell(USER, member, move.text)
            self._for_subagents.clear()  # later news is of something else
        history.start_turn(member)
        if any(letter.sender in self._subagents for letter in letters):
            self._subagents_answered()
        letters = [
            letter for letter in letters if letter.sender == LEAD or letter.sender in history.spawns
        ]
        self._is_withholding &= not (letters and member == LEAD)
        for letter in letters:
            mail = self._inboxes.take(member, letter) or self._unannounced(letter, move)
            history.emit(ev.MailRead(member, mail))
        self._inboxes.drop_missed(member, move.time)

    def _unannounced(self, letter: Letter, move: Heard) -> Mail:
        """Posts a letter whose sending no log has shown."""
        history, sender, frame = self.history, letter.sender, frame_in(letter.body)
        kind = frame["type"] if frame else ""
        # A pane sends its last notices as it exits, and may not get to log its approval.
        is_exiting = sender in self._panes and kind == _APPROVED and sender not in history.running
        is_last_notice = kind == IDLE and sender not in self._alive
        if not (sender in history.unlogged or is_exiting or is_last_notice):
            history.mark_behind(sender)
        if sender in history.unlogged or kind != IDLE:
            history.begin_step(move.place, move.time)
        if frame is None:
            return history.post(Mail(MailKind.MESSAGE, sender, move.member, letter.body))
        stop = None
        is_stop = kind == IDLE and sender in history.unlogged and sender in history.running
        # The Lead may read a notice only after it has woken the teammate again.
        if is_stop and not 0 < sent_at(frame) < self._written_to.get(sender, 0):
            stop = Stop.ERROR if frame.get("idleReason") == "failed" else Stop.COMPLETED
            history.end_turn(sender, stop)
        details = [key for key in ("result", "summary") if frame.get(key)]
        mail = history.post(notice(sender, move.member, kind, stop=stop, details=details))
        if kind == _APPROVED:
            self._leave(sender, releases=is_exiting)
        return mail

    def _subagents_answered(self) -> None:
        """Some releases resume a subagent that is written to, and then it is heard from."""
        for mail in self._for_subagents:
            self.history.emit(ev.MailRead(mail.to, mail))
        self._for_subagents.clear()

    def _tell(self, sender: str, to: str, text: str) -> None:
        """Mail that is read as soon as it is sent."""
        is_prompt = sender == USER
        kind = MailKind.PROMPT if is_prompt else MailKind.MESSAGE
        mail = Mail(kind, sender, to, text[:MAX_EXCERPT] if is_prompt else text)
        self.history.emit(ev.MailRead(to, self.history.post(mail)))

    def _bill(self, move: Reply) -> None:
        history = self.history
        if move.member != SUBAGENTS:
            history.begin_reply(move.member)
        if move.tokens:
            reply = (move.member, move.id)
            history.bill(reply, move.model, move.tokens, move.output_at_first_row, move.key)

    def _reply(self, move: Reply) -> None:
        history, member = self.history, move.member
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
            details = ["result"] if self._relays_text else []
            self._send(notice(move.member, LEAD, IDLE, text, stop, details), move.time)

    def _send(self, mail: Mail, time: int, *, revives: bool = False) -> None:
        self._expect(self.history.post(mail), time, wakes=revives or mail.to in self._alive)

    def _expect(self, mail: Mail, time: int, *, wakes: bool) -> None:
        if mail.to not in self.history.unlogged:
            self._inboxes.expect(mail, time, wakes=wakes)
        elif wakes:
            self._alive[mail.to] = None
            self._written_to[mail.to] = time
            self.history.start_turn(mail.to)

    def _leave(self, member: str, *, releases: bool = False) -> None:
        history = self.history
        if member in self._alive and member != LEAD:
            if releases:
                board.release(history, member)
            del self._alive[member]
            self._inboxes.never_wake(member)
            history.leave(member)
            is_last = len(self._alive) == 1
            self._is_withholding = is_last and LEAD in history.running and not self._is_legacy

    # Calls.

    def _call(self, move: Call) -> None:
        history = self.history
        if move.tool == "SendMessage":
            move.args = tools.in_present_form(move.args)
        call = history.describe(move.member, move.tool, move.args, move.cwd)
        call.took = move.took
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
        if call.intent in (Intent.CREATE_TASK, Intent.UPDATE_TASK, Intent.STATUS):
            if self._has_board:
                self._use_board(call, move)
        elif call.intent is Intent.SEND:
            self._message(call, move)
        elif call.intent is Intent.INTERRUPT:
            self._leave(self._member((call.subject or "").partition("@")[0]))
        elif move.result.get("status") == "teammate_spawned":
            self._spawn(call, move)
        elif move.tool == "TeamCreate":
            self._has_board = True
            history.begin_team()
        elif move.tool == "TeamDelete":
            self._delete()
        elif move.tool == "AskUserQuestion":
            approved = _consent(move)
            if approved is not None:
                history.emit(ev.UserDecided(USER, approved))
            self._tell(USER, actor, "(answers)")
        elif _asks_to_approve_plan(move):
            self._decide(actor, approved=True)
        else:
            if call.intent is Intent.SPAWN and actor == LEAD:
                self._subagent_started(call, move)
            tools.work(history, call, move)

    def _use_board(self, call: ev.Called, move: Call) -> None:
        history, actor = self.history, move.member
        if call.intent is Intent.CREATE_TASK:
            board.create(history, actor, move.result)
        elif call.intent is Intent.STATUS:
            board.look(history, move.result)
        else:
            owner = board.update(history, actor, move.args, move.result)
            if owner is not None and owner in history.spawns:
                self._send(notice(actor, owner, "task_assignment"), move.time)

    def _delete(self) -> None:
        if self._has_board and (self.history.spawns or self.history.tasks):
            for member in list(self._alive):
                self._leave(member)
            self.history.end_team()
            board.wipe(self.history)
            self._has_board, self._is_disbanded = False, True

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
        self._alive[name] = None
        self._has_board = True
        self._is_disbanded = self._is_withholding = False
        if "agentId" in result:
            self._names[str(result["agentId"]).lower()] = name
        history.emit(ev.RoleDeclared(name, read_only=kind in READ_ONLY_TYPES))
        if name not in self._roster.files:
            history.mark_unlogged(name)
        spawned = ev.Spawned(call.actor, name, call.text, model, kind, description)
        spawned.lacks_type = name in self._roster.untyped
        self._expect(history.spawn(spawned), move.time, wakes=True)

    def _subagent_started(self, call: ev.Called, move: Call) -> None:
        """Without a team, a spawn gives a subagent even if it has a name."""
        has_ended = move.result.get("status") == "completed"
        self._in_background += move.result.get("status") == "async_launched"
        if call.subject and call.subject not in self._names.values():
            self._subagents[call.subject] = has_ended

    def _message(self, call: ev.Called, move: Call) -> None:
        actor, address, body = call.actor, call.subject or "", move.args.get("message")
        approves = _answer(move)
        if approves is not None:
            kind = _APPROVED if approves else "shutdown_rejected"
            self._send(notice(actor, LEAD, kind), move.time)
            if approves:
                self._leave(actor, releases=True)
            return
        to = self._member(address)
        if isinstance(body, dict):
            self._send(notice(actor, to, str(body.get("type"))), move.time)
        elif address.lower() == _MID_TURN_ADDRESS and not self._is_legacy:
            self._tell(actor, LEAD, call.text)
        elif address == _EVERYONE:
            for member in [member for member in self._alive if member != actor]:
                self._send(Mail(MailKind.MESSAGE, actor, member, call.text), move.time)
        elif to in self._subagents and to not in self._alive:
            self._mail_subagent(Mail(MailKind.MESSAGE, actor, to, call.text), move)
        elif (
            to == LEAD or to in self.history.spawns or tools.went_to_an_inbox(move, self._is_legacy)
        ):
            mail = Mail(MailKind.MESSAGE, actor, to, call.text)
            self._send(mail, move.time, revives="pin" in move.result)

    def _mail_subagent(self, mail: Mail, move: Call) -> None:
        if self._subagents[mail.to] and tools.went_to_an_inbox(move, self._is_legacy):
            self.history.emit(ev.SubagentEnded(mail.to))
            self._for_subagents.append(self.history.post(mail))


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
