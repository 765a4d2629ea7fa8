"""The skills and agent types that a workspace defines."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import lru_cache
from typing import Any, NamedTuple

from ...core.workspace import Workspace
from ...errors import InputError
from ...skills.files.frontmatter import Frontmatter, read_frontmatter, read_mapping

BUILT_IN_TYPES = ("claude", "claude-code-guide", "general-purpose", "statusline-setup")
READ_ONLY_TYPES = ("Explore", "Plan")  # in name only: as teammates they can write
TRUTHS = frozenset({"true", "yes", "on", "1"})  # in frontmatter
BOARD_TOOLS = frozenset({"TaskCreate", "TaskGet", "TaskList", "TaskUpdate"})
_ALWAYS_GIVEN = ("SendMessage", *BOARD_TOOLS)
_SKILL = re.compile(r"\.claude/(?:skills/([^/]+)/SKILL|commands/([^/]+))\.md")
_AGENT = re.compile(r"\.claude/agents/.+\.md")
_PLAIN_VALUE = re.compile(r"^([\w-]+): +([^\s'\"\[{|>].*: .*?)\r?$", re.MULTILINE)
_TOOL_NAME = re.compile(r"(\*|[\w-]+)(?:\([^)]*\))?")


class Skill(NamedTuple):
    """A skill or command that the host has found."""

    name: str  # its folder's, whichever name it is loaded by
    is_manual: bool = False


class AgentType(NamedTuple):
    """What an agent file gives to a teammate of its type."""

    model: str = ""
    tools: frozenset[str] | None = None  # None for all
    barred: frozenset[str] = frozenset()
    lists_skills: bool = False  # which a teammate does not get

    def has(self, tool: str) -> bool:
        is_listed = self.tools is None or tool in self.tools
        return tool in _ALWAYS_GIVEN or (is_listed and tool not in self.barred)


def skills_in(workspace: Workspace, given: Mapping[str, str]) -> dict[str, Skill]:
    """By every name that loads them."""
    by_folder, by_alias = {name: Skill(name) for name in given}, {}
    for match, text in _files(workspace, _SKILL):
        name, keys = match[1] or match[2], _keys_in(text)
        by_folder[name] = by_alias[str(keys.get("name", name))] = Skill(name, is_manual(keys))
    return by_alias | by_folder


def is_manual(keys: Mapping[str, Any], truths: Set[str] = TRUTHS) -> bool:
    return str(keys.get("disable-model-invocation")).lower() in truths


def agent_types_in(workspace: Workspace) -> dict[str, AgentType]:
    return agent_types(text for _, text in _files(workspace, _AGENT))


def is_missing(agent_type: str, workspace: Workspace) -> bool:
    """A workspace with no agent file at all says nothing of which types the user has."""
    if not agent_type or not any(_files(workspace, _AGENT)):
        return False
    return agent_type not in agent_types_in(workspace)


def agent_types(files: Iterable[str]) -> dict[str, AgentType]:
    """Those built in, and those that the texts of agent files define. The last wins a clash."""
    types = dict.fromkeys((*BUILT_IN_TYPES, *READ_ONLY_TYPES), AgentType())
    for keys in map(_keys_in, files):
        if keys.get("name") and keys.get("description"):
            types[str(keys["name"])] = agent_type(keys)
    return types


def agent_type(keys: Mapping[str, Any]) -> AgentType:
    """What the frontmatter of an agent file gives."""
    model, tools = str(keys.get("model") or ""), tool_names(keys.get("tools", "*"))
    return AgentType(
        "" if model == "inherit" else model,
        None if "*" in tools else tools,
        tool_names(keys.get("disallowedTools")),
        bool(keys.get("skills")),
    )


def keys_of(front: Frontmatter) -> Mapping[str, Any]:
    """An unquoted colon in a value passes, and broken YAML counts as none."""
    if not front.error:
        return front.data
    try:
        return read_mapping(_PLAIN_VALUE.sub(r"\1: >-\n  \2", front.source))
    except InputError:
        return {}


@lru_cache(maxsize=256)
def _keys_in(text: str) -> Mapping[str, Any]:
    return keys_of(read_frontmatter(text))


def tool_names(listed: object) -> frozenset[str]:
    """The tools in a frontmatter's list, where `Task` is the old name of `Agent`."""
    names = _TOOL_NAME.findall(str(listed or ""))
    return frozenset("Agent" if name == "Task" else name for name in names)


def _files(workspace: Workspace, layout: re.Pattern[str]) -> Iterator[tuple[re.Match[str], str]]:
    for path in sorted(workspace.under(".claude")) if workspace.is_folder(".claude") else ():
        if match := layout.fullmatch(path):
            yield match, workspace.files[path].text
