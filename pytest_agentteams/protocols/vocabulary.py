"""The words of a protocol: its events, conditions and moves, each with its entry in the manual."""

from enum import Enum, auto
from typing import NamedTuple

TEAMMATE = "teammate"  # as a role: everyone but the Lead
DONE = "DONE"  # the one word that means something by itself: it closes a task that is on no board

EVENTS = {
    "start": "The member reads its prompt. A teammate's is about the first task that it names.",
    "idle": "The host's notice shows that a teammate's turn ended.",
    "error": "The host's notice shows that a teammate's turn failed.",
    "silence": "A `wait` timed out. A host with no timed wait never raises it.",
    "done": "The member's own `work` went well.",
    "failed": "The member's own `work` went badly.",
    "approved": "The member's own `review` passed the work.",
    "rejected": "Its review found fault: with the first task that its own task comes after, or "
    "else with the task that it was told to review.",
    "yes": "The human agreed to an `ask`.",
    "no": "The human refused.",
    "strayed": "A worker wrote outside its task's `writes`. It knows at once, and the Lead learns "
    "it from the worker's next message.",
    "stale": "The board refused a move, because the task had changed since it was read.",
    "capped": "A spawn, a message or a new task was refused at one of the `limits`.",
    "ready": "A pending task has no open blocker. A teammate sees only tasks that are its own, or "
    "unowned and meant for it or its role. An order raises it too.",
    "all done": "Every task is closed.",
    "all gone": "Every member that was spawned has left.",
    "quiet": "The Lead is about to end its turn, and believes that nobody runs.",
    "waiting": "The Lead is about to end its turn, and believes that someone runs.",
}
LEAD_EVENTS = frozenset({"idle", "error", "yes", "no", "quiet", "waiting"})  # and each `all ...`
BAD_NEWS = frozenset({"error", "failed", "rejected", "no", "silence", "strayed", "stale", "capped"})

CONDITIONS = {
    "owed": "The event's task is open.",
    "idle": "That task's member is not known to be running.",
    "holding": "The task is in progress, and the sender has not reported since it was last "
    "written to.",
}

TARGETS = {
    "lead": "The Lead.",
    "sender": "Whoever sent the message or the order, or stopped.",
    "owner": "The member of the event's task.",
    "next": "The members whose tasks wait for it.",
    "all": "Every teammate, or every task.",
}


class Takes(Enum):
    """What follows a move's verb."""

    NOTHING = auto()
    TASKS = auto()  # WHO may follow, and stands for tasks; without it, the event's task is meant
    MEMBERS = auto()  # WHO has to follow
    MEMBERS_AND_WORD = auto()


class Verb(NamedTuple):
    """One kind of move."""

    takes: Takes
    doc: str
    is_for_lead: bool = False  # no host lets a teammate do it


VERBS = {
    "file": Verb(
        Takes.TASKS,
        "Put tasks on the board, with their blockers. A task that is never filed lives in the "
        "Lead's head, and is closed by `DONE` or `complete`.",
    ),
    "assign": Verb(Takes.TASKS, "Set the owners of tasks."),
    "claim": Verb(Takes.TASKS, "Take a task and start it, in the host's safe way."),
    "complete": Verb(Takes.TASKS, "Close a task as done."),
    "release": Verb(Takes.TASKS, "Make a task pending and unowned."),
    "reopen": Verb(Takes.TASKS, "Have a task done again. It is filed anew if the board was wiped."),
    "drop": Verb(Takes.TASKS, "Delete a task. Nobody owes it, or what it reviews, any more."),
    "replace": Verb(Takes.TASKS, "Take a task back, and start a fresh member for it.", True),
    "reuse": Verb(Takes.TASKS, "Give a task to a teammate that the team already has.", True),
    "spawn": Verb(Takes.MEMBERS, "Start a member. Its prompt names its tasks.", True),
    "order": Verb(
        Takes.MEMBERS,
        "Tell a member to do a task, and spawn it if need be. An order for a task that is "
        "finished or blocked is ignored.",
    ),
    "tell": Verb(Takes.MEMBERS_AND_WORD, "Send a message with that word, about the task."),
    "stop": Verb(Takes.MEMBERS, "Interrupt a member.", True),
    "dismiss": Verb(Takes.MEMBERS, "Ask a member to shut down, where the host has that.", True),
    "work": Verb(Takes.NOTHING, "Do the task. The search picks: good, bad once, or bad for ever."),
    "review": Verb(Takes.NOTHING, "Judge the work. The search picks the verdict likewise."),
    "undo": Verb(Takes.NOTHING, "Put back a file that a worker strayed into."),
    "retry": Verb(Takes.NOTHING, "After `stale`: read the task again, and repeat the move."),
    "ask": Verb(Takes.NOTHING, "Ask the human, who may answer at any later moment.", True),
    "wait": Verb(Takes.NOTHING, "Wait a minute, or end the turn on a host that cannot wait."),
    "finish": Verb(Takes.NOTHING, "Give the final answer.", True),
    "give-up": Verb(Takes.NOTHING, "Report honestly that the work was not done.", True),
    "nothing": Verb(Takes.NOTHING, "Do nothing, which switches the default off."),
}

VARIABLES = {
    "$me": "The name of the member that calls.",
    "$who": "The address of the member that the move is aimed at.",
    "$task": "The id of the task on the board.",
    "$about": "The name of the task in the protocol.",
    "$revision": "The revision of the task, as it was last read.",
}


def is_word(text: str) -> bool:
    """Whether this is a word of the author's own, for a message. Those are in capitals."""
    return text.isupper() and text.replace("_", "").replace("-", "").isalnum()
