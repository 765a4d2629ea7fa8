"""The reference team's moves, in Claude Code's tools."""

import re
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ...core import paths
from ...core.agent import Agent, Call, Result, Say, Script
from ...core.events import LEAD, Mail, MailKind, Reason, Status, Stop
from ...policy.messages import PING
from ...policy.moves import Card, Moves, Presence, ids_in, reason_for
from ..toolkit import View
from .catalogue import LEAD_ADDRESS
from .names import address, member_at

MAX_SUMMARY = 60
TRIES = 3  # of a call that a hook refuses; a model would do as the hook says, and call again
_TASK_ID = re.compile(r"(?:#|\b[Tt]ask[ -])(\d+)\b")
_STATUS = {status.value: status for status in Status}
# A model gets no codes. These words are in the real runtime's sentences as well as in ours.
_REFUSAL_WORDS = {
    "hook feedback": Reason.HOOK,
    "hook error": Reason.HOOK,
    "modified since read": Reason.STALE_FILE,
    "has not been read": Reason.UNREAD_FILE,
    "Task not found": Reason.NOT_FOUND,
    "is reachable": Reason.UNKNOWN_MEMBER,
}


class ClaudeCodeMoves(Moves):
    """The board enforces nothing and no tool shows the roster, so these moves take the care."""

    can_wait = False
    has_subagents = True
    must_dismiss = True

    def __init__(self, me: Agent) -> None:
        super().__init__(me)
        self._roster: dict[str, Presence] = {}  # no tool shows it, so it is pieced from notices
        self._woken_at: dict[str, int] = {}
        self._mail_seen = 0
        self._subagents: set[str] = set()

    def cite(self, task: str) -> str:
        return f"task #{task}"

    def cited(self, text: str) -> Sequence[str]:
        return ids_in(text, _TASK_ID)

    def assigned(self, notice: Mail) -> str | None:
        is_order = notice.sender != self.me.name and notice.form == "task_assignment"
        return notice.frame["taskId"] if notice.frame and is_order else None

    def is_dismissal(self, notice: Mail) -> bool:
        return notice.form == "shutdown_request"

    def is_hold(self, notice: Mail) -> bool:
        return notice.form == "hook_feedback"

    def is_result(self, notice: Mail) -> bool:
        return notice.form == "task_notification"

    def is_subagent(self, member: str) -> bool:
        return member in self._subagents

    def stop_shown(self, notice: Mail) -> Stop | None:
        if notice.frame and self.is_result(notice):
            return Stop.COMPLETED if notice.frame["status"] == "completed" else Stop.ERROR
        if not notice.frame or notice.form != "idle_notification":
            return None
        return Stop.ERROR if notice.frame.get("idleReason") == "failed" else Stop.COMPLETED

    # The board.

    def board(self) -> Script[list[Card]]:
        return list(map(_card, (yield from self._rows())))

    def _rows(self) -> Script[list[View]]:
        if self.me.is_subagent:
            return []
        result = yield from _make(Call("TaskList"))
        return result.value["tasks"] if result.ok else []

    def task(self, task: str) -> Script[Card | Reason]:
        """Only the list shows owners, and it is worth fetching only for a task in progress."""
        result = yield from _make(Call("TaskGet", taskId=task))
        view = result.value["task"] if result.ok else None
        if view and view["status"] == "in_progress":
            rows = yield from self._rows()
            view = next((view | row for row in rows if row["id"] == task), None)
        return _card(view) if view else Reason.NOT_FOUND

    def create(
        self, subject: str, description: str, scopes: Sequence[str], blockers: Sequence[str]
    ) -> Script[Card | Reason]:
        description += f" Writes {', '.join(scopes)}." if scopes else ""
        result = yield from _make(Call("TaskCreate", subject=subject, description=description))
        if problem := _problem(result):
            return problem
        task, waits = result.value["task"]["id"], bool(blockers)
        if waits:
            yield from _make(Call("TaskUpdate", taskId=task, addBlockedBy=list(blockers)))
        return Card(task, subject, Status.PENDING, None, waits, blockers, (), 0, description)

    def assign(self, card: Card, member: str) -> Script[Card | Reason]:
        return _update(replace(card, owner=member), owner=address(member))

    def claim(self, card: Card) -> Script[Card | Reason]:
        """Naming oneself would steal. Starting a task takes it only if nobody has it."""
        name = self.me.name
        owner = {"owner": LEAD_ADDRESS} if name == LEAD else {}
        result = yield from _make(Call("TaskUpdate", owner, taskId=card.id, status="in_progress"))
        if problem := _problem(result):
            return problem
        if "owner" in result.value["updatedFields"]:
            return _moved(card, Status.IN_PROGRESS, name)
        fresh = yield from self.task(card.id)
        return fresh if isinstance(fresh, Reason) or fresh.owner == name else Reason.CLAIMED

    def complete(self, card: Card) -> Script[Card | Reason]:
        return _update(_moved(card, Status.COMPLETED, card.owner), status="completed")

    def release(self, card: Card) -> Script[Card | Reason]:
        return _update(_moved(card, Status.PENDING, None), status="pending", owner="")

    def take_back(self, card: Card) -> Script[Card | Reason]:
        return self.release(card)

    def annotate(self, card: Card, note: str) -> Script[Card | Reason]:
        description = f"{card.description}\n{note}"
        return _update(replace(card, description=description), description=description)

    def add_blocker(self, card: Card, blocker: str) -> Script[Card | Reason]:
        return _update(replace(card, blockers=[*card.blockers, blocker]), addBlockedBy=[blocker])

    def repoint(self, card: Card, old: str, new: str) -> Script[Card | Reason]:
        """An edge cannot be removed, but goes when its blocker is deleted."""
        blockers = [new if blocker == old else blocker for blocker in card.blockers]
        return _update(replace(card, blockers=blockers), addBlockedBy=[new])

    def delete(self, card: Card) -> Script[Card | Reason]:
        return _update(_moved(card, Status.DELETED, card.owner), status="deleted")

    # The team.

    def roster(self) -> Script[dict[str, Presence]]:
        yield from ()
        for mail in self.me.mail[self._mail_seen :]:
            kind, member = mail.form, mail.sender
            if kind in ("shutdown_approved", "task_notification"):
                self._roster[member] = Presence.GONE
            elif kind == "idle_notification" and mail.frame and self._is_news(member, mail.frame):
                is_idle = "idleReason" in mail.frame
                self._roster[member] = Presence.IDLE if is_idle else Presence.RUNNING
        self._mail_seen = len(self.me.mail)
        return self._roster.copy()

    def _is_news(self, member: str, notice: Any) -> bool:
        """A notice can be older than the last thing done to its sender. Only failure is instant."""
        age: int = notice["timestamp"] - self._woken_at.get(member, -1)
        is_stopped = self._roster.get(member) is Presence.GONE
        return age > 0 or (age == 0 and notice.get("idleReason") == "failed" and not is_stopped)

    def spawn(self, name: str, description: str, prompt: str) -> Script[Reason | None]:
        return self._start(Call("Agent", name=name, description=description, prompt=prompt))

    def delegate(self, name: str, prompt: str) -> Script[Reason | None]:
        return self._start(Call("Agent", description=name, prompt=prompt))

    def _start(self, call: Call) -> Script[Reason | None]:
        """A call as a skill spells it may stand in for this one, and start the other kind."""
        result = yield from _make(call)
        if result.ok:
            started = result.value.get("name") or result.value["agentId"]
            self._roster[started] = Presence.RUNNING
            if "name" not in result.value:
                self._subagents.add(started)
        return _problem(result)

    def tell(self, member: str, text: str) -> Script[Reason | None]:
        return self._send(member, text, summary=text.partition("\n")[0][:MAX_SUMMARY])

    def dismiss(self, member: str) -> Script[Reason | None]:
        return self._send(member, {"type": "shutdown_request"})

    def leave(self, dismissal: Mail) -> Script[None]:
        request = dismissal.frame and dismissal.frame["requestId"]
        yield from self._send(
            LEAD, {"type": "shutdown_response", "request_id": request, "approve": True}
        )

    def _send(self, member: str, message: str | View, **more: str) -> Script[Reason | None]:
        now = self.me.now
        result = yield from _make(Call("SendMessage", more, to=address(member), message=message))
        if member in self._roster and _problem(result) is not Reason.HOOK:
            self._roster[member] = Presence.RUNNING if result.ok else Presence.GONE
            self._woken_at[member] = now
        return _problem(result)

    def wait(self, seconds: int) -> Script[bool]:
        yield from self.say(Say("Waiting for the team."))
        return False

    def say(self, words: Say) -> Script[None]:
        """While a hook holds the turn open, a call would only restart the host's count."""
        turn = self.me.turn
        while self.me.turn == turn:
            yield words

    def interrupt(self, member: str) -> Script[None]:
        self._roster[member], self._woken_at[member] = Presence.GONE, self.me.now
        yield from _make(Call("TaskStop", task_id=member))

    # Work.

    def read(self, path: str) -> Script[str | None]:
        result = yield from _make(Call("Read", file_path=self._spelt(path)))
        return result.value["file"]["content"] if result.ok else None

    def write(self, path: str, text: str) -> Script[Reason | None]:
        call = Call("Write", file_path=self._spelt(path), content=text)
        return _problem((yield from _make(call)))

    def _spelt(self, path: str) -> str:
        """A subagent may be in a worktree, where a relative path is the right one."""
        return path if self.me.is_subagent else paths.absolute(path)

    def search(self, text: str) -> Script[None]:
        yield Call("Grep", pattern=re.escape(text))

    def run(self, command: str) -> Script[bool]:
        return (yield from _make(Call("Bash", command=command))).ok

    def load_skill(self, name: str) -> Script[None]:
        yield from _make(Call("Skill", skill=name))


