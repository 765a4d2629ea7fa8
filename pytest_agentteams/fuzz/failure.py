"""A failing run, told as Python that repeats it."""

import json
import re
from typing import Any

from ..fuzzkit.model import Factory, ProblemError
from ..text import count, printable
from .session import REAL, Session, Target

_REPEAT = re.compile(r"(.)\1{15,}", re.DOTALL)
_WIDTH = 300


class BoardFailure(AssertionError):  # noqa: N818
    """A board broke an invariant, differed from ours, raised, gave a malformed answer, or took
    too little for anything to be tested."""

    def __init__(
        self, problem: ProblemError, session: Session, script: str, origin: str = ""
    ) -> None:
        self.kind = problem.kind
        self.message = problem.message
        side = REAL if session.target.runtime == REAL else "yours"
        answers = problem.answers.items()
        self.answers = {side if whose == "yours" else whose: answer for whose, answer in answers}
        self.members = session.opening.members
        self.limits = session.opening.limits
        self.calls = [step.call for step in session.steps]
        self.script = script
        self.host = session.target.profile.label
        super().__init__(self._text(origin))

    def _text(self, origin: str) -> str:
        lines = []
        if self.calls:
            actor, tool, _ = self.calls[-1]
            lines.append(f"  at the last of {count(len(self.calls), 'call')}, {tool} by {actor}")
        for side, answer in self.answers.items():
            lines.append(f"  {side + ':':7} {printable(json.dumps(answer), _WIDTH)}")
        heading = printable(f"{self.kind}: {self.message}", _WIDTH)
        paragraphs = [heading, "\n".join(lines), f"{origin}To repeat it:", self.script]
        return "\n\n".join(filter(None, paragraphs))


def failure_of(session: Session, board: Factory | str | None, origin: str = "") -> BoardFailure:
    """The failure of a run that ended in a problem."""
    assert session.problem is not None
    arguments = [
        f"members={_literal(session.opening.members)},",
        f"limits={_literal(session.opening.limits)},",
        "calls=[",
        *(f"    ({', '.join(map(_literal, step.call))})," for step in session.steps),
        "],",
    ]
    script = script_for("replay_calls", session.target, board, arguments)
    return BoardFailure(session.problem, session, script, origin)


def script_for(
    function: str, target: Target, board: Factory | str | None, arguments: list[str]
) -> str:
    """Python that calls one of our functions on this target, with these further lines."""
    lines = [f"{_literal(target.profile.label)},", f"{_name_of(board)},", *arguments]
    if not target.compare:
        lines.append("compare=False,")
    if target.runtime == REAL:
        lines.append(f"runtime={_literal(REAL)},")
    if target.patches:
        lines.append(f"patches={_literal(target.patches)},")
    if target.program:
        lines.append(f"program={_literal(target.program)},")
    body = "".join(f"    {line}\n" for line in lines)
    return f"from pytest_agentteams import {function}\n\n{function}(\n{body})"


def _name_of(board: Factory | str | None) -> str:
    if board is None or isinstance(board, str):
        return _literal(board)
    name = getattr(board, "__name__", "")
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
