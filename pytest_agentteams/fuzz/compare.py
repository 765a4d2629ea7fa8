"""Where two JSON values first differ."""

import json
from collections.abc import Iterator
from typing import Any

from ..text import printable

_ABSENT = object()
_WIDTH = 120


def differences(ours: Any, yours: Any, path: str = "") -> Iterator[str]:
    """As in JSON, 1.0 is 1 and `true` is not."""
    if isinstance(ours, dict) and isinstance(yours, dict):
        for key in ours | yours:
            yield from differences(ours.get(key, _ABSENT), yours.get(key, _ABSENT), f"{path}.{key}")
    elif isinstance(ours, list) and isinstance(yours, list):
        if len(ours) != len(yours):
            yield f"the length of {path[1:]} is {len(yours)}, where ours is {len(ours)}"
        for index, pair in enumerate(zip(ours, yours, strict=False)):
            yield from differences(pair[0], pair[1], f"{path}[{index}]")
    elif ours != yours or isinstance(ours, bool) != isinstance(yours, bool):
        mine, theirs = _shown(ours), _shown(yours)
        alike = next((at for at, char in enumerate(mine) if char != theirs[at : at + 1]), len(mine))
        skipped = max(0, alike - _WIDTH // 2)
        mine, theirs = (_excerpt(text, skipped) for text in (mine, theirs))
        yield f"{path[1:]} is {theirs}, where ours is {mine}"


def _shown(value: Any) -> str:
    return "absent" if value is _ABSENT else json.dumps(value)


def _excerpt(text: str, start: int) -> str:
    return printable(f"...{text[start:]}" if start else text, _WIDTH)
