"""The errors that users' input can raise, and help with wording them."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

_LONGEST_NAME = 200  # comparing two texts takes quadratic time


class InputError(Exception):
    """A file, name or option cannot be used. Shown without a traceback."""

    def __init__(
        self, message: str, path: Path | str | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.path, self.line) if part is not None)
        return f"{place} {self.message}".lstrip()


class NotStageableError(Exception):
    """A run needs something that a real runtime cannot be made to do. It has no verdict."""


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """Say that `name` is not one of `known`, and offer the nearest."""
    names = list(known)
    if isinstance(name, str) and len(name) > _LONGEST_NAME:
        name = f"{name[:_LONGEST_NAME]}..."
    if not names:
        return f"unknown {what} {name!r}; there are none here"
    close = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    if close:
        return f"unknown {what} {name!r}; did you mean {close[0]!r}?"
    more = ", ..." if len(names) > 12 else ""
    return f"unknown {what} {name!r}; choose from {', '.join(names[:12])}{more}"


def canonical(name: str) -> str:
    """Spell one of our own names as we do, however it was typed."""
    return name.strip().lower().replace("_", "-")


def pick(what: str, name: str, known: Iterable[str]) -> str:
    """Return the one of our own names that `name` spells."""
    names = list(known)
    if canonical(name) not in names:
        raise InputError(unknown(what, name, names))
    return canonical(name)
