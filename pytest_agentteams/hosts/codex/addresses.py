"""Agents' addresses, which are paths: the Lead is `/root`, and its child `ada` is `/root/ada`."""

import re

from ...core.events import LEAD, USER

ROOT = "/root"
THREAD_ID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_NAME = re.compile(r"[a-z0-9_]+")


def name_problem(name: str) -> str | None:
    if not name:
        return "a name must not be empty"
    if name in ("root", ".", ".."):
        return f"the name `{name}` is reserved"
    if "/" in name:
        return "a name must not contain a slash"
    if not _NAME.fullmatch(name):
        return "a name can have only lowercase letters, digits and underscores"
    return None


def path_problem(target: str) -> str | None:
    if not target:
        return "an agent path must not be empty"
    names = target.split("/")
    if target.startswith("/"):
        if names[1] != "root" and target != "/morpheus":
            return f"an absolute agent path must start with {ROOT}"
        names = names[2:]
    if target.endswith("/"):
        return "an agent path must not end with a slash"
    return next(filter(None, map(name_problem, names)), None)


def resolved(caller: str, target: str) -> str:
    """A relative path starts from the caller's own, so a bare name never means a sibling."""
    return target if target.startswith("/") else f"{caller}/{target}"


def member_at(path: str) -> str:
    """What events call an agent. A child named `lead` or `user` keeps its whole path."""
    if path == ROOT:
        return LEAD
    name = path.removeprefix(f"{ROOT}/")
    return path if name in (LEAD, USER) else name


def path_of(member: str) -> str:
    return ROOT if member == LEAD else resolved(ROOT, member)


def parent_of(member: str) -> str:
    return member_at(path_of(member).rpartition("/")[0])
