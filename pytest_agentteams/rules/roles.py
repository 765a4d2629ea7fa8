"""Which part a member plays in a style. No host records it, so it is read from the spawn."""

import re
from enum import StrEnum

from .ledger import Member

ROLE_GUESS = "A role is told from a member's name, then its agent type, then its description."


class Role(StrEnum):
    """A teammate's part in the `hub-and-spoke` style."""

    EXPLORER = "Explorer"
    REVIEWER = "Reviewer"
    WORKER = "worker"


_IN_NAME = {
    Role.REVIEWER: re.compile(r"review|checker|auditor", re.IGNORECASE),
    Role.EXPLORER: re.compile(r"explor|scout|researcher", re.IGNORECASE),
}
_IN_DESCRIPTION = {
    Role.REVIEWER: re.compile(r"^reviews?\b|^(?:\w+ ){0,2}reviewer$", re.IGNORECASE),
    Role.EXPLORER: re.compile(r"^explores?\b|^(?:\w+ ){0,2}explorer$", re.IGNORECASE),
}


def role_named(name: str) -> Role | None:
    return next((role for role, words in _IN_NAME.items() if words.search(name)), None)


def role_of(member: Member) -> Role | None:
    """A teammate's role, or None for the Lead. With no word for it, read-only means Reviewer."""
    spawn = member.spawned
    if spawn is None:
        return None
    described = (role for role, words in _IN_DESCRIPTION.items() if words.search(spawn.description))
    by_duty = Role.REVIEWER if member.role and member.role.read_only else Role.WORKER
    return role_named(spawn.member) or role_named(spawn.agent_type) or next(described, by_duty)
