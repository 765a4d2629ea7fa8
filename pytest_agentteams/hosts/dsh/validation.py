"""How DSH checks names, text and scopes. It is JavaScript, and its quirks show."""

import json
import re
from collections.abc import Container, Iterable
from functools import lru_cache

from ...core.events import LEAD
from .catalogue import refusal

KEBAB_CASE = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
MAX_NAME = 64
MAX_SUBJECT = 200
MAX_TASK_DESCRIPTION = 16_384
MAX_MEMBER_DESCRIPTION = 200

_ENVELOPE_BYTES = 70
_QUOTE = json.JSONEncoder(ensure_ascii=False).encode
_JS_WHITESPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# Under JavaScript's case folding, the Kelvin sign and the long s are letters too.
_DRIVE = re.compile("[A-Za-z\u212a\u017f]:")


def trim(text: str) -> str:
    return text.strip(_JS_WHITESPACE)


def name_problem(name: str) -> str | None:
    if KEBAB_CASE.fullmatch(name) and len(name) <= MAX_NAME and name != LEAD:
        return None
    return f'a teammate needs a lower-kebab-case name of up to {MAX_NAME} characters, not "lead"'


def checked_member(given: str, members: Container[str]) -> str:
    name = trim(given)
    if name not in members:
        raise refusal("TEAM_MEMBER_NOT_FOUND", f'the teammate "{name}" was not found')
    return name


def checked_text(field: str, text: str, limit: int) -> str:
    text = trim(text)
    if not text:
        raise refusal("TEAM_INVALID_ARGUMENT", f"the {field} cannot be blank")
    if 2 * len(text) > limit and len(text.encode("utf-16-le", "surrogatepass")) > 2 * limit:
        raise refusal("TEAM_INVALID_ARGUMENT", f"the {field} is longer than {limit} characters")
    return text


def checked_scopes(scopes: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_checked_scope, scopes)))


@lru_cache(maxsize=1024)
def _checked_scope(given: str) -> str:
    scope = given.replace("\\", "/").removeprefix("./").rstrip("/")
    if _DRIVE.match(scope) or not {"", ".", ".."}.isdisjoint(scope.split("/")):
        sentence = f'the write scope "{given}" is not a plain path inside the workspace'
        raise refusal("TEAM_INVALID_WRITE_SCOPE", sentence)
    return scope


def message_bytes(sender: str, text: str) -> int:
    # A lone surrogate takes six bytes, as JSON.stringify escapes it.
    quoted = _QUOTE(text).encode("utf-8", "backslashreplace")
    return _ENVELOPE_BYTES + len(sender) + len(quoted)
