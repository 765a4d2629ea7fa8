"""YAML as users write it: loaded quickly and safely, with line numbers found only for errors."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent, ScalarEvent
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from .errors import InputError
from .files import MEGABYTE, read_text

MAX_SIZE = 5 * MEGABYTE
MAX_DEPTH = 50
MAX_NODES = 500_000  # with every alias expanded
MAX_TEXT = 50 * MEGABYTE  # likewise
_PAST_LIMIT = (
    f"the YAML is past the limit of {MAX_DEPTH} levels, {MAX_NODES:,} values and "
    f"{MAX_TEXT // MEGABYTE} MB of text, with aliases expanded"
)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u202f\u205f\u3000]")
_TAG = "tag:yaml.org,2002:"
_STR = f"{_TAG}str"

Key = str | int

# pytester imports modules afresh for each run, but the C parser keeps its first node classes.
_IS_REIMPORTED = not isinstance(YAML(typ="safe").compose("probe"), ScalarNode)


def parse_yaml(text: str, path: Path | None = None) -> Any:
    try:
        _check_bounds(text, path)
        return _Loader().load(text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = ", ".join(filter(None, (error.context, error.problem)))
        if mark:
            # The parser may stumble only on the line after the cause, or at the end of a block.
            begun = error.context_mark or mark
            problem += _hint(text, [mark.line + 1, mark.line, begun.line + 1, begun.line + 2])
        raise InputError(f"invalid YAML: {problem}", path, mark and mark.line + 1) from None
    except (YAMLError, ValueError, TypeError, AssertionError) as error:
        raise InputError(f"invalid YAML: {' '.join(str(error).split())}", path) from None


def _hint(text: str, numbers: Sequence[int]) -> str:
    """Name what is easy to overlook in the first of these lines that has any such thing."""
    lines = text.split("\n")
    for number in numbers:
        line = lines[number - 1] if 0 < number <= len(lines) else ""
        if "\t" in line:
            return f"; there is a tab in line {number}, and YAML indents with spaces"
        space = _ODD_SPACE.search(line)
        if space:
            name = unicodedata.name(space[0]).lower()
            return f"; line {number} has a {name}, which YAML does not take for a space"
        if "```" in line:
            return "; take away the Markdown fence"
    return ""


class _Constructor(SafeConstructor):
    """Builds only what JSON can hold. Keys are text as written, and so are dates."""

    def flatten_mapping(self, node: Any) -> None:
        super().flatten_mapping(node)
        for pairs in (node.value, node.merge or []):
            pairs[:] = [(_as_text(key), value) for key, value in pairs]

    def construct_plain(self, node: Any) -> Any:
        try:
            value = SafeConstructor.yaml_constructors[node.tag](self, node)
            repr(value)  # Python will not print an integer of thousands of digits
        except (LookupError, ValueError):
            raise _refusal("this value cannot be read; quote it if it is text", node) from None
        return value


def _as_text(key: Any) -> ScalarNode:
    if not isinstance(key, ScalarNode):
        raise _refusal("a key has to be text; quote it", key)
    return key if key.tag == _STR else ScalarNode(_STR, key.value, key.start_mark, key.end_mark)


def _refusal(problem: str, node: Any) -> ConstructorError:
    return ConstructorError(problem=problem, problem_mark=node.start_mark)


for _kinds, _construct in (
    (("timestamp", "value", "merge"), SafeConstructor.construct_yaml_str),
    (("bool", "int", "float"), _Constructor.construct_plain),
    (("binary", "set", "omap", "pairs"), SafeConstructor.construct_undefined),
):
    for _kind in _kinds:
        _Constructor.add_constructor(_TAG + _kind, _construct)


class _Loader(YAML):
    """The safe loader, with our constructor."""

    def __init__(self) -> None:
        super().__init__(typ="safe", pure=_IS_REIMPORTED)
        self.Constructor = _Constructor

    def official_plug_ins(self) -> list[str]:
        return []  # looking for them takes as long as reading a scenario


class _Extent(NamedTuple):
    """The size of a value, with every alias in it expanded."""

    nodes: int = 1
    characters: int = 0
    depth: int = 0


def _check_bounds(text: str, path: Path | None) -> None:
    """Measure the document from its events, before anything is built or expanded."""
    anchored: dict[str | None, _Extent] = {}
    open_collections: list[tuple[str | None, int, int]] = []
    deepest = [0]  # the lowest level reached in the document, and in each open collection
    nodes = characters = 0
    for event in _Loader().parse(text):
        if isinstance(event, ScalarEvent):
            nodes, characters = nodes + 1, characters + len(event.value)
            if event.anchor:
                anchored[event.anchor] = _Extent(characters=len(event.value))
        elif isinstance(event, AliasEvent):
            extent = anchored.get(event.anchor, _Extent())
            nodes, characters = nodes + extent.nodes, characters + extent.characters
            deepest[-1] = max(deepest[-1], len(open_collections) + extent.depth)
        elif isinstance(event, CollectionStartEvent):
            open_collections.append((event.anchor, nodes, characters))
            deepest.append(len(open_collections))
            anchored[event.anchor] = _Extent(MAX_NODES)  # an alias from inside would never end
            nodes += 1
        elif isinstance(event, CollectionEndEvent):
            (anchor, nodes_before, characters_before), level = open_collections.pop(), deepest.pop()
            depth = level - len(open_collections)
            anchored[anchor] = _Extent(nodes - nodes_before, characters - characters_before, depth)
            deepest[-1] = max(deepest[-1], level)
        if nodes > MAX_NODES or characters > MAX_TEXT or deepest[-1] > MAX_DEPTH:
            raise InputError(_PAST_LIMIT, path, event.start_mark.line + 1)


@dataclass(frozen=True)
class Document:
    """Data, and the means to say where in its file something is wrong."""

    data: Any
    path: Path | None = None
    text: str = ""

    @classmethod
    def read(cls, path: Path) -> "Document":
        text = read_text(path, MAX_SIZE)
        return cls(parse_yaml(text, path), path, text)

    def error(self, where: Sequence[Key], message: str) -> InputError:
        line = self.line(where)
        if line and _ODD_SPACE.search(self.text):
            # Such a space makes valid YAML of another shape, so it is the schema that objects.
            message += _hint(self.text, [line, line + 1])
        return InputError(message, self.path, line)

    @contextmanager
    def at(self, *where: Key) -> Iterator[None]:
        """Place any error that has no file of its own here."""
        try:
            yield
        except InputError as error:
            raise (error if error.path else self.error(where, error.message)) from None

    def line(self, where: Sequence[Key]) -> int | None:
        """The line of the deepest part of `where` that exists."""
        node = _Loader().compose(self.text) if self.text else None
        line = node and node.start_mark.line + 1
        for key in where:
            children: Mapping[Any, Any] = {}
            if isinstance(node, MappingNode):
                children = {str(name.value).lower(): (name, value) for name, value in node.value}
            elif isinstance(node, SequenceNode):
                children = {str(index): (item, item) for index, item in enumerate(node.value)}
            child = children.get(str(key).lower())
            if child:
                line, node = child[0].start_mark.line + 1, child[1]
        return line
