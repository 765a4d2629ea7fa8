"""How the reference Captain staffs its tasks."""

from ...core.agent import Call, Script
from ...core.events import LEAD
from ...policy import practices as common
from ..toolkit import free_name
from . import practices
from .agenda import AgendaItem
from .worker import Worker, order

SPAWN_TRIES = 3


class Crew:
    """Spawns, orders and kills subagents, and knows which task each has."""

    def __init__(self, captain: Worker) -> None:
        self._captain = captain
        self.busy: dict[str, AgendaItem] = {}  # by conversation id
        self.playing: dict[str, str] = {}  # a member of the plan: the id of whoever plays it now
        self._spawned: set[str] = set()
        self._taken = {LEAD, *(job.by for job in captain.plan.jobs.values())}
        self._is_full = False

    def is_free(self, by: str) -> bool:
        return self.playing.get(by) not in self.busy

    def new_name(self, base: str) -> str:
        name = free_name(base, self._taken.__contains__)
        self._taken.add(name)
        return name

    def dispatch(self, item: AgendaItem) -> Script[bool]:
        """Give a task to its member. False if that member cannot be spawned."""
        is_new = item.by not in self.playing
        if is_new and not (yield from self._spawn(item)):
            return False
        member = self.playing[item.by]
        self.busy[member] = item
        if item.assignee != member:
            yield Call("reassign_task", task_id=item.id, assignee=member)
            item.assignee = member
        elif is_new:
            return True
        yield from self.send_order(member)
        return True

    def send_order(self, member: str) -> Script[None]:
        item = self.busy[member]
        item.messages += 1
        text = f"{order(item.id)}\nThis is message {item.messages} about it."
        yield Call("send_message", Recipient=member, Message=text)

    def dismiss(self, by: str, *, kill: bool = True) -> Script[None]:
        member = self.playing.pop(by)
        if kill:
            yield Call("manage_subagents", Action="kill", ConversationIds=[member])
            self._is_full = False

    def _spawn(self, item: AgendaItem) -> Script[bool]:
        by = item.by
        role = self.new_name(by) if by in self._spawned else by
        # A task that is not yet its own has to be reassigned before it is told.
        brief = order(item.id) if item.assignee == role else "Wait for your task."
        subagent = {
            "TypeName": "self",
            "Role": role,
            "Prompt": f"{brief}\nKeep to the contract, and report to {LEAD}.",
            "Model": "inherit" if self._captain.follows(practices.INHERIT_MODEL) else "flash",
        }
        for _ in range(SPAWN_TRIES + 1):
            if self._is_full and self._captain.follows(common.RESPECT_CAPS):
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
