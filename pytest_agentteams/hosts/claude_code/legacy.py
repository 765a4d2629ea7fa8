"""How Claude Code 2.1.177 differs: teams are created and deleted, and any address is accepted."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

from ...core.events import LEAD, Mail, MailKind, MailSent, Reason, Stop
from ...core.host import Seat
from ..toolkit import Args, View, error
from .board import Entry, LegacyBoard
from .catalogue import LEAD_ADDRESS, LEGACY_CATALOGUE
from .files import LegacyFileTools
from .host import ClaudeCode
from .names import member_at, name_problem
from .refusals import Phrase, SoftError


class LegacyClaudeCode(ClaudeCode):
    """The simulated Claude Code 2.1.177.

    Its teammates claim ready tasks by themselves, but look for them on the wrong list: that of the
    tasks which were filed before TeamCreate. They never claim one from the team's board.
    """

    catalogue = LEGACY_CATALOGUE
    board_type = LegacyBoard
    files_type = LegacyFileTools
    board: LegacyBoard
    team_name = ""
    session_tools = MappingProxyType({})
    more_arguments = MappingProxyType({})
    _filed_early: Sequence[Entry] = ()  # the ready tasks on that list

    def create_team(self, actor: str, args: Args) -> View:
        _require_lead(actor, "TeamCreate")
        if self.team_name:
            raise error(f'Already leading team "{self.team_name}". Use TeamDelete first.')
        if not args["team_name"].strip():
            raise error("team_name must not be empty")
        name = self.team_name = args["team_name"]
        self._filed_early = [*self._filed_early, *self.board.ready()]
        self.board.reset(actor)
        return {
            "team_name": name,
            "team_file_path": f"<config>/teams/{name}/config.json",
            "lead_agent_id": f"{LEAD_ADDRESS}@{name}",
        }

    def delete_team(self, actor: str, args: Args) -> View:
        _require_lead(actor, "TeamDelete")
        name = self.team_name
        if not name:
            return {"success": True, "message": "There is no team to clean up."}
        if members := ", ".join(self.present):
            sentence = f"The team still has members: {members}. Shut them down first."
            raise SoftError(Reason.BLOCKED, sentence, team_name=name)
        self.team_name = ""
        self.board.reset(actor)
        return {"success": True, "message": f'Cleaned up team "{name}".', "team_name": name}

    def spawn(self, actor: str, args: Args) -> View:
        team = args.get("team_name") or self.team_name
        if not team:
            return self.delegate(actor, args)
        if team != self.team_name and "name" in args:
            raise Phrase.MISSING.error(f'Team "{team}" ', ". Create it first.")
        result = super().spawn(actor, args)
        if "name" in args:  # it takes a task as it starts, and is never told
            self._filed_early = self._filed_early[1:]
        return result

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        super().stop(seat, why, text)
        is_idle = self.is_teammate(seat.name) and not seat.running and not seat.inbox
        if self._filed_early and is_idle:
            task, *self._filed_early = self._filed_early
            order = f"Complete all open tasks, starting with #{task.id}: {task.text['subject']}"
            self.notify(LEAD, seat.name, order, {"type": "task-list", "message": order})

    def kill(self, actor: str, args: Args) -> View:
        raise self._no_such_task(args)

    def _makes_subagent(self, args: Args) -> bool:
        return False

    def _name_problem(self, name: str) -> str | None:
        return name_problem(name, reserved=())

    def _free_name(self, wanted: str) -> str:
        return super()._free_name(f"{wanted}-2" if wanted.lower() == LEAD_ADDRESS else wanted)

    def _default_model(self) -> str:
        return "claude-opus-4-8"

    def _must_read_first(self, model: str) -> bool:
        return True

    def _send_text(self, actor: str, to: str, text: str, summary: str | None) -> View:
        if not (summary and summary.strip()):
            raise error("summary is required when message is a string")
        mail = Mail(MailKind.MESSAGE, actor, self._reach(to), text)
        self._remember_peer_message(mail, summary)
        if self.is_present(mail.to):
            self.post(mail)
        else:
            self.emit(MailSent(actor, mail))
        return self._receipt(mail, summary)

    def _reach(self, to: str) -> str:
        """Every name has an inbox, whether or not anybody reads it."""
        return member_at(to)

    def _is_issued(self, actor: str, request: str) -> bool:
        return actor != LEAD

    def _idle_details(self, seat: Seat, why: Stop, text: str | None) -> dict[str, Any]:
        return {"idleReason": "failed" if why is Stop.ERROR else "available"}

    def _withholds_mail(self) -> bool:
        return False


class HeadlessClaudeCode(LegacyClaudeCode):
    """Under `-p`, a teammate that has exited stays on the roster until the Lead reads of it."""

    def shut_down(self, name: str, approval: View) -> None:
        self.end_turn(self.seats[name], Stop.COMPLETED)
        self.seats[name].inbox.clear()
        self.notify(name, LEAD, "Shutdown approved.", approval)

    def deliver(self, seat: Seat) -> None:
        for mail in seat.inbox:
            if mail.form == "shutdown_approved":
                self.remove(mail.sender, Stop.COMPLETED)
                self.board.release(mail.sender)
        super().deliver(seat)


def _require_lead(actor: str, tool: str) -> None:
    if actor != LEAD:
        raise error(f"No such tool available to {actor}: {tool}", Reason.FORBIDDEN)
