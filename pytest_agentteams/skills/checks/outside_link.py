"""The check `outside-link`."""

from collections.abc import Iterator

from ...rules.base import Severity
from ..findings import SkillFinding
from ..view import SkillView
from .base import Check


class OutsideLink(Check):
    """A link leaves the repository, so its file was not read.

    Whoever installs the skill from the repository does not get that file.
    """

    name = "outside-link"
    severity = Severity.WARNING
    fix = "move the file into the repository"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for link in skill.files.dead_links:
            if not link.is_bare and not skill.repository.holds(link.target):
                message = f"`{link.name}` is outside the repository, and was not read"
                yield self.finding(link.place, message)
