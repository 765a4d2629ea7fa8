"""Versions of a host: their order, and the one way to find the version that a label asks for."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from .errors import InputError


class Versioned(Protocol):
    """What we know of one version of a host, which can stand for other versions too."""

    @property
    def label(self) -> str: ...

    @property
    def version(self) -> str: ...

    @property
    def covers(self) -> Callable[[str], bool]: ...


V = TypeVar("V", bound=Versioned)


def find_version(label: str, known: Sequence[V], kind: str) -> tuple[V, str]:
    """The first of `known`, newest first, that covers `name` or `name@version`.

    With it comes the version that was asked for, if that is another than the one found. A series
    such as `2.1` asks for its newest release.
    """
    asked = label.partition("@")[2].strip()
    for found in known:
        if not asked or found.covers(asked):
            is_same = not asked or f"{found.version}.".startswith(f"{asked}.")
            return found, "" if is_same else asked
    labels = ", ".join(found.label for found in known)
    raise InputError(f"no {kind} covers {label!r}; choose from {labels}")


def numbers(version: str) -> tuple[int, ...]:
    """A version as a key to compare by, which is empty if it is not of the form 1.2 or 1.2.3.

    Without its last number, it stands for the newest of that series.
    """
    match = re.fullmatch(r"(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?", version, re.ASCII)
    return tuple(map(int, match.groups("9" * 9))) if match else ()
