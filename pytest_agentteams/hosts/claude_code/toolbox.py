"""Which tools each kind of member is offered, and ToolSearch, which loads the deferred ones.

Loading is not tracked, since a valid call to a tool that was never loaded works all the same.
"""

from collections.abc import Set

from ...core.catalogue import Catalogue, Param, Tool, Type
from ...core.events import Intent
from ..toolkit import Args, View
from .definitions import BOARD_TOOLS
from .team import Member

# These are simulated but kept out of the catalogue, so that no model under test is offered them.
SESSION_TOOLS = Catalogue.of(
    Tool("EnterPlanMode", Intent.OTHER, "Make the teammates that are spawned from now on plan."),
    Tool("ExitPlanMode", Intent.OTHER, "Put the plan file up for approval."),
    Tool(
        "ToolSearch",
        Intent.OTHER,
        "Load deferred tools.",
        Param("query", required=True),
        Param("max_results", Type.NUMBER),
    ),
).tools
SELECT = "select:"
_NEVER_DEFERRED = frozenset(
    {"Agent", "Bash", "Edit", "Glob", "Grep", "Read", "Skill", "ToolSearch", "Write"}
)
_OF_SUBAGENT = _NEVER_DEFERRED | {
    *("EnterWorktree", "ExitWorktree", "Monitor", "NotebookEdit", "SendMessage", "TaskStop"),
    *("WebFetch", "WebSearch"),
}
_OF_TEAMMATE = _OF_SUBAGENT | {*BOARD_TOOLS, "CronCreate", "CronDelete", "CronList"}
_LOADED_FOR_LEAD = _NEVER_DEFERRED | {
    *("AskUserQuestion", "ListAgents", "ReportFindings", "ScheduleWakeup", "Workflow")
}
_OF_LEAD = _OF_TEAMMATE | _LOADED_FOR_LEAD | {"EnterPlanMode", "ExitPlanMode", "McpTaskCheck"}


def has_tool(member: Member, tool: str) -> bool:
    if member.parent:
        return tool in _OF_SUBAGENT and member.type.lists(tool)
    if tool == "ExitPlanMode":
        return member.must_plan
    return tool != "EnterPlanMode" and member.type.has(tool)


def tools_of(member: Member | None) -> Set[str]:
    """All that the real host offers, simulated or not. The Lead is no `Member`."""
    if member is None:
        return _OF_LEAD
    return {tool for tool in (*_OF_TEAMMATE, "ExitPlanMode") if has_tool(member, tool)}


def deferred_for(member: Member | None) -> Set[str]:
    if member is None:
        return _OF_LEAD - _LOADED_FOR_LEAD
    if not has_tool(member, "ToolSearch"):
        return set()
    loaded = _NEVER_DEFERRED if member.parent else _NEVER_DEFERRED | {"SendMessage"}
    return tools_of(member) - loaded


def search_tools(member: Member | None, args: Args) -> View:
    """The real search for keywords also reads the tools' descriptions. Ours reads their names."""
    query, deferred = args["query"], deferred_for(member)
    if query.startswith(SELECT):
        asked = (name.strip() for name in query.removeprefix(SELECT).split(","))
        found = [name for name in dict.fromkeys(asked) if name in tools_of(member)]
    else:
        ranked = sorted(deferred, key=lambda name: (-words_in_name(query, name), name))
        found = [name for name in ranked if words_in_name(query, name)]
        found = found[: int(max(0, min(len(found), args.get("max_results", 5))))]
    return {"matches": found, "query": query, "total_deferred_tools": len(deferred)}


def words_in_name(query: str, tool: str) -> int:
    return sum(word.lstrip("+") in tool.lower() for word in query.lower().split())
