"""Codex's v2 tools, its limits, and the words by which its refusals are told apart."""

import re
from typing import NamedTuple

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent, Reason
from ...versions import numbers

VERSION = "0.177.4"
NAMESPACE = "collaboration"
LIMITS = {"active": 3}  # children in the whole tree; Codex's own setting also counts the Lead
MIN_TIMEOUT, DEFAULT_TIMEOUT, MAX_TIMEOUT = 10_000, 30_000, 3_600_000
V1_MODELS = ("gpt-5.6-luna", "gpt-5.5")
MODELS = (
    *("gpt-6.3-astra", "gpt-6.2-sol", "gpt-6.2-astra", "gpt-6.1-terra", "gpt-6.1-sol"),
    *("gpt-6-astra", "gpt-6-sol", "gpt-6-luna", "gpt-5.6-sol", "gpt-5.6-terra", *V1_MODELS),
)
EFFORTS = ("low", "medium", "high", "xhigh", "max", "ultra", "persistent")
FORK_TURNS = re.compile(r"\s*(all|none|0*[1-9][0-9]*|)\s*", re.IGNORECASE)  # a number means all
SKILL_ROOTS = (".agents/skills", ".codex/skills")

TARGET, MESSAGE = Param("target", required=True), Param("message", required=True)
TEAM_TOOLS = (
    Tool(
        "spawn_agent",
        Intent.SPAWN,
        "Start a child on a task. Unless fork_turns is none, it inherits your whole history.",
        Param("task_name", required=True),
        MESSAGE,
        *map(Param, ("fork_turns", "model", "reasoning_effort", "agent_type")),
        subject="task_name",
        text="message",
    ),
    Tool(
        "send_message",
        Intent.SEND,
        "Leave a message for an agent. It does not start a turn.",
        TARGET,
        MESSAGE,
        subject="target",
        text="message",
    ),
    Tool(
        "followup_task",
        Intent.SEND,
        "Give a child another task, and start its turn if it has stopped.",
        TARGET,
        MESSAGE,
        subject="target",
        text="message",
    ),
    Tool(
        "wait_agent",
        Intent.WAIT,
        "Wait until you have mail from any agent. The mail follows the result.",
        Param("timeout_ms", Type.INTEGER),
    ),
    Tool("list_agents", Intent.STATUS, "List the loaded agents.", Param("path_prefix")),
    Tool("interrupt_agent", Intent.INTERRUPT, "End an agent's turn.", TARGET, subject="target"),
)
CATALOGUE = Catalogue.of(
    *TEAM_TOOLS,
    Tool(
        "sleep",
        Intent.WAIT,
        "Pause for a time, or until you have mail.",
        Param("duration_ms", Type.INTEGER, required=True),
    ),
    Tool("list_agent_models", Intent.OTHER, "List the models that a child can run on."),
    # The default model calls these two from a script, through the tool `exec`.
    Tool(
        "apply_patch",
        Intent.WRITE,
        "Change files. Between the lines `*** Begin Patch` and `*** End Patch`, each file has "
        "`*** Add File: PATH`, `*** Update File: PATH` or `*** Delete File: PATH`, and then its "
        "lines, marked with +, - or a space.",
        Param("patch", required=True),
        shown=("path",),
    ),
    Tool(
        "exec_command",
        Intent.COMMAND,
        "Run a shell command. Read a file with cat.",
        Param("cmd", required=True),
        shown=("cmd",),
    ),
    others=("exec", "wait", "write_stdin", "view_image", "request_user_input_async"),
    aliases={f"{NAMESPACE}.{tool.name}": tool.name for tool in TEAM_TOOLS},
)


class Refusal(NamedTuple):
    """A kind of refusal. Codex gives no code, so its `words` are all that tells it from another."""

    words: str
    reason: Reason


# The words are in the real sentences as well as in ours. The first that fit count.
REFUSALS = (
    Refusal("failed to parse function arguments", Reason.INVALID),
    Refusal("unsupported call", Reason.UNKNOWN_TOOL),
    Refusal("is not a function", Reason.UNKNOWN_TOOL),
    Refusal("invalid hunk", Reason.INVALID),
    Refusal("invalid patch", Reason.INVALID),
    Refusal("Failed to find", Reason.STALE_FILE),
    Refusal("Failed to read", Reason.NOT_FOUND),
    Refusal("patch rejected", Reason.FORBIDDEN),
    Refusal("fork_context is not supported", Reason.INVALID),
    Refusal("fork_turns must be", Reason.INVALID),
    Refusal("Empty message", Reason.INVALID),
    Refusal("Unknown model", Reason.INVALID),
    Refusal("Reasoning effort", Reason.INVALID),
    Refusal("unknown agent_type", Reason.INVALID),
    Refusal("thread limit reached", Reason.ACTIVE_CAP),
    Refusal("already exists", Reason.NAME_TAKEN),
    Refusal("agent path must not be empty", Reason.INVALID),
    Refusal("must not be empty", Reason.INVALID),
    Refusal("must not end with", Reason.INVALID),
    Refusal("must start with", Reason.INVALID),
    Refusal("is reserved", Reason.INVALID),
    Refusal("must not contain", Reason.INVALID),
    Refusal("only lowercase letters", Reason.INVALID),
    Refusal("live agent path", Reason.UNKNOWN_MEMBER),
    Refusal("agent with id", Reason.UNKNOWN_MEMBER),
    Refusal("can't target the root", Reason.FORBIDDEN),
    Refusal("root is not a spawned agent", Reason.FORBIDDEN),
    Refusal("cannot interrupt itself", Reason.FORBIDDEN),
    Refusal("must be at most", Reason.INVALID),
    Refusal("aborted by user", Reason.OTHER),
)
_UNKNOWN = Refusal("", Reason.OTHER)


def refusal_in(sentence: str) -> Refusal:
    return next((kind for kind in REFUSALS if kind.words in sentence), _UNKNOWN)


def covers(version: str) -> bool:
    """The six tools have had their names and arguments since 0.145."""
    return numbers(version) >= (0, 145, 0)
