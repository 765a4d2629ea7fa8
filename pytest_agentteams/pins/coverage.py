"""A coverage.py plugin that shows the passages whose practices were exercised as covered."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

from coverage import Coverage, CoverageData, CoveragePlugin, FileReporter

from ..files import read_text
from ..skills.files.markdown import Page
from ..skills.files.repository import MAX_SIZE
from ..skills.quotes.passages import passages_of


class _Markdown(FileReporter):
    """A skill's file, as coverage.py reports on it."""

    def source(self) -> str:
        return read_text(Path(self.filename), MAX_SIZE)

    def lines(self) -> set[int]:
        """Every passage counts, so that instructions which nothing tests show as missed."""
        passages = passages_of(Page(Path(self.filename), self.source()), self.filename)
        return {line for passage in passages for line in passage.lines}


class SkillCoverage(CoveragePlugin):
    """Reports on the files that `record` names."""

    def file_reporter(self, filename: str) -> FileReporter:
        return _Markdown(filename)


def coverage_init(registry: Any, options: object) -> None:
    registry.add_configurer(SkillCoverage())  # a file tracer would warn under sys.monitoring


def is_measuring() -> bool:
    """Data that names a plugin which is not loaded would crash the report."""
    current = Coverage.current()
    return current is not None and __name__ in current.config.plugins


def record(covered: Mapping[Path, Iterable[int]]) -> None:
    """Write each file's lines to a data file of our own, which coverage.py combines with others."""
    current = Coverage.current()
    assert current is not None
    lines = {str(path.resolve()): set(found) for path, found in covered.items()}
    data = CoverageData(current.config.data_file, suffix=f"agentteams.{uuid4().hex}")
    if current.config.branch:
        data.add_arcs({path: {(-1, line) for line in found} for path, found in lines.items()})
    else:
        data.add_lines(lines)
    data.touch_files(list(lines), f"{__name__}.{SkillCoverage.__name__}")
    data.write()
