"""The real DSH runtime: the same scripts, chooser and rules on the makers' own runtime."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from ....core.chooser import Chooser
from ....core.host import Host, Setup
from ....errors import InputError
from ...profile import Profile
from .host import RealDsh
from .limitations import call_problem, fault_problem
from .process import program, release
from .stepper import Options, Stepper

__all__ = ["call_problem", "fault_problem", "release", "runtime"]


@contextmanager
def runtime(
    profile: Profile,
    patches: Iterable[str | os.PathLike[str]] = (),
    keep_logs: str | os.PathLike[str] | None = None,
) -> Iterator[Profile]:
    """A profile whose `build` starts a real runtime, having closed the one before.

    Entering starts nothing, but raises `InputError` if the extra or a patch file is missing. Each
    run's session logs go to a new folder under `keep_logs`.
    """
    program()
    options = Options([_patch(Path(patch)) for patch in patches], _log_folder(keep_logs))
    with ExitStack() as running:

        def build(setup: Setup, choose: Chooser) -> Host:
            running.close()
            stepper = Stepper(setup.limits, options)
            running.callback(stepper.close)
            return RealDsh(setup, choose, stepper)

        yield replace(profile, build=build, is_real=True)


def _patch(path: Path) -> Path:
    if not path.is_file():
        raise InputError("there is no such patch file", path)
    return path.resolve()


def _log_folder(given: str | os.PathLike[str] | None) -> Path | None:
    if given is None:
        return None
    try:
        Path(given).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep logs here: {error.strerror}", Path(given)) from None
    return Path(given).resolve()
