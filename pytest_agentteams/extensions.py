"""Hosts, rules and checks that other packages add through entry points."""

import os
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any


@cache
def extensions(kind: str) -> tuple[Any, ...]:
    points = [point for point in _installed() if point.group == f"agentteams.{kind}"]
    return tuple(point.load() for point in sorted(points, key=lambda point: point.name))


@cache
def _installed() -> list[Any]:
    """Importing `importlib.metadata` is a tenth of a cold check, and most users add nothing."""
    if not _may_be_any():
        return []
    from importlib.metadata import entry_points

    points = entry_points()
    return [point for group in points.groups for point in points.select(group=group)]


def _may_be_any() -> bool:
    finders = [finder for finder in sys.meta_path if hasattr(finder, "find_distributions")]
    places = [Path(place) for place in sys.path if os.path.exists(place)]  # noqa: PTH110
    has_archives = any(place.is_file() or place.suffix == ".egg" for place in places)
    if finders != [PathFinder] or has_archives:
        return True  # only the library can look there
    files = (file for place in places for file in place.glob("*-info/entry_points.txt"))
    return any(b"[agentteams." in file.read_bytes() for file in files)
