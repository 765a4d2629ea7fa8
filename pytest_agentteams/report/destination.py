"""Where a report goes. It may replace an earlier report of ours, and no other file.

With its file name forgotten, `--agentteams-html` takes the next argument, which is often a test.
"""

import json
from pathlib import Path

from ..errors import InputError
from ..files import usable_paths, write_text

_PAGE_START = b"<!doctype html>"
_PAGE_MARK = b'<meta name="generator" content="pytest-agentteams">'
_HEAD_SIZE = 1024  # bytes, within which a page has its mark


@usable_paths()
def check_destination(path: Path) -> None:
    """Raise `InputError` unless a report can go here. Call it before the work, to fail early."""
    if not path.exists():
        nearest = next(folder for folder in path.absolute().parents if folder.exists())
        if not nearest.is_dir():
            raise InputError(f"a report cannot go here, since {nearest.name} is no folder", path)
    elif not path.is_file():
        raise InputError("this is not a regular file; give the report a file name", path)
    elif not _may_replace(path):
        problem = "this file is not an agentteams report, so it will not be replaced"
        raise InputError(f"{problem}; give the report another name", path)


def write_report(path: Path, text: str) -> None:
    check_destination(path)
    write_text(path, text)


def _may_replace(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_HEAD_SIZE)
    if not head:  # as `mktemp` leaves it; but an empty `__init__.py` means something
        return path.suffix != ".py"
    if head.startswith(_PAGE_START):
        return _PAGE_MARK in head
    return head.startswith(b"{") and _is_json_report(path)


def _is_json_report(path: Path) -> bool:
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        return False
    return {"version", "runs", "skills"}.issubset(data)
