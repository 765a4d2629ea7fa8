# ruff: noqa: RUF001 (skills are written in many scripts)
"""A page as plain sentences, for the checks that read what a skill says and not what it calls.

Such a check works in three steps, from cheap to costly:

1. `sentences(page, topic)` gives the few sentences that hold a keyword. No pattern has run yet.
2. The check's patterns pick out those of the right kind. They are written in lower case, for text
   with no Markdown in it. A sentence is short, so no pattern can take long on a long line.
3. `Sentence.asserts` leaves out what is negated, asked, dated or shown as a mistake.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from ..files.markdown import Block, Page, in_force, per_page
from ..findings import Place
from . import labels, negation, wording
from .context import TextContext

MAX_SENTENCE = 500  # characters; a longer one is read in pieces

# Parts of patterns that many checks share.
MEMBER = (
    r"\b(?:team-?mates?|workers?|members?|agents?|(?:review|implement|test|check|verifi)ers?)\b"
)
LEAD = r"\b(?:(?:team[ -])?lead(?:er)?|orchestrator|coordinator)\b"
DURATION = (
    r"(?<![\w.#-])(?:\d{1,5} ?(?:s|secs?|seconds?|mins?|minutes?|hours?)\b|\d{1,5} ?[秒分초분])"
)

# No sentence ends at "e.g." or at the number of a step. The sign comes first, which is quicker.
_END = r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!^\d\.)(?<!\s\d\.)[*_\"')]{0,3}(?=\s|$)|[。！？]"
# In a fence, a line that starts with a small letter goes on with the sentence above it.
_END_IN_CODE = rf"{_END}|\n(?![ \t]{{0,40}}[a-z]{{1,20}} [a-z])"
_ASCII = bytes(range(128))
_RUN = re.compile(r"[a-z0-9_]+|[^\0-\x7f]+")
_DENIES_OBJECT = r" (?:neither|nothing|none|no (?:order|dependenc|blocker|owner|scope|lock))"
_DENIES = r"\b(?:nothing|myth|misconception|assum(?:ing|ption)|expecting|believing)\b[^,;:—]*$"


@dataclass(eq=False)
class Sentence:
    """A sentence of a paragraph or a code block, or a table's row as far as its first full stop."""

    page: Page
    block: Block
    start: int  # in the block
    source: str  # with its Markdown

    @cached_property
    def plain(self) -> str:
        """On one line, without backticks or asterisks."""
        return " ".join(_without_markup(self.source).split())

    @cached_property
    def text(self) -> str:
        """`plain`, in lower case."""
        return self.plain.lower()

    @cached_property
    def setting(self) -> str:
        """`text`, after the heading, lead-in and columns that say what it is about."""
        block = self.block
        lead_in = block.lead_in.visible[-200:] if block.lead_in else ""
        above = " ".join([*block.headings[-1:], lead_in, *block.columns])[-MAX_SENTENCE:]
        return f"{_without_markup(above).lower()} {self.text}"

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text))

    def asserts(self, pattern: str) -> Place | None:
        """Where the sentence has these words and means them. Keep the pattern to the predicate."""
        for found in re.finditer(pattern, self.text):
            offset = self._offset(found.start())
            if not self._is_disowned(found, offset):
                return Place.at_line(self.page, self.block.line_at(offset))
        return None

    def _is_disowned(self, found: re.Match[str], offset: int) -> bool:
        before, after = self.text[: found.start()], self.text[found.end() :]
        own_cell = before.rpartition("│")[2]
        return bool(
            self.text.endswith("?")
            or re.search(_DENIES, own_cell)
            or re.match(_DENIES_OBJECT, after)
            or negation.governing(own_cell, found[0] + after)
            or labels.rejects(after)
            or labels.is_outdated(before, after)
            or wording.GONE.search(self.text)
            or context_of(self.page, self.block).label_against(offset)
        )

    def _offset(self, index: int) -> int:
        """Where the word at an index of `text` starts in the block."""
        starts = [word.start() for word in re.finditer(r"\S+", self.source) if word[0].strip("`*")]
        return self.start + starts[self.text.count(" ", 0, index)]


def sentences(page: Page, topic: str) -> Iterator[Sentence]:
    """Those that hold a keyword. `topic` lists the keywords, in lower case, with `|` between."""
    keywords = list(_keywords_in(page, topic))
    for block in _blocks_with(page, keywords):
        for sentence in sentences_of(page, block):
            source = sentence.source.lower()
            if any(keyword in source for keyword in keywords):
                yield sentence


def mentions(page: Page, topic: str) -> bool:
    """Whether a page holds any keyword, in any sense."""
    return any(_keywords_in(page, topic))


def _keywords_in(page: Page, topic: str) -> Iterator[str]:
    """Most are absent, which a page's digest shows in a fraction of the time that its text does."""
    digest = _digest(page)
    return (word for word, part in _keywords(topic) if part in digest and word in _lowered(page))


@lru_cache(maxsize=512)
def _keywords(topic: str) -> list[tuple[str, str]]:
    """Each with its longest part that a digest would keep whole."""
    return [(word, max(_RUN.findall(word), key=len, default="")) for word in topic.split("|")]


@per_page
def _digest(page: Page) -> str:
    """Each of its ASCII words once, and then all its other letters, in lower case."""
    others = page.text.encode(errors="replace").translate(None, _ASCII).decode()
    return " ".join([*page.words, others]).lower()


@per_page
def _lowered(page: Page) -> str:
    return page.text.lower()


@per_page
def sentences_of(
    page: Page, block: Block, start: int = 0, stop: int | None = None
) -> list[Sentence]:
    """Those of a block, or of the part of it between two offsets."""
    text = _in_force(page, block)
    stop = len(text) if stop is None else stop
    ends = re.compile(_END_IN_CODE if block.kind == "code" else _END).finditer(text, start, stop)
    found = []
    for end in [*(match.end() for match in ends), stop]:
        for piece in range(start, end, MAX_SENTENCE):
            found.append(Sentence(page, block, piece, text[piece : min(end, piece + MAX_SENTENCE)]))
        start = end
    return found


def _without_markup(text: str) -> str:
    return text.replace("`", "").replace("*", "")


def _blocks_with(page: Page, keywords: list[str]) -> list[Block]:
    """One search of the whole page is much quicker than one of each block."""
    indexes = set()
    for keyword in keywords:
        text, ends = _joined(page)
        at = text.find(keyword)
        while at >= 0:
            index = bisect_right(ends, at)
            indexes.add(index)
            at = text.find(keyword, ends[index])
    return [page.blocks[index] for index in sorted(indexes)]


@per_page
def _joined(page: Page) -> tuple[str, list[int]]:
    """The text of all blocks in lower case, and where each ends in it."""
    texts = [block.text.lower() + "\0" for block in page.blocks]
    return "".join(texts), list(accumulate(map(len, texts)))


@per_page
def _in_force(page: Page, block: Block) -> str:
    return in_force(block.visible)


@per_page
def context_of(page: Page, block: Block) -> TextContext:
    return TextContext(block)
