"""The check `unreadable-file`."""

from collections.abc import Iterator
from pathlib import Path

from ...errors import InputError
from ..findings import Place, SkillFinding
from ..view import SkillView
from .base import Check


class UnreadableFile(Check):
    """A skill or a linked file cannot be read, is not UTF-8, or is too large.

    Nothing in that file was checked.
    """

    name = "unreadable-file"
    fix = "save it as UTF-8 text of at most 2 MB, inside the repository"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for path, error in skill.files.unreadable.items():
            yield self.of_error(path, error)

    @classmethod
    def of_error(cls, path: Path, error: InputError) -> SkillFinding:
        return cls.finding(Place(path, error.line or 1), error.message)
