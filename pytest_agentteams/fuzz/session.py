"""One run: each call goes to the board under test and to ours, and the answer is checked."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from os import PathLike, fspath
from os.path import commonprefix
from typing import NamedTuple

from pydantic import ValidationError

from ..errors import InputError, pick, unknown
from ..fuzzkit.model import Answer, Board, BoardCall, BoardModel, Factory, Opening, ProblemError
from ..hosts import find_host, parts_of, real_runtime_of
from ..hosts.profile import Profile
from ..hosts.real_runtime import RealOptions
from ..jsondiff import ABSENT, Mismatch, mismatches
from ..scenario.foreign import hosts_that_have, not_here, tools_of
from ..text import printable
from .guard import MALFORMED, as_text, guarded, load_factory

DIFFERENCE = "difference"
_WIDTH = 120
RUNTIMES = SIMULATED, REAL = "simulated", "real"
Program = str | PathLike[str] | None
Patches = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True)
class Target:
    """What is being tested, and against what."""

    profile: Profile
    model: type[BoardModel]
    factory: Factory | None  # without one, our own board
    compare: bool  # with ours, besides keeping the invariants
    runtime: str = SIMULATED
    patches: Sequence[str] = ()  # of the real runtime's configuration
    program: str | None = None  # the real runtime's, where the user installs it

    @classmethod
    def of(cls, host: str, board: Factory | str | None = None, compare: bool = True) -> "Target":
        profile = find_host(host)
        load_model = parts_of(profile.name).board_model
        if load_model is None:
            raise InputError(f"{profile.label} has no board to fuzz")
        factory = None if board is None else load_factory(board)
        return cls(profile, load_model(), factory, compare)

    @contextmanager
    def on(self, runtime: str, patches: Patches, program: Program = None) -> Iterator["Target"]:
        """The target on this runtime. On the real one, its board is the one under test."""
        given = [patches] if isinstance(patches, str | PathLike) else patches
        files = [fspath(patch) for patch in given]
        if pick("runtime", runtime, RUNTIMES) == SIMULATED:
            if files or program:
                what = "a patch file" if files else "a program"
                raise InputError(f"{what} is for the real runtime; ask for that as well")
            yield self
            return
        if self.factory:
            raise InputError("fuzz either your board or the real runtime, and not both")
        path = fspath(program) if program else None
        options = RealOptions.of(path, files)
        with real_runtime_of(self.profile).runtime(self.profile, options) as profile:

            def factory(members: list[str], limits: dict[str, int]) -> Board:
                return self.model(profile, Opening(members, limits)).our_board()

            yield replace(self, factory=factory, runtime=REAL, patches=files, program=path)


class Step(NamedTuple):
    """A call, with what it takes to aim it at the same task once earlier calls are gone."""

    call: BoardCall
    revision: int  # of the task that it names, at the time
    made: str | None = None  # the id of the task that it created


class Session:
    """One run, from making a board to closing it, with the steps taken and the first problem."""

    def __init__(self, target: Target, opening: Opening) -> None:
        self.target = target
        self.opening = opening
        self.model = target.model(target.profile, opening)
        self.steps: list[Step] = []
        self.accepted = 0
        self.tools_served: set[str] = set()
        self.statuses_shown: set[str] = set()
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
            profile = self.target.profile
            if call.tool in profile.catalogue.tools or not hosts_that_have(call.tool, tools_of):
                raise InputError(unknown("task tool", call.tool, self.model.tools))
            raise InputError(not_here("tool", call.tool, [profile], tools_of))
        tasks = self.model.tasks
        known = len(tasks)
        self.steps.append(Step(call, self.revision_named(call)))
        answer = self._answer(call)
        self._observe(call, answer)
        if len(tasks) > known:
            self.steps[-1] = self.steps[-1]._replace(made=next(reversed(tasks)))
        self.accepted += answer["ok"]
        if not self.target.compare:
            self.statuses_shown.update(task.status for task in tasks.values())
            if self.model.is_served(call, answer):
                self.tools_served.add(call.tool)
        return answer

    def revision_named(self, call: BoardCall) -> int:
        task_id = self.target.profile.catalogue.describe(*call).subject
        return self.model.revision(task_id) if task_id in self.model.tasks else 0

    def _answer(self, call: BoardCall) -> Answer:
        # Copies go in and out, so that a board which keeps or changes either affects nothing else.
        text = as_text(guarded(self.board.call, call.actor, call.tool, deepcopy(call.args)))
        answer: Answer = json.loads(text)
        if self._ours is None:
            return answer
        our_text = as_text(self._ours.call(*call))
        if our_text != text:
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
        yours_does, ours_does = ("accepts", "refuses") if yours["ok"] else ("refuses", "accepts")
        message = f"the board {yours_does} a call that ours {ours_does}"
        raise ProblemError(DIFFERENCE, message, yours=yours, ours=ours)
    if mismatch := next(mismatches(ours, yours), None):
        raise ProblemError(DIFFERENCE, describe(mismatch), yours=yours, ours=ours)


def describe(mismatch: Mismatch) -> str:
    """A sentence about one difference. Long values are shown from near where they part."""
    path, ours, yours = mismatch
    if isinstance(ours, list) and isinstance(yours, list):
        return f"the length of {path} is {len(yours)}, where ours is {len(ours)}"
    texts = ["absent" if value is ABSENT else json.dumps(value) for value in (ours, yours)]
    skipped = len(commonprefix(texts)) - _WIDTH // 2  # noqa: RUF071 (these are not paths)
    if skipped > 0:
        texts = [f"...{text[skipped:]}" for text in texts]
    our_text, your_text = (printable(text, _WIDTH) for text in texts)
    return f"{path} is {your_text}, where ours is {our_text}"
