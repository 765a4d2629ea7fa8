"""Takes secrets out of what was read from a real log.

The rules judge the log as it is. An `Audit` then keeps only what a `Redactor` has copied, and every
report is made from an `Audit`, so no report has to be careful.

Text is of three kinds:

- names (members, tools, paths, task subjects) are kept, with any credential in them masked;
- free text (messages, prompts, replies, patterns, a command's arguments) becomes `...`, or with
  `show_text` is treated as a name;
- files' contents and tools' results are never kept.

A field is free text unless it is listed here, so a new kind of event is safe from the start. The
messages of findings and notes are our own sentences around names, and are treated as names.
"""

import re
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from enum import Enum
from pathlib import Path
from typing import Any

from msgspec import Struct

from ..core import events as ev
from ..credentials import masked
from ..logs.reader import Place
from ..omissions import Omission
from ..rules.base import Finding

HIDDEN = "..."

_NAMES = frozenset(
    {
        *("actor", "member", "sender", "to", "owner", "model", "agent_type", "skill", "skills"),
        *("id", "task", "subject", "blockers", "scopes", "path", "paths", "reads", "verb"),
        *("tool", "name", "code", "type"),
        # The arguments of tools that are not just spelt as one of the above.
        *("task_id", "taskId", "addBlockedBy", "addBlocks", "action", "status", "target"),
        *("file_path", "team_name", "task_name"),
    }
)
_CONTENTS = frozenset({"old", "new", "result"})
_HARMLESS = (Enum, int, float)
_PROGRAM = re.compile(
    r"""\s*(?:\w+=(?:"[^"\\`$]*"|'[^']*'|[^\s"'\\`$(])*+\s+)*+([\w./~+-]+)(\s*\Z|\s)"""
)
# A host names a log and up to three folders above it. The rest of the path is the user's choice.
_HOST_NAMED_PARTS = 4


class Redactor:
    """Makes safe copies of one team's data.

    Masks are numbered, so that two members or files whose names are masked stay two.
    """

    def __init__(self, *, show_text: bool = False) -> None:
        self._show_text = show_text
        self._numbers: dict[str, int] = {}  # by credential
        self._masked: dict[str, str] = {}  # most names recur many times
        self._paths: dict[Path, Path] = {}

    def mask(self, text: str) -> str:
        """The text without whatever looks like a credential."""
        if text not in self._masked:
            self._masked[text] = masked(text, self._numbered_mask)
        return self._masked[text]

    def _numbered_mask(self, credential: str) -> str:
        return f"[masked-{self._numbers.setdefault(credential, len(self._numbers) + 1)}]"

    def path(self, log: Path) -> Path:
        if log not in self._paths:
            given, named = log.parts[:-_HOST_NAMED_PARTS], log.parts[-_HOST_NAMED_PARTS:]
            self._paths[log] = Path(*given, *map(self.mask, named))
        return self._paths[log]

    def place(self, place: Place) -> Place:
        return Place(self.path(place.path), place.line)

    def places(self, places: Mapping[int, Place]) -> Mapping[int, Place]:
        """As a rule no file's name holds a credential, and then nothing has to be copied."""
        logs = {id(place.path): place.path for place in places.values()}.values()
        if all(self.path(log) == log for log in logs):
            return places
        return {step: self.place(place) for step, place in places.items()}

    def finding(self, finding: Finding) -> Finding:
        return replace(
            finding,
            actor=self.mask(finding.actor),
            message=self.mask(finding.message),
            causes=tuple((step, self.mask(note)) for step, note in finding.causes),
        )

    def omission(self, omission: Omission) -> Omission:
        path = omission.path and self.path(omission.path)
        return replace(omission, message=self.mask(omission.message), path=path)

    def events(self, events: list[ev.Event]) -> list[ev.Event]:
        copies: dict[int, Any] = {}
        return [self._copy(event, "", copies) for event in events]

    def _copy(self, value: Any, field: str, copies: dict[int, Any]) -> Any:
        """`field` is what the value is called. `copies` keeps shared objects shared."""
        if field in _CONTENTS:
            return None
        if value is None or isinstance(value, _HARMLESS):
            return value
        if isinstance(value, str):
            return self._text(value, field)
        if isinstance(value, Struct):
            return copies.get(id(value)) or self._copy_fields(value, copies)
        if isinstance(value, ev.Task):
            return ev.Task(*(self._copy(getattr(value, key), key, copies) for key in value._fields))
        if isinstance(value, Mapping):
            # The keys inside an argument are the model's choice, so they vouch for nothing.
            trusted = value.keys() if field == "args" else {"type"}
            return {
                self.mask(key): self._copy(item, key if key in trusted else "", copies)
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return type(value)(self._copy(item, field, copies) for item in value)
        return None

    def _copy_fields(self, value: Struct, copies: dict[int, Any]) -> Any:
        # A call and its refusal refer to each other, so the copy is known before it is filled.
        safe = copies[id(value)] = copy(value)
        for part in value.__struct_fields__:
            item = getattr(value, part)
            is_plain = item is None or (type(item) in (int, bool) and part not in _CONTENTS)
            if not is_plain:
                setattr(safe, part, self._copy(item, part, copies))
        return safe

    def _text(self, text: str, field: str) -> str:
        if self._show_text or field in _NAMES or not text:
            return self.mask(text)
        return self.mask(_program_of(text)) if field in ("command", "cmd") else HIDDEN


def _program_of(command: str) -> str:
    """`KEY=1 make deploy` gives `make ...`. A command with a less plain start is all hidden."""
    match = _PROGRAM.match(command)
    if match is None:
        return HIDDEN
    return match[1] if match.end() == len(command) else f"{match[1]} {HIDDEN}"
