"""Logs get copied and ids can be chosen, so one id may turn up in several places."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Protocol, TypeVar


class _OnDisk(Protocol):
    @property
    def path(self) -> Path: ...


Log = TypeVar("Log", bound=_OnDisk)


def nearest(logs: Sequence[Log], path: Path) -> Sequence[Log]:
    """Those that share the deepest folder with `path`. `logs` are sorted by `path.parts`."""
    for depth in reversed(range(len(path.parts) if len(logs) > 1 else 0)):
        folder, key = path.parts[:depth], partial(_folder, depth)
        if near := logs[bisect_left(logs, folder, key=key) : bisect_right(logs, folder, key=key)]:
            return near
    return logs


def _folder(depth: int, log: _OnDisk) -> tuple[str, ...]:
    return log.path.parts[:depth]
