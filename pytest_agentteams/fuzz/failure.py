"""A failing run, told as Python that repeats it."""

import json
import re
from typing import Any

from ..text import count, printable
from .model import Factory
from .session import Session
from .target import REAL

_REPEAT = re.compile(r"(.)\1{15,}", re.DOTALL)
_WIDTH = 300


class BoardFailure(AssertionError):  # noqa: N818
    """A board broke an invariant, differed from ours, raised, or gave a malformed answer."""

    def __init__(self, session: Session, board: Factory | str | None, origin: str = "") -> None:
        assert session.problem is not None
        self.kind = session.problem.kind
        self.message = session.problem.message
        side = REAL if session.target.runtime == REAL else "yours"
        answers = session.problem.answers.items()
        self.answers = {side if whose == "yours" else whose: answer for whose, answer in answers}
        self.members = session.opening.members
        self.limits = session.opening.limits
        self.calls = [step.call for step in session.steps]
        self.script = _script(session, board)
        self.host = session.target.profile.label
        super().__init__("\n".join(self._lines(origin)))

    def _lines(self, origin: str) -> list[str]:
        lines = [printable(f"{self.kind}: {self.message}", _WIDTH), ""]
        if self.calls:
            actor, tool, _ = self.calls[-1]
            lines.append(f"  at the last of {count(len(self.calls), 'call')}, {tool} by {actor}")
        for side, answer in self.answers.items():
            lines.append(f"  {side + ':':7} {printable(json.dumps(answer), _WIDTH)}")
        return [*lines, "", f"{origin}To repeat it:", "", self.script]


def _script(session: Session, board: Factory | str | None) -> str:
    target, (members, limits, _) = session.target, session.opening
    name = _literal(board) if board is None or isinstance(board, str) else _name_of(board)
    lines = [
        "from pytest_agentteams import replay_calls",
        "",
        "replay_calls(",
        f"    {_literal(target.profile.label)},",
        f"    {name},",
        f"    members={_literal(members)},",
        f"    limits={_literal(limits)},",
        *(["    compare=False,"] if target.factory and not target.compare else []),
        *([f"    runtime={_literal(REAL)},"] if target.runtime == REAL else []),
        *([f"    patches={_literal(target.patches)},"] if target.patches else []),
        "    calls=[",
        *(f"        ({', '.join(map(_literal, step.call))})," for step in session.steps),
        "    ],",
        ")",
    ]
    return "\n".join(lines)


def _name_of(factory: Factory) -> str:
    name = getattr(factory, "__name__", "")
    return name if name.isidentifier() else "factory"


def _literal(value: Any) -> str:
    """Python source in ASCII, with a long run of one character written as a product."""
    if isinstance(value, dict):
        items = (f"{_literal(key)}: {_literal(item)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    if not isinstance(value, str):
        return repr(value)
    if run := _REPEAT.search(value):
        before, after = value[: run.start()], value[run.end() :]
        product = f"{_literal(run[1])} * {len(run[0])}"
        parts = (before and _literal(before), product, after and _literal(after))
        return " + ".join(filter(None, parts))
    return '"{}"'.format(value.encode("unicode_escape").decode().replace('"', '\\"'))
