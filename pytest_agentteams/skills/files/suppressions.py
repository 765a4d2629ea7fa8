# ruff: noqa: RUF001 (skills are written in many scripts)
"""Reads `agentteams: ignore CHECK -- REASON`, in a comment on or above what it excuses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...errors import canonical
from .markdown import Block, Page, indent_of, per_page

_COMMENT = re.compile(
    r"(?:<!--|#|//)[ \t]*+agentteams:[ \t]*+ignore\b[ \t]*+"
    r"(?P<rule>\w++(?:-\w++)*+)?(?P<rest>[^\n]*+)",
    re.IGNORECASE,
)


class Suppression(NamedTuple):
    """One comment, with the lines that it covers."""

    page: Page
    line: int
    covers: range
    rule: str
    reason: str


@per_page
def suppressions_in(page: Page) -> list[Suppression]:
    return list(_suppressions(page)) if "agentteams:" in page.text.lower() else []


def _suppressions(page: Page) -> Iterator[Suppression]:
    for line, text in enumerate(page.lines[: page.front.length], 1):
        if match := _COMMENT.search(text):
            yield _suppression(page, line, range(1, page.front.length + 1), match)
    following: Block | None = None
    for block in reversed(page.blocks):
        for match in _COMMENT.finditer(block.text):
            if not block.span_at(match.start()) and (block.kind == "code" or match[0][0] == "<"):
                line = block.line_at(match.start())
                yield _suppression(page, line, _reach(block, following, match, page), match)
        following = following if block.kind == "comment" else block


def _reach(block: Block, following: Block | None, match: re.Match[str], page: Page) -> range:
    """A comment covers its own line. Alone, it covers the next block, or in code the next call."""
    line = block.line_at(match.start())
    if block.kind == "comment":
        return range(line, (following or block).last + 1)
    start = block.line_around(match.start())[0]
    if block.kind != "code" or block.text[start : match.start()].strip():
        return range(line, line + 1)
    last, indent = line + 1, indent_of(page.lines[line - 1])
    while last < block.last and indent_of(page.lines[last]) > indent:
        last += 1
    return range(line, last + 1)


def _suppression(page: Page, line: int, covers: range, match: re.Match[str]) -> Suppression:
    reason = match["rest"].partition("-->")[0].strip(" \t:—–-")
    return Suppression(page, line, covers, canonical(match["rule"] or ""), reason)
