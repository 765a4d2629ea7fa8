"""Hosts, rules and checks that other packages add through entry points."""

from functools import cache
from importlib.metadata import entry_points
from typing import Any

_installed = cache(entry_points)  # each call reads a file of every installed package


@cache
def extensions(kind: str) -> tuple[Any, ...]:
    points = _installed().select(group=f"agentteams.{kind}")
    return tuple(point.load() for point in sorted(points, key=lambda point: point.name))
