"""The values of YAML 1.2 that need no parser: plain scalars, and mappings of one-line values."""

import re
from typing import Any

_CONSTANTS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?[0-9]{1,99}")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_ENTRY = re.compile(
    r"([A-Za-z][\w-]{0,99}+): ++(?:\"([^\"\\]*+)\"|'([^']*+)'|(\w(?:[^:#]++|:(?=\S)|(?<=\S)#)*+))"
)


def flat_mapping(source: str) -> dict[str, Any] | None:
    """Most frontmatters are lines of `key: value`. None if it takes a parser to be sure."""
    mapping: dict[str, Any] = {}
    for line in filter(None, source.split("\n")):
        entry = _ENTRY.fullmatch(line.rstrip(" ")) if line.isprintable() else None
        if not entry or entry[1] in mapping or entry[1] in _CONSTANTS:
            return None
        key, double, single, plain = entry.groups()
        mapping[key] = plain_value(plain) if plain else double or single or ""
    return mapping


def plain_value(text: str) -> object:
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _FLOAT.fullmatch(text) else _CONSTANTS.get(text, text)
