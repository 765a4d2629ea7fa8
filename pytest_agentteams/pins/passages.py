"""A skill's Markdown as the passages that a pin can hold."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import InputError
from ..skills.files.markdown import CELL, COMMENT, Block, Page, per_page

_LIST_NUMBER = re.compile(r"^[\s>]*\d+[.)]\s", re.MULTILINE)


@dataclass(frozen=True)
class Passage:
    """A paragraph, a list item's own text, a table row or a code block."""

    file: str  # relative to the skill's folder
    lines: range
    under: tuple[str, ...]  # the headings above it, outermost first
    text: str

    @property
    def place(self) -> str:
        return f"{self.file}:{self.lines.start}"

    @cached_property
    def wording(self) -> str:
        return wording(self.text)

    @cached_property
    def letters(self) -> str:
        return letters(self.text)


def wording(text: str) -> str:
    """The text without its white space, since Chinese or Thai can be wrapped inside a word."""
    return "".join(unicodedata.normalize("NFC", text).split())


def is_letter(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN"


def letters(text: str) -> str:
    """What is left to find a quote by, whether it was copied from the source or from a page."""
    return "".join(filter(is_letter, wording(text).casefold()))


@per_page
def passages_of(page: Page, file: str) -> list[Passage]:
    title = cache(_title)
    return [
        Passage(file, range(block.first, block.last + 1), tuple(map(title, block.headings)), text)
        for block in page.blocks
        if block.kind not in ("heading", "comment") and (text := _text(block))
    ]


def _title(heading: str) -> str:
    return " ".join(COMMENT.sub("", heading).split())


def _text(block: Block) -> str:
    """Code keeps a fence, so that an instruction that is turned into a sample has changed."""
    text = " ".join(block.visible.replace(CELL, " | ").split())
    return f"``` {text} ```" if block.kind == "code" else text


def quoting(quote: str, passages: Sequence[Passage]) -> list[Passage]:
    """The passages that a quote fits best: as a whole before in part, exactly before loosely."""
    exact, loose = wording(quote), letters(quote)
    if not loose:
        return []
    unnumbered = letters(_LIST_NUMBER.sub("", quote)) or loose
    return (
        [one for one in passages if exact == one.wording]
        or [one for one in passages if exact in one.wording]
        or [one for one in passages if loose in one.letters]
        or [one for one in passages if unnumbered in one.letters]
    )


def find(quote: str, passages: Sequence[Passage]) -> Passage:
    found = quoting(quote, passages)
    if not found:
        raise InputError(
            "no passage of the skill has this quote; "
            "quote from one paragraph, list item, table row or code block, and not from a heading"
        )
    if len(found) > 1:
        places = ", ".join(one.place for one in found[:5])
        raise InputError(
            f"{len(found)} passages have this quote ({places}); quote more, or use --at FILE:LINE"
        )
    return found[0]
