"""The check `missing-argument`."""

import re
from collections.abc import Iterator

from ..findings import SkillFinding
from ..prose.calls import Use
from ..prose.syntax import Opaque
from ..view import ToolCall
from .base import CallCheck, listed

_TEXT = r"[ \t]*+:|\s*+(?:→|->|=>)?\s*+[\"“'>]"
_STEP = r"\s*+(?:\d++[.)]|[-*])\s"


class MissingArgument(CallCheck):
    """A call that is written out in full lacks a required argument.

    It is a warning if most of the required ones are missing, since the call is then likely to be
    shorthand. So is the lack of one that a model fills in by itself, such as a spawn's
    `description`. Repeats of these are folded.
    """

    name = "missing-argument"
    fix = "add the argument, or write `...` in the call to show that it is cut short"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        use, tool = call.use, call.tool
        given = set(filter(None, call.right_names.values()))
        required = [name for name, param in tool.params.items() if param.required]
        required += call.skill.format.also_required(tool.name, use.args)
        missing = [name for name in required if name not in given]
        if _text_follows(use, tool.text):
            missing = [name for name in missing if name != tool.text]
        if not missing or not given or call.is_cut or call.is_partly_known or call.is_in_old_form:
            return
        is_signature = all(value == Opaque(key) for key, value in use.args.items())
        is_mostly_there = 2 * len(missing) <= len(required)
        is_outline = len(use.args) == 1 and re.match(_STEP, use.prefix)
        is_in_full = use.is_statement or (is_mostly_there and len(use.args) > 1)
        if is_in_full and not (is_signature or is_outline):
            message = f"`{use.name}` is refused without {listed(missing)}"
            fix = f"add {listed(missing)}, or `...` if the call is cut short on purpose"
            is_harmless = {f"{tool.name}.{name}" for name in missing} <= call.skill.format.harmless
            yield self.finding(
                call.place(), message, fix, is_minor=is_harmless or not is_mostly_there
            )


def _text_follows(use: Use, key: str) -> bool:
    """Whether the message or prompt stands after the call: behind a colon or its key, or quoted."""
    return bool(re.compile(rf"{_TEXT}|\s*+{key} ?[:=]").match(use.block.text, use.end))
