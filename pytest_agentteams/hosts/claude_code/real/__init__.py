"""The real Claude Code: the same scripts, chooser and rules on the program that the user names."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from ....core.chooser import Chooser
from ....core.host import Setup
from ....errors import InputError
from ...profile import Profile
from ...real_runtime import RealOptions, one_at_a_time
from ..catalogue import MORE_ARGUMENTS
from .host import RealClaudeCode
from .limitations import call_problem
from .process import release_of
from .stepper import Stepper

__all__ = ["KNOWN_DIFFERENCES", "NEEDS_PROGRAM", "call_problem", "release", "runtime"]

NEEDS_PROGRAM = True
KNOWN_DIFFERENCES: dict[str, list[str]] = {
    tool: [param.name for param in params] for tool, params in MORE_ARGUMENTS.items()
}
# The first is accepted though not listed, and the others are listed but ignored.
KNOWN_DIFFERENCES["Agent"] += ["run_in_background", "team_name", "mode"]


def runtime(profile: Profile, options: RealOptions) -> AbstractContextManager[Profile]:
    if options.patches:
        raise InputError("the real Claude Code takes no patch file")
    installed = release(options)
    if not profile.covers(installed):
        problem = f"{profile.label} does not stand for this release"
        raise InputError(f"{problem}; name the host as {profile.name}@{installed}", options.program)

    @contextmanager
    def start(setup: Setup, choose: Chooser) -> Iterator[RealClaudeCode]:
        with closing(Stepper(setup, options)) as stepper:
            yield RealClaudeCode(setup, choose, profile.catalogue, stepper)

    return one_at_a_time(profile, start)


def release(options: RealOptions) -> str:
    if options.program is None:
        remedy = "give its path with --agentteams-program, or --program on the command line"
        raise InputError(f"the real Claude Code is never looked for; {remedy}")
    if sys.platform != "linux":
        raise InputError("the real Claude Code can be driven only on Linux")
    return release_of(options.program)
