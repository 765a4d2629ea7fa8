"""Call-by-call recordings of real runtimes, and how a replay can differ from one."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from ..errors import InputError
from ..files import MEGABYTE, read_text
from ..jsondiff import mismatches
from ..logs.reader import is_too_deep
from .profile import Profile

MAX_SIZE = 20 * MEGABYTE
MAX_STEPS = 100_000
MAX_DEPTH = 50
_PAST_LIMIT = (
    f"the recording is past the limit of {MAX_STEPS:,} steps, {MAX_DEPTH} levels of nesting "
    "or 4,300 digits in a number"
)
_PACKED = (".gz", ".tgz", ".zst", ".zstd", ".zip", ".tar")
Row = TypeVar("Row", bound=BaseModel)


class Difference(NamedTuple):
    """A place at which our host departs from a recording's line."""

    line: int
    where: str
    recorded: Any
    simulated: Any


class _Header(BaseModel):
    """What every recording's first line has."""

    host: str
    version: str


@dataclass(frozen=True)
class Recording:
    """A JSON Lines file with a header, and then a line for each step."""

    path: Path
    lines: list[tuple[int, Any]]  # numbered; the first is the header

    @classmethod
    def read(cls, path: Path) -> "Recording":
        if path.suffix.lower() in _PACKED:
            raise InputError("a recording has to be unpacked first", path)
        lines = []
        for number, line in enumerate(read_text(path, MAX_SIZE).split("\n"), 1):
            if not line.strip():
                continue
            try:
                lines.append((number, json.loads(line)))
            except json.JSONDecodeError as error:
                why = f"not a line of JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
                raise InputError(why, path, number) from None
            except (ValueError, RecursionError):
                raise InputError(_PAST_LIMIT, path, number) from None
            if len(lines) > MAX_STEPS + 1 or is_too_deep(lines[-1][1], MAX_DEPTH):
                raise InputError(_PAST_LIMIT, path, number)
        if len(lines) < 2:
            raise InputError("a recording needs a header line and at least one step", path)
        return cls(path, lines)

    @property
    def host(self) -> str:
        header = self.header(_Header)
        return f"{header.host}@{header.version}"

    def header(self, model: type[Row]) -> Row:
        return self.parse(model, *self.lines[0])

    def bad_header(self, why: str) -> InputError:
        return InputError(why, self.path, self.lines[0][0])

    def steps(self, model: type[Row]) -> list[tuple[int, Row]]:
        return [(number, self.parse(model, number, data)) for number, data in self.lines[1:]]

    def parse(self, model: type[Row], number: int, data: Any) -> Row:
        try:
            return model.model_validate(data)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"])) or "line"
            message = f"not a recording that we know: {where}: {problem['msg'].lower()}"
            raise InputError(message, self.path, number) from None


# Replays a recording on a simulated host, and returns the first difference.
Replayer = Callable[[Profile, Recording], Difference | None]


def compare(line: int, where: str, recorded: Any, simulated: Any) -> Iterator[Difference]:
    """Each place under `where` at which a recorded JSON value differs from ours."""
    for mismatch in mismatches(recorded, simulated, where):
        yield Difference(line, *mismatch)
