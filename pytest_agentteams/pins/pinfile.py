"""The file of pins that lies beside a SKILL.md."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ..errors import InputError, canonical
from ..hosts import all_practices, find_host
from ..policy.practices import PRACTICES
from ..scenario.foreign import pick_practice
from ..schema import Many, Schema, one_of
from ..skills.files.markdown import Page
from ..skills.files.repository import MAIN
from ..skills.quotes.finder import STEP_NUMBER, QuoteFinder
from ..skills.quotes.passages import Passage
from ..skills.quotes.words import words_of
from ..yamlfile import Document, parse_yaml

_HEADER = "# The passage of this skill that teaches each practice. Set one with `agentteams pin`."
_LINE = re.compile(r'(?P<content>(?:"(?:\\.|[^"\\])*+"?|[^#]|(?<=\S)#)*+)(?P<comment>#.*)?')


class Pin(Schema):
    """A passage as it was when it was pinned. Its place is only a help to readers and reports."""

    file: str = MAIN
    under: Many[str] = ()
    text: Annotated[str, Field(min_length=1)]
    forbidden: bool | None = None  # whether it is something not to do, as an item under "Never:"

    @classmethod
    def of(cls, passage: Passage, finder: QuoteFinder) -> "Pin":
        if not passage.words:
            raise InputError(f"the passage at {passage.place} has no words that are in force")
        forbidden = not any(
            found.holds and found.file == passage.file and found.line in passage.lines
            for found in finder.occurrences(passage.text)
        )
        return cls(file=passage.file, under=passage.under, text=passage.text, forbidden=forbidden)


class PinFile(Schema):
    """The pins of one skill, by practice."""

    version: Literal[1]
    host: str  # kept here, because a skill that has lost its text no longer shows its host
    pins: dict[Annotated[str, one_of("practice", all_practices, PRACTICES)], Pin] = {}

    @classmethod
    def of(cls, text: str, path: Path) -> "PinFile":
        document = Document(parse_yaml(text, path), path, text)
        pins = cls.parse(document)
        with document.at("host"):
            find_host(pins.host)
        return pins

    def render(self, replaced: str = "") -> str:
        """The comments of the `replaced` text are kept: above their pin, or else at the top."""
        comments = _comments(replaced, self.pins)
        lines = [
            _HEADER,
            *comments[None],
            f"version: {self.version}",
            f"host: {self.host}",
            "pins:" if self.pins else "pins: {}",
        ]
        for practice, pin in sorted(self.pins.items()):
            lines += (f"  {comment}" for comment in comments[practice])
            lines.append(f"  {practice}:")
            if pin.file != MAIN:
                lines.append(f"    file: {_scalar(pin.file)}")
            lines.append(f"    under: [{', '.join(map(_scalar, pin.under))}]")
            lines.append(f"    text: {_scalar(pin.text)}")
            if pin.forbidden is not None:
                lines.append(f"    forbidden: {json.dumps(pin.forbidden)}")
        return "\n".join(lines) + "\n"


def make_pins(text: str, host: str, quotes: Mapping[str, str]) -> PinFile:
    """Pin each practice to the passage of a SKILL.md's `text` that has its quote."""
    page = Page(Path(MAIN), text.removeprefix("\ufeff").replace("\r\n", "\n"))
    finder, hosts = QuoteFinder({MAIN: page}), [find_host(host)]
    pins = {
        pick_practice(practice, hosts): Pin.of(passage_quoted(quote, finder), finder)
        for practice, quote in quotes.items()
    }
    return PinFile(version=1, host=host, pins=pins)


def passages_quoted(quote: str, finder: QuoteFinder) -> list[Passage]:
    """The passages that a quote fits best: as a whole before in part, exactly before loosely."""
    exact = " ".join(quote.split())
    for spelling in (quote, STEP_NUMBER.sub("", quote)):
        letters = "".join(words_of(spelling))
        found = [each for each in finder.passages if letters and letters in "".join(each.words)]
        if found:
            whole = [passage for passage in found if passage.text == exact]
            return whole or [passage for passage in found if exact in passage.text] or found
    return []


def passage_quoted(quote: str, finder: QuoteFinder) -> Passage:
    found = passages_quoted(quote, finder)
    if not found:
        raise InputError(
            "no passage of the skill has this quote; quote from one paragraph, "
            "list item, table row or code block, and not from a heading"
        )
    if len(found) > 1:
        places = ", ".join(passage.place for passage in found[:5])
        raise InputError(
            f"{len(found)} passages have this quote ({places}); quote more, or use --at FILE:LINE"
        )
    return found[0]


def _comments(text: str, practices: Container[str]) -> dict[str | None, list[str]]:
    """A comment belongs to the entry on its line, or else to that of the next line."""
    found: dict[str | None, list[str]] = defaultdict(list)
    waiting, owner = [], None
    for line in map(_LINE.match, text.split("\n")):
        assert line is not None
        if line["comment"] not in (None, _HEADER):
            waiting.append(line["comment"])
        key = canonical(line["content"].partition(":")[0])
        if key and key not in Pin.known_keys():
            owner = key if key in practices else None
        if key:
            found[owner] += waiting
            waiting.clear()
    found[None] += waiting
    return found


def _scalar(text: str) -> str:
    """A double-quoted string, in which only what a reviewer could not see is escaped."""
    spelt = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in spelt)
