"""The check `misplaced-skill`."""

from collections.abc import Iterator

from ..bundle import LOADED_BY_NAME
from ..files.repository import MAIN
from ..findings import Place, SkillFinding
from ..index import is_miscased
from ..view import SkillView
from .base import Check


class MisplacedSkill(Check):
    """The host does not look for a skill where this one is.

    It fires on a main file in the wrong case, and on a skill that is under another host's root or
    too deep under this host's. A skill under no root is taken to be installed from there.
    """

    name = "misplaced-skill"
    fix = "move it to NAME/SKILL.md, directly under one of the host's roots"
    kinds = LOADED_BY_NAME
    is_about_loading = True

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        place, loader = Place.in_frontmatter(skill.main), skill.format.loader
        if is_miscased(skill.main.path):
            message = f"the host looks for `{MAIN}`, and not for `{skill.main.path.name}`"
            yield self.finding(place, message, f"rename it to {MAIN}")
        for root, project, below in skill.placements():
            name = skill.listing.names[0]
            is_below_top = skill.repository.is_git and project != skill.repository.root
            if loader.finds(root, below) and loader.only_at_top and is_below_top:
                message = f"the host reads `{root}` only at the top of the Git work tree"
                fix = f"move it to {root}/{'/'.join(below)} there"
                yield self.finding(place, message, fix, as_warning=True)  # it may be a template
            if len(below) == 1 and not skill.main.front.length:
                continue  # a note that skills share
            if loader.finds(root, below) or skill.index.installed(project, name):
                continue
            if len(below) > 2 and skill.repository.has_file(project / root / below[0] / MAIN):
                continue  # it is a resource of the skill above it
            if root in loader.roots + loader.flat_roots:
                message = f"the host finds no skill at `{root}/{'/'.join(below)}`"
            else:
                message = f"the host does not read `{root}`"
            yield self.finding(place, message, f"move it to {loader.roots[0]}/{name}/{MAIN}")
