"""What Claude Code fills into the body of a skill, a command or an agent file as it loads it."""

import re
from collections.abc import Sequence

from ...core import paths

_FOLDER = re.compile(r"\$\{(CLAUDE_(?:PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR))\}")
_PLACEHOLDER = re.compile(r"\$ARGUMENTS\[(\d{1,9})\]|\$(\d{1,9})(?!\w)|\$ARGUMENTS")
_ARGUMENT = re.compile(r"\"([^\"]*)\"|'([^']*)'|(\S+)")


def with_folders(body: str, skill: str | None, plugin: str | None) -> str:
    """`skill` and `plugin` are folders of the workspace. A command has no folder of its own."""
    folders = {"CLAUDE_PROJECT_DIR": ".", "CLAUDE_SKILL_DIR": skill, "CLAUDE_PLUGIN_ROOT": plugin}

    def filled(match: re.Match[str]) -> str:
        folder = folders[match[1]]
        return paths.absolute(folder) if folder else match[0]

    body = _FOLDER.sub(filled, body)
    return f"Base directory for this skill: {paths.absolute(skill)}\n\n{body}" if skill else body


def with_positions(body: str, names: Sequence[str]) -> str:
    """Turns the names that the frontmatter's `arguments` declares into positions."""
    for position, name in enumerate(names):
        body = re.sub(rf"\${re.escape(name)}(?!\w)", f"$ARGUMENTS[{position}]", body)
    return body


def with_arguments(body: str, arguments: str) -> str:
    words = ["".join(groups) for groups in _ARGUMENT.findall(arguments)]

    def filled(match: re.Match[str]) -> str:
        position = match[1] or match[2]
        if position is None:
            return arguments
        return words[int(position)] if int(position) < len(words) else match[0]

    text = _PLACEHOLDER.sub(filled, body)
    return f"{body}\n\nARGUMENTS: {arguments}" if arguments and text == body else text
