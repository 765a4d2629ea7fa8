"""Antigravity's tools, the borrowed board's, and our own refusal codes."""

from collections.abc import Iterator, Mapping

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent, Reason
from ...core.host import RefusalError
from ..toolkit import Args
from .events import Kind

LIMITS = {"members": 8}
STATES = ("pending", "claimed", "in_progress", "completed", "failed", "cancelled")
VERDICTS = ("pass", "needs_revision", "reject")
SEVERITIES = ("blocker", "high", "medium", "low")

_LABELS = (Param("toolAction"), Param("toolSummary"))
_TASK = Param("task_id", required=True)
_DEPENDENCIES = Param("dependencies", Type.STRINGS)
_RESULT = Param("status", required=True, choices=("passed", "failed"))


def _entry(name: str, *params: Param) -> Tool:
    return Tool(name, Intent.OTHER, "", *params)


SUBAGENT = _entry(
    "Subagents",
    Param("TypeName", required=True),
    Param("Role", required=True),
    Param("Prompt", required=True),
    Param("Model", choices=("inherit", "flash_lite", "flash", "pro")),
    Param("Workspace", choices=("inherit", "branch", "share")),
)
ENTRIES = {  # the arguments that are arrays of objects, and the shape of each object
    shape.name: shape
    for shape in (
        SUBAGENT,
        _entry(
            "findings",
            Param("severity", required=True, choices=SEVERITIES),
            *map(Param, ("id", "file", "description", "remediation")),
            Param("line", Type.ANY),
            Param("resolved", Type.BOOLEAN),
        ),
        _entry("acceptanceResults", Param("criterion", required=True), _RESULT),
        _entry(
            "commandsRun", Param("command", required=True), _RESULT, Param("exitCode", Type.INTEGER)
        ),
    )
}

BOARD_TOOLS = (
    Tool(
        "create_task",
        Intent.CREATE_TASK,
        "Put a contract on the board. Captain only. `inScope` takes globs, `verify` commands.",
        Param("subject", required=True),
        *map(Param, ("id", "description", "assignee", "reviewedTaskId", "sourceTaskId")),
        Param("kind", choices=tuple(map(str, Kind))),
        Param("round", Type.INTEGER),
        _DEPENDENCIES,
        *(Param(name, Type.STRINGS) for name in ("inScope", "acceptanceCriteria", "verify")),
        shown=("subject",),
    ),
    Tool(
        "claim_task",
        Intent.UPDATE_TASK,
        "Begin an attempt at a task whose dependencies are completed, and get its attempt_id. "
        "The Captain can claim for an assignee.",
        _TASK,
        Param("assignee"),
        subject="task_id",
    ),
    Tool(
        "update_task",
        Intent.UPDATE_TASK,
        "Move your task on, under its attempt_id: to in_progress, then completed or failed. "
        "findings is [{severity, file, line, description, remediation}], commandsRun is "
        "[{command, status: passed or failed}] and acceptanceResults is [{criterion, status}]. "
        "The Captain can replace the dependencies of any pending task.",
        _TASK,
        Param("status", choices=STATES),
        Param("attempt_id"),
        Param("output"),
        Param("verdict", choices=VERDICTS),
        Param("changedPaths", Type.STRINGS),
        *(Param(name, Type.ANY) for name in ("findings", "commandsRun", "acceptanceResults")),
        _DEPENDENCIES,
        subject="task_id",
        shown=("task_id", "status", "verdict"),
    ),
    Tool(
        "reassign_task",
        Intent.UPDATE_TASK,
        "Void a task's attempt and make it pending under an assignee, which is also the way to "
        "retry. Captain only. Nobody is told or stopped.",
        _TASK,
        Param("assignee", required=True),
        Param("reason"),
        subject="task_id",
        shown=("task_id", "assignee"),
    ),
    Tool(
        "status",
        Intent.STATUS,
        "List the members, and all the tasks or just one.",
        Param("task_id"),
        subject="task_id",
    ),
)

