"""The check `dropped-argument`."""

from collections.abc import Iterator

from ..findings import SkillFinding
from ..prose.syntax import Opaque
from ..view import ToolCall
from .base import CallCheck
from .unknown_argument import unknown_arguments


class DroppedArgument(CallCheck):
    """The call succeeds, but the host silently drops an argument.

    The model believes that it has set something, such as a blocker, and it has not. It is a
    warning where the team does not depend on the argument, and then its repeats are folded.
    """

    name = "dropped-argument"
    fix = "rename or remove the argument"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        tool = call.tool.name
        for unknown in unknown_arguments(call):
            if not unknown.is_refused:
                yield self.finding(
                    call.place(unknown.key),
                    f"`{tool}` silently drops `{unknown.key}`",
                    unknown.fix,
                    is_minor=not unknown.has_purpose or _is_harmless(call, unknown.key),
                    edits=unknown.edits,
                )
        for key, (switch, wanted) in call.ignored.items():
            given = call.use.literals[switch]
            message = f'`{tool}` silently drops `{key}` when `{switch}` is "{given}"'
            fix = f'send it in a call whose `{switch}` is "{wanted}"'
            yield self.finding(call.place(key), message, fix)


def _is_harmless(call: ToolCall, key: str) -> bool:
    """The host has no use for the key, or its value says only what a new task starts with."""
    is_blank = call.use.args[key] in ([], "", "pending", Opaque("null"), Opaque("None"))
    is_default = is_blank and not call.right_names[key]  # a wrong name is copied to other calls
    return is_default or f"{call.tool.name}.{key}" in call.skill.format.harmless
