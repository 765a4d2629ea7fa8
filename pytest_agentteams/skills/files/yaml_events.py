"""YAML as the hosts' JavaScript parsers, which follow version 1.2, read it.

It is built from parser events, because Python's loaders refuse some things that those accept (an
unknown tag, `{{a}}`, a lone `=`) and give other types to some scalars (`1_000`, dates).
"""

from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml import events as yaml
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from ...errors import InputError
from ...yamlfile import MAX_DEPTH
from .yaml_scalars import plain_value


def parse_mapping(source: str) -> dict[str, Any]:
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
        return plain_value(event.value) if event.implicit[0] else event.value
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
