"""The check `shadowed-skill`."""

from collections.abc import Iterator

from ..bundle import LOADED_BY_NAME
from ..files.repository import real
from ..findings import Place, SkillFinding
from ..view import SkillView
from .base import Check


class ShadowedSkill(Check):
    """The host loads another skill of the same name in its place.

    It is a warning while the two have the same text, unless the host then loads neither.
    """

    name = "shadowed-skill"
    fix = "rename or remove one of the two"
    kinds = LOADED_BY_NAME
    is_about_loading = True

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        page = skill.main
        for root, project, below in skill.placements():
            name = skill.listing.names[0]
            winner = skill.index.installed(project, name)
            if (
                skill.format.loader.finds(root, below)
                and winner
                and real(winner) != real(page.path)
            ):
                other = winner.relative_to(project).as_posix()
                message = f"the host loads `{other}` as `{name}`, and not this file"
                is_copy = skill.repository.front(winner).body == page.front.body
                if outcome := skill.format.loader.duplicate:
                    message, is_copy = f"`{other}` is named `{name}` too; {outcome}", False
                yield self.finding(Place.in_frontmatter(page, "name"), message, as_warning=is_copy)
