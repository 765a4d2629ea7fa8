"""Logs get copied and ids can be chosen, so one id may turn up in several places."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar


class _OnDisk(Protocol):
    """Anything that has a path."""

    @property
    def path(self) -> Path: ...


Log = TypeVar("Log", bound=_OnDisk)


def by_id(logs: Iterable[Log], id_of: Callable[[Log], str]) -> dict[str, list[Log]]:
    """The copies of each session's log, in the order given."""
    copies: dict[str, list[Log]] = {}
    for log in logs:
        copies.setdefault(id_of(log), []).append(log)
    return copies


def nearest(logs: Sequence[Log], path: Path, within: Path | None = None) -> Sequence[Log]:
    """Those that share the deepest folder with `path`. `logs` are sorted by `path.parts`.

    `within` is a folder above `path`. A log outside it belongs to another run.
    """
    for depth in reversed(range(len(within.parts) if within else 0, len(path.parts))):
        folder, key = path.parts[:depth], partial(_folder, depth)
        near = logs[bisect_left(logs, folder, key=key) : bisect_right(logs, folder, key=key)]
        if near:
            return near
    return []


def _folder(depth: int, log: _OnDisk) -> tuple[str, ...]:
    return log.path.parts[:depth]
