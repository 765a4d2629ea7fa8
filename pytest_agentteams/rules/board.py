"""Moves on the board that a strict host refuses and a permissive one lets through."""

from ..core.events import (
    LEAD,
    ArgumentIgnored,
    Event,
    Intent,
    Reason,
    Refused,
    Status,
    TaskChanged,
    TurnEnded,
)
from .base import TASK_COMPLETED, TASK_IN_PROGRESS, cited, on
from .ledger import Ledger, Stretch
from .rule import Rule
from .summing import SummingRule


class BlockedStart(Rule):
    """A task is started or completed while a blocker is open."""

    name = "blocked-start"
    needs_whole_log = True
    fix = "check a task's blockers before starting it; after reopening one, hold its dependents"

    @on(TASK_IN_PROGRESS, TASK_COMPLETED)
    def changed(self, event: TaskChanged) -> None:
        task = event.task
        is_move = event.before is None or event.before.status is not task.status
        if not task.blockers or not is_move:
            return
        self.exercised = True
        blockers = [blocker.id for blocker in self.team.open_blockers(task)]
        if blockers:
            verb = "completed" if task.status is Status.COMPLETED else "started"
            names = ", ".join(map(cited, blockers))
            changes = self.team.last_change
            self.fire(
                event,
                f"{event.actor} {verb} {cited(task.id)} while it was blocked by {names}",
                because=[(changes[blocker], f"{cited(blocker)} is open") for blocker in blockers],
            )


class StolenTask(Rule):
    """A teammate takes a task that another holds, or the Lead takes a running one without a word.

    The Lead has until it next stops or waits to message or interrupt the owner.
    """

    name = "stolen-task"
    needs_whole_log = True
    fix = (
        "check that a task has no owner just before claiming it; only the Lead hands tasks on, and "
        "it stops or tells the owner first"
    )
    blind_spots = "An attempt that the host refuses changes nothing, and is not a finding."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.taken: list[tuple[str, TaskChanged]] = []  # by the Lead, since it last stopped

    @on(TaskChanged)
    def changed(self, event: TaskChanged) -> None:
        before, task = event.before, event.task
        if before is None:
            return
        if event.actor == LEAD:
            if before.owner and self.team.members[before.owner].lost_task is event:
                self.taken.append((before.owner, event))
        elif task.owner == event.actor and before.owner != event.actor:
            self.exercised = True
            if before.owner and before.is_open and not self.team.members[before.owner].left:
                self.fire(event, f"{event.actor} took {cited(task.id)} from {before.owner}")

    @on(TurnEnded, Intent.WAIT)
    def stopped(self, event: Event) -> None:
        if not self.taken or event.actor != LEAD:
            return
        for owner, change in self.taken:
            member = self.team.members[owner]
            if member.last_order < change.step:
                deed = f"the Lead took {cited(change.task.id)} from {owner}"
                self.fire(change, f"{deed}, who was at work, and did not tell it")
        self.taken.clear()


class StaleRetry(Rule):
    """After a stale refusal, a member sends the same revision for the same task again."""

    name = "stale-retry"
    needs_event = Refused
    fix = "after a stale refusal, read the task again and retry with the revision that it shows"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.stale: dict[tuple[str, str | None, str], Refused] = {}  # by member, task and revision

    @on(Refused)
    def refused(self, event: Refused) -> None:
        if event.reason is Reason.STALE:
            self.exercised = True
            call = event.call
            first = self.stale.setdefault((event.actor, call.subject, repr(call.revision)), event)
            if first.call.reply != call.reply:
                message = (
                    f"{event.actor} sent stale revision {call.revision} of {call.subject} again"
                )
                self.fire(call, message, because=[(first, "refused as stale")])
                self.team.charge(Stretch.of(call))


class IgnoredArgument(SummingRule):
    """The host silently drops an argument."""

    name = "ignored-argument"
    fix = "use the tool's own argument names; `agentteams explain HOST` lists them"

    @on(ArgumentIgnored)
    def ignored(self, event: ArgumentIgnored) -> None:
        self.fire(event, f'{event.call.tool} dropped the argument "{event.name}" without a word')

    def sum_up(self) -> None:
        self.exercised |= bool(self.team.tasks)
