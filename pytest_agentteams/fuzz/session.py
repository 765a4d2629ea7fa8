"""One run: each call goes to the board under test and to ours, and the answer is checked."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from copy import deepcopy
from typing import NamedTuple

from pydantic import ValidationError

from ..errors import InputError, unknown
from .compare import differences
from .guard import as_text, guarded
from .model import Answer, Board, BoardCall, Opening
from .problem import DIFFERENCE, MALFORMED, ProblemError
from .target import Target


class Step(NamedTuple):
    """A call, with what it takes to aim it at the same task once earlier calls are gone."""

    call: BoardCall
    revision: int  # of the task that it names, at the time
    made: str | None = None  # the id of the task that it created


class Session:
    def __init__(self, target: Target, opening: Opening) -> None:
        self.target = target
        self.opening = opening
        self.model = target.model(target.profile, opening)
        self.steps: list[Step] = []
        self.accepted = 0
        self.problem: ProblemError | None = None
        self._open_boards = ExitStack()

    def play(self, calls: Iterable[BoardCall]) -> "Session":
        """A whole run, as far as its first problem."""
        try:
            self.open()
            for call in calls:
                self.call(call)
        except ProblemError as problem:
            self.problem = problem
        finally:
            try:
                self.close()
            except ProblemError as problem:
                self.problem = self.problem or problem
        return self

    def open(self) -> None:
        factory, (members, limits, _) = self.target.factory, self.opening
        self._ours = self.model.our_board() if factory and self.target.compare else None
        self.board: Board = (
            guarded(factory, list(members), dict(limits)) if factory else self.model.our_board()
        )
        if not callable(guarded(getattr, self.board, "call", None)):
            made = type(self.board).__name__
            raise ProblemError(MALFORMED, f"the factory returned a {made}, which has no call()")
        if close := guarded(getattr, self.board, "close", None):
            self._open_boards.callback(guarded, close)

    def close(self) -> None:
        self._open_boards.close()

    def call(self, call: BoardCall) -> Answer:
        if call.actor not in self.model.members:
            raise InputError(unknown("member", call.actor, self.model.members))
        if call.tool not in self.model.tools:
            raise InputError(unknown("task tool", call.tool, self.model.tools))
        tasks = self.model.tasks
        known = len(tasks)
        self.steps.append(Step(call, self.revision_named(call)))
        answer = self._answer(call)
        self._observe(call, answer)
        if len(tasks) > known:
            self.steps[-1] = self.steps[-1]._replace(made=next(reversed(tasks)))
        self.accepted += answer["ok"]
        return answer

    def revision_named(self, call: BoardCall) -> int:
        task_id = self.target.profile.catalogue.describe(*call).subject
        return self.model.revision(task_id) if task_id in self.model.tasks else 0

    def _answer(self, call: BoardCall) -> Answer:
        # Copies go in and out, so that a board which keeps or changes either affects nothing else.
        text = as_text(guarded(self.board.call, call.actor, call.tool, deepcopy(call.args)))
        answer: Answer = json.loads(text)
        if self._ours is not None and (our_text := as_text(self._ours.call(*call))) != text:
            _compare(self.model.essence(json.loads(our_text)), self.model.essence(answer))
        return answer

    def _observe(self, call: BoardCall, answer: Answer) -> None:
        try:
            self.model.observe(call, answer)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(map(str, ("result", *first["loc"])))
            is_object = first["type"] == "model_type"  # pydantic would name a class of ours
            problem = "Input should be an object" if is_object else first["msg"]
            raise ProblemError(MALFORMED, f"{where}: {problem}", answer=answer) from None
        except ProblemError as broken:
            raise ProblemError(broken.kind, broken.message, answer=answer) from None


def _compare(ours: Answer, yours: Answer) -> None:
    if ours["ok"] != yours["ok"]:
        verbs = ("accepts", "refuses") if yours["ok"] else ("refuses", "accepts")
        message = "the board {} a call that ours {}".format(*verbs)
        raise ProblemError(DIFFERENCE, message, yours=yours, ours=ours)
    if difference := next(differences(ours, yours), None):
        raise ProblemError(DIFFERENCE, difference, yours=yours, ours=ours)
