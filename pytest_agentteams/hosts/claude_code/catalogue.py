"""The tools of Claude Code 2.1.358, and of 2.1.177, which still had TeamCreate and TeamDelete."""

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent
from ...versions import numbers

LEAD_ADDRESS = "team-lead"
MODELS = ("sonnet", "opus", "haiku", "fable")
STATUSES = ("pending", "in_progress", "completed", "deleted")

_FILE = Param("file_path", required=True)
_TASK = Param("taskId", required=True)


def _agent(*, legacy: bool) -> Tool:
    return Tool(
        "Agent",
        Intent.SPAWN,
        "Start a teammate on a prompt (Lead only), or, without `name`, a subagent.",
        Param("description", required=True),
        Param("prompt", required=True),
        Param("name"),
        Param("subagent_type"),
        Param("model", choices=MODELS),
        Param("run_in_background", Type.BOOLEAN),
        Param("isolation"),
        *((Param("team_name"), Param("mode")) if legacy else ()),
        subject="name",
        text="prompt",
    )


_BOARD = (
    Tool(
        "TaskCreate",
        Intent.CREATE_TASK,
        "Add a pending, unowned task. Other arguments, even `addBlockedBy`, are silently dropped.",
        Param("subject"),
        Param("description"),
        Param("activeForm"),
        Param("metadata", Type.OBJECT),
        shown=("subject",),
    ),
    Tool("TaskGet", Intent.STATUS, "Show one task, without its owner.", _TASK, subject="taskId"),
    Tool("TaskList", Intent.STATUS, "List the tasks, with their owners and open blockers."),
    Tool(
        "TaskUpdate",
        Intent.UPDATE_TASK,
        "Change any task, whoever owns it and whatever blocks it. A new owner gets mail.",
        _TASK,
        Param("subject"),
        Param("description"),
        Param("activeForm"),
        Param("owner"),
        Param("metadata", Type.OBJECT),
        Param("status", choices=STATUSES),
        Param("addBlocks", Type.STRINGS),
        Param("addBlockedBy", Type.STRINGS),
        subject="taskId",
        shown=("taskId", "status", "owner", "addBlockedBy", "addBlocks"),
    ),
)

_TEAM = (
    Tool(
        "SendMessage",
        Intent.SEND,
        "Send text, or an object whose `type` is shutdown_request, shutdown_response or "
        "plan_approval_response. It is read between turns. The Lead is `team-lead`.",
        Param("to", required=True),
        Param("message", Type.ANY, required=True),
        Param("summary"),
        subject="to",
        text="message",
    ),
    Tool(
        "TaskStop",
        Intent.INTERRUPT,
        "End a teammate, given its name and not a board id. Lead only. It keeps its tasks.",
        Param("task_id", required=True),
        subject="task_id",
    ),
)

_WORK = (
    Tool(
        "Read",
        Intent.READ,
        "Show a file.",
        _FILE,
        Param("offset", Type.NUMBER),
        Param("limit", Type.NUMBER),
        Param("pages"),
        subject="file_path",
    ),
    Tool(
        "Write",
        Intent.WRITE,
        "Create or replace a file, unless it has changed since this member read it.",
        _FILE,
        Param("content", required=True),
        subject="file_path",
    ),
    Tool(
        "Edit",
        Intent.WRITE,
        "Replace text in a file.",
        _FILE,
        Param("old_string", required=True),
        Param("new_string", required=True),
        Param("replace_all", Type.BOOLEAN),
        subject="file_path",
    ),
    Tool(
        "Glob",
        Intent.SEARCH,
        "Find files by name.",
        Param("pattern", required=True),
        Param("path"),
        shown=("pattern",),
    ),
    Tool(
        "Grep",
        Intent.SEARCH,
        "Find the files that match a regular expression.",
        Param("pattern", required=True),
        Param("path"),
        Param("glob"),
        Param("output_mode", choices=("content", "files_with_matches", "count")),
        Param("type"),
        *(Param(flag, Type.BOOLEAN) for flag in ("-i", "-n", "multiline")),
        *(Param(size, Type.NUMBER) for size in ("-A", "-B", "-C", "head_limit", "offset")),
        shown=("pattern",),
    ),
    Tool(
        "Bash",
        Intent.COMMAND,
        "Run a shell command.",
        Param("command", required=True),
        Param("description"),
        Param("timeout", Type.NUMBER),
        Param("run_in_background", Type.BOOLEAN),
        shown=("command",),
    ),
    Tool(
        "Skill",
        Intent.SKILL,
        "Load a skill's instructions.",
        Param("skill", required=True),
        Param("args"),
        subject="skill",
    ),
)

