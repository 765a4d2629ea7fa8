"""The check `empty-skill`."""

from collections.abc import Iterator

from ..files.markdown import is_blank
from ..findings import Place, SkillFinding
from ..prompts import loads
from ..skill import Skill
from ..view import SkillView
from .base import Check


class EmptySkill(Check):
    """A skill, or one that it has someone load, has no text but frontmatter and headings.

    Such a skill loads, and teaches nothing.
    """

    name = "empty-skill"
    fix = "restore the skill's text, or delete the skill and whatever loads it"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for load in loads(skill):
            if load.filed and skill.repository.is_empty(load.filed):
                message = f"the skill `{load.name}`, which is to be loaded, is empty"
                yield self.finding(load.place, message)

    @classmethod
    def in_body(cls, skill: Skill) -> list[SkillFinding]:
        """This needs no host, since an emptied skill no longer shows one."""
        page = skill.main
        if not is_blank(page.front.body):
            return []
        line = page.blocks[-1].first if page.blocks else 1  # where a comment can excuse it
        return [cls.finding(Place.at_line(page, line), "the skill is empty, so it teaches nothing")]