class LegacyMoves(ClaudeCodeMoves):
    """For versions in which a team is created and deleted, and a teammate cannot be stopped."""

    def __init__(self, me: Agent) -> None:
        super().__init__(me)
        self._has_team = False

    def note_call(self, call: Call, result: Result) -> None:
        if result.ok and call.tool in ("TeamCreate", "TeamDelete"):
            self._has_team = call.tool == "TeamCreate"

    def task(self, task: str) -> Script[Card | Reason]:
        """TaskGet lists finished blockers too, so each has to be looked at."""
        card = yield from super().task(task)
        if isinstance(card, Card) and card.blocked:
            for blocker in card.blockers:
                result = yield from _make(Call("TaskGet", taskId=blocker))
                view = result.value["task"] if result.ok else None
                if view and view["status"] != "completed":
                    return card
            card.blocked = False
        return card

    def create(
        self, subject: str, description: str, scopes: Sequence[str], blockers: Sequence[str]
    ) -> Script[Card | Reason]:
        yield from self._form_team()
        return (yield from super().create(subject, description, scopes, blockers))

    def spawn(self, name: str, description: str, prompt: str) -> Script[Reason | None]:
        yield from self._form_team()
        return (yield from super().spawn(name, description, prompt))

    def _form_team(self) -> Script[None]:
        if not self._has_team and "TeamCreate" not in self.left_to_script:
            self._has_team = True
            yield from _make(Call("TeamCreate", team_name="crew"))

    def disband(self) -> Script[None]:
        if self._has_team:
            self._has_team = not (yield from _make(Call("TeamDelete"))).ok

    def interrupt(self, member: str) -> Script[None]:
        """Nothing can stop a teammate here. One can only ask."""
        yield from self.dismiss(member)

    def read(self, path: str) -> Script[str | None]:
        """A repeated read shows nothing, unless it asks for other lines."""
        result = yield Call("Read", file_path=paths.absolute(path))
        if result.ok and result.value["type"] == "file_unchanged":
            result = yield Call("Read", file_path=paths.absolute(path), offset=0)
        return result.value["file"]["content"] if result.ok else None


