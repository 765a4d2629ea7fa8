"""A host whose every step is one reply to the real Claude Code, and all that follows from it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from ....core import events as ev
from ....core import paths
from ....core.catalogue import Catalogue
from ....core.chooser import Chooser, Option, first
from ....core.events import LEAD, Called, Intent, Mail, MailKind, Stop
from ....core.host import RefusalError, Seat, Setup
from ....errors import NotStageableError
from ....wire.chat import Json, Reply, ToolSpec
from ...real_disk import Disk
from ...real_runtime import MODEL_ERROR, SILENCE, USAGE, RealHost
from ..catalogue import LEAD_ADDRESS, MORE_ARGUMENTS
from ..definitions import READ_ONLY_TYPES
from ..files import FileTools
from ..hooked import FEEDBACK, HOOK
from ..host import ClaudeCode
from ..installed import Installed
from ..logs.mail import IDLE
from ..names import address, member_at
from ..refusals import reason_of
from ..team import MAX_RESULT, WAKE
from .aliases import Aliases
from .board import BoardWatcher
from .home import MODEL, SESSION
from .limitations import (
    PATH_ARGUMENTS,
    STAGED_TOOLS,
    SUBAGENT_PROBLEM,
    as_typed,
    call_problem,
    file_problem,
)
from .mail import TERMINATED, Mailroom, hook_feedback
from .stepper import POLLED, Outcome, Stepper

_WAKE_TIME = 20  # seconds, after which mail is taken not to wake an idle member
_DENIED = "Permission to use Bash with command"  # by our settings, once every hook has let it pass


class RealClaudeCode(RealHost):
    """The real Claude Code behind the interface of a simulated host."""

    call_faults = ClaudeCode.call_faults  # so that one which strikes is refused, and not left out

    def __init__(
        self, setup: Setup, choose: Chooser, catalogue: Catalogue, stepper: Stepper
    ) -> None:
        super().__init__(setup, choose)
        self.catalogue = catalogue
        self._stepper = stepper
        self._home = stepper.home
        self._disk = Disk(self._home.workspace, self._home.folder, PATH_ARGUMENTS)
        self._aliases = Aliases(self._disk.shown)
        self._mail = Mailroom(self, self._aliases)
        self._board = BoardWatcher(stepper, self.clock, self.emit)
        self._present = {LEAD}
        self._untyped: list[Mail] = []  # the user's prompts, which wait for the Lead's turn to end
        self._slept_through: set[Mail] = set()
        self._may_be_withheld = False  # the Lead's mail, so that it is not waited for long
        self._has_own_teams = "TeamCreate" in catalogue.tools
        if self._has_own_teams:
            self._home.team = SESSION
        self._lay_out(setup)

    def _lay_out(self, setup: Setup) -> None:
        _require_harmless(setup.files)
        self._disk.add_files(setup.files)
        for name, body in setup.skills.items():
            folder = f".claude/skills/{name}"
            _require_harmless({f"{folder}/SKILL.md": body})
            self._disk.add_skill(folder, name, body)
        self._installed = Installed(self.workspace, setup)
        offered = self._installed.offered_skills()
        self.emit(ev.TeamDeclared(LEAD, needs_shutdown=True, skills=offered))

    @property
    def is_open(self) -> bool:
        return self._stepper.is_open

    def offered_tools(self, prompt: str) -> Mapping[str, ToolSpec]:
        self.prompt(prompt)
        return {tool.name: tool for tool in self._stepper.requests[LEAD].request.tools}

    # Moves.

    def post(self, mail: Mail) -> None:
        """Only the user's mail comes from us."""
        self.require_stageable()
        self._mail.send(mail)
        lead = self.seats[LEAD]
        if LEAD in self._stepper.requests:
            self._untyped.append(mail)
        else:
            self._stepper.prompt(as_typed(mail.text))
            self._begin_turn(lead)

    def type_to(self, member: str, text: str) -> None:
        raise NotStageableError("in a real run, the user types only to the Lead")

    def call(self, actor: str, tool: str, args: Mapping[str, Any], *, more: bool = False) -> Called:
        call = super().call(actor, tool, args, more=more)
        seat = self.seats[actor]
        if seat.running and actor in self._stepper.requests:
            self._read_mail(seat, self.deliver)
        elif seat.running:  # a hook has ended the turn
            self._turn_ended(seat, Stop.COMPLETED, "")
        self._await_wakes(actor)
        return call

    def execute(self, seat: Seat, call: Called) -> Any:
        self.require_stageable()
        tool = self.catalogue.aliases.get(call.tool, call.tool)
        self._require_safe(seat.name, tool, call.args)
        if call.subject == LEAD_ADDRESS and call.intent is Intent.SEND:
            call.subject = LEAD
        args = self._aliases.real_args(self._disk.real_args(tool, call.args))
        self._home.allow_sweep()
        outcome = self._stepper.call(seat.name, call.tool, args, is_last=_approves_shutdown(call))
        self._emit_hook_runs()
        try:
            result = self._result(call, args, outcome)
            self._take_effect(call, tool, result)
        finally:
            self._board.look(seat.name)
        if tool == "TaskUpdate" and "owner" in result["updatedFields"]:
            self._announce(seat.name, result["taskId"])
        also_taken = [param.name for param in MORE_ARGUMENTS.get(tool, ())]
        for name in self.catalogue.tools[tool].unused(call.args):
            if name not in also_taken:
                self.emit(ev.ArgumentIgnored(seat.name, call, name))
        return result

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        self.require_stageable()
        stepper, name = self._stepper, seat.name
        self._await_lead_inbox()
        if name == LEAD and self._untyped:
            stepper.prompt(as_typed(self._untyped.pop(0).text))
        self._home.allow_sweep()
        is_reply = why is Stop.COMPLETED
        if not is_reply:
            self._mail.note_failure(name, stepper.requests[name].request)
        stepper.end_turn(name, Reply(text or SILENCE, usage=USAGE) if is_reply else MODEL_ERROR)
        self._board.look(name)
        self._emit_hook_runs()
        held = stepper.requests.get(name)
        if feedback := hook_feedback(held.request) if held else None:
            for said in self._aliases.shown(feedback):
                seat.context.append(
                    Mail(MailKind.NOTICE, HOOK, name, said, frame={"type": FEEDBACK})
                )
            self.ask_model(seat)
        else:
            self._turn_ended(seat, why, text or "")
        self._await_wakes(name)

    def _require_safe(self, actor: str, tool: str, args: Mapping[str, Any]) -> None:
        if problem := call_problem(tool, args):
            raise NotStageableError(problem)
        if tool == "Agent" and self._home.team == SESSION and not args.get("team_name"):
            raise NotStageableError(SUBAGENT_PROBLEM)  # which is what it starts without a team
        if tool not in STAGED_TOOLS:
            offered = [spec.name for spec in self._stepper.requests[actor].request.tools]
            if tool in offered or tool in self.catalogue.others or tool in self.catalogue.tools:
                raise NotStageableError(f"a real run does not let the program carry out {tool}")
            # Not sent, as the program knows some of its tools by other names too.
            raise _refusal(f"No such tool available: {tool}", ev.Reason.UNKNOWN_TOOL)

    # What a call has done.

    def _result(self, call: Called, sent: Json, outcome: Outcome) -> Any:
        """Raises `RefusalError` for an error, and for a result that says `success: false`."""
        if call.tool == "Bash" and (outcome.error or "").startswith(_DENIED):
            return self._run_command(call)
        if outcome.error is not None:
            otherwise = ev.Reason.INVALID if call.intent is Intent.SEND else ev.Reason.OTHER
            raise _refusal(self._aliases.shown(outcome.error), otherwise)
        if outcome.result is None:
            raise self._stepper.fail(f"did not report the result of {call.tool}")
        self._aliases.learn(sent, outcome.result)
        result = self._aliases.shown(outcome.result)
        if result.get("success") is False:
            call.result = result
            raise _refusal(str(result.get("error") or result.get("message")), ev.Reason.OTHER)
        return result

    def _run_command(self, call: Called) -> Json:
        """No shell is started. As in the simulator, the scenario says what a command does."""
        before = dict(self.workspace.files)
        try:
            return FileTools(self.workspace).bash(call.actor, call.args)
        finally:
            after = self.workspace.files
            changed = {path: file.text for path, file in after.items() if before.get(path) != file}
            _require_harmless(changed)
            self._disk.apply(before, after)

    def _take_effect(self, call: Called, tool: str, result: Json) -> None:
        actor = call.actor
        match tool:
            case "Agent" if result["status"] == "teammate_spawned":
                self._spawned(call, result)
            case "Agent" | "Skill" if "agentId" in result:
                raise NotStageableError(SUBAGENT_PROBLEM)
            case "SendMessage":
                self._sent(call, result)
            case "TaskStop" if result.get("task_type") == "in_process_teammate":
                target = call.args.get("task_id") or call.args["shell_id"]
                self._left(self._named(target.partition("@")[0]), Stop.ABORTED)
            case "TeamCreate":
                self._home.team = result["lead_agent_id"].partition("@")[2]
            case "TeamDelete":
                self._home.team = SESSION
            case "Read":
                self.emit(ev.FileRead(actor, paths.relative(call.args["file_path"])))
            case "Write" | "Edit":
                path = paths.relative(result["filePath"])  # a hook may have changed the call
                self.workspace.write(actor, path, self._disk.read(path), whole=tool == "Write")
            case "Skill":
                asked = call.args["skill"].strip().removeprefix("/")
                skill = self._installed.skills().get(asked)
                for name in dict.fromkeys((skill.name if skill else result["commandName"], asked)):
                    self.emit(ev.SkillLoaded(actor, name))

    def _spawned(self, call: Called, result: Json) -> None:
        name, model = member_at(result["name"]), result["model"]
        kind, description = call.args.get("subagent_type", ""), call.args["description"]
        self._joined(name)
        self._mail.forget(name)
        roles = (event for event in self.trace.events if isinstance(event, ev.RoleDeclared))
        has_role = any(role.actor == name and role.binding for role in roles)
        if kind in READ_ONLY_TYPES and not has_role:
            self.emit(ev.RoleDeclared(name, read_only=True))
        self.emit(ev.Spawned(call.actor, name, call.text, model, kind, description, model == MODEL))
        self._mail.send(Mail(MailKind.PROMPT, call.actor, name, call.text))
        self._stepper.require(lambda: name in self._stepper.requests, f"did not start {name}")
        self._begin_turn(self.seats[name])

    def _sent(self, call: Called, result: Json) -> None:
        actor, to, notify = call.actor, self._named(call.args["to"]), self._mail.notify
        match call.args["message"]:
            case str(text):
                if "pin" in result and to in self.seats:
                    self._joined(to)
                self._mail.send(Mail(MailKind.MESSAGE, actor, to, text))
            case {"type": "shutdown_request"}:
                notify(actor, to, "shutdown_request", "Please shut down.")
            case {"type": "shutdown_response"} if _approves_shutdown(call):
                self._shut_down(actor)
            case {"type": "shutdown_response", "reason": reason}:
                notify(actor, LEAD, "shutdown_rejected", f"Shutdown rejected: {reason}")
            case {"type": kind, "approve": is_approved}:
                notify(actor, to, kind, f"Plan {'approved' if is_approved else 'rejected'}.")

    def _shut_down(self, name: str) -> None:
        """A leaver's tasks are freed only when the program finds its approval in an inbox."""
        self._await_lead_inbox()
        home = self._home

        def is_gone() -> bool:
            tasks = (task for task in home.tasks() if task["status"] != "completed")
            owners = [task.get("owner") for task in tasks]
            return address(name) not in [*home.roster(), *owners]

        self._stepper.wait(is_gone, _WAKE_TIME)
        self._left(name, Stop.COMPLETED)
        self._board.look(name)
        self._mail.notify(name, LEAD, TERMINATED, f"{name} has shut down.")
        self._mail.notify(name, LEAD, "shutdown_approved", "Shutdown approved.")

    def _announce(self, actor: str, task_id: str) -> None:
        owner = self._board.tasks[task_id].owner
        if owner in self._present:
            self._mail.notify(actor, owner, "task_assignment", f"#{task_id} is assigned to you.")

    def _named(self, to: str) -> str:
        """The member at an address. Releases with implicit teams ignore case, and know `main`."""
        if self._has_own_teams:
            return member_at(to)
        names = {address(name).lower(): name for name in self.seats} | {"main": LEAD}
        return names.get(to.lower(), member_at(to))

    def _joined(self, name: str) -> None:
        self.seats.setdefault(name, Seat(name))
        self._present.add(name)
        self._may_be_withheld = False
        self._slept_through.clear()

    def _left(self, name: str, why: Stop) -> None:
        seat = self.seats[name]
        if seat.running:
            self.end_turn(seat, why)
        self.clock.cancel(name)
        self._stepper.requests.drop(name)
        self._present.discard(name)
        seat.inbox.clear()
        self.emit(ev.Left(name))
        self._note_if_alone()

    def _note_if_alone(self) -> None:
        is_alone = self._present == {LEAD} and self.seats[LEAD].running
        self._may_be_withheld = is_alone and not self._has_own_teams

    # Turns.

    def _turn_ended(self, seat: Seat, why: Stop, text: str) -> None:
        self.end_turn(seat, why)
        if seat.name != LEAD:
            self._mail.notify(seat.name, LEAD, IDLE, text[:MAX_RESULT], why)

    def _await_lead_inbox(self) -> None:
        """Let the program take in the Lead's mail, so that no batch depends on when it looks."""
        self._stepper.wait(lambda: not self._home.unread(LEAD), self._time_for_mail)

    @property
    def _time_for_mail(self) -> float:
        return POLLED if self._may_be_withheld else _WAKE_TIME

    def _await_wakes(self, mover: str) -> None:
        """Offer the chooser the turn of each idle member that the program has woken."""
        stepper = self._stepper
        idle = [seat for seat in self.seats.values() if not seat.running]
        idle.sort(key=lambda seat: seat.name == mover)
        has_waited = False
        for seat in idle:
            has_new_mail = not self._slept_through.issuperset(seat.inbox)
            if seat.name in self._present and has_new_mail:
                is_awake = partial(stepper.requests.__contains__, seat.name)
                if not stepper.wait(is_awake, self._time_for_mail):
                    self._slept_through.update(seat.inbox)
                    has_waited = True
        if self.at_rest and not has_waited:  # the run may end here: is the program at rest too?
            stepper.wait(lambda: not self._present.isdisjoint(stepper.requests), POLLED)
        for seat in idle:
            if seat.name in stepper.requests and not self.clock.timer_of(seat.name):
                wake = partial(self._wake, seat, len(seat.inbox))
                self.clock.after(0, Option(WAKE, seat.name), wake)

    def _wake(self, seat: Seat, waiting: int) -> None:
        """The program woke the member at once, when it had this much mail. More may have come.

        The Lead then ends a turn in silence to get the rest, which only a hook could notice. For a
        teammate, that would send a notice. A search goes on with the mail in two turns, but exact
        steps would be judged on another story than the one that they tell.
        """
        stepper = self._stepper
        first_part: list[Mail] = []
        if len(seat.inbox) > waiting:
            if seat.name == LEAD and self._present != {LEAD} and not stepper.hooks.has_any:
                first_part = self._mail.take(seat, stepper.requests[LEAD].request)
                self._await_lead_inbox()
                stepper.end_turn(LEAD, Reply(SILENCE, usage=USAGE))
                stepper.require(lambda: LEAD in stepper.requests, "did not pass on the Lead's mail")
            elif self.choose is first:
                raise NotStageableError(f"it wakes {seat.name} at once, before more mail can come")
        self._begin_turn(seat, first_part)

    def _begin_turn(self, seat: Seat, first_part: Sequence[Mail] = ()) -> None:
        self._read_mail(seat, self.start_turn, first_part)
        self._emit_hook_runs()
        self._note_if_alone()

    def _emit_hook_runs(self) -> None:
        for ran in self._stepper.hooks.take_events(self.seats):
            ran.text, ran.stdin = self._aliases.shown([ran.text, ran.stdin])
            self.emit(ran)

    def _read_mail(
        self, seat: Seat, deliver: Callable[[Seat], None], first_part: Sequence[Mail] = ()
    ) -> None:
        """Deliver just the mail that is in the seat's request. The rest of its inbox waits."""
        batch = self._mail.take(seat, self._stepper.requests[seat.name].request)
        waiting, seat.inbox = seat.inbox, [*first_part, *batch]
        deliver(seat)
        seat.inbox = waiting


def _approves_shutdown(call: Called) -> bool:
    match call.args.get("message"):
        case {"type": "shutdown_response", "approve": True | "true"}:
            return call.intent is Intent.SEND and call.actor != LEAD
    return False


def _refusal(sentence: str, otherwise: ev.Reason) -> RefusalError:
    return RefusalError(reason_of(sentence, otherwise), None, sentence)


def _require_harmless(files: Mapping[str, str]) -> None:
    for path, text in files.items():
        if problem := file_problem(path, text):
            raise NotStageableError(problem)
