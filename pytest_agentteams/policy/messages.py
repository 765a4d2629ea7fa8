"""What the reference Lead and teammates write to each other. It is plain text, as a model's is."""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

NOTE = "Note: "  # a line that cites tasks without ordering them
UNDO = "Undo: "  # a line that names a file to put back
UNDONE = "Undone."
PING = f"{NOTE}nothing new; I am only making sure that you have read your mail."

_SKILL = re.compile(r"""skill\W+(?:name\W+)?["'`]([\w:-]+)["'`]""", re.IGNORECASE)
_CHANGED = "Changed: "


class Word(StrEnum):
    DONE = "DONE"
    BLOCKED = "BLOCKED"
    FAILED = "FAILED"
    STUCK = "STUCK"
    QUESTION = "QUESTION"
    BACKUP = "BACKUP"


_REPORT = re.compile(rf"(.+?): ({'|'.join(Word)})\b(?: \| (.*))?")


class Report(NamedTuple):
    """`task-3: DONE | detail`, then a `Changed: path` line per file."""

    about: str
    word: Word
    detail: str = ""
    changed: tuple[str, ...] = ()

    def __str__(self) -> str:
        headline = f"{self.about}: {self.word}" + (f" | {self.detail}" if self.detail else "")
        return "\n".join([headline, *(_CHANGED + path for path in self.changed)])

    @classmethod
    def parse(cls, text: str) -> "Report | None":
        if match := _REPORT.match(text):
            return cls(match[1], Word(match[2]), match[3] or "", tuple(listed(_CHANGED, text)))
        return None


def listed(label: str, text: str) -> list[str]:
    lines = text.split("\n") if label in text else ()
    return [line.removeprefix(label) for line in lines if line.startswith(label)]


def orders(text: str) -> str:
    """The part of a message whose task ids ask for work."""
    return "\n".join(line for line in text.split("\n") if not line.startswith((NOTE, UNDO)))


def undo(stray: Iterable[str]) -> str:
    return "\n".join(["Stop: you wrote outside your scope.", *(UNDO + path for path in stray)])


def load_first(skill: str) -> str:
    return f'First load the skill "{skill}".'


def skill_asked_for(prompt: str) -> str | None:
    match = _SKILL.search(prompt)
    return match[1] if match else None
