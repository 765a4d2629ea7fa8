"""Patterns as ripgrep reads them, which is what hosts' search tools run.

Pydantic embeds ripgrep's own engine, Rust's `regex`, which takes linear time on any pattern.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from . import paths

Matcher = Callable[[str], bool]

_GLOB_PART = re.compile(r"(?<![^/{,])\*\*(?:/|(?![^,}]))|\[[!^]?+.[^\]]{0,255}+\]|\\?.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class PatternError(ValueError):
    """Says why ripgrep would refuse the pattern."""


@lru_cache(maxsize=64)
def regex(pattern: str) -> Matcher:
    """Whether a text has a match anywhere."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema  # slow to import

    try:
        schema = core_schema.str_schema(pattern=_encodable(pattern), regex_engine="rust-regex")
        validator = SchemaValidator(schema)
    except SchemaError as error:
        raise PatternError(str(error).rpartition("rror: ")[2]) from None
    return lambda text: validator.isinstance_python(_encodable(text))


def glob(pattern: str) -> Matcher:
    """A pattern without a slash is for the file's name, at any depth."""
    wanted = pattern.removeprefix("!")
    folders = "" if "/" in wanted else "(?:.*/)?"
    fits = regex(f"(?s)^{folders}{_translated(wanted.removeprefix('/'))}$")
    return fits if wanted == pattern else lambda path: not any(map(fits, paths.lineage(path)))


def stem(pattern: str) -> str:
    """The folder that a pattern takes in whole, or else the pattern."""
    return pattern.removesuffix("/**")


def is_in_scope(path: str, patterns: Iterable[str]) -> bool:
    """Whether a path is in any of these files, folders and globs, each given from the root."""
    return any(paths.covers(stem(pattern), path) or _fits(path, pattern) for pattern in patterns)


def _fits(path: str, pattern: str) -> bool:
    try:
        return glob(f"/{pattern}")(path)
    except PatternError:  # then it is only a name with odd brackets
        return False


def _translated(pattern: str) -> str:
    parts, open_braces = [], 0
    for part in _GLOB_PART.findall(pattern):
        if part == "{" or (open_braces and part in ",}"):
            open_braces += (part == "{") - (part == "}")
            parts.append({"{": "(?:", ",": "|", "}": ")"}[part])
        elif part in ("[", "}"):
            raise PatternError("it has an unpaired bracket")
        elif part in _WILDCARDS:
            parts.append(_WILDCARDS[part])
        elif part[0] == "[":
            members = part[2:-1] if part[1] in "!^" else part[1:-1]
            spelt = re.sub(r"(?s)(.)(?:-(.))?", _class_item, members)
            parts.append(f"[^/{spelt}]" if part[1] in "!^" else f"[{spelt}]")
        else:
            parts.append(_literal(part[-1]))
    if open_braces:
        raise PatternError("it has an unpaired bracket")
    return "".join(parts)


def _class_item(item: re.Match[str]) -> str:
    return "-".join(map(_literal, filter(None, item.groups())))


def _literal(character: str) -> str:
    return f"\\x{{{ord(_encodable(character)):x}}}"


def _encodable(text: str) -> str:
    """Rust's text cannot hold half of a surrogate pair."""
    return text if text.isascii() else text.encode(errors="replace").decode()