CATALOGUE = Catalogue.of(
    Tool(
        "invoke_subagent",
        Intent.SPAWN,
        "Start subagents, and get a conversationId for each. Give Subagents, as "
        "[{TypeName, Role, Prompt, Model, Workspace}], or the fields of a single one.",
        Param("Subagents", Type.ANY),
        *(Param(param.name, choices=param.choices) for param in SUBAGENT.params.values()),
        *_LABELS,
        shown=("Role",),
    ),
    Tool(
        "send_message",
        Intent.SEND,
        "Send text to a parent, child or peer, by its conversation id. It wakes an idle member.",
        Param("Recipient", required=True),
        Param("Message", required=True),
        *_LABELS,
        subject="Recipient",
        text="Message",
    ),
    Tool(
        "manage_subagents",
        Intent.INTERRUPT,
        "List your subagents, or kill some or all of them with their descendants.",
        Param("Action", required=True, choices=("list", "kill", "kill_all")),
        Param("ConversationIds", Type.STRINGS, only_with=("Action", "kill")),
        *_LABELS,
        shown=("Action",),
    ),
    *BOARD_TOOLS,
    Tool(
        "notify_user",
        Intent.OTHER,
        "Show the user something. With BlockedOnUser, their answer follows as a prompt.",
        Param("Message", required=True),
        Param("PathsToReview", Type.STRINGS),
        Param("BlockedOnUser", Type.BOOLEAN),
        *_LABELS,
    ),
    Tool(
        "view_file",
        Intent.READ,
        "Read a file.",
        Param("AbsolutePath", required=True),
        *_LABELS,
        subject="AbsolutePath",
    ),
    Tool(
        "write_to_file",
        Intent.WRITE,
        "Create a file, or with Overwrite replace one.",
        Param("TargetFile", required=True),
        Param("CodeContent", required=True),
        Param("Overwrite", Type.BOOLEAN),
        Param("Description"),
        *_LABELS,
        subject="TargetFile",
    ),
    Tool(
        "run_command",
        Intent.COMMAND,
        "Run a shell command, and get its exit code and output.",
        Param("CommandLine", required=True),
        Param("Cwd"),
        *_LABELS,
        subject="CommandLine",
    ),
    others=(
        "command_status",
        "define_subagent",
        "find_by_name",
        "grep_search",
        "list_dir",
        "multi_replace_file_content",
        "read_url_content",
        "replace_file_content",
        "search_web",
        "send_command_input",
    ),
    aliases={f"agent_teams_{tool.name}": tool.name for tool in BOARD_TOOLS},
)

_REASONS = {
    "INVALID_ARGUMENT": Reason.INVALID,
    "UNKNOWN_TOOL": Reason.UNKNOWN_TOOL,
    "NOT_SIMULATED": Reason.OTHER,
    "UNKNOWN_MEMBER": Reason.UNKNOWN_MEMBER,
    "UNKNOWN_TASK": Reason.NOT_FOUND,
    "UNKNOWN_DEPENDENCY": Reason.NOT_FOUND,
    "UNKNOWN_FILE": Reason.NOT_FOUND,
    "UNKNOWN_COMMAND": Reason.OTHER,
    "CAPTAIN_ONLY": Reason.FORBIDDEN,
    "NOT_OWNER": Reason.FORBIDDEN,
    "NOT_A_DESCENDANT": Reason.FORBIDDEN,
    "ID_TAKEN": Reason.NAME_TAKEN,
    "ALREADY_CLAIMED": Reason.CLAIMED,
    "DEPENDENCIES_UNMET": Reason.BLOCKED,
    "DEPENDENCY_CYCLE": Reason.INVALID,
    "NOT_PENDING": Reason.INVALID,
    "NO_ASSIGNEE": Reason.INVALID,
    "ATTEMPT_REQUIRED": Reason.INVALID,
    "TASK_FINISHED": Reason.INVALID,
    "ILLEGAL_MOVE": Reason.INVALID,
    "FILE_EXISTS": Reason.INVALID,
    "MEMBER_BUSY": Reason.OTHER,
    "MEMBER_CAP": Reason.MEMBER_CAP,
    "SPAWN_FAILED": Reason.OTHER,
}


def refusal(code: str, sentence: str) -> RefusalError:
    return RefusalError(_REASONS[code], code, sentence)


def problems(tool: Tool, args: Args) -> Iterator[str]:
    """How the arguments break the schema, down to the objects in their arrays."""
    yield from tool.problems(args)
    for name in (name for name in tool.params if name in ENTRIES and name in args):
        entries = args[name]
        if isinstance(entries, list | tuple) and all(
            isinstance(entry, Mapping) for entry in entries
        ):
            for entry in entries:
                yield from (f"in {name}, {problem}" for problem in ENTRIES[name].problems(entry))
        else:
            yield f'"{name}" has to be an array of objects'


def unused(tool: Tool, args: Args) -> Iterator[str]:
    """The arguments, and the keys of their objects, that have no effect."""
    yield from tool.unused(args)
    for name in (name for name in tool.params if name in ENTRIES):
        for entry in args.get(name, ()):
            yield from (f"{name}.{key}" for key in ENTRIES[name].unused(entry))


VERSION = "0.1.13"


def covers(version: str) -> bool:
    """Whether a version of the runtime is known to behave as `VERSION` does."""
    return version in ("0.1", "0.1.13")
