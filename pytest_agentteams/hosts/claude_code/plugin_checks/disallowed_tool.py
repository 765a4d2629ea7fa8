"""The check `disallowed-tool`."""

import re
from collections.abc import Iterator

from ....skills.bundle import LOADED_BY_NAME
from ....skills.checks.base import Check, listed
from ....skills.findings import Place, SkillFinding
from ....skills.prompts import tools_needed
from ....skills.view import SkillView
from ..definitions import BOARD_TOOLS, keys_of, tool_names
from .names import named_spawns

_KEY = "disallowed-tools"
_WRITING = {"Write", "Edit"}
_WRITES = r"(?i)(?<!not )(?<!n't )(?<!never )\b(?:implement|write|edit|fix|refactor|create)s?\b"


class DisallowedTool(Check):
    """A skill's frontmatter takes away a tool that its team needs.

    `disallowed-tools` bars a tool for the Lead and for every teammate, until the user's next
    prompt, so it cannot keep only the Lead from writing. Under `context: fork` the text goes to a
    subagent, which has no board tools. It is a warning where only the wording suggests the need.
    """

    name = "disallowed-tool"
    fix = f"remove it from `{_KEY}`; to limit one role, list `tools` in its agent file"
    kinds = LOADED_BY_NAME

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        keys = keys_of(skill.main.front)
        if keys.get(_KEY):
            # An entry such as `Bash(rm *)` bars only some uses of its tool.
            whole = re.sub(r"[\w-]++\([^)]*+\)", "", str(keys[_KEY]))
            yield from self._barred(skill, tool_names(whole))
        if keys.get("context") == "fork" and (board := _ordered(skill, by_lead=True) & BOARD_TOOLS):
            message = (
                f"a forked skill has no board tools, and this one uses {listed(sorted(board))}"
            )
            place = Place.in_frontmatter(skill.main, "context")
            yield self.finding(place, message, "remove `context: fork`")

    def _barred(self, skill: SkillView, barred: frozenset[str]) -> Iterator[SkillFinding]:
        place = Place.in_frontmatter(skill.main, _KEY)
        spawns = named_spawns(skill)
        needed = _ordered(skill).union(*map(tools_needed, spawns))
        if spawns:
            needed.add("SendMessage")  # without which no teammate can be steered or shut down
        for_all = f"`{_KEY}` holds for the Lead and every teammate"
        if lost := sorted(barred & needed):
            yield self.finding(place, f"{for_all}, and the team needs {listed(lost)}")
        elif (lost := sorted(barred & _WRITING)) and _teammates_write(skill):
            message = f"{for_all}, so no teammate can use {listed(lost, 'or')}"
            yield self.finding(place, message, as_warning=True)


def _ordered(skill: SkillView, *, by_lead: bool = False) -> set[str]:
    """The tools that the skill's own page has someone call. `by_lead` leaves out its prompts."""
    return {
        use.tool.name
        for use in skill.uses[skill.main]
        if use.tool and not (by_lead and use.parent) and use.is_ordered and use.is_meant
    }


def _teammates_write(skill: SkillView) -> bool:
    texts = [str(spawn.use.args.get("prompt", "")) for spawn in named_spawns(skill)]
    texts += re.findall(r"(?i)\b(?:teammate|worker)s?\b[^.\n]{0,60}", skill.main.front.body)
    return any(re.search(_WRITES, text) for text in texts)
