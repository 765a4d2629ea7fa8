"""The numbered sequences of a page, and where in them each piece of its text lies."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from ..files.markdown import Block, Page

_LABEL = r"(?P<label>step|phase|stage|round|wave|schritt|étape|paso|步骤|阶段|ステップ|第)\s*"
_NUMBER = r"(?P<number>\d{1,4}(?:\.\d{1,4})*)(?P<letter>[a-z]\b)?"
_TITLE = re.compile(rf"\W*(?:{_LABEL})?{_NUMBER}(?(label)|[.):、]?\s)", re.IGNORECASE)
_MARKER = re.compile(
    rf"(?P<line>^[^\w\n]*)?(?(line)(?:{_LABEL})?|(?<=\s))(?P<number>\d{{1,3}})(?(label)\b|[.)]\s)",
    re.IGNORECASE | re.MULTILINE,
)
_END_OF_LINES = re.compile(r"\n\s*\n(?! )|\Z")
_END_OF_SENTENCE = re.compile(r"\.\s|\n|\Z")


class Step(NamedTuple):
    """A place in an ordered list, or among headings such as "Step 2" and "Phase 3"."""

    sequence: Hashable  # equal for the steps of one sequence
    place: tuple[int, ...]  # (2, 1) for "Step 2.1"


def compare(first: Sequence[Step], second: Sequence[Step]) -> int:
    """Negative if the skill puts `first` earlier, positive if later, and 0 if it does not say."""
    places = dict(second)
    for sequence, place in first:
        if places.get(sequence, place) != place:
            return -1 if place < places[sequence] else 1
    return 0


def steps_of_blocks(page: Page) -> Iterator[tuple[Step, ...]]:
    """The steps that each block lies in, outermost first.

    An item of a list has its position, as Markdown shows it. A title has the number that it states.
    """
    titled: tuple[Step, ...] = ()  # by a paragraph that serves as a heading
    for block in page.blocks:
        trail = (*block.headings, block.text) if block.kind == "heading" else block.headings
        headed = [
            step
            for depth, title in enumerate(trail)
            for step in _titled(title, (page.path, trail[:depth]))
        ]
        if block.kind == "heading":
            titled = ()
        elif block.kind != "code" and not block.numbers:
            titled = _titled(block.text, (page.path, trail, block.kind), True) or titled
        listed = [Step((page.path, line), (position,)) for line, position in block.numbers]
        yield (*headed, *titled, *listed)
        if block.kind == "row":
            titled = ()


def _titled(title: str, parent: Hashable, needs_label: bool = False) -> tuple[Step, ...]:
    found = _TITLE.match(title)
    if found is None or (needs_label and not found["label"] and not title.startswith("**")):
        return ()
    place = [int(part) for part in found["number"].split(".")]
    if found["letter"]:
        place.append(ord(found["letter"].lower()))
    return (Step((parent, (found["label"] or "").lower()), tuple(place)),)


class InlineSteps:
    """Numbers that Markdown takes for plain text: in a code block, or run together on a line."""

    def __init__(self, page: Page, block: Block) -> None:
        self._text = block.text
        self._markers: list[tuple[re.Match[str], Step]] = []
        sequences, latest = count(), dict[str, tuple[int, int, int]]()
        for marker in _MARKER.finditer(block.text):
            label, number = (marker["label"] or "").lower(), int(marker["number"])
            sequence, position, previous = latest.get(label, (-1, 0, -2))
            if marker["line"] is None and number not in (1, previous + 1):
                continue  # a sentence that ends in a number
            if sequence < 0 or (number <= 1 and number != previous + 1):
                sequence, position = next(sequences), 0
            latest[label] = sequence, position + 1, number
            place = number if label else position + 1
            self._markers.append((marker, Step((page.path, block.first, sequence), (place,))))

    def at(self, offset: int) -> tuple[Step, ...]:
        index = bisect_right(self._markers, offset, key=lambda entry: entry[0].start())
        if not index:
            return ()
        marker, step = self._markers[index - 1]
        if not any(later.sequence == step.sequence for _, later in self._markers[index:]):
            ending = _END_OF_SENTENCE if marker["line"] is None else _END_OF_LINES
            if offset > next(ending.finditer(self._text, marker.end())).start():
                return ()
        return (step,)
