"""What can be wrong with a board, besides breaking an invariant."""

from collections.abc import Mapping
from typing import Any

DIFFERENCE = "difference"
EXCEPTION = "exception"
MALFORMED = "malformed-answer"


class ProblemError(Exception):
    """`kind` is an invariant's name, or one of the three above."""

    def __init__(self, kind: str, message: str, **answers: Mapping[str, Any]) -> None:
        super().__init__(f"{kind}: {message}")
        self.kind = kind
        self.message = message
        self.answers = answers
