"""The tools, limits and refusal codes of DSH 0.2.1."""

import re

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent, Reason
from ...core.host import RefusalError

LIMITS = {"members": 8, "active": 8, "tasks": 256, "message_bytes": 65536}
MAX_SAFE_INTEGER = 2**53 - 1

ACTIONS = (
    "claim",
    "release",
    "edit",
    "set_dependencies",
    "complete",
    "reopen",
    "reassign",
    "delete",
)
TIMEOUT = Param("timeout_ms", Type.INTEGER, bounds=(10_000, 3_600_000))
CURSOR = Param("cursor", Type.INTEGER, bounds=(0, MAX_SAFE_INTEGER))
PAGE_SIZE = Param("limit", Type.INTEGER, bounds=(1, 100))

_FILE = Param("file_path", required=True)
_ESCALATION = (
    Param("sandbox_permissions", choices=("workspace-write", "danger-full-access")),
    Param("justification"),
)

CATALOGUE = Catalogue.of(
    Tool(
        "spawn_teammate",
        Intent.SPAWN,
        "Start a named teammate on a prompt. Lead only. A name can be used once.",
        Param("name", required=True),
        Param("description", required=True),
        Param("prompt", required=True),
        Param("context", choices=("fresh", "fork")),
        subject="name",
        text="prompt",
    ),
    Tool(
        "send_message",
        Intent.SEND,
        "Send text to another member, which starts a turn if it is inactive.",
        Param("target", required=True),
        Param("message", required=True),
        subject="target",
        text="message",
    ),
    Tool("list_agents", Intent.STATUS, "List the members and whether each is running."),
    Tool(
        "wait_agent",
        Intent.WAIT,
        "Block until the next board write, message or change of a member's status.",
        TIMEOUT,
        shown=("timeout_ms",),
    ),
    Tool(
        "interrupt_agent",
        Intent.INTERRUPT,
        "End a teammate's turn. Lead only. The teammate keeps its tasks and its mail.",
        Param("target", required=True),
        subject="target",
    ),
    Tool(
        "team_task_create",
        Intent.CREATE_TASK,
        "Add a pending, unowned task. Scopes are relative path prefixes, and only advisory.",
        Param("subject", required=True),
        Param("description", required=True),
        Param("blocked_by", Type.STRINGS),
        Param("write_scopes", Type.STRINGS),
        shown=("subject",),
    ),
    Tool(
        "team_task_get",
        Intent.STATUS,
        "Show one task, even a deleted one.",
        Param("task_id", required=True),
        subject="task_id",
    ),
    Tool(
        "team_task_list",
        Intent.STATUS,
        "List tasks, a page at a time. The owner `unowned` selects those without one.",
        Param("status", choices=("pending", "in_progress", "completed")),
        Param("owner"),
        Param("ready", Type.BOOLEAN),
        CURSOR,
        PAGE_SIZE,
    ),
    Tool(
        "team_task_update",
        Intent.UPDATE_TASK,
        "Apply one action to a task, if it is still at the revision given.",
        Param("task_id", required=True),
        Param("expected_revision", Type.INTEGER, required=True),
        Param("action", required=True, choices=ACTIONS),
        Param("subject", only_with=("action", "edit")),
        Param("description", only_with=("action", "edit")),
        Param("blocked_by", Type.STRINGS, only_with=("action", "set_dependencies")),
        Param("write_scopes", Type.STRINGS, only_with=("action", "edit")),
        Param("owner", only_with=("action", "reassign")),
        subject="task_id",
        revision="expected_revision",
        shown=("action", "task_id", "owner"),
    ),
    Tool(
        "read",
        Intent.READ,
        "Show a file's lines, numbered.",
        _FILE,
        Param("offset", Type.NUMBER),
        Param("limit", Type.NUMBER),
        subject="file_path",
    ),
    Tool(
        "write",
        Intent.WRITE,
        "Create a file, or replace one that this member has seen at its current version.",
        _FILE,
        Param("content", required=True),
        *_ESCALATION,
        subject="file_path",
    ),
    Tool(
        "edit",
        Intent.WRITE,
        "Replace text in a file that this member has seen at its current version.",
        _FILE,
        Param("old_string", required=True),
        Param("new_string", required=True),
        Param("replace_all", Type.BOOLEAN),
        *_ESCALATION,
        subject="file_path",
    ),
    Tool(
        "glob",
        Intent.SEARCH,
        "Find files by name.",
        Param("pattern", required=True),
        Param("path"),
        shown=("pattern",),
    ),
    Tool(
        "grep",
        Intent.SEARCH,
        "Find lines that match a regular expression.",
        Param("pattern", required=True),
        Param("path"),
        Param("include"),
        shown=("pattern",),
    ),
    Tool(
        "bash",
        Intent.COMMAND,
        "Run a shell command.",
        Param("description", required=True),
        Param("command", required=True),
        Param("timeoutMs", Type.NUMBER),
        Param("workdir"),
        Param("run_in_background", Type.BOOLEAN),
        *_ESCALATION,
        shown=("command",),
    ),
    Tool(
        "skill",
        Intent.SKILL,
        "Load a skill's instructions.",
        Param("name", required=True),
        subject="name",
    ),
    others=(
        "ask_user_question",
        "create_goal",
        "create_worktree",
        "exit_plan_mode",
        "get_goal",
        "job_kill",
        "job_list",
        "job_output",
        "read_image",
        "todo_write",
        "update_goal",
        "web_fetch",
        "web_search",
        "workflow",
        "working_directory",
    ),
)

