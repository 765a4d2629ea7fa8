"""The check `bad-value`."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from ...core.catalogue import Param, Type
from ..findings import SkillFinding
from ..format import SkillFormat, is_typo
from ..prose.syntax import Bare, Opaque, is_literal
from ..view import ToolCall
from .base import CallCheck, listed

_TYPE_NAMES = ("string", "str", "number", "int", "integer", "boolean", "bool", "array", "object")


class BadValue(CallCheck):
    """An argument has the wrong type, or is not a choice, name or number that the host takes.

    A placeholder, a variable, or words that say what goes there are never judged.
    """

    name = "bad-value"
    fix = "use a value that the host takes, or write a placeholder such as <name>"

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        for key, value in call.used_args.items():
            param = call.tool.params[key]
            if choice := _wrong_choice(param, value, call.skill.format):
                yield self._no_such_choice(call, param, choice)
            elif fault := _wrong_literal(param, value):
                yield self.finding(call.place(key), *fault)

    def _no_such_choice(self, call: ToolCall, param: Param, choice: str) -> SkillFinding:
        close = get_close_matches(choice.lower(), param.choices, n=1, cutoff=0.7)
        advice = call.skill.format.advice.get(choice)
        fix = advice or f"use {listed(close or param.choices, 'or')}"
        meant = [
            right for right in param.choices if is_typo(choice, right) or advice == f"use `{right}`"
        ]
        edits = call.value_edits(param.name, choice, meant[0]) if len(meant) == 1 else ()
        message = f'`{param.name}` cannot be "{choice}"'
        return self.finding(call.place(param.name), message, fix, edits=edits)


def _wrong_choice(param: Param, value: Any, host: SkillFormat) -> str | None:
    wrong = (choice for choice in _choices_in(param, value, host) if choice not in param.choices)
    return next(wrong, None)


def _wrong_literal(param: Param, value: Any) -> tuple[str, str] | None:
    """A message and a fix, for a value of the wrong type or size."""
    if not is_literal(value) or isinstance(value, Bare):
        return None
    if isinstance(value, list):
        value = list(filter(is_literal, value))
    if isinstance(value, str) and (param.choices or _describes(param, value)):
        return None
    if param.problem(value):
        return f"`{param.name}` has to be {param.type.value}", f"write it as {param.type.value}"
    if param.bounds and not param.in_bounds(value):
        least, most = param.bounds
        return f"`{param.name}` cannot be {value}", f"use a number from {least:,} to {most:,}"
    return None


def _choices_in(param: Param, value: Any, host: SkillFormat) -> list[str]:
    """The choices that a value spells, as in "claim" or "claim|complete"."""
    if isinstance(value, Opaque):  # a variable, unless it is a known mistake
        value = value.text if value.text in host.advice else None
    if not param.choices or not isinstance(value, str):
        return []
    words = re.split(r"\s*[|/]\s*", value.rstrip(".:)"))
    is_spelt = all(re.fullmatch(r"[\w-]+( \w+)?", word) and is_literal(word) for word in words)
    is_named = any(word in _TYPE_NAMES or param.name in word.lower() for word in words)
    return words if is_spelt and not is_named else []


def _describes(param: Param, text: str) -> bool:
    """Whether a string stands where another type belongs only to say what goes there."""
    if param.type in (Type.INTEGER, Type.NUMBER):
        return not text[0].isdigit() and text != "latest"
    return param.type is not Type.STRING and (" " in text or text in _TYPE_NAMES)
