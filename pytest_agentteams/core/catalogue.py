"""How a host declares its tools, once, for argument checks, events, reports and docs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from .events import Called, Intent


class Type(Enum):
    """A JSON type, valued by how a sentence names it."""

    STRING = "a string"
    INTEGER = "an integer"
    NUMBER = "a number"
    BOOLEAN = "a boolean"
    STRINGS = "an array of strings"
    OBJECT = "an object"
    ANY = "any value"


_FITS: dict[Type, Callable[[Any], bool]] = {
    Type.STRING: lambda value: isinstance(value, str),
    Type.INTEGER: lambda value: type(value) is int or (type(value) is float and value.is_integer()),
    Type.NUMBER: lambda value: type(value) in (int, float),
    Type.BOOLEAN: lambda value: isinstance(value, bool),
    Type.STRINGS: lambda value: type(value) in (list, tuple) and {str}.issuperset(map(type, value)),
    Type.OBJECT: lambda value: isinstance(value, Mapping),
    Type.ANY: lambda value: True,
}
_EXACTLY = {Type.STRING: str, Type.INTEGER: int, Type.BOOLEAN: bool}


class Param:
    """One argument of a tool.

    `bounds` is checked by the tool, not by its schema. With `only_with=(key, value)`, the host
    drops this argument from calls whose `key` has another value.
    """

    def __init__(
        self,
        name: str,
        type: Type = Type.STRING,
        *,
        required: bool = False,
        choices: tuple[str, ...] = (),
        bounds: tuple[int, int] | None = None,
        only_with: tuple[str, str] | None = None,
    ) -> None:
        self.name = name
        self.type = type
        self.required = required
        self.choices = choices
        self.bounds = bounds
        self.only_with = only_with
        self._fits = _FITS[type]

    def problem(self, value: object) -> str | None:
        if not self._fits(value):
            return f'"{self.name}" has to be {self.type.value}'
        if self.choices and value not in self.choices:
            return f'"{self.name}" has to be one of {", ".join(self.choices)}'
        return None

    def is_used(self, args: Mapping[str, Any]) -> bool:
        return self.only_with is None or self.only_with in args.items()

    def in_bounds(self, value: float) -> bool:
        return self.bounds is None or self.bounds[0] <= value <= self.bounds[1]


class Tool:
    """A tool as its host's model sees it: its name, what it is for, and its arguments.

    `subject`, `text` and `revision` name the arguments that fill those fields of a `Called` event.
    `shown` names those that a one-line summary gives, if not just the subject.
    """

    def __init__(
        self,
        name: str,
        intent: Intent,
        doc: str,
        *params: Param,
        subject: str = "",
        text: str = "",
        revision: str = "",
        shown: tuple[str, ...] = (),
    ) -> None:
        self.name = name
        self.intent = intent
        self.doc = doc
        self.params = {param.name: param for param in params}
        self.subject = subject
        self.text = text
        self.revision = revision
        self.shown = shown or (subject,)
        self._required = [param.name for param in params if param.required]
        # The arguments that need no check but of their Python type, which `takes` tries first.
        self._plain = {
            param.name: _EXACTLY.get(param.type)
            for param in params
            if not param.choices and not param.only_with
        }
        self._plain_choices = {
            (param.name, choice)
            for param in params
            for choice in param.choices
            if param.type is Type.STRING and not param.only_with
        }

    def changed(
        self,
        *,
        name: str = "",
        params: Iterable[Param] | None = None,
        renamed: Mapping[str, str] | None = None,
    ) -> "Tool":
        """As another release has it. `renamed` maps the arguments whose names differ there."""
        names = renamed or {}
        return Tool(
            name or self.name,
            self.intent,
            self.doc,
            *(self.params.values() if params is None else params),
            subject=names.get(self.subject, self.subject),
            text=names.get(self.text, self.text),
            revision=names.get(self.revision, self.revision),
            shown=tuple(names.get(key, key) for key in self.shown),
        )

    def takes(self, args: Mapping[str, Any]) -> bool:
        """Whether the arguments fit and are all used, as nearly every call's are."""
        plain = self._plain
        for name, value in args.items():
            if type(value) is not plain.get(name):
                if type(value) is str and (name, value) in self._plain_choices:
                    continue
                param = self.params.get(name)
                if param is None or param.problem(value) or not param.is_used(args):
                    return False
        for name in self._required:  # noqa: SIM110 (a hot path)
            if name not in args:
                return False
        return True

    def problems(self, args: Mapping[str, Any]) -> Iterator[str]:
        """How the arguments break the schema."""
        for name, param in self.params.items():
            if name not in args and param.required:
                yield f'"{name}" is required'
            elif name in args and (problem := param.problem(args[name])):
                yield problem

    def unused(self, args: Mapping[str, Any]) -> list[str]:
        """The arguments that have no effect on this call."""
        return [
            name for name in args if name not in self.params or not self.params[name].is_used(args)
        ]


@dataclass(frozen=True)
class Catalogue:
    """All the tools of one version of a host."""

    tools: Mapping[str, Tool]
    others: frozenset[str] = frozenset()  # tools that the real host has and we do not model
    aliases: Mapping[str, str] = field(default_factory=dict)  # other names that a tool answers to

    @classmethod
    def of(
        cls, *tools: Tool, others: Iterable[str] = (), aliases: Mapping[str, str] | None = None
    ) -> "Catalogue":
        return cls({tool.name: tool for tool in tools}, frozenset(others), aliases or {})

    def find(self, name: str) -> Tool | None:
        return self.tools.get(self.aliases.get(name, name))

    def describe(self, actor: str, name: str, args: Mapping[str, Any]) -> Called:
        """The event for a call, however malformed the call is."""
        tool = self.tools.get(name) or self.find(name)
        if tool is None:
            return Called(actor, name, args)
        if not tool.subject:
            return Called(actor, name, args, tool.intent)
        subject, text = args.get(tool.subject), args.get(tool.text)
        return Called(
            actor,
            name,
            args,
            tool.intent,
            subject.strip() if isinstance(subject, str) else None,
            text if isinstance(text, str) else "",
            args.get(tool.revision),
        )
