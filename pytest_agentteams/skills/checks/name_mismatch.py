"""The check `name-mismatch`."""

from collections.abc import Iterator

from ...rules.base import Severity
from ..bundle import LOADED_BY_NAME
from ..files.repository import MAIN
from ..findings import Place, SkillFinding
from ..prompts import loads
from ..view import SkillView
from .base import Check


class NameMismatch(Check):
    """The skill's name differs from its folder's, and hosts disagree on which one counts.

    A prompt that loads the skill by the other name finds nothing. Claude Code takes the name as an
    alias, so there it is reported only if the skill relies on that, or another folder has the name.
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
        if differs and outcome and skill.listing.names and not _is_idle_alias(str(name), skill):
            message = f"the skill is named `{name}` in the folder `{folder}`; {outcome}"
            yield self.finding(Place.in_frontmatter(page, "name"), message)


def _is_idle_alias(name: str, skill: SkillView) -> bool:
    if not skill.format.loader.has_aliases:
        return False
    is_taken = name in skill.repository.names_in(skill.main.path.parent.parent)
    return not is_taken and all(load.name != name for load in loads(skill))
