"""Whether a quote holds in some Markdown files. Pins and the `says` of protocols both ask here.

Each file is read as one row of words, so that case, punctuation, Markdown and wrapping cannot
matter. A quote occurs where its words stand in order, with at most a few others among them. An
occurrence holds unless something outside the quote forbids it: a negation in its own clause, a
lead-in, a label or a heading. The quote holds if any occurrence does.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import pairwise, product
from typing import Literal, NamedTuple

from ..files.markdown import COMMENT, Block, Page, blank, in_force, per_page
from ..prose import negation
from ..prose.context import TextContext
from ..prose.labels import SENTENCE_END
from .passages import Passage, passages_of
from .steps import InlineSteps, Step, steps_of_blocks
from .words import WordIndex, fold, split, word_diff, words_of

Status = Literal[
    "holds",
    "forbidden",
    "no longer forbidden",
    "commented out",
    "struck through",
    "reworded",
    "cut",
]
STEP_NUMBER = re.compile(r"^[\s>#*]*(?:\d+[.)]\s|(?:step|phase) \d+\b)", re.I | re.MULTILINE)


@dataclass(frozen=True)
class Citation:
    """What became of a quote. Unless it was cut, it has a place: its own, or the nearest text's."""

    quote: str
    status: Status
    file: str = ""
    lines: range = range(0)
    text: str = ""  # what stands there now, on one line
    forbidden_by: str = ""  # the negation, lead-in or heading
    steps: tuple[Step, ...] = ()  # outermost first; see `steps.compare`

    @property
    def holds(self) -> bool:
        return self.status == "holds"

    @property
    def line(self) -> int:
        return self.lines.start or 1

    @property
    def why(self) -> str:
        """Completes "the passage …"."""
        if self.status == "forbidden":
            return f'is ruled out by "{self.forbidden_by}"'
        if self.status == "no longer forbidden":
            return "is no longer forbidden"
        return "holds" if self.holds else f"was {self.status}"

    @property
    def diff(self) -> str:
        is_there = self.status in ("holds", "forbidden", "reworded")
        return word_diff(self.quote, self.text if is_there else "")


class QuoteFinder:
    """The files that quotes are looked for in, by the names that results should give them."""

    def __init__(self, pages: Mapping[str, Page]) -> None:
        self._pages = pages

    @cached_property
    def passages(self) -> list[Passage]:
        return [found for file, page in self._pages.items() for found in passages_of(page, file)]

    def passages_at(self, citation: Citation) -> list[Passage]:
        """There are none if it lies in a heading or in the frontmatter."""
        lines = citation.lines
        return [
            passage
            for passage in self.passages
            if passage.file == citation.file
            and passage.lines.start < lines.stop
            and lines.start < passage.lines.stop
        ]

    def lines_of(self, citations: Iterable[Citation]) -> dict[str, set[int]]:
        """For every file, the lines of the passages that are cited in it."""
        lines: dict[str, set[int]] = {passage.file: set() for passage in self.passages}
        for citation in citations:
            for passage in self.passages_at(citation):
                lines[passage.file].update(passage.lines)
        return lines

    def find(self, quote: str) -> Citation:
        """The first occurrence that holds; or else the best account of why none does."""
        forbidden = None
        for citation in self.occurrences(quote):
            if citation.holds:
                return citation
            forbidden = forbidden or citation
        found = self._as_prohibition(quote) or forbidden
        return found or self._hidden(quote) or self._nearest(quote)

    def occurrences(self, quote: str) -> Iterator[Citation]:
        """Each holds or is forbidden. A looser likeness counts only if there is no closer one."""
        texts = [_text_of(page, file) for file, page in self._pages.items()]
        # A step keeps its quote when it gets another number.
        spellings = list(dict.fromkeys((quote, STEP_NUMBER.sub("", quote))))
        for search, spelling in product((_PageText.verbatim, _PageText.with_additions), spellings):
            is_found = False
            for text in texts:
                for found in search(text, spelling):
                    is_found = True
                    yield text.judge(quote, found)
            if is_found or self._hidden(spelling):
                return

    def _as_prohibition(self, quote: str) -> Citation | None:
        """The quote "Never poll" also holds where "poll" is an item under "Do not:"."""
        negative = negation.opening(quote)
        if negative is None or words_of(quote[: negative.start()]):
            return None
        action = re.sub(
            r"(?i)^[^:]{0,30}\b(?:these|this|following)\W*:", "", quote[negative.end() :]
        )
        for citation in self.occurrences(action):
            if citation.status == "forbidden":
                return replace(citation, quote=quote, status="holds", forbidden_by="")
        return None

    def _hidden(self, quote: str) -> Citation | None:
        for file, page in self._pages.items():
            text = _text_of(page, file, with_hidden=True)
            for found in text.verbatim(quote):
                is_comment = any(_is_commented_out(text.words[index]) for index in found)
                return text.cite(quote, "commented out" if is_comment else "struck through", found)
        return None

    def _nearest(self, quote: str) -> Citation:
        wanted, candidates = words_of(quote), []
        for file, page in self._pages.items():
            text = _text_of(page, file)
            if found := text.index.nearest(wanted):
                candidates.append(text.cite(quote, "reworded", text.within_blocks(found, wanted)))
        return max(
            candidates,
            key=lambda candidate: len(set(wanted).intersection(words_of(candidate.text))),
            default=Citation(quote, "cut"),
        )


