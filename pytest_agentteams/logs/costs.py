"""What a model's reply cost."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

SUBAGENTS = "(subagents)"  # billed together, since they are no members


class Tokens(NamedTuple):
    """Token counts. The three kinds of input have very different prices."""

    fresh: int = 0
    cache_written: int = 0
    cache_read: int = 0
    output: int = 0

    @property
    def input(self) -> int:
        return self.fresh + self.cache_written + self.cache_read

    @property
    def total(self) -> int:
        return self.input + self.output

    def record(self) -> dict[str, int]:
        return self._asdict() | {"total": self.total}

    @classmethod
    def sum(cls, counts: Iterable["Tokens"]) -> "Tokens":
        return cls(*map(sum, zip(*counts, strict=True)))


@dataclass(slots=True)
class BilledReply:
    """One request to a model."""

    member: str
    step: int  # that of its first move, or else the next one after it began
    model: str
    tokens: Tokens
    # A reply is logged a block at a time, and its first row counts only the output so far.
    output_at_first_row: int
    key: int | None  # equal in every copy of the reply, where the log gives it an id
