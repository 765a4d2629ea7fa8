"""How Codex's two sets of tools have changed, oldest first, and the set v1 as it is now.

The rows are from the schemas that 55 releases sent. An argument that left a schema and still works,
such as `agent_type`, has no row.
"""

from ...core.catalogue import Param, Tool, Type
from ...core.events import Intent
from ...skills.changes import (
    ArgumentAdded,
    ArgumentRemoved,
    ArgumentRenamed,
    ToolAdded,
    ToolRemoved,
    ToolRenamed,
    ToolReshaped,
)
from .catalogue import TARGET

FIRST_V1, FIRST_V2, V2_BY_DEFAULT = "0.87.0", "0.117.0", "0.144.0"
NO_CLOSING = "remove it: a stopped child frees its slot, and `interrupt_agent` stops a running one"
NO_JOBS = "have the child give its result as its final answer"

_ITEMS, _INTERRUPT = Param("items", Type.ANY), Param("interrupt", Type.BOOLEAN)
_FORK = Param("fork_context", Type.BOOLEAN)
_TARGETS = Param("targets", Type.STRINGS, required=True)
_CHOICES = tuple(map(Param, ("model", "reasoning_effort", "agent_type")))
_TEXT = Param("message")

CLOSE = Tool("close_agent", Intent.INTERRUPT, "", TARGET, subject="target")
V1_TOOLS = (
    Tool("spawn_agent", Intent.SPAWN, "", _TEXT, _ITEMS, _FORK, *_CHOICES, Param("service_tier")),
    Tool("send_input", Intent.SEND, "", TARGET, _TEXT, _ITEMS, _INTERRUPT, subject="target"),
    Tool("wait_agent", Intent.WAIT, "", _TARGETS, Param("timeout_ms", Type.INTEGER)),
    Tool("resume_agent", Intent.OTHER, "", Param("id", required=True)),
    CLOSE,
)
V1_CHANGES = (
    ToolAdded("0.99.0", "resume_agent"),
    ArgumentAdded("0.99.0", "spawn_agent", "items"),
    ArgumentAdded("0.99.0", "send_input", "items"),
    ToolAdded("0.105.0", "spawn_agents_on_csv"),
    ToolAdded("0.105.0", "report_agent_job_result"),
    ArgumentAdded("0.107.0", "spawn_agent", "fork_context"),
    ToolRemoved("0.115.0", "spawn_agents_on_csv", "call `spawn_agent` for each row"),
    ToolRemoved("0.115.0", "report_agent_job_result", NO_JOBS),
    ToolRenamed("0.115.0", "wait", "wait_agent"),
    ArgumentAdded("0.115.0", "spawn_agent", "model"),
    ArgumentAdded("0.115.0", "spawn_agent", "reasoning_effort"),
    ArgumentRenamed("0.117.0", "send_input", "id", "target"),
    ArgumentRenamed("0.117.0", "close_agent", "id", "target"),
    ArgumentRenamed("0.117.0", "wait_agent", "ids", "targets"),
    ArgumentAdded("0.131.0", "spawn_agent", "service_tier"),
)


def _early_spawn(*, needs_name: bool) -> Tool:
    name = Param("task_name", required=needs_name)
    params = (name, _TEXT, _ITEMS, _FORK, *_CHOICES)
    return Tool("spawn_agent", Intent.SPAWN, "", *params, subject="task_name")


def _early_sender(name: str) -> Tool:
    items = Param("items", Type.ANY, required=True)
    return Tool(name, Intent.SEND, "", TARGET, items, _INTERRUPT, subject="target")


V2_CHANGES = (
    ToolReshaped("0.118.0", _early_spawn(needs_name=False)),
    ToolReshaped("0.120.0", _early_spawn(needs_name=True)),
    ToolReshaped("0.120.0", _early_sender("send_message")),
    ToolReshaped("0.120.0", _early_sender("assign_task")),
    ToolRenamed("0.120.0", "assign_task", "followup_task"),
    ArgumentRemoved(
        "0.120.0", "wait_agent", _TARGETS, "remove it; any mail ends the wait", is_obsolete=True
    ),
    ArgumentRemoved("0.128.0", "followup_task", _INTERRUPT, "call `interrupt_agent` first"),
    ArgumentAdded("0.131.0", "spawn_agent", "service_tier"),
    ToolRenamed("0.136.0", "followup_task", "assign_task"),
    ToolRenamed("0.137.0", "assign_task", "followup_task"),
    ToolRemoved("0.139.0", CLOSE, NO_CLOSING),
    ToolAdded("0.139.0", "interrupt_agent"),
)
