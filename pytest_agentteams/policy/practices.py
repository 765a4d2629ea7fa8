"""Practices: the good habits of the reference team, each of which can be switched off.

A practice is declared once, here or in the `practices.py` of the one host that has it. That puts
it in scenarios, fakes, pins and the reference pages. A member acts on it by asking
`follows(PRACTICE)`. Files name practices as text, so a set of them is kept as their names.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

Role = Literal["lead", "teammate"]


@dataclass(frozen=True)
class Practice:
    """One habit. It means the same on every host that has it."""

    name: str
    role: Role
    does: str
    otherwise: str  # what the member does without it
    default: bool = True  # whether the reference team follows it
    replaces: str | None = None  # the practice that switching this one on switches off
    optional: bool = False  # a skill is asked to teach it only if the skill pins it


class Practices(dict[str, Practice]):
    """The practices of one reference team, by name."""

    def __init__(self, *shared: Practice) -> None:
        super().__init__((practice.name, practice) for practice in shared)

    def add(
        self,
        name: str,
        role: Role,
        does: str,
        otherwise: str,
        *,
        default: bool = True,
        replaces: str | None = None,
        optional: bool = False,
    ) -> Practice:
        """Declare a new practice."""
        self[name] = Practice(name, role, does, otherwise, default, replaces, optional)
        return self[name]

    def require(self, practice: Practice) -> None:
        """Take an optional practice from another team, and ask every skill to teach it."""
        self[practice.name] = replace(practice, optional=False)


def switch(
    practices: frozenset[str], on: Iterable[str], off: Iterable[str], known: Mapping[str, Practice]
) -> frozenset[str]:
    """Turn practices on, in place of any that they replace, and then turn others off."""
    added = known.keys() & on
    replaced = {known[name].replaces for name in added}
    return practices.difference(replaced).union(added).difference(off)


PRACTICES = Practices()  # those of the team on DSH and Claude Code; other hosts borrow some

# The Lead's.

BOARD_BEFORE_SPAWN = PRACTICES.add(
    "board-before-spawn",
    "lead",
    "Puts the tasks on the board first, so that each spawn prompt can cite one.",
    "Teammates start from a prompt alone and write before they own anything.",
)
MINIMAL_ROSTER = PRACTICES.add(
    "minimal-roster",
    "lead",
    "Spawns only members that have work, and nobody if the user wants no team.",
    "It spawns a spare member, and forms a team even when asked not to.",
)
RESPECT_CAPS = PRACTICES.add(
    "respect-caps",
    "lead",
    "Works around a cap: reuses a member, waits for a slot, or clears finished tasks.",
    "It repeats the refused call, then drops the work.",
)
DISJOINT_SCOPES = PRACTICES.add(
    "disjoint-scopes",
    "lead",
    "Makes one of two jobs that share a path wait for the other.",
    "Both run at once and write the same files.",
)
CORRECT_DRIFT = PRACTICES.add(
    "correct-drift",
    "lead",
    "Has a teammate undo each reported change outside its scope, and checks the result.",
    "Stray changes stay in the workspace, unread.",
)
WAKE_ON_UNBLOCK = PRACTICES.add(
    "wake-on-unblock",
    "lead",
    "Messages a task's worker when the last blocker is done.",
    "It expects the board to wake the worker, which no board does.",
)
REASSIGN_STALLED_OWNER = PRACTICES.add(
    "reassign-stalled-owner",
    "lead",
    "Asks an owner who stopped early for its status (twice if models are failing), "
    "then hands the task on. Where the host allows it, "
    "interrupts one that stays silent for long, and completes work that was only reported.",
    "A task stays with an owner who will never finish it.",
)
REPLAN_STRANDED = PRACTICES.add(
    "replan-stranded",
    "lead",
    "Replaces a task that failed and repoints its dependents. Asks the human after 3 failures.",
    "The dependents wait for ever.",
)
VERIFY_BEFORE_ACCEPT = PRACTICES.add(
    "verify-before-accept",
    "lead",
    "Reads a task's files before accepting it, has it done again if none changed, "
    "and runs the acceptance command at the end.",
    "It takes DONE at face value.",
)
DELEGATE_SEARCH = PRACTICES.add(
    "delegate-search",
    "lead",
    "Leaves searching to the teammates.",
    "It searches for every job itself before delegating.",
)
CLEAN_SHUTDOWN = PRACTICES.add(
    "clean-shutdown",
    "lead",
    "Gives its final answer only once every teammate has stopped, and stops any that linger. "
    "Where teammates live on, it asks each to shut down, and stops any that stays.",
    "It answers while teammates may still change files, and dismisses nobody.",
)
WAIT_FOR_TEAM = PRACTICES.add(
    "wait-for-team",
    "lead",
    "Blocks in the host's wait tool with growing timeouts, and looks again after each.",
    "With no way of waiting at all, it polls the board.",
)
END_TURN = PRACTICES.add(
    "end-turn",
    "lead",
    "Ends its turn while teammates work, and relies on their mail to wake it.",
    "It uses the host's wait tool; on a host without one, this is the reference.",
    default=False,
    replaces=WAIT_FOR_TEAM.name,
)
GREET_AFTER_SPAWN = PRACTICES.add(
    "greet-after-spawn",
    "lead",
    "Sends each teammate a message right after spawning it, as some published skills teach.",
    "The spawn prompt is the only briefing.",
    default=False,
)
APPROVE_BEFORE_SPAWN = PRACTICES.add(
    "approve-before-spawn",
    "lead",
    "Where a plan needs the user's approval, shows it and spawns nobody until they agree.",
    "It starts the team at once.",
    optional=True,
)
INDEPENDENT_REVIEW = PRACTICES.add(
    "independent-review",
    "lead",
    "Gives a review to a member that wrote none of the work.",
    "An author may pass its own work.",
    optional=True,
)
BOUND_REPAIRS = PRACTICES.add(
    "bound-repairs",
    "lead",
    "Asks the user after three rounds of review, or two repairs of the same work.",
    "It orders repairs for as long as reviews fail.",
    optional=True,
)

# The teammates'.

STAY_IN_SCOPE = PRACTICES.add(
    "stay-in-scope",
    "teammate",
    "Writes only the files of its task.",
    "It also edits a file that is not its own.",
)
CLAIM_BEFORE_WORK = PRACTICES.add(
    "claim-before-work",
    "teammate",
    "Claims a task before its first write.",
    "It writes first and claims afterwards.",
)
REREAD_ON_STALE = PRACTICES.add(
    "reread-on-stale",
    "teammate",
    "Reads a task again after a stale refusal, and retries with the new revision.",
    "It sends the same revision again.",
)
COMPLETE_TASK = PRACTICES.add(
    "complete-task",
    "teammate",
    "Marks its task completed on the board.",
    "It reports DONE and leaves the task in progress.",
)
REPORT_BEFORE_IDLE = PRACTICES.add(
    "report-before-idle",
    "teammate",
    "Messages the Lead the outcome, with the files that it changed, before it stops.",
    "It stops without a message.",
)

REFERENCE = frozenset(name for name, practice in PRACTICES.items() if practice.default)
