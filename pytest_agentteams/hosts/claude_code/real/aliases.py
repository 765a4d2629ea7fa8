"""Repeatable names for the ids that the program makes up, the same as the simulator's."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from .home import IMPLICIT_TEAM

_MADE_UP = {"request_id": "request", "msg_id": "msg", "agentId": "agent"}  # by a result's key
_GIVEN_BACK = ("request_id", "to", "task_id", "shell_id")


class Aliases:
    """Translates results and mail for scripts, and the ids in their calls back."""

    def __init__(self, show_paths: Callable[[str], str]) -> None:
        self._show_paths = show_paths
        self._shown = {IMPLICIT_TEAM: "session"}
        self._counts: Counter[str] = Counter()

    def learn(self, args: Mapping[str, Any], result: Any) -> None:
        """An id that a result only repeats from the call is not the program's."""
        for key, kind in _MADE_UP.items():
            real = result.get(key) if isinstance(result, dict) else None
            if real and real not in self._shown and real not in json.dumps(args):
                self._counts[kind] += 1
                self._shown[real] = f"{kind}-{self._counts[kind]}"

    def shown(self, value: Any) -> Any:
        text = self._show_paths(json.dumps(value, ensure_ascii=False))
        for real, alias in self._shown.items():
            text = text.replace(real, alias)
        return json.loads(text)

    def real_args(self, args: Mapping[str, Any]) -> dict[str, Any]:
        ids = {alias: real for real, alias in self._shown.items() if real != IMPLICIT_TEAM}
        translated = dict(args)
        for key, value in args.items():
            if key in _GIVEN_BACK and isinstance(value, str):
                translated[key] = ids.get(value, value).replace("@session", f"@{IMPLICIT_TEAM}")
            elif key == "message" and isinstance(value, Mapping):
                translated[key] = self.real_args(value)
        return translated