REASONS: dict[str | None, Reason] = {
    None: Reason.INVALID,
    "INVALID_ARGS": Reason.INVALID,
    "UNKNOWN_TOOL": Reason.UNKNOWN_TOOL,
    "ACTIVATION_LIMIT_REACHED": Reason.ACTIVE_CAP,
    "NO_PROVIDER": Reason.OTHER,
    "TEAM_INVALID_ARGUMENT": Reason.INVALID,
    "TEAM_INVALID_MEMBER_NAME": Reason.INVALID,
    "TEAM_INVALID_TARGET": Reason.INVALID,
    "TEAM_INVALID_TIMEOUT": Reason.INVALID,
    "TEAM_INVALID_WRITE_SCOPE": Reason.INVALID,
    "TEAM_LEAD_REQUIRED": Reason.FORBIDDEN,
    "TEAM_MEMBER_LIMIT": Reason.MEMBER_CAP,
    "TEAM_MEMBER_NAME_TAKEN": Reason.NAME_TAKEN,
    "TEAM_MEMBER_NOT_FOUND": Reason.UNKNOWN_MEMBER,
    "TEAM_MESSAGE_TOO_LARGE": Reason.SIZE_CAP,
    "TEAM_SELF_MESSAGE": Reason.INVALID,
    "TEAM_TASK_ALREADY_CLAIMED": Reason.CLAIMED,
    "TEAM_TASK_BLOCKED": Reason.BLOCKED,
    "TEAM_TASK_DELETED": Reason.NOT_FOUND,
    "TEAM_TASK_DEPENDENCY_CYCLE": Reason.INVALID,
    "TEAM_TASK_HAS_DEPENDENTS": Reason.BLOCKED,
    "TEAM_TASK_INVALID_TRANSITION": Reason.INVALID,
    "TEAM_TASK_LIMIT": Reason.TASK_CAP,
    "TEAM_TASK_NOT_FOUND": Reason.NOT_FOUND,
    "TEAM_TASK_STALE_REVISION": Reason.STALE,
    "TEAM_TASK_UNAUTHORIZED": Reason.FORBIDDEN,
    "TEAM_WAIT_ABORTED": Reason.OTHER,
    "FS_AMBIGUOUS_EDIT": Reason.INVALID,
    "FS_EDIT_NOT_FOUND": Reason.INVALID,
    "FS_NOT_FOUND": Reason.NOT_FOUND,
    "FS_NOT_OBSERVED": Reason.UNREAD_FILE,
    "FS_NOT_REGULAR_FILE": Reason.INVALID,
    "FS_NOT_TEXT": Reason.INVALID,
    "FS_SANDBOX_DENIED": Reason.FORBIDDEN,
    "FS_STALE_VERSION": Reason.STALE_FILE,
    "SEARCH_FAILED": Reason.OTHER,
    "SEARCH_INVALID_PATTERN": Reason.INVALID,
}


def refusal(code: str | None, sentence: str) -> RefusalError:
    return RefusalError(REASONS[code], code, f"Error: {sentence}")


NO_BROADCAST = "call `send_message` once for each teammate"

VERSION = "0.2.1"


def covers(version: str) -> bool:
    """Whether a version of the runtime is known to behave as `VERSION` does."""
    return bool(re.fullmatch(r"0\.2(\.1(-?rc\.?\d+)?)?", version))
