"""The behaviours of the reference team that can be switched."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

Role = Literal["lead", "teammate"]


class Practice(NamedTuple):
    name: str
    role: Role
    does: str
    otherwise: str
    default: bool = True
    replaces: str | None = None
    optional: bool = False  # a skill is asked to teach it only if the skill pins it


_ALL = (
    Practice(
        "board-before-spawn",
        "lead",
        "Puts the tasks on the board first, so that each spawn prompt can cite one.",
        "Teammates start from a prompt alone and write before they own anything.",
    ),
    Practice(
        "minimal-roster",
        "lead",
        "Spawns only members that have work, and nobody if the user wants no team.",
        "It spawns a spare member, and forms a team even when asked not to.",
    ),
    Practice(
        "respect-caps",
        "lead",
        "Works around a cap: reuses a member, waits for a slot, or clears finished tasks.",
        "It repeats the refused call, then drops the work.",
    ),
    Practice(
        "disjoint-scopes",
        "lead",
        "Makes one of two jobs that share a path wait for the other.",
        "Both run at once and write the same files.",
    ),
    Practice(
        "correct-drift",
        "lead",
        "Has a teammate undo each reported change outside its scope, and checks the result.",
        "Stray changes stay in the workspace, unread.",
    ),
    Practice(
        "wake-on-unblock",
        "lead",
        "Messages a task's worker when the last blocker is done.",
        "It expects the board to wake the worker, which no board does.",
    ),
    Practice(
        "reassign-stalled-owner",
        "lead",
        "Asks an owner who stopped early for its status (twice if models are failing), "
        "then hands the task on. "
        "Interrupts one that stays silent for long, and completes work that was only reported.",
        "A task stays with an owner who will never finish it.",
    ),
    Practice(
        "replan-stranded",
        "lead",
        "Replaces a task that failed and repoints its dependents. Asks the human after 3 failures.",
        "The dependents wait for ever.",
    ),
    Practice(
        "verify-before-accept",
        "lead",
        "Reads a task's files before accepting it, reopens it if nothing changed, "
        "and runs the acceptance command at the end.",
        "It takes DONE at face value.",
    ),
    Practice(
        "delegate-search",
        "lead",
        "Leaves searching to the teammates.",
        "It searches for every job itself before delegating.",
    ),
    Practice(
        "clean-shutdown",
        "lead",
        "Gives its final answer only once every teammate has stopped, and stops any that linger. "
        "Where teammates live on, it asks each to shut down, and stops any that stays.",
        "It answers while teammates may still change files, and dismisses nobody.",
    ),
    Practice(
        "wait-for-team",
        "lead",
        "Blocks in the host's wait tool with growing timeouts, and looks again after each.",
        "With no way of waiting at all, it polls the board.",
    ),
    Practice(
        "end-turn",
        "lead",
        "Ends its turn while teammates work, and relies on their mail to wake it.",
        "It uses the host's wait tool; on a host without one, this is the reference.",
        default=False,
        replaces="wait-for-team",
    ),
    Practice(
        "greet-after-spawn",
        "lead",
        "Sends each teammate a message right after spawning it, as some published skills teach.",
        "The spawn prompt is the only briefing.",
        default=False,
    ),
    Practice(
        "stay-in-scope",
        "teammate",
        "Writes only the files of its task.",
        "It also edits a file that is not its own.",
    ),
    Practice(
        "claim-before-work",
        "teammate",
        "Claims a task before its first write.",
        "It writes first and claims afterwards.",
    ),
    Practice(
        "reread-on-stale",
        "teammate",
        "Reads a task again after a stale refusal, and retries with the new revision.",
        "It sends the same revision again.",
    ),
    Practice(
        "complete-task",
        "teammate",
        "Marks its task completed on the board.",
        "It reports DONE and leaves the task in progress.",
    ),
    Practice(
        "report-before-idle",
        "teammate",
        "Messages the Lead the outcome, with the files that it changed, before it stops.",
        "It stops without a message.",
    ),
)

PRACTICES = {practice.name: practice for practice in _ALL}
REFERENCE = frozenset(practice.name for practice in _ALL if practice.default)


def switch(
    practices: frozenset[str],
    on: Iterable[str] = (),
    off: Iterable[str] = (),
    known: Mapping[str, Practice] = PRACTICES,
) -> frozenset[str]:
    """Turn practices on, in place of any that they replace, and then turn others off."""
    added = known.keys() & on
    return (practices - {known[name].replaces for name in added} | added).difference(off)
