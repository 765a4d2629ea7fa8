"""The check `dropped-argument`."""

from collections.abc import Iterator

from ..findings import SkillFinding
from ..view import ToolCall
from .base import CallCheck
from .unknown_argument import unknown_arguments


class DroppedArgument(CallCheck):
    """The call succeeds, but the host silently drops an argument.

    The model believes that it has set something, such as a blocker, and it has not. It is a
    warning where nothing is lost.
    """

    name = "dropped-argument"
    fix = "rename or remove the argument"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        tool = call.tool.name
        for key, fix, is_refused in unknown_arguments(call):
            if not is_refused:
                is_harmless = f"{tool}.{key}" in call.skill.format.harmless
                message = f"`{tool}` silently drops `{key}`"
                yield self.finding(call.place(key), message, fix, as_warning=is_harmless)
        for key, (switch, wanted) in call.ignored.items():
            given = call.use.literals[switch]
            message = f'`{tool}` silently drops `{key}` when `{switch}` is "{given}"'
            fix = f'send it in a call whose `{switch}` is "{wanted}"'
            yield self.finding(call.place(key), message, fix)
