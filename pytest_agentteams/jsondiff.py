"""Finds the places at which two JSON values differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

ABSENT = "(absent)"  # stands for the value of a key that only the other side has


class Mismatch(NamedTuple):
    """One place, such as `result.tasks[0].id`, with what each side has there."""

    path: str
    left: Any
    right: Any


def mismatches(left: Any, right: Any, path: str = "") -> Iterator[Mismatch]:
    """The innermost differences, after any list that differs in length.

    As in JSON, 1.0 is 1 and `true` is not.
    """
    if isinstance(left, dict) and isinstance(right, dict):
        for key in left | right:
            inner = f"{path}.{key}" if path else key
            if key in left and key in right:
                yield from mismatches(left[key], right[key], inner)
            else:
                yield Mismatch(inner, left.get(key, ABSENT), right.get(key, ABSENT))
    elif isinstance(left, list) and isinstance(right, list):
        if len(left) != len(right):
            yield Mismatch(path, left, right)
        for index in range(min(len(left), len(right))):
            yield from mismatches(left[index], right[index], f"{path}[{index}]")
    elif left != right or isinstance(left, bool) != isinstance(right, bool):
        yield Mismatch(path, left, right)
