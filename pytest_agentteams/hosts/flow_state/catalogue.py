"""The tools, limits and refusals of a delegation board."""

import re

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent, Reason
from ...core.host import RefusalError

LIMITS = {"tasks": 500, "enqueued": 100}
CONCURRENCY = 4

ADD, ASSIGN, UPDATE, LIST, RUN = "addTask", "assignTask", "updateTask", "listTasks", "runBoard"
COMPLETE, FAIL, BLOCK, CANCEL = "completeTask", "failTask", "blockTask", "cancelTask"
READ, WRITE, BASH = "read", "write", "bash"

STATUSES = ("pending", "in_progress", "blocked", "parked", "completed", "errored", "cancelled")
TERMINAL = frozenset({"completed", "errored", "cancelled"})

NOT_FOUND = "task_not_found"
UNKNOWN_ASSIGNEE = "unknown_assignee"
TOTAL_CAP = "total_task_cap_exceeded"
ENQUEUED_CAP = "enqueued_task_cap_exceeded"
ILLEGAL = "illegal_status_transition"
DECLINED = "terminal_task_write_declined"
CARRY_TASK_ID = (NOT_FOUND, ILLEGAL, DECLINED)
_REASONS = {
    NOT_FOUND: Reason.NOT_FOUND,
    UNKNOWN_ASSIGNEE: Reason.UNKNOWN_MEMBER,
    TOTAL_CAP: Reason.TASK_CAP,
    ENQUEUED_CAP: Reason.QUEUE_CAP,
    ILLEGAL: Reason.FORBIDDEN,
    DECLINED: Reason.FORBIDDEN,
}


def refusal(code: str, detail: str = "") -> RefusalError:
    """A model sees the code here: it is the sentence up to the first colon."""
    return RefusalError(_REASONS[code], code, f"{code}: {detail}" if detail else code)


def _steering(name: str, doc: str, param: Param) -> Tool:
    return Tool(
        name, Intent.UPDATE_TASK, doc, Param("taskId", required=True), param, subject="taskId"
    )


PATCH = Tool(
    "patch",
    Intent.OTHER,
    "What updateTask can change.",
    Param("assignee"),
    Param("priority", Type.NUMBER),
    Param("metadata", Type.OBJECT),
    Param("addLabel"),
    Param("removeLabel"),
)
TASK_TOOLS = (
    Tool(
        ADD,
        Intent.CREATE_TASK,
        "Put a task on the board and get its id. Nothing runs until runBoard. `deps` are the ids "
        "of tasks that have to complete first; without an assignee, the default worker runs it.",
        Param("goal", required=True),
        Param("assignee"),
        Param("deps", Type.STRINGS),
        Param("input", Type.ANY),
        Param("priority", Type.NUMBER),
        Param("metadata", Type.OBJECT),
        subject="goal",
        shown=("goal", "assignee"),
    ),
    _steering(ASSIGN, "Give an open task another assignee.", Param("assignee", required=True)),
    _steering(COMPLETE, "Complete a running task.", Param("output", Type.ANY)),
    _steering(FAIL, "Mark a running task as errored.", Param("error", required=True)),
    _steering(BLOCK, "Block a pending task. Nothing unblocks it.", Param("reason")),
    _steering(CANCEL, "Cancel an open task. Its dependents stay pending.", Param("reason")),
    _steering(
        UPDATE,
        f"Change a task. The patch takes {', '.join(PATCH.params)}.",
        Param("patch", Type.OBJECT, required=True),
    ),
    Tool(
        LIST,
        Intent.STATUS,
        "List the tasks, oldest first.",
        Param("status", choices=STATUSES),
        Param("assignee"),
    ),
)
RUN_TOOL = Tool(
    RUN,
    Intent.WAIT,
    "Run every task that is or becomes ready, four at a time, and return all tasks with their "
    "results. The status is `blocked` if any is left open, and otherwise `drained`.",
)
_PATH = Param("path", required=True)
APP_TOOLS = (
    Tool(READ, Intent.READ, "Read a file. Stands for a tool of the app.", _PATH, subject="path"),
    Tool(
        WRITE,
        Intent.WRITE,
        "Create or replace a file. Stands for a tool of the app.",
        _PATH,
        Param("content", required=True),
        subject="path",
    ),
    Tool(
        BASH,
        Intent.COMMAND,
        "Run a command. Stands for a tool of the app.",
        Param("command", required=True),
        subject="command",
    ),
)
CATALOGUE = Catalogue.of(*TASK_TOOLS, RUN_TOOL, *APP_TOOLS)


AGENT_KEY = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
GRANT = "taskTools"  # among an agent's tools, it grants all of the board's but runBoard

MAX_NAME = 64  # characters of a skill's name
NO_WAY_BACK = "cancel the task and add a new one"

VERSION = "0.3.0"


def covers(version: str) -> bool:
    """Whether a version of the runtime is known to behave as `VERSION` does."""
    return bool(re.fullmatch(r"0\.3(\.0)?", version))
