"""Claude Code's own events, which are about its hooks and plans."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from ...core.events import Event

APPROVED, REJECTED = "[Plan Approved]", "[Plan Rejected]"  # how the answer to a plan begins


class Verdict(StrEnum):
    """What the host makes of a hook's answer."""

    PASSED = "passed"
    REFUSED = "refused"
    STOPPED = "stopped"  # it answered `continue: false`
    FAILED = "failed"  # it exited with neither 0 nor 2, which passes
    TIMED_OUT = "timed-out"  # which passes too


class HookRan(Event):
    """A hook has answered about something that the actor did."""

    event: str
    command: str
    verdict: Verdict
    text: str = ""  # its reason, or what it wrote on stderr
    stdin: Mapping[str, Any] = {}  # less the session's fields

    unprinted = ("stdin",)


class HookSkipped(Event):
    """A hook in a frontmatter would have run, were the actor not a teammate."""

    event: str
    command: str
    file: str
