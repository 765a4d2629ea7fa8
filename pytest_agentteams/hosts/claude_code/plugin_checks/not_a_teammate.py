"""The check `not-a-teammate`."""

import re
from collections.abc import Iterator

from ....core.events import Intent
from ....skills.checks.base import CallCheck
from ....skills.findings import SkillFinding
from ....skills.prompts import lead_in_text, tools_needed
from ....skills.view import ToolCall
from ..definitions import BOARD_TOOLS

_OF_TEAMMATES = (
    r"(?i)\b(?:spawn|launch|start|create|add|hire|as)\w*+(?: [\w-]++){0,4}? team ?-?(?:mate|member)"
    r"|teammates?(?: \d++)?\W*+$|队友|隊友|チームメイト|팀원"
)
_OF_SUBAGENTS = (
    r"(?i)sub-?agents?\b|fall ?back|without|\bno\b|\bnot\b|instead|unnamed"
    r"|\bsolo\b|子代理|サブ|서브"
)
_IS_TEAMMATE = r"(?i)\byou(?: are|'re) (?:[\w-]+ ){0,3}(?:teammate|member of (?:the|a|our) team)"


class NotATeammate(CallCheck):
    """A spawn makes a subagent where a teammate is meant.

    Only a spawn with a `name` and no `isolation` joins the team. Any other has no board tools, is
    not on the roster, and cannot be shut down. It is an error where the call itself shows that a
    teammate is meant, by `team_name` or by a prompt that uses the board, and a warning where only
    the words around it do, or the call is only sketched in a sentence.
    """

    name = "not-a-teammate"
    fix = "give it a `name`"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        args = call.use.args
        if call.tool.intent is not Intent.SPAWN or call.use.parent:
            return
        # `isolation` was observed only with the implicit team, and older releases may differ.
        has_implicit_team = "TeamCreate" not in call.skill.format.catalogue.tools
        isolation = call.use.literals.get("isolation")
        if "name" in args and isolation in ("worktree", "remote") and has_implicit_team:
            place, cause = call.place("isolation"), "with `isolation`"
            fix = "remove `isolation`, and have the prompt make a worktree"
        elif "name" not in call.right_names.values() and "prompt" in args and not call.is_cut:
            place, cause, fix = call.place(), "without a `name`", ""
        else:
            return
        is_meant = "team_name" in args or not tools_needed(call).isdisjoint(BOARD_TOOLS)
        is_sure = is_meant and (
            "name" in args or "prompt" in call.use.literals or call.use.block.kind == "code"
        )
        if is_meant or _is_called_a_teammate(call):
            message = f"{cause}, this spawns a subagent: it is no teammate, and has no board tools"
            yield self.finding(place, message, fix, as_warning=not is_sure)


def _is_called_a_teammate(call: ToolCall) -> bool:
    use = call.use
    if re.search(_IS_TEAMMATE, str(use.args.get("prompt", ""))):
        return True
    if use.block.kind == "code":
        words = lead_in_text(use.block).rpartition(". ")[2]
        words += use.block.text[: use.start][-200:].rpartition(")")[2]  # a comment above the call
    else:
        words = use.context.sentence(use.start, use.end)[0]
    return bool(re.search(_OF_TEAMMATES, words)) and not re.search(_OF_SUBAGENTS, words)
