"""What may not be put before the real Claude Code, and why."""

import re
from collections.abc import Mapping
from typing import Any

from ....core import paths
from ....text import printable
from ...real_disk import argument_problem, leaves_workspace
from ..catalogue import CATALOGUE
from ..config import ClaudeCodeConfig

PATH_ARGUMENTS = {
    "Read": "file_path",
    "Write": "file_path",
    "Edit": "file_path",
    "Glob": "path",
    "Grep": "path",
}
# The tools that are known to stay in the run's folder. The program has more with each release.
STAGED_TOOLS = frozenset(
    {
        *PATH_ARGUMENTS,
        *("Agent", "SendMessage", "TaskStop", "TeamCreate", "TeamDelete", "Skill", "Bash"),
        *("TaskCreate", "TaskGet", "TaskList", "TaskUpdate"),
    }
)
SUBAGENT_PROBLEM = "a real run plays teammates, and no subagents"
_DEFINITION = re.compile(r"(?:.*/)?\.claude/(?:skills|commands|agents)/.+\.md")
_CONFIGURATION = {".claude", ".claude-plugin", ".git", ".mcp.json"}
# Frontmatter is YAML, where an escape can spell any key.
_RUNS_SOMETHING = re.compile(r"\b(?:hooks|mcpServers|isolation)['\"]?\s*:|\\[xuU\n]|^\?", re.M)
# Without a closing line, any of the file might be taken for frontmatter.
_FRONTMATTER = re.compile(r"\W*?---.*?(?:\n---|\Z)", re.DOTALL)
_OUTSIDE_MENTION = re.compile(r"(?<!\S)@\"?(?:[/~]|\S*\.\.)")
_MAX_PROMPT = 700  # characters. The program sets a longer paste aside as an attachment.


def call_problem(tool: str, args: Mapping[str, Any]) -> str | None:
    tool = CATALOGUE.aliases.get(tool, tool)
    if problem := argument_problem(tool, args, PATH_ARGUMENTS):
        return problem
    path = str(args.get(PATH_ARGUMENTS.get(tool, ""), ""))
    pattern = str(args.get("pattern", "")) if tool == "Glob" else ""
    # The program trims a path, and expands `~`.
    if path != path.strip() or path.startswith("~") or pattern.startswith(("/", "~")):
        return f"{tool} names {path or pattern!r}, which may lie outside the run's workspace"
    if ".." in pattern or _OUTSIDE_MENTION.search(str(args.get("args", ""))):
        return f"this call of {tool} may reach files outside the run's workspace"
    if tool in ("Write", "Edit") and _is_configuration(paths.relative(path)):
        return f"{tool} names {path!r}, which configures the program"
    if tool == "Agent" and ("isolation" in args or "name" not in args):
        return SUBAGENT_PROBLEM
    return None


def file_problem(path: str, text: str) -> str | None:
    """A scenario's files may define skills and agents, but nothing that starts a process."""
    if leaves_workspace(path):
        return f"the file {path!r} is outside the run's workspace"
    if not _is_configuration(path):
        return None
    if not _DEFINITION.fullmatch(path):
        return f"the file {path!r} could make the program run a command"
    frontmatter = _FRONTMATTER.match(text)
    if frontmatter and _RUNS_SOMETHING.search(frontmatter[0]):
        return f"the frontmatter of {path!r} could make the program run a command"
    if _OUTSIDE_MENTION.search(text):
        return f"{path!r} mentions a file outside the run's workspace, which the program would read"
    return None


def config_problem(config: ClaudeCodeConfig) -> str | None:
    if config.plugins:
        return "a real run loads only the plugins that --agentteams-plugin names"
    if config.permission_mode != "acceptEdits":
        return f"a real run is in the permission mode acceptEdits, not {config.permission_mode}"
    if any(answer.sleep for entry in config.hooks for answer in entry.answers):
        return "a hook that sleeps would do so by the wall clock, and not in simulated time"
    return None


def as_typed(prompt: str) -> str:
    """One line that the program takes for words: `!` runs a shell, `/` a command, `@` reads."""
    line = printable(" ".join(prompt.split()), _MAX_PROMPT).replace("@", "(at)")
    is_plain = line[:1].isalnum() and " " in line  # one word alone may be a command, as `exit` is
    return (line if is_plain else f"The user says: {line}").rstrip("\\ ")


def _is_configuration(path: str) -> bool:
    return not _CONFIGURATION.isdisjoint(path.lower().split("/"))
