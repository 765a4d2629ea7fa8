"""Who is on the team, and when mail reaches them: only between turns."""

from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct

from ...core.chooser import Chooser, Option, first
from ...core.events import LEAD, USER, Left, Mail, MailKind, MailSent, Reported, Stop
from ...core.host import Host, Seat, Setup
from ...errors import InputError, unknown
from ..toolkit import View
from .board import Board
from .config import ClaudeCodeConfig
from .definitions import AgentType
from .files import FileTools
from .installed import Installed
from .names import address

MAX_RESULT = 4000
WAKE = "wake"
PLAN_REQUEST = "plan_approval_request"
RESULT = "task_notification"  # the type of the frame that brings a subagent's last words
_USUAL_CONFIG = ClaudeCodeConfig.model_construct()


class Member(Struct):
    """What the host keeps on a teammate or a subagent, even after it has left."""

    description: str
    type: AgentType
    type_name: str = ""
    agent_file: Path | None = None  # None if its type was not found
    parent: str = ""  # of a subagent: who started it
    spawned_by: str = LEAD
    worktree: str = ""  # of a subagent that has a checkout of its own
    must_plan: bool = False
    is_present: bool = True
    last_peer_message: str = ""  # in its present turn
    requests: set[str] = set()  # the shutdown requests sent to it


