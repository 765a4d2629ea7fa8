"""How the reference Captain staffs its tasks."""

from ...core.agent import Call, Script
from ...core.events import LEAD
from ...policy.plan import Plan
from ..toolkit import free_name
from .agenda import Entry
from .worker import order

SPAWN_TRIES = 3


class Crew:
    def __init__(self, plan: Plan, practices: frozenset[str]) -> None:
        self.practices = practices
        self.busy: dict[str, Entry] = {}  # by conversation id
        self.playing: dict[str, str] = {}  # a member of the plan: the id of whoever plays it now
        self._spawned: set[str] = set()
        self._taken = {LEAD, *(job.by for job in plan.jobs.values())}
        self._is_full = False

    def is_free(self, by: str) -> bool:
        return self.playing.get(by) not in self.busy

    def new_name(self, base: str) -> str:
        name = free_name(base, self._taken.__contains__)
        self._taken.add(name)
        return name

    def dispatch(self, entry: Entry) -> Script[bool]:
        """False if there is nobody to give it to."""
        is_new = entry.by not in self.playing
        if is_new and not (yield from self._spawn(entry)):
            return False
        member = self.playing[entry.by]
        self.busy[member] = entry
        if entry.assignee != member:
            yield Call("reassign_task", task_id=entry.id, assignee=member)
            entry.assignee = member
        elif is_new:
            return True
        yield from self.remind(member)
        return True

    def remind(self, member: str) -> Script[None]:
        entry = self.busy[member]
        entry.messages += 1
        text = f"{order(entry.id)}\nThis is message {entry.messages} about it."
        yield Call("send_message", Recipient=member, Message=text)

    def dismiss(self, by: str, *, kill: bool = True) -> Script[None]:
        member = self.playing.pop(by)
        if kill:
            yield Call("manage_subagents", Action="kill", ConversationIds=[member])
            self._is_full = False

    def _spawn(self, entry: Entry) -> Script[bool]:
        by = entry.by
        role = self.new_name(by) if by in self._spawned else by
        # A task that is not yet its own has to be reassigned before it is told.
        brief = order(entry.id) if entry.assignee == role else "Wait for your task."
        subagent = {
            "TypeName": "self",
            "Role": role,
            "Prompt": f"{brief}\nKeep to the contract, and report to {LEAD}.",
            "Model": "inherit" if "inherit-model" in self.practices else "flash",
        }
        for _ in range(SPAWN_TRIES + 1):
            if self._is_full and "respect-caps" in self.practices:
                idle = next(filter(self.is_free, self.playing), None)
                if idle is None:
                    return False
                yield from self.dismiss(idle)
            made = yield Call("invoke_subagent", Subagents=[subagent])
            if made.ok:
                self._spawned.add(by)
                self.playing[by] = made.value[0]["conversationId"]
                return True
            self._is_full = "has room for" in made.error
        return False
