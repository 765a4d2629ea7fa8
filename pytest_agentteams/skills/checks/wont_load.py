"""The check `wont-load`."""

from collections.abc import Iterator

from ..bundle import LOADED_BY_NAME
from ..findings import Place, SkillFinding
from ..view import SkillView
from .base import Check


class WontLoad(Check):
    """The host drops the skill, because of its frontmatter.

    The host gives no error. The skill is only missing from the list that the model sees.
    """

    name = "wont-load"
    fix = "correct the frontmatter; the host will not say why the skill is missing"
    kinds = LOADED_BY_NAME
    is_about_loading = True

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        page = skill.main
        for flaw in skill.format.loader.fatal_flaws(page.path, page.front):
            yield self.finding(Place.in_frontmatter(page, flaw.key), flaw.message, flaw.fix)
