"""A skill's frontmatter, as the JavaScript YAML 1.2 parsers of the hosts read it.

It is built from parser events, because Python's loaders refuse some things that those accept (an
unknown tag, `{{a}}`, a lone `=`) and give other types to some scalars (`1_000`, dates).
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml import events as yaml
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from ...errors import InputError
from ...yamlfile import MAX_DEPTH

_FENCED = re.compile(r"\ufeff?---([ \t]*)\r?\n(.*?)^---([ \t]*)\r?$\n?", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"([\w-]+):(?: +(.*))?")
_CONSTANTS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,99}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Frontmatter:
    """The YAML at the top of a Markdown file, and the body below it."""

    body: str
    length: int = 0  # in lines, with its fences; 0 if there is none
    is_exact: bool = False  # nothing follows the dashes of its fences
    data: Mapping[str, Any] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)
    written: Mapping[str, str] = field(default_factory=dict)  # what follows each key on its line
    error: str = ""  # why it is not valid YAML
    error_key: str = ""
    source: str = ""  # what stands between its fences


def read_frontmatter(text: str) -> Frontmatter:
    match = _FENCED.match(text)
    if not match:
        return Frontmatter(text)
    rows = match[2].split("\n")
    keys = [
        (line, key) for line, row in enumerate(rows, 2) if (key := _KEY.fullmatch(row.strip("\r")))
    ]
    data, error, error_key = {}, "", ""
    try:
        data = read_mapping(match[2])
    except InputError as problem:
        line = (problem.line or 1) + 1
        error = problem.message
        error_key = next((key[1] for at, key in reversed(keys) if at <= line), "")
    lines = {key[1]: line for line, key in keys}
    written = {key[1]: (key[2] or "").strip() for _, key in keys}
    is_exact = not match[1] and not match[3]
    body = text[match.end() :]
    length = len(rows) + 1
    return Frontmatter(body, length, is_exact, data, lines, written, error, error_key, match[2])


def read_mapping(source: str) -> dict[str, Any]:
    """The keys of a YAML document. One that is not a mapping has none."""
    try:
        documents = list(_items(YAML(typ="safe").parse(source), {}, 0))
    except MarkedYAMLError as error:
        # An open quote or bracket is noticed long after the place where it was opened.
        is_open = "quoted" in str(error.context) or "flow" in str(error.context)
        mark = error.context_mark if is_open else error.problem_mark
        raise InputError(str(error.problem), line=mark and mark.line + 1) from None
    except YAMLError as error:
        raise InputError(str(error).partition("\n")[0]) from None
    return next((value for value, _ in documents if isinstance(value, dict)), {})


def _items(events: Iterator[Any], anchors: dict[str, Any], depth: int) -> Iterator[tuple[Any, int]]:
    """The values up to the end of the open collection, each with its line."""
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            return
        if isinstance(event, yaml.NodeEvent):
            line = event.start_mark.line + 1
            if depth > MAX_DEPTH:
                raise InputError(f"it is nested over {MAX_DEPTH} levels deep", line=line)
            value = _value(event, events, anchors, depth)
            # An alias to a collection stays unexpanded, so that nothing can grow out of bounds.
            anchors[event.anchor] = None if isinstance(value, dict | list) else value
            yield value, line


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any], depth: int) -> Any:
    if isinstance(event, yaml.ScalarEvent):
        return _plain(event.value) if event.implicit[0] else event.value
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise InputError("an unquoted * starts an alias", line=event.start_mark.line + 1)
        return anchors[event.anchor]
    items = list(_items(events, anchors, depth + 1))
    if isinstance(event, yaml.SequenceStartEvent):
        return [value for value, _ in items]
    mapping = {}
    for (key, line), (value, _) in zip(items[::2], items[1::2], strict=True):
        if str(key) in mapping:
            raise InputError(f"the key `{key}` is given twice", line=line)
        mapping[str(key)] = value
    return mapping


def _plain(text: str) -> object:
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else _CONSTANTS.get(text, text)
