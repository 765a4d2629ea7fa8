"""What the frontmatter of a skill or an agent file means to the host."""

import re
from collections.abc import Mapping, Set
from typing import Any, NamedTuple

from ...errors import InputError
from ...skills.files.frontmatter import Frontmatter, read_mapping

BUILT_IN_TYPES = ("claude", "claude-code-guide", "general-purpose", "statusline-setup")
READ_ONLY_TYPES = ("Explore", "Plan")  # in name only: as teammates they can write
TRUTHS = frozenset({"true", "yes", "on", "1"})  # in frontmatter
MAX_LISTING = 1536  # the characters of a skill's description that a model is shown
BOARD_TOOLS = frozenset({"TaskCreate", "TaskGet", "TaskList", "TaskUpdate"})
_ALWAYS_GIVEN = ("SendMessage", *BOARD_TOOLS)
_PLAIN_VALUE = re.compile(r"^([\w-]+): +([^\s'\"\[{|>].*: .*?)\r?$", re.MULTILINE)
_TOOL_NAME = re.compile(r"(\*|[\w-]+)(?:\([^)]*\))?")


class AgentType(NamedTuple):
    """What an agent file gives to a teammate of its type."""

    model: str = ""
    tools: frozenset[str] | None = None  # None for all
    barred: frozenset[str] = frozenset()
    lists_skills: bool = False  # which a teammate does not get
    effort: str = ""

    def has(self, tool: str) -> bool:
        return tool in _ALWAYS_GIVEN or self.lists(tool)

    def lists(self, tool: str) -> bool:
        return (self.tools is None or tool in self.tools) and tool not in self.barred


def is_manual(keys: Mapping[str, Any], truths: Set[str] = TRUTHS) -> bool:
    return str(keys.get("disable-model-invocation")).lower() in truths


def agent_type(keys: Mapping[str, Any]) -> AgentType:
    """What the frontmatter of an agent file gives."""
    model, tools = str(keys.get("model") or ""), tool_names(keys.get("tools", "*"))
    return AgentType(
        "" if model == "inherit" else model,
        None if "*" in tools else tools,
        tool_names(keys.get("disallowedTools")),
        bool(keys.get("skills")),
        str(keys.get("effort") or ""),
    )


def keys_of(front: Frontmatter) -> Mapping[str, Any]:
    """An unquoted colon in a value passes, and broken YAML counts as none."""
    if not front.error:
        return front.data
    try:
        return read_mapping(_PLAIN_VALUE.sub(r"\1: >-\n  \2", front.source))
    except InputError:
        return {}


def tool_entries(listed: object) -> list[str]:
    """The items of a frontmatter's list of tools, each with any pattern, as in `Bash(git *)`."""
    return [match[0] for match in _TOOL_NAME.finditer(str(listed or ""))]


def tool_names(listed: object) -> frozenset[str]:
    """The tools in a frontmatter's list, where `Task` is the old name of `Agent`."""
    names = _TOOL_NAME.findall(str(listed or ""))
    return frozenset("Agent" if name == "Task" else name for name in names)
