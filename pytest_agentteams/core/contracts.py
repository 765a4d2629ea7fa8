"""Events of a board on which tasks are contracts, worked on in attempts and reviewed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from . import paths
from .events import Event


class Kind(StrEnum):
    WORK = "work"
    REQUIREMENTS = "requirements"
    IMPLEMENTATION = "implementation"
    VERIFICATION = "verification"
    REVIEW = "review"
    REPAIR = "repair"
    INTEGRATION = "integration"


AUTHORING = (Kind.IMPLEMENTATION, Kind.REPAIR)


@dataclass(slots=True, eq=False)
class Contracted(Event):
    """The terms of a task. It comes just before the task's creation."""

    task: str
    kind: Kind
    in_scope: tuple[str, ...]  # where it may write, which is not to say that it has to
    verify: Mapping[str, int | None]  # each command, with its exit status where that is known
    about: tuple[str, ...] = ()  # the tasks that it says it reviews or repairs


@dataclass(slots=True, eq=False)
class AttemptBegan(Event):
    task: str
    attempt: str


@dataclass(slots=True, eq=False)
class AttemptReported(Event):
    """What a member says of its work. It comes before any change that this makes to the task.

    A report that the board ignores, as it does one under an old attempt, holds no evidence.
    """

    task: str
    attempt: str | None
    changed: tuple[str, ...] = ()
    passed: tuple[str, ...] = ()  # commands
    failed: tuple[str, ...] = ()  # commands and acceptance criteria
    verdict: str | None = None
    open_severities: tuple[str, ...] = ()  # of the findings that are not resolved


def stem(pattern: str) -> str:
    """The folder that a pattern takes in whole, or else the pattern."""
    return pattern.removesuffix("/**")


def is_in_scope(path: str, patterns: Iterable[str]) -> bool:
    """Each pattern is a file, a folder or a glob, and starts at the workspace's root."""
    return any(paths.covers(stem(one), path) or _matches(path, one) for one in patterns)


def _matches(path: str, pattern: str) -> bool:
    if set(stem(pattern)).isdisjoint("*?[{"):
        return False
    from wcmatch import glob

    flags = glob.BRACE | glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX
    return glob.globmatch(path, pattern, flags=flags)
