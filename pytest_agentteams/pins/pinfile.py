"""The file of pins that lies beside a SKILL.md."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ..errors import canonical, pick
from ..hosts import all_practices, find_host
from ..schema import Many, Schema, one_of
from ..skills.files.markdown import Page
from ..skills.files.repository import MAIN
from ..yamlfile import Document, parse_yaml
from .passages import Passage, find, passages_of

PIN_FILE = "agentteams.pins.yaml"
_HEADER = "# The passage of this skill that teaches each practice. Set one with `agentteams pin`."
_LINE = re.compile(r'(?P<content>(?:"(?:\\.|[^"\\])*+"?|[^#]|(?<=\S)#)*+)(?P<comment>#.*)?')


class Pin(Schema):
    file: str = MAIN
    under: Many[str] = ()
    text: Annotated[str, Field(min_length=1)]

    @classmethod
    def of(cls, passage: Passage) -> "Pin":
        return cls(file=passage.file, under=passage.under, text=passage.text)


class PinFile(Schema):
    version: Literal[1]
    host: str  # kept here, because a skill that has lost its text no longer shows its host
    pins: dict[Annotated[str, one_of("practice", all_practices)], Pin] = {}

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
            "pins:",
        ]
        for practice, pin in sorted(self.pins.items()):
            lines += (f"  {comment}" for comment in comments[practice])
            lines.append(f"  {practice}:")
            lines += [f"    file: {_scalar(pin.file)}"] if pin.file != MAIN else []
            lines.append(f"    under: [{', '.join(map(_scalar, pin.under))}]")
            lines.append(f"    text: {_scalar(pin.text)}")
        return "\n".join(lines) + "\n"


def make_pins(text: str, host: str, quotes: Mapping[str, str]) -> PinFile:
    """Pin each practice to the passage of a SKILL.md's `text` that has its quote."""
    page = Page(Path(MAIN), text.removeprefix("\ufeff").replace("\r\n", "\n"))
    passages, known = passages_of(page, MAIN), find_host(host).practices
    pins = {
        pick("practice", practice, known): Pin.of(find(quote, passages))
        for practice, quote in quotes.items()
    }
    return PinFile(version=1, host=host, pins=pins)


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
    return "".join(one if one.isprintable() else f"\\U{ord(one):08x}" for one in spelt)
