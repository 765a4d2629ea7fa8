"""What a host declares: its name, and a loader for each part that it has.

A loader is a function that imports the part and returns it. So a host can be listed, and asked
which parts it has, without importing any of them, and the type checker still sees every part.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from pathlib import Path

    from ..fuzzkit.model import BoardModel
    from ..logs.history import TeamLog
    from ..logs.reader import Reader
    from ..rules.rule import Rule
    from ..skills.format import SkillFormat
    from ..wire.prompting import Prompting
    from .profile import Profile
    from .real_runtime import RealOptions
    from .recording import Replayer


@dataclass(frozen=True)
class HostParts:
    """One host. Only `name` and `profiles` are required; each other part opens one feature."""

    name: str
    # The simulated host, one profile for each version, newest first.
    profiles: Callable[[], Sequence[Profile]]
    # For `check`, newest first. They are loaded for every skill, so they import no simulator.
    skill_formats: Callable[[], Sequence[SkillFormat]] | None = None
    # For `audit`.
    log_format: Callable[[], LogFormat] | None = None
    # For `fuzz`. A host without a board has none.
    board_model: Callable[[], type[BoardModel]] | None = None
    # For `conform`.
    replayer: Callable[[], Replayer] | None = None
    # How a real model is shown skills, mail and results, if not in the usual way.
    prompting: Callable[[], Prompting] | None = None
    # For `--agentteams-runtime=real`.
    real_runtime: Callable[[], RealRuntime] | None = None
    # The rules that read events which only this host emits.
    rules: Callable[[], Iterable[type[Rule]]] = tuple

    @cached_property
    def loaded_rules(self) -> tuple[type[Rule], ...]:
        return tuple(self.rules())


class LogFormat(Protocol):
    """The reader of a host's session logs. A module with these functions will do."""

    def neighbours(self, file: Path) -> Iterable[tuple[Path, str]]:
        """The folders, each with a glob, that may hold other logs of the same team."""

    def teams(self, files: Iterable[Path], reader: Reader) -> Iterable[TeamLog]:
        """The teams of this host among the files."""


class RealRuntime(Protocol):
    """The driver of a host's real program. A module with these functions will do."""

    NEEDS_PROGRAM: bool  # the user installs the program and gives its path

    @property
    def KNOWN_DIFFERENCES(self) -> Mapping[str, Sequence[str]]:  # noqa: N802
        """By tool, the arguments that only the schema or only our catalogue lists, on purpose."""

    def runtime(self, profile: Profile, options: RealOptions) -> AbstractContextManager[Profile]:
        """A profile whose `build` starts the program. This only says what is missing."""

    def release(self, options: RealOptions) -> str:
        """The version that is installed."""

    def call_problem(self, tool: str, args: Mapping[str, Any]) -> str | None:
        """Why this call cannot be made on the real program, if it cannot."""
