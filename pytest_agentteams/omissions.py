"""What a result left out, so that a pass never claims more than was tested.

Whatever skips a skill, a scenario, a folder, a team, a rule or a call records an `Omission`, and
every report shows them all. The weight says what the omission does to the verdict.
"""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from .files import shown
from .text import printable


class Weight(StrEnum):
    """How much an omission matters."""

    NOTE = "note"  # the user turned it off, or the text disowns it: it is only named
    WARNING = "warning"  # it should have been judged: this fails `--strict`
    ERROR = "error"  # the user asked for this very thing: this always fails


@dataclass(frozen=True)
class Omission:
    """One thing that was not judged, and why."""

    kind: str  # what was left out, such as "skill", "scenario", "folder", "rule" or "check"
    message: str
    weight: Weight
    path: Path | None = None
    line: int | None = None

    def fails(self, *, strict: bool) -> bool:
        return self.weight is Weight.ERROR or (strict and self.weight is Weight.WARNING)

    def record(self) -> dict[str, Any]:
        """Its entry under `left_out` in a JSON report."""
        return {
            "kind": self.kind,
            "severity": str(self.weight),
            "path": shown(self.path) if self.path else None,
            "line": self.line,
            "message": self.message,
        }

    def __str__(self) -> str:
        place = f"{shown(self.path)}:" if self.path else ""
        if self.line:
            place += f"{self.line}:"
        return printable(f"{place} {self.weight}: left out: {self.message}".lstrip())
