"""The real DSH runtime: the same scripts, chooser and rules on the makers' own runtime."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager

from ....core.chooser import Chooser
from ....core.host import Setup
from ...profile import Profile
from ...real_runtime import RealOptions, one_at_a_time
from . import process
from .host import RealDsh, call_problem
from .stepper import Stepper

__all__ = ["KNOWN_DIFFERENCES", "NEEDS_PROGRAM", "call_problem", "release", "runtime"]

NEEDS_PROGRAM = False
KNOWN_DIFFERENCES: Mapping[str, Sequence[str]] = {}


def runtime(profile: Profile, options: RealOptions) -> AbstractContextManager[Profile]:
    process.program()

    @contextmanager
    def start(setup: Setup, choose: Chooser) -> Iterator[RealDsh]:
        with closing(Stepper(setup.limits, options)) as stepper:
            yield RealDsh(setup, choose, stepper)

    return one_at_a_time(profile, start)


def release(options: RealOptions) -> str:
    process.program()
    return process.release()
