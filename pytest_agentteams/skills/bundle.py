"""A plugin or project: the files that a host reads together, and what each of them is."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Protocol


class Kind(StrEnum):
    """What a host takes a file for."""

    SKILL = "skill"
    COMMAND = "command"
    AGENT = "agent"
    MEMORY = "memory"  # given to every member unasked, as CLAUDE.md is
    CONFIG = "config"  # JSON: a manifest, or a file that declares hooks


LOADED_BY_NAME = frozenset({Kind.SKILL, Kind.COMMAND})
MARKDOWN = frozenset(Kind) - {Kind.CONFIG}


class Bundle(Protocol):
    """One plugin or project."""

    root: Path
    prefix: str  # what its names start with, before a colon; a project has none

    @property
    def files(self) -> Mapping[Path, Kind]:
        """Each file that the host reads by itself."""

    def shows_host(self, path: Path) -> bool:
        """Whether a file's place or manifest says that it is for this host."""

    @property
    def skills(self) -> Mapping[str, Path]:
        """Its skills and commands, by every name that loads them."""


class Layout(Protocol):
    """Where one host's plugins and projects are in a repository."""

    def around(self, folder: Path) -> Sequence[Bundle]:
        """Those whose root is the folder or above it, nearest first."""

    @property
    def plugins(self) -> Mapping[str, Sequence[Bundle]]:
        """All in the repository, by prefix."""
