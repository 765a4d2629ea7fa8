"""The rows of JSON Lines files."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

import msgspec

from ..errors import InputError
from ..files import shown
from .blocks import blocks

MAX_DEPTH = 100
MAX_DAMAGED = 10_000  # lines of one file
MAX_COUNT = 2**53  # as far as the hosts' JavaScript can count
_HEAD_BLOCK = 2048

Json = dict[str, Any]
Count = Annotated[int, msgspec.Meta(ge=0, le=MAX_COUNT)]
T = TypeVar("T")
Parser = Callable[[bytes], T | None]


class Place(NamedTuple):
    """A line of a log."""

    path: Path
    line: int

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}"


@dataclass
class Reader:
    """Reads the rows of logs, and remembers the files that could not be read."""

    progress: Callable[[int], None]  # told of the bytes judged, as they pass
    keeps_text: bool  # whether some rule needs what was written to Markdown files
    problems: dict[Path, InputError] = field(default_factory=dict)  # from `head` and `find`
    headless: set[Path] = field(default_factory=set)  # named like a host's log, but not one
    sessions: set[Path] = field(default_factory=set)  # a host's logs, with or without a team

    def head(self, path: Path, lines: int, parse: Parser[T]) -> Iterator[T]:
        """The rows among a file's first lines, which tell whose log it is."""
        self.progress(0)
        with self._noting_problems(path):
            found = (line for _, block in blocks(path, _HEAD_BLOCK) for line in _lines(block))
            yield from filter(None, map(parse, islice(found, lines)))

    def find(self, path: Path, parse: Parser[T], *marks: bytes) -> Iterator[tuple[int, T]]:
        """The rows that hold one of `marks`, with their line numbers. No other line is parsed."""
        with self._noting_problems(path):
            for first, block in blocks(path):
                self.progress(0)
                number, counted = first, 0
                for start, end in _lines_with(marks, block):
                    number += block.count(b"\n", counted, start)
                    counted = start
                    row = parse(block[start:end])
                    if row:
                        yield number, row

    def rows(
        self,
        path: Path,
        parse: Parser[T],
        bad_line: Callable[[Place, bool], None],
    ) -> Iterator[tuple[int, T]]:
        """`bad_line` is told of each line that `parse` refuses, and whether the file ends there."""
        damaged = 0
        for first, block in blocks(path):
            self.progress(len(block))
            is_last = not block.endswith(b"\n")
            for number, line in enumerate(_lines(block), first):
                if line.isspace():
                    continue
                row = parse(line)
                if row is not None:
                    yield number, row
                    continue
                damaged += 1
                if damaged > MAX_DAMAGED:
                    why = f"the log is over the limit of {MAX_DAMAGED:,} damaged lines"
                    raise InputError(why, shown(path), number)
                bad_line(Place(path, number), is_last)

    @contextmanager
    def _noting_problems(self, path: Path) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems[path] = error.with_traceback(None)
        except MemoryError:
            self.problems[path] = out_of_memory(path)


def _lines(block: bytes) -> Iterator[bytes]:
    return BytesIO(block)  # which finds the ends of long lines far faster than `split` does


def _lines_with(marks: Iterable[bytes], block: bytes) -> list[tuple[int, int]]:
    """The start and end of each line that holds a mark, in order."""
    lines = set()
    for mark in marks:
        end = 0
        while (found := block.find(mark, end)) >= 0:
            end = block.find(b"\n", found) + 1 or len(block)
            lines.add((block.rfind(b"\n", 0, found) + 1, end))
    return sorted(lines)


def out_of_memory(path: Path) -> InputError:
    return InputError("there is not enough memory to audit this log", shown(path))


_decoder_of: Callable[[type], Any] = cache(msgspec.json.Decoder)


def decode(text: bytes | msgspec.Raw, shape: type[T]) -> T:
    """Builds only what `shape` names. Raises `ValueError` if the text does not fit it."""
    decoder: msgspec.json.Decoder[T] = _decoder_of(shape)
    try:
        try:
            return decoder.decode(text)
        except ValueError:
            return decoder.decode(_mended(bytes(text)))
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None


def parser_of(shape: type[T]) -> Parser[T]:
    """As `decode`, but it gives None for a line that does not fit."""

    def parse(line: bytes) -> T | None:
        try:
            return decode(line, shape)
        except ValueError:
            return None

    return parse


def _mended(text: bytes) -> bytes:
    """The same JSON, with any lone half of a surrogate pair replaced."""
    units = json.dumps(_loads(text), ensure_ascii=False).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace").encode()


def json_object(text: str | bytes) -> Json | None:
    """None for anything else, and for an object that is nested too deeply to be handled."""
    try:
        value = _loads(text)
    except (ValueError, RecursionError):
        return None
    if isinstance(value, dict) and not (_many_brackets(text) and is_too_deep(value, MAX_DEPTH)):
        return value
    return None


def _loads(text: str | bytes) -> Any:
    try:
        return msgspec.json.decode(text)
    except ValueError:
        # JavaScript writes half of a surrogate pair where it cuts a text, and msgspec refuses that.
        return json.loads(text if isinstance(text, str) else text.decode("utf-8-sig", "replace"))


def _many_brackets(text: str | bytes) -> bool:
    """Spares nearly every row the search for its depth."""
    if isinstance(text, str):
        return text.count("[") + text.count("{") > MAX_DEPTH
    return text.count(b"[") + text.count(b"{") > MAX_DEPTH


def is_too_deep(value: Any, room: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not room or any(is_too_deep(item, room - 1) for item in items)
