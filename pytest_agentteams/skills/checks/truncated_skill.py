"""The check `truncated-skill`."""

from collections.abc import Iterator

from ...rules.base import Severity
from ..bundle import LOADED_BY_NAME
from ..findings import Place, SkillFinding
from ..view import SkillView
from .base import Check


class TruncatedSkill(Check):
    """The skill is so long that the host cuts part of it.

    The model is given its beginning and its end, and never learns what stood between them.
    """

    name = "truncated-skill"
    severity = Severity.WARNING
    fix = "move detail to linked files"
    kinds = LOADED_BY_NAME
    is_about_loading = True

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        most = skill.format.loader.max_body
        if most and skill.listing.names and len(skill.main.front.body.encode()) > most:
            message = (
                f"the host cuts the middle out of a skill of more than about {most // 1000} KB"
            )
            yield self.finding(Place.in_frontmatter(skill.main), message)
