"""Faults of frontmatter that several hosts share."""

from collections.abc import Iterator
from pathlib import Path

from .files.frontmatter import Frontmatter
from .files.repository import MAIN
from .findings import WARNING, Problem


def invalid_yaml(front: Frontmatter) -> Problem:
    key = front.error_key
    is_quotable = front.written.get(key) and "twice" not in front.error
    fix = f"put the value of `{key}` in quotes" if is_quotable else "correct the YAML"
    return Problem(
        "frontmatter", f"the frontmatter is not valid YAML: {front.error}", fix, key, WARNING
    )


def name_mismatch(path: Path, front: Frontmatter, winner: str) -> Iterator[Problem]:
    name = front.data.get("name")
    if path.name == MAIN and isinstance(name, str) and name != path.parent.name:
        message = f"the skill is named `{name}` in the folder `{path.parent.name}`; {winner}"
        yield Problem("name-mismatch", message, key="name", severity=WARNING)


def cut_at_comment(front: Frontmatter) -> Iterator[Problem]:
    written, value = front.written.get("description", ""), front.data.get("description")
    if isinstance(value, str) and written.startswith(f"{value} #") and "agentteams:" not in written:
        message = "an unquoted ` #` starts a comment, which cuts the description short"
        yield Problem("frontmatter", message, "put it in quotes", "description", WARNING)