class Team(Host):
    """The part of the host that keeps members, turns and mail. It has no tools."""

    board_type: ClassVar[type[Board]] = Board
    files_type: ClassVar[type[FileTools]] = FileTools
    team_name = "session"

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        self.config: ClaudeCodeConfig = setup.config.get("claude-code") or _USUAL_CONFIG
        self.installed = Installed(self.workspace, setup, self.config.plugins)
        self.board = self.board_type(self.clock, self.emit)
        self.files = self.files_type(self.workspace)
        self.members: dict[str, Member] = {}
        self.message_ids, self.request_ids = count(1), count(1)
        self._urgent: list[Mail] = []  # reaches the Lead after its next call
        self._prompts: list[Mail] = []  # the user's, which get turns of their own
        self._late: list[Mail] = []  # misses the turn that an approved shutdown starts
        self._is_withheld = False  # the Lead's mail is, until there is a teammate again

    @property
    def present(self) -> list[str]:
        """The teammates, without any subagent."""
        return list(filter(self.is_teammate, self.members))

    def is_teammate(self, name: str) -> bool:
        member = self.members.get(name)
        return member is not None and member.is_present and not member.parent

    def is_present(self, name: str) -> bool:
        member = self.members.get(name)
        return member.is_present if member else name == LEAD

    # Mail.

    def post(self, mail: Mail) -> None:
        if self.armed and mail.kind is MailKind.MESSAGE and self.goes_astray(mail):
            return
        self.emit(MailSent(mail.sender, mail))
        seat = self.seats[mail.to]
        if mail.kind is not MailKind.PROMPT or (mail.sender == USER and mail.to != LEAD):
            seat.inbox.append(mail)
            self._wake_if_due(seat)
        elif seat.running and mail.sender == USER:
            self._prompts.append(mail)
        else:
            self.clock.cancel(seat.name)  # any other mail now waits for the turn to end
            self._begin(seat, [mail])

    def type_to(self, member: str, text: str) -> None:
        if not self.is_teammate(member):
            raise InputError(unknown("teammate", member, self.present))
        self.post(Mail(MailKind.PROMPT, USER, member, text))

    def remind(self, name: str, sender: str, frame_type: str, text: str) -> None:
        """Show a model the host's own words at once. They are no mail, and start no turn."""
        reminder = Mail(MailKind.NOTICE, sender, name, text, frame={"type": frame_type})
        self.seats[name].context.append(reminder)

    def post_urgently(self, mail: Mail) -> None:
        if self.seats[LEAD].running:
            self.emit(MailSent(mail.sender, mail))
            self._urgent.append(mail)
        else:
            self._is_withheld = False
            self.post(mail)

    def notify(
        self, sender: str, to: str, text: str, frame: View, stop: Stop | None = None
    ) -> None:
        """Send a protocol frame. The text is its gist, for timelines."""
        frame["timestamp"] = self.clock.now
        self.post(Mail(MailKind.NOTICE, sender, to, text, stop, frame))

    def after_reply(self, seat: Seat) -> None:
        self.files.memories.notice_changes(seat.name)
        if self._urgent and seat.name == LEAD:
            waiting, seat.inbox, self._urgent = seat.inbox, self._urgent, []
            self.deliver(seat)
            seat.inbox = waiting
        elif seat.is_subagent:
            self.deliver(seat)

    # Turns.

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        if seat.is_subagent:
            self._return_to_parent(seat, why, text or "")
            return
        self.end_turn(seat, why)
        if member := self.members.get(seat.name):
            frame = {"type": "idle_notification", "from": seat.name}
            frame |= self._idle_details(seat, why, text)
            if member.last_peer_message:
                frame["summary"] = member.last_peer_message
                member.last_peer_message = ""
            self.notify(seat.name, LEAD, (text or "")[:MAX_RESULT], frame, why)
        elif self._prompts or self._urgent:
            batch, self._urgent = self._urgent + self._prompts[:1], []
            del self._prompts[:1]
            self._begin(seat, batch)
        self._wake_if_due(seat)

    def _return_to_parent(self, seat: Seat, why: Stop, text: str) -> None:
        """A subagent leaves when its turn ends, unless it has mail to read."""
        name, parent = seat.name, self.members[seat.name].parent
        if why is Stop.COMPLETED:
            self.emit(Reported(name))
        self.end_turn(seat, why)
        if not seat.inbox:
            self.remove(name, why)
        status = "completed" if why is Stop.COMPLETED else "failed"
        frame = {"type": RESULT, "task-id": name, "status": status, "result": text}
        self.notify(name, parent if self.is_present(parent) else LEAD, text, frame, why)
        self._wake_if_due(seat)

    def _idle_details(self, seat: Seat, why: Stop, text: str | None) -> dict[str, Any]:
        details = {"result": text[:MAX_RESULT]} if text else {}
        if why is Stop.ERROR:
            details["idleReason"] = "failed"
        elif not seat.inbox:
            details["idleReason"] = "available"
        return details

    def _wake_if_due(self, seat: Seat) -> None:
        name = seat.name
        if seat.running or not seat.inbox or self.clock.timer_of(name):
            return
        if name != LEAD or not self._is_withheld or _results_for(seat):
            self.clock.after(0, Option(WAKE, name), partial(self._wake, seat))

    def _wake(self, seat: Seat) -> None:
        """Start a turn on the waiting mail."""
        if len(seat.inbox) > 1 and (batch := _ahead_of_the_rest(seat)):
            seat.inbox = [mail for mail in seat.inbox if mail not in batch]
            self._begin(seat, batch)
            return
        batch, seat.inbox = seat.inbox, []
        if self._late:
            seat.inbox = [mail for mail in batch if mail in self._late]
            batch = [mail for mail in batch if mail not in self._late]
        self._begin(seat, batch)
        if seat.inbox:
            self._late.clear()
            self._is_withheld = self._withholds_mail()

    def _begin(self, seat: Seat, batch: list[Mail]) -> None:
        """Start a turn with just this mail. The rest of the inbox waits for a later one."""
        memories = self.files.memories
        if seat.name == LEAD:
            memories.notice_changes(LEAD)
        elif batch[0].kind is MailKind.PROMPT and batch[0].sender != USER:
            memories.forget(seat.name)
        else:
            memories.copy_from_lead(seat.name)
        waiting, seat.inbox = seat.inbox, batch.copy()
        self.start_turn(seat)
        seat.inbox = waiting

    # Coming and going.

    def join(self, name: str, member: Member) -> None:
        member.is_present = True
        self.members[name] = member
        self.seats.setdefault(name, Seat(name)).is_subagent = bool(member.parent)
        if not member.parent:
            self._is_withheld = False
            self._wake_if_due(self.seats[LEAD])

    def remove(self, name: str, why: Stop) -> None:
        seat = self.seats[name]
        if seat.running:
            self.end_turn(seat, why)
        self.clock.cancel(name)
        seat.inbox.clear()
        self.members[name].is_present = False
        self.emit(Left(name))
        if not seat.is_subagent:
            self._is_withheld = self._withholds_mail()

    def _withholds_mail(self) -> bool:
        return self.seats[LEAD].running and not self.present

    def shut_down(self, name: str, approval: View) -> None:
        """A teammate has agreed to leave."""
        self.remove(name, Stop.COMPLETED)
        released = ", ".join(f"#{entry.id}" for entry in self.board.release(name))
        text = f"{name} has shut down." + (f" Now unassigned: {released}." if released else "")
        lead = self.seats[LEAD]
        # An approval wakes an idle Lead before the host has written its own notice.
        is_waiting = not lead.running and not lead.inbox
        self.notify(name, LEAD, text, {"type": "teammate_terminated", "message": text})
        if is_waiting:
            self._late.append(lead.inbox[-1])
        self.notify(name, LEAD, "Shutdown approved.", approval)

    def announce(self, actor: str, task: View, owner: str) -> None:
        """Mail a task's new owner, even one that has just claimed it."""
        if owner == LEAD or self.is_teammate(owner):
            frame = {"type": "task_assignment", **task, "assignedBy": address(actor)}
            self.notify(actor, owner, f"#{task['taskId']} is assigned to you.", frame)


def _results_for(seat: Seat) -> list[Mail]:
    return [mail for mail in seat.inbox if mail.form == RESULT]


def _ahead_of_the_rest(seat: Seat) -> list[Mail]:
    """The mail that gets a turn to itself: what the user typed, subagents' results, a request."""
    request = PLAN_REQUEST if seat.name == LEAD else "shutdown_request"
    typed = [mail for mail in seat.inbox if mail.sender == USER]
    requests = [mail for mail in seat.inbox if mail.form == request]
    return typed[:1] or _results_for(seat) or requests[:1]