class PingingLegacyMoves(LegacyMoves):
    """The reference team's, which makes sure that an idle teammate has read its last order."""

    def __init__(self, me: Agent) -> None:
        super().__init__(me)
        self._unanswered: set[str] = set()

    def tell(self, member: str, text: str) -> Script[Reason | None]:
        self._unanswered.add(member)
        return super().tell(member, text)

    def roster(self) -> Script[dict[str, Presence]]:
        """An idle notice does not say that mail is waiting, so it may end a turn that began before
        the last order. The turn after that one cannot have, and a ping makes sure there is one."""
        fresh = self.me.mail[self._mail_seen :]
        self._unanswered -= {mail.sender for mail in fresh if mail.kind is MailKind.MESSAGE}
        for member, presence in (yield from super().roster()).items():
            if presence is Presence.IDLE and member in self._unanswered:
                self._unanswered.remove(member)
                yield from super().tell(member, PING)
        return self._roster.copy()


def _moved(card: Card, status: Status, owner: str | None) -> Card:
    return Card(card.id, card.subject, status, owner, False, card.blockers, (), 0, card.description)


def _update(changed: Card, **args: Any) -> Script[Card | Reason]:
    """An update's result does not show the task, so the caller says how it will look."""
    return _problem((yield from _make(Call("TaskUpdate", args, taskId=changed.id)))) or changed


def _make(call: Call) -> Script[Result]:
    result: Result = yield call
    tries = 1
    while not result.ok and tries < TRIES and _problem(result) is Reason.HOOK:
        result = yield call
        tries += 1
    return result


def _problem(result: Result) -> Reason | None:
    return reason_for(result, _REFUSAL_WORDS)


def _card(view: View) -> Card:
    status, blockers = _STATUS[view["status"]], view["blockedBy"]
    owner = member_at(view.get("owner", "")) or None
    is_blocked = status is Status.PENDING and bool(blockers)
    description = view.get("description", "")
    return Card(
        view["id"], view["subject"], status, owner, is_blocked, blockers, (), 0, description
    )
