"""Who is on the team, and under which conversation id."""

import re
from typing import NamedTuple

from ...core.events import LEAD, USER
from ..toolkit import free_name
from .catalogue import refusal

CAPTAIN = "captain"
_RESERVED = (LEAD, CAPTAIN, USER)


class Subagent(NamedTuple):
    """A teammate: who spawned it, and the role that it was given."""

    parent: str
    role: str


def slug(role: str) -> str:
    return "-".join(re.findall(r"\w+", role.lower()))


def name_problem(name: str) -> str | None:
    if name in _RESERVED:
        return "this name is reserved; the Captain is `lead`"
    return None if name == slug(name) else "use lower-case words joined by hyphens"


class Roster:
    """The subagents that are alive, by conversation id."""

    def __init__(self) -> None:
        self.active: dict[str, Subagent] = {}
        self._used: set[str] = set()

    def add(self, parent: str, role: str) -> str:
        """Real ids are opaque. Ours come from the role, so that a scenario can name them."""
        name = free_name(slug(role), lambda name: name in self._used or name in _RESERVED)
        self._used.add(name)
        self.active[name] = Subagent(parent, role)
        return name

    def find(self, given: str, *, or_planned: bool = False) -> str:
        """Until someone is spawned, a role can be `planned`: the plan comes before the team."""
        name = slug(given)
        if name in (LEAD, CAPTAIN):
            return LEAD
        if name in self.active or (name and or_planned and not self._used):
            return name
        raise refusal("UNKNOWN_MEMBER", f'"{given}" is not on the team')

    def descendants(self, name: str) -> list[str]:
        found = {name: None}
        for child, subagent in self.active.items():  # a parent comes before its children
            if subagent.parent in found:
                found[child] = None
        return list(found)[1:]
