"""Finds where a page states a fact about the host, as opposed to denying it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..files.markdown import Block, Page
from . import wording
from .context import TextContext

_DENIAL_BEFORE = (
    r"(?i)\b(?:no|not|never|nor|without|nicht|kein\w*)\s+(?:[\w`]+\s+){0,2}$|(?:没有|不再\w*) $"
)
_DENIAL_AFTER = (
    r"\W*(?:\w+ ){0,2}(?:does ?n.?.?t exist|no longer|(?:is )?never|(?:was|is) (?:removed|gone))"
    r"|\W*(?:不存在|已移除)"
)
OF_ERRORS = r"(?i)error|refus|reject|fail|\bcodes?\b|错误|報錯|エラー|오류|에러|fehler|erreur"


class Statement(NamedTuple):
    """Some words of a page that it does not deny."""

    text: str
    block: Block
    line: int
    around: str  # the rest of their sentence


def statements(page: Page, pattern: re.Pattern[str]) -> Iterator[Statement]:
    """The matches of a pattern. If it has groups, the last that matched stands for the whole.

    A fact is stated even in "never resend on X", so it takes a denial of X itself.
    """
    for block in page.blocks:
        context = TextContext(block)
        for match in pattern.finditer(block.visible):
            start, end = match.span(match.lastindex or 0)
            before, after = context.sentence(start, end)
            is_denied = (
                context.label_against(start)
                or wording.HISTORY.search(before + after)
                or re.search(_DENIAL_BEFORE, before[-40:].rstrip("`* ") + " ")
                or re.match(_DENIAL_AFTER, after)
            )
            if not is_denied:
                text = block.visible[start:end]
                yield Statement(text, block, block.line_at(start), f"{before} {after}")


def stated_codes(page: Page, code: str) -> Iterator[Statement]:
    """The words that match the pattern `code`, unless they are part of a variable or a path."""
    return statements(page, re.compile(rf"(?<![\w$<{{/])(?:{code})(?![\w=>}}*]|\.\w)", re.ASCII))
