"""What the reference Lead and teammates write to each other. It is plain text, as a model's is."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

NOTE = "Note: "  # a line that cites tasks without ordering them
UNDO = "Undo: "  # a line that names a file to put back
ROUND = "Round: "  # a line that says which round of a review is ordered
UNDONE = "Undone."
PING = f"{NOTE}nothing new; I am only making sure that you have read your mail."

_SKILL = re.compile(r"""skill\W+(?:name\W+)?["'`]([\w:-]+)["'`]""", re.IGNORECASE)
_CHANGED = "Changed: "
_FINDING = "Finding: "


class ReportKind(StrEnum):
    """The word in a report that says how the task went."""

    DONE = "DONE"
    BLOCKED = "BLOCKED"
    FAILED = "FAILED"
    STUCK = "STUCK"
    QUESTION = "QUESTION"
    BACKUP = "BACKUP"
    NEEDS_REVISION = "NEEDS_REVISION"
    REJECT = "REJECT"


FAILED_REVIEW = (ReportKind.NEEDS_REVISION, ReportKind.REJECT)
_REPORT = re.compile(rf"(.+?): ({'|'.join(ReportKind)})\b(?: \| (.*))?")


class Report(Struct, frozen=True):
    """A worker's report: `task-3: DONE | detail`, then a `Changed: path` line for each file.

    A review that does not pass has a `Finding: path` line for each file that is at fault.
    """

    about: str
    kind: ReportKind
    detail: str = ""
    changed: tuple[str, ...] = ()
    faulty: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = [f"{self.about}: {self.kind}" + (f" | {self.detail}" if self.detail else "")]
        lines += [_CHANGED + path for path in self.changed]
        lines += [_FINDING + path for path in self.faulty]
        return "\n".join(lines)

    @classmethod
    @lru_cache(maxsize=1024)  # the runs of a search say the same things
    def parse(cls, text: str) -> "Report | None":
        match = _REPORT.match(text)
        if match is None:
            return None
        changed, faulty = tuple(listed(_CHANGED, text)), tuple(listed(_FINDING, text))
        return cls(match[1], ReportKind(match[2]), match[3] or "", changed, faulty)


def listed(label: str, text: str) -> list[str]:
    """What follows `label` on each line that starts with it."""
    if label not in text:
        return []
    return [line.removeprefix(label) for line in text.split("\n") if line.startswith(label)]


def number_after(label: str, text: str) -> int | None:
    return next((int(value) for value in listed(label, text) if value.isdecimal()), None)


class Order(NamedTuple):
    """What a message asks of a teammate."""

    work: str  # the lines whose task ids ask for work
    undo: tuple[str, ...]
    round_number: int | None

    @classmethod
    @lru_cache(maxsize=1024)
    def parse(cls, text: str) -> "Order":
        work = (line for line in text.split("\n") if not line.startswith((NOTE, UNDO)))
        return cls("\n".join(work), tuple(listed(UNDO, text)), number_after(ROUND, text))


def undo(stray: Iterable[str]) -> str:
    return "\n".join(["Stop: you wrote outside your scope.", *(UNDO + path for path in stray)])


def load_first(skill: str) -> str:
    return f'First load the skill "{skill}".'


def skill_asked_for(prompt: str) -> str | None:
    match = _SKILL.search(prompt)
    return match[1] if match else None
