"""What one member believes about the work and the team, and whom it takes a move to be for."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core.events import LEAD, USER, Status
from ...core.naming import role_of
from ...policy.moves import Card, Presence
from ..model import Protocol, When, is_one_of
from ..vocabulary import TEAMMATE


class Trigger(NamedTuple):
    """Something that a member has noticed. It carries at most one task and one sender."""

    name: str
    task: str | None = None
    sender: str | None = None  # or, for an `all ... from ROLE`, that role


class Beliefs:
    """All of it comes from the protocol, and from the member's own results and mail."""

    def __init__(self, protocol: Protocol, name: str) -> None:
        self.protocol = protocol
        self.tasks = protocol.tasks
        self.name = name
        self.cards: dict[str, Card] = {}  # the board as it was last read, by task
        self.filed: set[str] = set()  # the tasks that have ever been on it
        self.closed: set[str] = set()  # of the others, those that are over
        self.reported_well: set[str] = set()  # the tasks of which there has been good news
        self.meant_for = {name: task.by for name, task in protocol.tasks.items()}
        self.spawned: list[str] = []
        self.roster: dict[str, Presence] = {}
        self.dismissed: set[str] = set()
        self.taken_from: set[tuple[str, str]] = set()  # members, with tasks that went to another
        self.orders: dict[tuple[str, str], None] = {}  # members and tasks, until they answer
        self.heard: set[tuple[str, str]] = set()  # members, with the words that they have sent
        self.has_reported: set[str] = set()  # members, since they were last written to

    def fits(self, trigger: Trigger, *awaited: When) -> bool:
        """Whether it is one of the events that a rule waits for."""
        for when in awaited:
            if when.name == trigger.name and self._is_from(trigger, when.source):
                return True
        return False

    def _is_from(self, trigger: Trigger, source: str | None) -> bool:
        if trigger.name.startswith("all "):
            return source == trigger.sender
        if source is None:
            return True
        if trigger.sender is None and trigger.task:  # as in `ready from dev`: a task of that role
            return self._is_for(trigger.task, source)
        return is_one_of(trigger.sender or USER, source)

    # The work.

    def is_open(self, task: str) -> bool:
        """A task that has gone from the board was finished, and then deleted or wiped."""
        card = self.cards.get(task)
        if card:
            return card.status is not Status.COMPLETED
        return task not in self.filed and task not in self.closed

    def open_tasks(self) -> Iterator[str]:
        return filter(self.is_open, self.tasks)

    def is_blocked(self, task: str) -> bool:
        return any(map(self.is_open, self.tasks[task].after))

    def has_to_wait(self, task: str) -> bool:
        """Whether it is blocked by a task of which there has been no good news either."""
        blockers = self.tasks[task].after
        return any(self.is_open(name) and name not in self.reported_well for name in blockers)

    def is_ready(self, task: str) -> bool:
        """For the Lead, which knows the whole plan. A teammate knows only the board."""
        card = self.cards.get(task)
        if self.name == LEAD:
            is_pending = card.status is Status.PENDING if card else self.is_open(task)
            return is_pending and not self.is_blocked(task)
        if card is None or card.status is not Status.PENDING or self.shows_blocked(task):
            return False
        return card.owner == self.name if card.owner else self.is_meant_for_me(task)

    def shows_blocked(self, task: str) -> bool:
        """By the board. A task counts as blocked in the moment before its blockers are linked."""
        card = self.cards.get(task)
        if card is None or card.status is not Status.PENDING:
            return False
        on_board = filter(self.cards.__contains__, self.tasks[task].after)
        return card.blocked or any(map(self.is_open, on_board))

    def is_meant_for_me(self, task: str) -> bool:
        return is_one_of(self.name, self.meant_for[task])

    def is_of_my_role(self, task: str) -> bool:
        """If not, the member only helps with the task, as a reviewer or a debugger does."""
        return self.is_meant_for_me(task) or role_of(self.tasks[task].by) == role_of(self.name)

    def is_true_of_all(self, when: When) -> bool:
        what, who = when.name.removeprefix("all "), when.source
        if what == "done":
            return not any(not who or self._is_for(task, who) for task in self.open_tasks())
        members = [member for member in self.spawned if is_one_of(member, who or TEAMMATE)]
        if what == "gone":
            return bool(members) and all(self.roster.get(m) is Presence.GONE for m in members)
        # A member that was replaced or has left will say no more, so nobody waits for it.
        members = [m for m in members if (m, what) in self.heard or not self.is_gone(m)]
        return bool(members) and all((member, what) in self.heard for member in members)

    # The team.

    def waits_for_someone(self) -> bool:
        """Whether a member runs. Open work waits for one that is leaving only if a rule says so."""
        if Presence.RUNNING not in self.roster.values():
            return False
        if not self.dismissed or self.protocol.awaits_leaving or not any(self.open_tasks()):
            return True
        running = {name for name, presence in self.roster.items() if presence is Presence.RUNNING}
        return not running <= self.dismissed

    def is_gone(self, member: str) -> bool:
        return member in self.dismissed or self.roster.get(member) is Presence.GONE

    def owner(self, task: str) -> str:
        """Its member: the one on the board, or else the one that it is meant for."""
        card = self.cards.get(task)
        if card and card.owner:
            return card.owner
        meant = self.meant_for[task]
        if meant in self.spawned or meant in self.protocol.team:
            return meant
        pool = [member for member in self.members() if role_of(member) == meant]
        return min(pool, key=self.load, default=meant)

    def load(self, member: str) -> tuple[bool, int, bool]:
        """Sorts the member that is most free for another task first."""
        tasks = sum(self.meant_for[task] == member for task in self.open_tasks())
        return self.is_gone(member), tasks, self.roster.get(member) is Presence.RUNNING

    def members(self) -> list[str]:
        return list(dict.fromkeys([*self.protocol.team, *self.spawned]))

    def fresh_name(self, role: str, mark: str) -> str:
        taken = {*self.members(), *self.roster, *self.dismissed}
        names = (f"{role}{mark}{number}" for number in range(2, len(taken) + 3))
        return next(name for name in names if name not in taken)

    def task_of(self, member: str) -> str | None:
        """The task that a member is at: one that it was ordered to do, or else that it owns."""
        for who, task in self.orders:
            if who == member:
                return task
        owned = [task for task in self.open_tasks() if self._is_with(task, member)]
        started = (t for t in owned if t in self.cards and self.cards[t].status != Status.PENDING)
        return next(started, owned[0] if owned else None)

    def _is_with(self, task: str, member: str) -> bool:
        card = self.cards.get(task)
        return card.owner == member if card and card.owner else self.meant_for[task] == member

    def _is_for(self, task: str, who: str) -> bool:
        return is_one_of(self.tasks[task].by, who) or self.meant_for[task] == who

    # Whom and what a move is for.

    def tasks_for(self, target: str | None, trigger: Trigger) -> list[str]:
        """A role stands for its task nearest to the event's: that one, a blocker or a dependent."""
        task = trigger.task
        if target in (None, "owner", "sender"):
            return [task] if task else list(self.tasks)
        if target == "all":
            return list(self.tasks)
        if target == "next":
            return self.protocol.dependents[task] if task else []
        theirs = [name for name in self.tasks if self._is_for(name, str(target))]
        if task is None:
            return theirs
        near = [task, *self.tasks[task].after, *self.protocol.dependents[task]]
        candidates = [*filter(theirs.__contains__, near), *filter(self.is_open, theirs), *theirs]
        return candidates[:1]

    def members_for(self, target: str, trigger: Trigger) -> list[tuple[str, str | None]]:
        """Each member that is meant, with the task that it is meant about."""
        if target == LEAD:
            return [(LEAD, trigger.task)]
        if target == "sender":
            is_member = trigger.sender not in (None, USER) and not trigger.name.startswith("all ")
            return [(str(trigger.sender), trigger.task)] if is_member else []
        if target in ("owner", "next"):
            return [(self.owner(task), task) for task in self.tasks_for(target, trigger)]
        members = [m for m in self.members() if target == "all" or is_one_of(m, target)]
        if target in ("all", TEAMMATE) or trigger.task is None:
            members = members or ([] if target in ("all", TEAMMATE) else [target])
            return [(member, self.task_of(member)) for member in members]
        for task in self.tasks_for(target, trigger):
            return [(self.owner(task), task)]
        # A role with no task of its own, such as a reviewer of everyone's work, takes the event's.
        return [(min(members, key=self.is_gone, default=target), trigger.task)]
