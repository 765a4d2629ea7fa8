"""The check `name-mismatch`."""

from collections.abc import Iterator

from ...rules.base import Severity
from ..bundle import LOADED_BY_NAME
from ..files.repository import MAIN
from ..findings import Place, SkillFinding
from ..view import SkillView
from .base import Check


class NameMismatch(Check):
    """The skill's name differs from its folder's, and hosts disagree on which one counts.

    A prompt that loads the skill by the other name finds nothing.
    """

    name = "name-mismatch"
    severity = Severity.WARNING
    fix = "give the skill and its folder the same name"
    kinds = LOADED_BY_NAME
    is_about_loading = True

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        page, outcome = skill.main, skill.format.loader.name_clash
        name, folder = page.front.data.get("name"), page.path.parent.name
        differs = page.path.name == MAIN and isinstance(name, str) and name != folder
        if differs and outcome and skill.listing.names:
            message = f"the skill is named `{name}` in the folder `{folder}`; {outcome}"
            yield self.finding(Place.in_frontmatter(page, "name"), message)
