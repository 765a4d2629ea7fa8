"""The `hub-and-spoke` style: who is on the team, on which models, and when the Reviewer starts."""

import re

from ..core import events as ev
from ..core import paths
from ..core.events import LEAD, Intent, Status, Task
from .base import Severity, cited, on
from .ledger import Ledger
from .roles import ROLE_GUESS, Role, role_of
from .rule import Rule

STYLE = "hub-and-spoke"
MAX_TEAMMATES = 6
_TIER = re.compile(r"haiku|sonnet|opus|fable", re.IGNORECASE)
_TIERS_FOR = {
    None: ("opus", "fable"),
    Role.EXPLORER: ("haiku",),
    Role.REVIEWER: ("sonnet",),
    Role.WORKER: ("sonnet", "haiku"),
}


class RosterRule(Rule):
    """A rule that knows the role of each teammate."""

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.roles: dict[str, Role | None] = {}

    @on(ev.Spawned)
    def joined(self, event: ev.Spawned) -> None:
        self.roles[event.member] = role_of(self.team.members[event.member])

    def is_implementation(self, write: ev.FileWritten) -> bool:
        return self.roles.get(write.actor) is Role.WORKER and not paths.is_temporary(write.path)


class MissingRole(RosterRule):
    """The Lead closes on a team that changed files, and never had an Explorer or a Reviewer."""

    name = "missing-role"
    style = STYLE
    severity = Severity.WARNING
    fix = "start with an Explorer that maps the files, and end with a Reviewer of the changes"
    blind_spots = f"{ROLE_GUESS} Subagents, which are not members."

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        self.exercised |= self.is_implementation(event)

    def at_rest(self) -> None:
        closing = self.team.closing
        if self.exercised and closing:
            for role in (Role.EXPLORER, Role.REVIEWER):
                if role not in self.roles.values():
                    self.fire(closing, f"the team changed files, and had no {role}")


class OversizedTeam(Rule):
    """The Lead has more than six teammates at once."""

    name = "oversized-team"
    style = STYLE
    severity = Severity.WARNING
    fix = "split the work into phases, and dismiss each phase's teammates before the next"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.present: set[str] = set()

    @on(ev.Left)
    def left(self, event: ev.Left) -> None:
        self.present.discard(event.actor)

    @on(ev.TurnStarted)
    def woke(self, event: ev.TurnStarted) -> None:
        if self.team.members[event.actor].spawned:  # a member that left can be brought back
            self.present.add(event.actor)

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        self.exercised = True
        self.present.add(event.member)
        size = len(self.present)
        if size > MAX_TEAMMATES:
            message = f"{event.member} makes {size} teammates, and {MAX_TEAMMATES} is the most"
            self.fire(event, message)


class ModelTier(Rule):
    """A member's model does not fit its role.

    The Lead is on opus, the Explorer on haiku, the Reviewer on sonnet, and the others on sonnet or
    haiku.
    """

    name = "model-tier"
    style = STYLE
    severity = Severity.WARNING
    fix = "name a model in each spawn; without one, a teammate gets the host's default"
    blind_spots = f"{ROLE_GUESS} Other makers' models, and a simulated Lead's."

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        if len(self.team.teammates) == 1:
            self.check(event, LEAD, self.team.declared.model)
        self.check(event, event.member, event.model)

    def check(self, event: ev.Spawned, name: str, model: str) -> None:
        if tier := _TIER.search(model):
            self.exercised = True
            role = role_of(self.team.members[name])
            fitting = _TIERS_FOR[role]
            if tier[0].lower() not in fitting:
                message = f"{name} is on {tier[0]}, and the {role or 'Lead'} should be on"
                self.fire(event, f"{message} {fitting[0]}")


class EarlyReview(RosterRule):
    """The Reviewer starts work before the implementation is finished.

    Fixes that come after a review, or that are still blocked, do not count. On a team with
    no board, it starts early if a worker who was running then goes on to write.
    """

    name = "early-review"
    style = STYLE
    needs_whole_log = True
    fix = "make the review wait for every implementing task, and start the Reviewer only then"
    blind_spots = f"{ROLE_GUESS} Tasks that have neither an owner nor a planned scope."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.started: set[str] = set()
        self.overtaken: dict[str, ev.Event] = {}  # a running worker, and the review's first move

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        if event.task.status is Status.IN_PROGRESS and event.task.owner == event.actor:
            self.worked(event)

    @on(ev.FileRead, Intent.SEARCH)
    def worked(self, event: ev.Event) -> None:
        reviewer, team = event.actor, self.team
        if self.roles.get(reviewer) is not Role.REVIEWER or reviewer in self.started:
            return
        self.exercised = True
        self.started.add(reviewer)
        if not team.tasks:
            running = (name for name in self.roles if team.members[name].running)
            self.overtaken |= dict.fromkeys(running, event)
        elif task := next(filter(self.comes_first, team.open_tasks()), None):
            message = f"{reviewer} began its review while {cited(task.id)} was {task.status}"
            self.fire(event, message, because=[(team.last_change[task.id], "not finished")])

    def comes_first(self, task: Task) -> bool:
        """Whether an open task is implementation that could have been finished by now."""
        team = self.team
        is_work = self.roles.get(task.owner) is Role.WORKER if task.owner else team.scopes(task)
        return bool(is_work) and not team.open_blockers(task)

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        if self.is_implementation(event) and event.actor in self.overtaken:
            review = self.overtaken.pop(event.actor)
            message = f"{review.actor} began its review before {event.actor} wrote {event.path}"
            self.fire(event, message, because=[(review, "the review begins")], actor=review.actor)

    @on(ev.TurnEnded)
    def stopped(self, event: ev.TurnEnded) -> None:
        self.overtaken.pop(event.actor, None)
