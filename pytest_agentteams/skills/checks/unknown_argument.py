"""The check `unknown-argument`."""

from collections.abc import Iterator

from ..findings import SkillFinding
from ..view import ToolCall
from .base import CallCheck, listed


class UnknownArgument(CallCheck):
    """The tool has no such argument, and the call is refused.

    Either the tool refuses what it does not know, or the argument is a required one under a wrong
    name.
    """

    name = "unknown-argument"
    fix = "rename or remove the argument"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for key, fix, is_refused in unknown_arguments(call):
            if is_refused:
                yield self.finding(
                    call.place(key), f"`{call.tool.name}` has no argument `{key}`", fix
                )


def unknown_arguments(call: ToolCall) -> Iterator[tuple[str, str, bool]]:
    """Each argument that the tool lacks, with its fix and whether the host refuses the call."""
    tool, host = call.tool, call.skill.format
    misnamed = {
        right for right in call.right_names.values() if right and right not in call.use.args
    }
    lacks_required = any(tool.params[name].required for name in misnamed)
    for key, right in call.right_names.items():
        if right == key or (call.is_partly_known and not right):
            continue
        if advice := host.advice.get(f"{tool.name}.{key}"):
            fix = advice
        elif right:
            fix = f"write `{right}`"
        else:
            fix = f"remove it; it takes {listed(tool.params) if tool.params else 'no arguments'}"
        yield key, fix, tool.name in host.strict or (lacks_required and right is not None)
