"""The practices of the reference coordinator."""

from ...policy import practices as common
from ...policy.practices import Practices

PRACTICES = Practices(
    common.RESPECT_CAPS, common.DISJOINT_SCOPES, common.REPLAN_STRANDED, common.VERIFY_BEFORE_ACCEPT
)

RUN_THE_BOARD = PRACTICES.add(
    "run-the-board",
    "lead",
    "Drains the board once it has added all the tasks that it can.",
    "It takes adding a task for starting it, and answers with nothing done.",
)
READ_TASK_STATUSES = PRACTICES.add(
    "read-task-statuses",
    "lead",
    "Reads each task's status in the result of a drain.",
    "It takes `drained` for success, though that also covers tasks that failed.",
)
CANCEL_STRANDED = PRACTICES.add(
    "cancel-stranded",
    "lead",
    "Cancels the tasks that a drain left pending before it adds their replacements.",
    "They keep their slots in the queue, and it drains again in the hope that they will run.",
)
HOLD_OFF_BOARD = PRACTICES.add(
    "hold-off-board",
    "lead",
    "Keeps work that waits for the human off the board until the answer comes.",
    "It adds the task and blocks it as a pause, which nothing can undo.",
)
CORRECT_ASSIGNEE = PRACTICES.add(
    "correct-assignee",
    "lead",
    "Adds a task again under a name from the roster that the refusal lists.",
    "A task with a misspelt assignee is never added.",
)
USE_RETURNED_IDS = PRACTICES.add(
    "use-returned-ids",
    "lead",
    "Gives as dependencies the ids that the board returned.",
    "It gives the names of jobs, which the board accepts and never satisfies.",
)
