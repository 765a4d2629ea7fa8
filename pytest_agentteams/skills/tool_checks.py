"""Holds every tool name and call to the host's catalogue."""

import re
from collections.abc import Iterable, Iterator, Set
from difflib import get_close_matches
from typing import Any

from ..core.catalogue import Param, Tool, Type
from .findings import ERROR, WARNING, Problem, SkillFinding
from .format import SkillFormat
from .prose.calls import NAME, Use
from .prose.syntax import Bare, Opaque, is_literal
from .view import SkillView

_TYPE_NAMES = ("string", "str", "number", "int", "integer", "boolean", "bool", "array", "object")


def check_tools(reading: SkillView) -> Iterator[SkillFinding]:
    yield from _allowed_tools(reading)
    for page, uses in reading.uses.items():
        denied = {use.name for use in uses if use.meaning.problem and _is_denied(use)}
        named: dict[tuple[str, int], Problem] = {}  # once a line, at its gravest
        for use in uses:
            problem = _name_problem(use, denied)
            if problem and (problem.severity is ERROR or (use.name, use.line()) not in named):
                named[use.name, use.line()] = problem
        yield from (page.finding(problem, line) for (_, line), problem in named.items())
    for page, use in reading.calls():
        for problem in call_problems(use, reading.format, reading.spawned):
            yield page.finding(problem, use.line(problem.key))


def _allowed_tools(reading: SkillView) -> Iterator[SkillFinding]:
    page = reading.skill.main
    listed = page.front.data.get("allowed-tools") or page.front.written.get("allowed-tools", "")
    for name in NAME.findall(re.sub(r"\([^()]*\)", "", str(listed))):
        meaning = reading.vocabulary.meaning(name)
        if meaning and meaning.problem and not meaning.needs_call:
            yield page.finding(meaning.problem._replace(key="allowed-tools", severity=WARNING))


def _is_denied(use: Use) -> bool:
    return use.arguments is None and use.stance.doubts(use.start, use.end)


def _name_problem(use: Use, denied: Set[str]) -> Problem | None:
    """A call is an error. A bare name is a warning, as we may have missed a denial."""
    problem = use.meaning.problem
    if problem is None or not use.is_meant:
        return None
    is_quoted = use.block.span_at(use.start) == (use.start, use.end)
    if use.arguments is not None:
        return problem
    is_removed = problem.rule == "removed-tool"
    if use.is_ordered and (is_quoted or is_removed or "_" in use.name):
        return problem
    if use.meaning.needs_call or use.name in denied:
        return None
    if is_removed:
        return problem._replace(severity=WARNING)
    return problem if is_quoted else None


def call_problems(use: Use, skill_format: SkillFormat, spawned: Set[str]) -> Iterator[Problem]:
    tool = use.tool
    assert tool is not None
    meant = {key: skill_format.right_name(tool, key) for key in use.args}
    is_refused = any(
        param.required and name not in use.args and name in meant.values()
        for name, param in tool.params.items()
    )
    if tool.name in skill_format.partial:
        misnamed = (key for key, right in meant.items() if right not in (None, key))
        yield from (_unknown(tool, key, meant[key], skill_format, is_refused) for key in misnamed)
        return
    fitting = {}
    for key, value in use.args.items():
        if key not in tool.params:
            yield _unknown(tool, key, meant[key], skill_format, is_refused)
        elif problem := _misplaced(tool, key, use) or _bad_value(
            tool.params[key], value, skill_format
        ):
            yield problem
        elif key in use.literals and not tool.params[key].problem(use.literals[key]):
            fitting[key] = use.literals[key]
    yield from _missing(use, tool, {name for name in meant.values() if name}, skill_format)
    yield from skill_format.values(tool.name, fitting, spawned)


def _unknown(
    tool: Tool, key: str, right: str | None, skill_format: SkillFormat, is_refused: bool
) -> Problem:
    place = f"{tool.name}.{key}"
    takes = f"it takes {_listed(tool.params)}" if tool.params else "it takes no arguments"
    fix = skill_format.advice.get(place) or (f"write `{right}`" if right else f"remove it; {takes}")
    if tool.name in skill_format.strict or (is_refused and right):
        return Problem("unknown-argument", f"`{tool.name}` has no argument `{key}`", fix, key)
    severity = WARNING if place in skill_format.harmless else ERROR
    return Problem("dropped-argument", f"`{tool.name}` silently drops `{key}`", fix, key, severity)


def _misplaced(tool: Tool, key: str, use: Use) -> Problem | None:
    if (condition := tool.params[key].only_with) is None:
        return None
    switch, wanted = condition
    given = use.literals.get(switch)
    if given == wanted or given not in tool.params[switch].choices:
        return None
    message = f'`{tool.name}` silently drops `{key}` when `{switch}` is "{given}"'
    return Problem(
        "dropped-argument", message, f'send it in a call whose `{switch}` is "{wanted}"', key
    )


def _bad_value(param: Param, value: Any, skill_format: SkillFormat) -> Problem | None:
    for choice in _choices_in(param, value, skill_format):
        if choice not in param.choices:
            close = get_close_matches(choice.lower(), param.choices, n=1, cutoff=0.7)
            fix = skill_format.advice.get(choice) or f"use {_listed(close or param.choices, 'or')}"
            return Problem("bad-value", f'`{param.name}` cannot be "{choice}"', fix, param.name)
    if not is_literal(value) or isinstance(value, Bare):
        return None
    if isinstance(value, list):
        value = list(filter(is_literal, value))
    if isinstance(value, str) and (param.choices or _describes(param, value)):
        return None
    if param.problem(value):
        message = f"`{param.name}` has to be {param.type.value}"
        return Problem("bad-value", message, f"write it as {param.type.value}", param.name)
    if param.bounds and not param.in_bounds(value):
        fix = "use a number from {:,} to {:,}".format(*param.bounds)
        return Problem("bad-value", f"`{param.name}` cannot be {value}", fix, param.name)
    return None


def _choices_in(param: Param, value: Any, skill_format: SkillFormat) -> list[str]:
    """The choices that a value spells, as in "claim" or "claim|complete"."""
    if isinstance(value, Opaque):  # a variable, unless it is a known mistake
        value = value.text if value.text in skill_format.advice else None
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


def _missing(use: Use, tool: Tool, given: Set[str], skill_format: SkillFormat) -> Iterator[Problem]:
    assert use.arguments is not None
    required = [name for name, param in tool.params.items() if param.required]
    required += skill_format.also_required(tool.name, use.args)
    missing = [name for name in required if name not in given]
    if not missing or not given or use.arguments.is_cut or use.arguments.unnamed:
        return
    is_signature = all(value == Opaque(key) for key, value in use.args.items())
    is_mostly_there = 2 * len(missing) <= len(required)
    if is_signature or not (use.is_statement or (is_mostly_there and len(use.args) > 1)):
        return
    message = f"`{use.name}` is refused without {_listed(missing)}"
    fix = f"add {_listed(missing)}, or `...` if the call is cut short on purpose"
    yield Problem("missing-argument", message, fix, severity=ERROR if is_mostly_there else WARNING)


def _listed(names: Iterable[str], joiner: str = "and") -> str:
    *rest, last = (f"`{name}`" for name in names)
    return f"{', '.join(rest)} {joiner} {last}" if rest else last
