"""What is being tested, and against what."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike, fspath

from ..errors import InputError, pick
from ..hosts import real_runtime_of
from ..hosts.profile import Profile
from .guard import load_factory
from .model import Board, BoardModel, Factory, Opening, model_for

RUNTIMES = SIMULATED, REAL = "simulated", "real"
Patches = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True)
class Target:
    profile: Profile
    model: type[BoardModel]
    factory: Factory | None  # without one, our own board
    compare: bool  # with ours, besides keeping the invariants
    runtime: str = SIMULATED
    patches: Sequence[str] = ()  # of the real runtime's configuration

    @classmethod
    def of(cls, host: str, board: Factory | str | None = None, compare: bool = True) -> "Target":
        profile, model = model_for(host)
        return cls(profile, model, None if board is None else load_factory(board), compare)

    @contextmanager
    def on(self, runtime: str, patches: Patches) -> Iterator["Target"]:
        """On the real runtime, its board is the one under test."""
        given = [patches] if isinstance(patches, str | PathLike) else patches
        files = [fspath(patch) for patch in given]
        if pick("runtime", runtime, RUNTIMES) == SIMULATED:
            if files:
                raise InputError("a patch file is for the real runtime; ask for that as well")
            yield self
            return
        if self.factory:
            raise InputError("fuzz either your board or the real runtime, and not both")
        with real_runtime_of(self.profile).runtime(self.profile, files) as profile:

            def factory(members: list[str], limits: dict[str, int]) -> Board:
                return self.model(profile, Opening(members, limits)).our_board()

            yield replace(self, factory=factory, runtime=REAL, patches=files)
