"""Gives findings the levels that the user chose, whether rules or checks made them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Protocol, TypeVar

from .base import Severity


class _Levelled(Protocol):
    """A dataclass that names its rule or check, and has a `severity`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def rule(self) -> str: ...


F = TypeVar("F", bound=_Levelled)


def at_levels(findings: Iterable[F], levels: Mapping[str, str]) -> list[F]:
    """Those that are off are left out."""
    kept = []
    for finding in findings:
        level = levels.get(finding.rule)
        if level is None:
            kept.append(finding)
        elif level != Severity.OFF:
            kept.append(replace(finding, severity=Severity(level)))
    return kept
