"""The check `unknown-argument`."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.events import Intent
from ..edits import Edits, entry_of, remove_arguments, rename_argument, replace_text
from ..findings import SkillFinding
from ..view import ToolCall
from .base import CallCheck, listed

_PATTERN = re.compile(r"""\w++\(\w++:[^"'(),*\n]*+\*[^"'(),\n]*+\)""")


class UnknownArgument(CallCheck):
    """The tool has no such argument, and the call is refused.

    Either the tool refuses what it does not know, or the argument is a required one under a wrong
    name.
    """

    name = "unknown-argument"
    fix = "rename or remove the argument"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for unknown in unknown_arguments(call):
            if unknown.is_refused:
                message = f"`{call.tool.name}` has no argument `{unknown.key}`"
                yield self.finding(
                    call.place(unknown.key), message, unknown.fix, edits=unknown.edits
                )


class Unknown(NamedTuple):
    """An argument that the tool lacks."""

    key: str
    fix: str
    edits: Edits
    is_refused: bool  # and not just dropped
    has_purpose: bool  # we know what it was meant to do, and that is lost with it


def unknown_arguments(call: ToolCall) -> Iterator[Unknown]:
    if call.is_in_old_form or _is_permission_rule(call):
        return
    tool, host = call.tool, call.skill.format
    misnamed = {
        right for right in call.right_names.values() if right and right not in call.use.args
    }
    lacks_required = any(tool.params[name].required for name in misnamed)
    is_all_lost = bool(tool.params) and not any(call.right_names.values())
    for key, right in call.right_names.items():
        if right == key or (call.is_partly_known and not right):
            continue
        names = [f"{tool.name}.{name}" for name in (key, host.renamed.get(key))]
        advice = next(filter(None, map(host.advice.get, names)), "")
        if advice or not right:
            takes = listed(tool.params) if tool.params else "no arguments"
            fix, edits = advice or f"remove it; it takes {takes}", _removal(call, key)
            edits = edits or _conversion(call, key)
        else:
            fix, edits = f"write `{right}`", _renaming(call, key, right)
        is_refused = tool.name in host.strict or (lacks_required and right is not None)
        yield Unknown(key, fix, edits, is_refused, bool(advice) or right in misnamed or is_all_lost)


def _is_permission_rule(call: ToolCall) -> bool:
    """As `Edit(path: src/**)` is: a file tool with one unquoted pattern."""
    use = call.use
    return call.is_partly_known and bool(_PATTERN.match(use.block.text, use.start))


def _removal(call: ToolCall, key: str) -> Edits:
    """In a spawn with no name, an obsolete key may be the only sign that a teammate is meant."""
    tool = call.tool
    is_nameless = tool.intent is Intent.SPAWN and tool.subject not in call.use.args
    if f"{tool.name}.{key}" not in call.skill.format.obsolete or is_nameless:
        return ()
    return remove_arguments(call.page, call.use, {key})


def _conversion(call: ToolCall, key: str) -> Edits:
    conversion = call.skill.format.converted.get(f"{call.tool.name}.{key}")
    value, entry = call.use.args[key], entry_of(call.use, key)
    if not (conversion and entry and entry.end and isinstance(value, bool | str)):
        return ()
    is_free = conversion.name in call.tool.params and conversion.name not in call.use.args
    if not is_free or value not in conversion.values or call.use.parent:
        return ()
    new = json.dumps(conversion.values[value])
    revalued = replace_text(call.page, call.use.block, entry.value, entry.end, new)
    renamed = rename_argument(call.page, call.use, key, conversion.name)
    return (*renamed, *revalued) if renamed and revalued else ()


def _renaming(call: ToolCall, key: str, right: str) -> Edits:
    """No edits if another key means the same, or if the value shows that this one does not."""
    if list(call.right_names.values()).count(right) > 1:
        return ()
    param, value = call.tool.params[right], call.use.literals.get(key)
    if value is None:
        fits = not param.bounds  # a variable may be in another unit
    else:
        fits = not param.problem(value) and param.in_bounds(value)
    return rename_argument(call.page, call.use, key, right) if fits else ()
