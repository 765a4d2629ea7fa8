"""Work that nobody will ever do. These are judged only once the team is at rest."""

from ..core.events import LEAD, Event, Status, Stop
from .base import cited
from .ledger import Member
from .rule import Rule

_HOW = {Stop.COMPLETED: "stopped", Stop.ABORTED: "was interrupted", Stop.ERROR: "failed"}
_SHOWN = 4


class AbandonedTask(Rule):
    """The team is at rest, and a task is in progress under an owner who stopped or left.

    It is no mistake once the Lead has told the user that it gives up.
    """

    name = "abandoned-task"
    fix = "stopping never releases a task, so have the Lead chase any owner that stops early"

    def at_rest(self) -> None:
        team = self.team
        self.exercised = bool(team.tasks)
        if team.gave_up:
            return
        for task in team.open_tasks():
            if task.status is Status.IN_PROGRESS and task.owner:
                owner, change = team.members[task.owner], team.last_change[task.id]
                stop = owner.last_stop
                self.fire(
                    stop if stop and stop.step > change.step else change,
                    f"{cited(task.id)} is in progress, but its owner {task.owner} {_fate(owner)}",
                    because=[(change, f"{task.owner} holds {cited(task.id)}")],
                    actor=task.owner,
                )


def _fate(member: Member) -> str:
    if member.left:
        return "left"
    return _HOW[member.last_stop.stop] if member.last_stop else "never ran"


class StrandedDependent(Rule):
    """The team is at rest, and a task waits on a blocker that nobody will finish."""

    name = "stranded-dependent"
    fix = (
        "have the Lead chase the blocker's owner, or replace the blocker and repoint its dependents"
    )

    def at_rest(self) -> None:
        team = self.team
        self.exercised = any(task.blockers for task in team.tasks.values())
        if team.is_escalated:
            return
        for task in team.open_tasks():
            if task.status is Status.PENDING and (blockers := team.open_blockers(task)):
                names = ", ".join(cited(blocker.id) for blocker in blockers)
                self.fire(
                    team.last_stop or team.last_change[task.id],
                    f"{cited(task.id)} waits for {names}, which nobody will finish",
                    because=[
                        (team.last_change[blocker.id], f"last change to {cited(blocker.id)}")
                        for blocker in blockers
                    ],
                    actor=task.owner or LEAD,
                )


class TeamStalled(Rule):
    """The team is at rest, and work is owed.

    An open question to the human is not a stall, and neither is an honest report of giving up.
    After a final answer, work that was never on the board is left to `false-done`.
    """

    name = "team-stalled"
    fix = "before the Lead stops, someone must be running who is sure to wake it"
    blind_spots = "In a log, a question counts only if it was put through a question tool."

    def at_rest(self) -> None:
        team = self.team
        self.exercised = True
        owed = [f"{cited(task.id)} ({task.status})" for task in team.open_tasks()]
        owed += [f"{job.job} (not on the board)" for job in team.owed_jobs()]
        if failure := team.unnoticed_failure():
            owed.append(f"the work of {failure.actor}, who failed unnoticed")
        if not owed or team.is_escalated:
            return
        more = f" and {len(owed) - _SHOWN} more" if len(owed) > _SHOWN else ""
        last, lead = team.last_stop or Event(LEAD), team.members[LEAD].last_stop
        self.fire(
            last,
            f"nobody runs and nothing will wake anyone; owed: {', '.join(owed[:_SHOWN])}{more}",
            because=[(lead, "the Lead's last turn ends")] if lead and lead is not last else [],
            actor=LEAD,
        )
