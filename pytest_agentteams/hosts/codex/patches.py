"""The patch language of `apply_patch`. Whatever is wrong with a patch raises `ValueError`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

BEGIN, END = "*** Begin Patch", "*** End Patch"
_HEADER = re.compile(r"\*\*\* (Add|Update|Delete) File: (.+)")
_MOVE = "*** Move to: "
_END_OF_FILE = "*** End of File"
_MARKS = {"Add": ("+",), "Update": ("+", "-", " ", "@@", _END_OF_FILE), "Delete": ()}


@dataclass
class Change:
    """What a patch does to one file."""

    action: str  # Add, Update or Delete
    path: str
    destination: str  # another path, if the file is moved
    lines: list[str] = field(default_factory=list)  # with their marks

    def marked(self, mark: str) -> str:
        return "".join(f"{line[1:]}\n" for line in self.lines if line.startswith(mark))


@dataclass
class _Hunk:
    """Lines to replace, somewhere after the line `anchor`."""

    anchor: str = ""
    old: list[str] = field(default_factory=list)
    new: list[str] = field(default_factory=list)
    is_at_end: bool = False


def adding(path: str, text: str) -> str:
    lines = (f"+{line}" for line in text.splitlines())
    return "\n".join([BEGIN, f"*** Add File: {path}", *lines, END])


def parse(patch: str) -> list[Change]:
    lines = re.split(r"\r?\n", patch.strip())
    if len(lines) < 3 or (lines[0].strip(), lines[-1].strip()) != (BEGIN, END):
        raise ValueError(f"invalid patch: put some change between `{BEGIN}` and `{END}`")
    changes: list[Change] = []
    for number, line in enumerate(lines[1:-1], 2):
        action = changes[-1].action if changes else "Delete"
        if header := _HEADER.fullmatch(line.rstrip()):
            changes.append(Change(header[1], header[2], header[2]))
        elif action == "Update" and line.startswith(_MOVE):
            changes[-1].destination = line.removeprefix(_MOVE)
        elif (line or " ").startswith(_MARKS[action]):
            changes[-1].lines.append(line or " ")
        else:
            raise ValueError(f"invalid hunk: line {number} is no header and no marked line")
    if any(change.action == "Update" and not change.lines for change in changes):
        raise ValueError("invalid hunk: an update has no lines")
    return changes


def updated(text: str, change: Change) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    start = 0
    for hunk in _hunks(change.lines):
        if hunk.anchor:
            start = _find([hunk.anchor], lines, start) + 1
        if not hunk.old:
            lines += hunk.new
            continue
        if hunk.is_at_end:
            start = max(start, len(lines) - len(hunk.old))
        start = _find(hunk.old, lines, start)
        lines[start : start + len(hunk.old)] = hunk.new
        start += len(hunk.new)
    return "".join(f"{line}\n" for line in lines)


def _hunks(lines: Sequence[str]) -> list[_Hunk]:
    hunks = [_Hunk()]
    for line in lines:
        if line.startswith("@@"):
            hunks.append(_Hunk(line[2:].strip()))
        if line == _END_OF_FILE:
            hunks[-1].is_at_end = True
        if line[0] in " -":
            hunks[-1].old.append(line[1:])
        if line[0] in " +":
            hunks[-1].new.append(line[1:])
    return hunks


def _find(wanted: list[str], lines: list[str], start: int) -> int:
    """Where some lines are. If nowhere exactly, space around them is overlooked."""
    for tidy in (str, str.strip):
        text = "\n".join(["", *map(tidy, lines[start:]), ""])
        found = text.find("\n".join(["", *map(tidy, wanted), ""]))
        if found >= 0 and start < len(lines):
            return start + text.count("\n", 0, found)
    raise ValueError("Failed to find the lines that the patch changes")
