"""A skill, in the form in which a host installs it and shows it to a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class EnclosingPlugin:
    """The plugin that a skill is part of."""

    name: str
    files: Mapping[str, str]  # the Markdown that the skill refers to, by path in the plugin


@dataclass(frozen=True)
class SkillFolder:
    """The Markdown files of one skill, held in memory."""

    path: Path
    folder: str  # the name that it is installed under
    files: Mapping[str, str]  # its Markdown, by relative path
    frontmatter: Mapping[str, str]
    body: str
    plugin: EnclosingPlugin | None = None
