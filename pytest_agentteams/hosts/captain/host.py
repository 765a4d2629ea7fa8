"""Antigravity's subagents, with a board beside them. Nothing is scheduled or repaired unasked."""

from functools import cached_property
from typing import Any

from ...core import events as ev
from ...core.chooser import Chooser, first
from ...core.consent import is_consent
from ...core.events import LEAD, USER, Mail, MailKind, Stop
from ...core.host import Host, Seat, Setup
from ...core.workspace import Workspace
from ...policy.review import ApprovalConfig
from ..toolkit import Args, View, not_simulated
from .board import Board
from .catalogue import CATALOGUE, ENTRIES, LIMITS, SUBAGENT, problems, refusal, unused
from .files import FILE_TOOLS
from .roster import Roster, slug

_BOARD_MOVES = ("create_task", "claim_task", "update_task", "reassign_task")


class Antigravity(Host):
    """The simulated host of a Captain's team."""

    catalogue = CATALOGUE
    call_faults = frozenset({"failed-spawn", "lost-wake", "dropped-message"})

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        self._roster = Roster()
        self._board = Board(self._roster, setup.commands, self.emit)
        self._branches: dict[str, Workspace] = {}
        self._owing: set[str] = set()  # those whose parent has yet to hear back from them

    @cached_property
    def _planned(self) -> set[str]:
        """The paths that the scenario's jobs are to write."""
        jobs = (event for event in self.trace.events if isinstance(event, ev.JobPlanned))
        return {scope for job in jobs for scope in job.scopes}

    def execute(self, seat: Seat, call: ev.Called) -> Any:
        tool, actor, args = self.catalogue.find(call.tool), seat.name, call.args
        if tool is None:
            if call.tool in self.catalogue.others:
                raise refusal("NOT_SIMULATED", not_simulated(call.tool))
            raise refusal("UNKNOWN_TOOL", f'there is no tool "{call.tool}"')
        if not tool.takes(args) or not ENTRIES.keys().isdisjoint(args):
            if problem := next(problems(tool, args), None):
                raise refusal("INVALID_ARGUMENT", problem)
            for name in unused(tool, args):
                self.emit(ev.ArgumentIgnored(actor, call, name))
        if file_tool := FILE_TOOLS.get(tool.name):
            return file_tool(self._branches.get(actor, self.workspace), actor, args, self._planned)
        provider = self._board if tool.name in _BOARD_MOVES else self
        return getattr(provider, tool.name)(actor, args)

    def post(self, mail: Mail) -> None:
        self.emit(ev.MailSent(mail.sender, mail))
        seat, active = self.seats[mail.to], self._roster.active
        if mail.to in active and active[mail.to].parent == mail.sender:
            self._owing.add(mail.to)
        elif mail.sender in active and active[mail.sender].parent == mail.to:
            self._owing.discard(mail.sender)
        seat.inbox.append(mail)
        if seat.running:
            self.deliver(seat)
        else:
            self.start_turn(seat)

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        self.end_turn(seat, why)
        if seat.name != LEAD and (why is Stop.ERROR or seat.name in self._owing):
            parent = self._roster.active[seat.name].parent
            news = "The subagent failed." if why is Stop.ERROR else text or ""
            self.post(Mail(MailKind.NOTICE, seat.name, parent, news, why))

    def after_reply(self, seat: Seat) -> None:
        """Mail was delivered as it came, so there is nothing to catch up on."""

    # The tools that are neither the board's moves nor about files.

    def invoke_subagent(self, actor: str, args: Args) -> list[dict[str, str]]:
        entries = args.get("Subagents", [args])
        if "Subagents" in args and not (entries and args.keys().isdisjoint(SUBAGENT.params)):
            raise refusal("INVALID_ARGUMENT", "give either some Subagents or the fields of one")
        for entry in entries:
            if problem := next(SUBAGENT.problems(entry), None):
                raise refusal("INVALID_ARGUMENT", problem)
            if not slug(entry["Role"]):
                raise refusal("INVALID_ARGUMENT", '"Role" cannot be blank')
        cap = self.setup.limits.get("members", LIMITS["members"])
        if len(self._roster.active) + len(entries) > cap:
            raise refusal("MEMBER_CAP", f"the team has room for {cap} members; kill one first")
        if self.strikes("failed-spawn", actor):
            raise refusal("SPAWN_FAILED", "the subagent could not be started")
        return [{"conversationId": self._spawn(actor, entry)} for entry in entries]

    def send_message(self, actor: str, args: Args) -> str:
        mail = Mail(MailKind.MESSAGE, actor, self._roster.find(args["Recipient"]), args["Message"])
        if not self.goes_astray(mail):
            self.post(mail)
        return f"Sent to {mail.to}."

    def manage_subagents(self, actor: str, args: Args) -> list[View]:
        """Whatever the action, the answer lists the caller's subagents that are left."""
        roster = self._roster
        own = roster.descendants(actor)
        doomed = own if args["Action"] == "kill_all" else []
        if args["Action"] == "kill":
            if not args.get("ConversationIds"):
                raise refusal("INVALID_ARGUMENT", '"ConversationIds" is required for kill')
            for name in map(roster.find, args["ConversationIds"]):
                if name not in own:
                    raise refusal("NOT_A_DESCENDANT", f"{name} is not one of your subagents")
                doomed += [name, *roster.descendants(name)]
        for name in dict.fromkeys(doomed):
            self._kill(actor, name)
        return [self._member(name) for name in own if name in roster.active]

    def status(self, actor: str, args: Args) -> View:
        board = self._board
        rows = [board.row(args["task_id"])] if "task_id" in args else board.rows.values()
        members = [self._member(name) for name in self._roster.active]
        return {"members": members, "tasks": [row.view() for row in rows]}

    def notify_user(self, actor: str, args: Args) -> str:
        if actor != LEAD:
            raise refusal("CAPTAIN_ONLY", "only the Captain can address the user")
        if args.get("BlockedOnUser"):
            config: ApprovalConfig = self.setup.config.get("captain") or ApprovalConfig()
            self.emit(ev.Asked(actor, args["Message"]))
            self.emit(ev.UserDecided(USER, is_consent(config.approval)))
            self.post(Mail(MailKind.PROMPT, USER, LEAD, config.approval))
        return "The user has been notified."

    def _spawn(self, parent: str, entry: Args) -> str:
        role, prompt = entry["Role"], entry["Prompt"]
        name = self._roster.add(parent, role)
        self.seats[name] = Seat(name)
        if entry.get("Workspace") == "branch":
            source = self._branches.get(parent, self.workspace)
            files = {path: file.text for path, file in source.files.items()}
            # Nobody else can see a branch, so what happens in it is no event of the team's.
            self._branches[name] = Workspace(files, self.setup.commands, lambda event: None)
        elif parent in self._branches:
            self._branches[name] = self._branches[parent]
        model = entry.get("Model", "inherit")
        self.emit(ev.Spawned(parent, name, prompt, model, entry["TypeName"], role))
        self.post(Mail(MailKind.PROMPT, parent, name, prompt))
        return name

    def _kill(self, actor: str, name: str) -> None:
        if self.seats[name].running:
            self.end_turn(self.seats[name], Stop.ABORTED)
        del self._roster.active[name]
        self._branches.pop(name, None)
        self.emit(ev.Left(name))
        self._board.release(actor, name)

    def _member(self, name: str) -> View:
        role = self._roster.active[name].role
        return {"conversationId": name, "Role": role, "running": self.seats[name].running}
