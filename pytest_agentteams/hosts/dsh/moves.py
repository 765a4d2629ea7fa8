"""The reference team's moves, in DSH's tools."""

import re
from collections.abc import Sequence
from typing import Any

from ...core.agent import Call, Result, Script
from ...core.clock import SECOND
from ...core.events import LEAD, Reason, Status
from ...policy.moves import Card, Moves, Presence, ids_in, reason_for
from ..toolkit import View
from .files import text_shown

_TASK_ID = re.compile(r"task-\d+")
_STATUS = {status.value: status for status in Status}
_PRESENCE = {"inactive": Presence.IDLE, "failed": Presence.GONE}
# A model gets no codes. These words are in the real runtime's sentences as well as in ours.
_REFUSAL_WORDS = {
    "changed since it was read": Reason.STALE_FILE,
    "has not been read": Reason.UNREAD_FILE,
    "active child limit": Reason.ACTIVE_CAP,
    "member limit": Reason.MEMBER_CAP,
    "task limit": Reason.TASK_CAP,
    "already used": Reason.NAME_TAKEN,
    "not found": Reason.NOT_FOUND,
    "another member": Reason.CLAIMED,
    "not ready": Reason.BLOCKED,
    "stale": Reason.STALE,
}


class DshMoves(Moves):
    """Every change to a task carries the revision that was last seen."""

    can_wait = True

    def cite(self, task: str) -> str:
        return task

    def cited(self, text: str) -> Sequence[str]:
        return ids_in(text, _TASK_ID)

    def board(self) -> Script[list[Card]]:
        result = yield Call("team_task_list", limit=100)
        cards = list(map(_card, result.value["tasks"]))
        while "nextCursor" in result.value:
            result = yield Call("team_task_list", limit=100, cursor=result.value["nextCursor"])
            cards += map(_card, result.value["tasks"])
        return cards

    def task(self, task: str) -> Script[Card | Reason]:
        outcome = _outcome((yield Call("team_task_get", task_id=task)))
        is_deleted = isinstance(outcome, Card) and outcome.status is Status.DELETED
        return Reason.NOT_FOUND if is_deleted else outcome

    def create(
        self, subject: str, description: str, scopes: Sequence[str], blockers: Sequence[str]
    ) -> Script[Card | Reason]:
        args = {"blocked_by": list(blockers), "write_scopes": list(scopes)}
        result = yield Call("team_task_create", args, subject=subject, description=description)
        return _outcome(result)

    def claim(self, card: Card) -> Script[Card | Reason]:
        return _update(card, "claim")

    def complete(self, card: Card) -> Script[Card | Reason]:
        return _update(card, "complete")

    def release(self, card: Card) -> Script[Card | Reason]:
        return _update(card, "release")

    def take_back(self, card: Card) -> Script[Card | Reason]:
        return _update(card, "reopen" if card.status is Status.COMPLETED else "reassign")

    def annotate(self, card: Card, note: str) -> Script[Card | Reason]:
        return _update(card, "edit", description=f"{card.description}\n{note}")

    def add_blocker(self, card: Card, blocker: str) -> Script[Card | Reason]:
        return _update(card, "set_dependencies", blocked_by=[*card.blockers, blocker])

    def repoint(self, card: Card, old: str, new: str) -> Script[Card | Reason]:
        blockers = [new if blocker == old else blocker for blocker in card.blockers]
        return _update(card, "set_dependencies", blocked_by=blockers)

    def delete(self, card: Card) -> Script[Card | Reason]:
        return _update(card, "delete")

    def roster(self) -> Script[dict[str, Presence]]:
        result = yield Call("list_agents")
        return {
            row["target"]: _PRESENCE.get(row["status"], Presence.RUNNING)
            for row in result.value
            if row["target"] != LEAD
        }

    def spawn(self, name: str, description: str, prompt: str) -> Script[Reason | None]:
        call = Call("spawn_teammate", name=name, description=description, prompt=prompt)
        return _problem((yield call))

    def tell(self, member: str, text: str) -> Script[Reason | None]:
        return _problem((yield Call("send_message", target=member, message=text)))

    def wait(self, seconds: int) -> Script[bool]:
        result = yield Call("wait_agent", timeout_ms=seconds * SECOND)
        return bool(result.ok and result.value["timedOut"])

    def interrupt(self, member: str) -> Script[None]:
        yield Call("interrupt_agent", target=member)

    def read(self, path: str) -> Script[str | None]:
        result = yield Call("read", file_path=path)
        return text_shown(result.value) if result.ok else None

    def write(self, path: str, text: str) -> Script[Reason | None]:
        return _problem((yield Call("write", file_path=path, content=text)))

    def search(self, text: str) -> Script[None]:
        yield Call("grep", pattern=re.escape(text))

    def run(self, command: str) -> Script[bool]:
        result = yield Call("bash", description="Run a command.", command=command)
        return bool(result.ok and not re.search(r"\[exit code: -?\d+\]\s*$", result.value))

    def load_skill(self, name: str) -> Script[None]:
        yield Call("skill", name=name)


def _update(card: Card, action: str, **args: Any) -> Script[Card | Reason]:
    call = Call(
        "team_task_update", task_id=card.id, expected_revision=card.revision, action=action, **args
    )
    return _outcome((yield call))


def _problem(result: Result) -> Reason | None:
    return reason_for(result, _REFUSAL_WORDS)


def _outcome(result: Result) -> Card | Reason:
    return _problem(result) or _card(result.value)


def _card(view: View) -> Card:
    return Card(
        view["id"],
        view["subject"],
        _STATUS[view["status"]],
        view.get("ownerName"),
        view["status"] == "pending" and not view["ready"],
        view["blockedBy"],
        view["writeScopes"],
        view["revision"],
        view["description"],
    )
