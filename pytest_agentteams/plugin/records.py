"""What a test hands to the session's reports.

A test notes its runs, skills and omissions in its stash. They then travel on pytest's reports, as
plain data, since that is all that xdist carries from a worker to the controller.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

import pytest

if TYPE_CHECKING:
    from ..omissions import Omission

Record = dict[str, Any]

RUNS = pytest.StashKey[list[Record]]()
SKILLS = pytest.StashKey[list[Record]]()
LEFT_OUT = pytest.StashKey[list[Record]]()


def leave_out(owner: pytest.Item | pytest.Config, *omissions: Omission) -> None:
    """Note what one test left out, or with the `Config`, what collection did."""
    for omission in omissions:
        path = str(omission.path) if omission.path else None
        owner.stash.setdefault(LEFT_OUT, []).append(omission.record() | {"path": path})


def leave_out_of_test(item: pytest.Item, kind: str, message: str, weight: str) -> None:
    """Note an omission at the place of a test."""
    from ..omissions import Omission, Weight

    line = item.reportinfo()[1] if isinstance(item, pytest.Function) else None
    number = None if line is None else line + 1
    leave_out(item, Omission(kind, message, Weight(weight), item.path, number))


def skip(item: pytest.Item, why: str) -> NoReturn:
    """Skip a test whose scenario does not suit the options, and say so in the reports."""
    leave_out_of_test(item, "scenario", f"not played, as {why}", "note")
    pytest.skip(why)


def take(item: pytest.Item) -> Record:
    """All that the test has noted since this was last called."""
    taken: Record = {"path": str(item.path)}
    for name, key in (("runs", RUNS), ("skills", SKILLS), ("left_out", LEFT_OUT)):
        taken[name] = item.stash.get(key, [])
        item.stash[key] = []
    return taken
