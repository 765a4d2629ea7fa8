"""A skill's frontmatter, as the hosts read it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ...errors import InputError
from .yaml_scalars import flat_mapping

_FENCED = re.compile(r"\ufeff?---([ \t]*)\r?\n(.*?)^---([ \t]*)\r?$\n?", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"([\w-]+):(?: +(.*))?")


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
    data: Mapping[str, Any] = {}
    error, error_key = "", ""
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


@lru_cache(maxsize=2048)  # a file's frontmatter is read for its own check, and for the index
def read_mapping(source: str) -> Mapping[str, Any]:
    """The keys of a YAML document. One that is not a mapping has none."""
    if (flat := flat_mapping(source)) is not None:
        return flat
    from .yaml_events import parse_mapping  # loading the parser costs more than a skill's check

    return parse_mapping(source)