class _Word(NamedTuple):
    """A word, by its offsets in its block."""

    block: Block
    start: int
    end: int
    folded: str


class _PageText:
    """The words of one file, each with its place."""

    def __init__(self, page: Page, file: str, with_hidden: bool) -> None:
        self._page = page
        self._file = file
        front = Block("code", page.front.source, 1, page.front.length, (), language="yaml")
        self._texts = {
            block: block.text if with_hidden else in_force(block.visible)
            for block in (front, *page.blocks)
        }
        self.words = [
            _Word(block, *word.span(), fold(word[0]))
            for block, text in self._texts.items()
            for word in split(text)
        ]
        self.index = WordIndex([word.folded for word in self.words])
        self._context = cache(TextContext)
        self._inline_steps = cache(partial(InlineSteps, page))

    @cached_property
    def _steps(self) -> dict[Block, tuple[Step, ...]]:
        return dict(zip(self._page.blocks, steps_of_blocks(self._page), strict=True))

    def verbatim(self, quote: str) -> Iterator[list[int]]:
        return self.index.verbatim(words_of(quote))

    def with_additions(self, quote: str) -> Iterator[list[int]]:
        sentences = list(filter(None, map(words_of, SENTENCE_END.split(in_force(quote)))))
        for found in self.index.with_additions(sentences):
            if self._is_one_statement(found, sentences):
                yield found

    def cite(self, quote: str, status: Status, found: Sequence[int]) -> Citation:
        first, last = self.words[found[0]], self.words[found[-1]]
        pieces = []
        for block in dict.fromkeys(word.block for word in self.words[found[0] : found[-1] + 1]):
            start = first.start if block is first.block else 0
            pieces += self._texts[block][start : last.end if block is last.block else None].split()
        lines = range(first.block.line_at(first.start), last.block.line_at(last.start) + 1)
        steps = self._steps.get(first.block, ())
        if status == "holds":
            steps += self._inline_steps(first.block).at(last.start)
        return Citation(quote, status, self._file, lines, " ".join(pieces), steps=steps)

    def judge(self, quote: str, found: Sequence[int]) -> Citation:
        if ban := self._ban(quote, found):
            ban = " ".join(ban.split()).strip("*_-.,;( ")
            return replace(self.cite(quote, "forbidden", found), forbidden_by=ban)
        return self.cite(quote, "holds", found)

    def _ban(self, quote: str, found: Sequence[int]) -> str | None:
        """What forbids the words. A negation that is itself quoted forbids nothing."""
        quoted = [self.words[index] for index in found]
        resumed = [
            self.words[index]
            for previous, index in pairwise(found)
            if index > previous + 1 or self.words[index].block is not self.words[previous].block
        ]
        for word in (quoted[0], *resumed):
            negative = self._context(word.block).negation_of(word.start)
            if negative and not any(
                other.block is word.block
                and other.start < negative.end
                and negative.start < other.end
                for other in quoted
            ):
                return negative.words
        first, last = quoted[0], quoted[-1]
        retraction = self._context(last.block).ban_after(last.end)
        if retraction or negation.opening(quote):  # a prohibition is at home under "Don'ts"
            return retraction
        # A whole row, with a mistake and its remedy, says what its last cell says.
        labelled = last if first.block.kind == "row" else first
        label = self._context(labelled.block).label_against(labelled.start)
        label_words = " ".join(words_of(label or ""))
        return None if label_words and " ".join(words_of(quote)).startswith(label_words) else label

    def _is_one_statement(self, found: Sequence[int], sentences: Sequence[Sequence[str]]) -> bool:
        """Words that are picked from several sentences do not make up one of the quote."""
        position = 0
        for sentence in sentences:
            for previous, index in pairwise(found[position : position + len(sentence)]):
                left, right = self.words[previous], self.words[index]
                if index > previous + 1 and (
                    left.block is not right.block
                    or SENTENCE_END.search(left.block.text[left.end : right.start + 1])
                ):
                    return False
            position += len(sentence)
        return True

    def within_blocks(self, found: range, wanted: Sequence[str]) -> list[int]:
        """Leave out the blocks at either end that the stretch only strays into."""
        shared = [self.words[index].block for index in found if self.words[index].folded in wanted]
        main = max(shared, key=shared.count)
        kept = {block for block in shared if block is main or shared.count(block) > 2}
        return [index for index in found if self.words[index].block in kept]


@per_page
def _text_of(page: Page, file: str, with_hidden: bool = False) -> _PageText:
    return _PageText(page, file, with_hidden)


def _is_commented_out(word: _Word) -> bool:
    return blank(COMMENT, word.block.visible)[word.start] == " "
