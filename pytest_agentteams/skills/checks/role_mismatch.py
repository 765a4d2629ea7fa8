"""The check `role-mismatch`."""

import re
from collections.abc import Iterator

from ..findings import Place, SkillFinding
from ..prompts import is_in_spawn, lead_in_text
from ..prose.calls import Use
from ..view import SkillView
from .base import Check

_OF_LEADS = r"(?i)lead|orchestrator|coordinator|captain|队长|负责人|リーダー|리더"


class RoleMismatch(Check):
    """A role is told to use a tool that it lacks, or is not the role that it seems to be.

    Text is a teammate's if it stands in a spawn's prompt, or in a skill that teammates load or
    whose name ends in `teammate`. It is a warning where an agent type differs from what its name
    suggests.
    """

    name = "role-mismatch"
    fix = "give the role the tool, or give the work to a member who has it"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        teammate_page = skill.main if _is_for_teammates(skill) else None
        for page, uses in skill.uses.items():
            for use in filter(skill.is_lead_only, uses):
                is_to_teammate = is_in_spawn(use) or page is teammate_page
                if (
                    is_to_teammate
                    and use.is_ordered
                    and use.is_meant
                    and not _is_about_the_lead(use)
                ):
                    message = (
                        f"a teammate is told to call `{use.name}` in a way that only the Lead may"
                    )
                    yield self.finding(
                        Place.at_line(page, use.line()), message, "have it ask the Lead"
                    )


def _is_for_teammates(skill: SkillView) -> bool:
    name = str(skill.main.front.data.get("name", ""))
    seems_so = skill.is_for_teammates or name.rpartition("-")[2] == "teammate"
    return seems_so and not re.search(_OF_LEADS, name)


def _is_about_the_lead(use: Use) -> bool:
    context = list(use.context.sentence(use.start, use.end))
    if not use.parent:  # the headings above a prompt are addressed to the Lead who writes it
        context += [lead_in_text(use.block), *use.block.sections]
    return bool(re.search(_OF_LEADS, " ".join(context)))
