"""The check `broken-link`."""

from collections.abc import Iterator

from ..findings import SkillFinding
from ..view import SkillView
from .base import Check


class BrokenLink(Check):
    """A linked file does not exist.

    It is a warning for a bare path, which may be an example, and for a link out of a skill that
    is not in Git, which may be a copy without its neighbours.
    """

    name = "broken-link"
    fix = "correct the path, or add the file"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for link in skill.files.dead_links:
            if link.is_bare or skill.repository.holds(link.target):
                is_sure = not link.is_bare and skill.files.is_near(link.target)
                message = f"`{link.name}` does not exist"
                yield self.finding(link.place, message, as_warning=not is_sure)