_TEAM_LIFE = (
    Tool(
        "TeamCreate",
        Intent.OTHER,
        "Form a team with an empty board. A Lead can have one at a time.",
        Param("team_name", required=True),
        Param("description"),
        Param("agent_type"),
        shown=("team_name",),
    ),
    Tool("TeamDelete", Intent.OTHER, "Remove the team and its board, once every member has left."),
)

_OTHERS = (
    "Artifact",
    "AskUserQuestion",
    "CronCreate",
    "CronDelete",
    "CronList",
    "EndConversation",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "LSP",
    "ListMcpResourcesTool",
    "Monitor",
    "NotebookEdit",
    "PowerShell",
    "PushNotification",
    "ReadMcpResourceTool",
    "RemoteTrigger",
    "ScheduleWakeup",
    "SendUserFile",
    "TodoWrite",
    "ToolSearch",
    "WaitForMcpServers",
    "WebFetch",
    "WebSearch",
    "Workflow",
)
_ALIASES = {"Task": "Agent"}

CATALOGUE = Catalogue.of(
    _agent(legacy=False),
    *_TEAM,
    *_BOARD,
    *_WORK,
    others=(*_OTHERS, "ListAgents", "McpTaskCheck", "ReportFindings"),
    aliases=_ALIASES,
)
LEGACY_CATALOGUE = Catalogue.of(
    *_TEAM_LIFE,
    _agent(legacy=True),
    *_TEAM,
    *_BOARD,
    *_WORK,
    others=(*_OTHERS, "TaskOutput"),
    aliases=_ALIASES,
)

# What 2.1.358 takes besides. They change nothing that we simulate, so no model is offered them.
MORE_ARGUMENTS = {
    "Agent": (
        Param("effort", choices=("low", "medium", "high", "xhigh", "max")),
        Param("isolation", choices=("worktree", "remote")),
    ),
    "SendMessage": (Param("notify_when_idle", Type.BOOLEAN),),
    "TaskStop": (Param("task_id"), Param("shell_id")),  # either will do
    "Read": (Param("allow_large", Type.BOOLEAN),),
    "Grep": (Param("context", Type.NUMBER), Param("-o", Type.BOOLEAN)),
    "Bash": (Param("dangerouslyDisableSandbox", Type.BOOLEAN),),
}
BUNDLED_SKILLS = frozenset(
    {"batch", "claude-api", "code-review", "debug", "init", "loop", "review", "schedule"}
    | {"security-review", "simplify", "update-config", "verify"}
)
DROP_UNKNOWN_ARGUMENTS = ("Agent", "SendMessage", "Skill", "TaskCreate")

# The structured messages that SendMessage takes, by their `type`.
_ANSWER = (Param("request_id", required=True), Param("approve", Type.BOOLEAN, required=True))
FORMS = {
    kind: Tool(kind, Intent.SEND, "", *params)
    for kind, params in {
        "shutdown_request": (Param("reason"),),
        "shutdown_response": (*_ANSWER, Param("reason")),
        "plan_approval_response": (*_ANSWER, Param("feedback")),
    }.items()
}

NO_BROADCAST = "call `SendMessage` once for each teammate"
SPAWNS = ("Agent", "Task")  # the tool's names, in any release

VERSION = "2.1.358"
LEGACY_VERSION = "2.1.177"
_FIRST_TEAMS = (2, 1, 32)
_IMPLICIT_TEAMS = (2, 1, 178)  # the release that dropped TeamCreate and TeamDelete


def covers(version: str) -> bool:
    return _IMPLICIT_TEAMS <= numbers(version) < (3,)


def covers_legacy(version: str) -> bool:
    return _FIRST_TEAMS <= numbers(version) < _IMPLICIT_TEAMS
