"""Arguments drawn from a tool's entry in its catalogue: those that fit, and near misses."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from ..core.catalogue import Param, Tool, Type
from .draw import Draw

_FITTING: Mapping[Type, Sequence[Any]] = {
    Type.STRING: ("a", "", " padded ", "two\nlines", "src/a.py", "caf\xe9 \U0001f600"),
    Type.INTEGER: (1, 0, 2, -1, 1000),
    Type.NUMBER: (1, 0, 2.5, -1),
    Type.BOOLEAN: (False, True),
    Type.STRINGS: ([], ["a"], ["a", "b"], ["a", "a"], [""]),
    Type.OBJECT: ({}, {"key": 1}, {"key": None}, {"other": "a"}),
    Type.ANY: ("a", 1, {"key": 1}),
}
_ANY_JSON: Sequence[Any] = (
    None,
    1,
    0,
    1.5,
    True,
    False,
    "",
    "true",
    [],
    ["a"],
    [1],
    ["a", None],
    [None],
    {},
)
_STRAY_KEYS = ("note", "id", "owner", "status", "blockedBy")


def fitting(draw: Draw, param: Param) -> Any:
    """A value that the schema takes. A bounded number lies at one of its bounds, or just inside."""
    if param.bounds:
        low, high = param.bounds
        return draw.pick((low, low + 1, high - 1, high))
    return deepcopy(draw.pick(param.choices or _FITTING[param.type]))


def arguments(draw: Draw, tool: Tool) -> dict[str, Any]:
    """All the required arguments, and some of the others that have an effect beside them."""
    params = tool.params.values()
    args = {
        param.name: fitting(draw, param) for param in params if param.required or draw.chance(50)
    }
    return {name: value for name, value in args.items() if tool.params[name].is_used(args)}


def misfits(param: Param, args: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The ways of breaking the schema by changing this one argument, or leaving it out."""
    values = [*_ANY_JSON, *_near_misses(param, args.get(param.name))]
    broken = [{**args, param.name: deepcopy(value)} for value in values if param.problem(value)]
    if param.required:
        broken.append({name: value for name, value in args.items() if name != param.name})
    return broken


def breakable(tool: Tool, args: Mapping[str, Any]) -> list[Param]:
    """The parameters that have a say in this call, and that do not take just anything."""
    used = (param for param in tool.params.values() if param.is_used(args))
    return [param for param in used if param.required or param.type is not Type.ANY]


def spoil(draw: Draw, tool: Tool, args: Mapping[str, Any]) -> dict[str, Any]:
    """Break the schema, if the tool has any to break."""
    params = breakable(tool, args)
    return draw.pick(misfits(draw.pick(params), args)) if params else dict(args)


def disguise(draw: Draw, tool: Tool, args: Mapping[str, Any]) -> dict[str, Any]:
    """The same call, with its integers written as 1.0 or with a key that the tool does not have."""
    if draw.chance(50):
        return {key: float(value) if type(value) is int else value for key, value in args.items()}
    return {**args, draw.pick([key for key in _STRAY_KEYS if key not in tool.params]): "a"}


def _near_misses(param: Param, meant: Any) -> Sequence[Any]:
    if param.choices:
        choice = meant or param.choices[0]
        return choice.upper(), f"{choice} ", choice[:-1], "deleted"
    if type(meant) is int:
        return str(meant), meant + 0.5
    return meant[:1] if isinstance(meant, list) else ["1"]
