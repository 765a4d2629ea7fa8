"""The check `frontmatter`."""

from collections.abc import Iterator

from ...rules.base import Severity
from ..bundle import LOADED_BY_NAME
from ..findings import Place, SkillFinding
from ..view import SkillView
from .base import Check


class LostFrontmatter(Check):
    """The skill loads, but part of its frontmatter is lost or is not valid YAML.

    A model chooses a skill by its description, so one that is cut or missing may never be loaded.
    """

    name = "frontmatter"
    severity = Severity.WARNING
    fix = "quote the value, shorten it, or move it to a key that the host reads"
    kinds = LOADED_BY_NAME
    is_about_loading = True

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for flaw in skill.format.loader.minor_flaws(skill.main.front):
            yield self.finding(Place.in_frontmatter(skill.main, flaw.key), flaw.message, flaw.fix)
