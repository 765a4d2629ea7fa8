"""Calls that a member makes exactly as the skill spells them."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from ...core.agent import Call, Result, Script
from ...core.catalogue import Catalogue, Tool
from ...core.events import Intent
from ..model import ExactCall

_UPDATES = ("assign", "claim", "complete", "release", "reopen", "drop")
_INTENTS = {
    **dict.fromkeys(_UPDATES, Intent.UPDATE_TASK),
    **dict.fromkeys(("spawn", "replace"), Intent.SPAWN),
    **dict.fromkeys(("order", "tell", "dismiss"), Intent.SEND),
    "file": Intent.CREATE_TASK,
    "stop": Intent.INTERRUPT,
    "wait": Intent.WAIT,
}
_NAMES_SUBAGENT = "description"
Variables = Callable[[Call | None], Mapping[str, Any]]
"""The values of `$me` and the like, given the call that the player would have made."""
Attempt = Callable[[Call], Script[Result]]
"""Makes an exact call, after a note that the skill spells it so."""


def filled(exact: ExactCall, variables: Mapping[str, Any]) -> Call:
    return Call(exact.tool, _fill(exact.args, variables))


def _fill(value: Any, variables: Mapping[str, Any]) -> Any:
    if isinstance(value, str) and "$" not in value:
        return value
    if isinstance(value, Mapping):
        return {key: _fill(item, variables) for key, item in value.items()}
    if isinstance(value, list):
        return [_fill(item, variables) for item in value]
    if not isinstance(value, str):
        return value
    if value in variables:
        return variables[value]  # a revision stays a number
    return re.sub(r"\$[a-z]+\b", lambda match: str(variables[match[0]]), value)


def in_place_of(
    move: Script[bool],
    verb: str,
    exact: ExactCall,
    catalogue: Catalogue,
    variables: Variables,
    attempt: Attempt,
) -> Script[bool]:
    """Play a move, with the exact call in place of each of its own calls that has that purpose.

    The move sees the exact call's result, and so keeps its books as usual. If the host refuses the
    exact call, the member falls back on the move's own.
    """
    tool = catalogue.find(exact.tool)
    intent = tool.intent if tool else _INTENTS.get(verb)
    spawns_to_order = verb == "order" and intent is Intent.SPAWN
    if intent is None or not (intent is _INTENTS.get(verb) or spawns_to_order):
        yield from attempt(filled(exact, variables(None)))  # it does something else as well
        return (yield from move)
    seen: Any = None
    while True:
        try:
            action = move.send(seen)
        except StopIteration as end:
            return bool(end.value)
        own_tool = catalogue.find(action.tool) if isinstance(action, Call) else None
        if isinstance(action, Call) and own_tool and own_tool.intent is intent:
            call = filled(exact, variables(action))
            seen = yield from attempt(_with_sample(call, action, own_tool))
            if seen.ok:
                continue
        seen = yield action


def _with_sample(call: Call, own: Call, tool: Tool) -> Call:
    """A skill's example has its own names and prose, so those give way to the sample's."""
    args = dict(call.args)
    if tool.intent is Intent.CREATE_TASK:
        args |= own.args  # the skill's own arguments stay only where they add to those
    if tool.intent is Intent.SPAWN:  # a call without a name starts a subagent
        member = own.args.get(tool.subject, own.args.get(_NAMES_SUBAGENT))
        for key in (tool.subject, _NAMES_SUBAGENT):
            if key in args:
                args[key] = member
                break
    if isinstance(args.get(tool.text), str) and isinstance(own.args.get(tool.text), str):
        args[tool.text] = own.args[tool.text]
    return Call(call.tool, args)
