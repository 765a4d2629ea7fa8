"""The pytest plugin.

`hooks` is the way in. `selection` and `collect` decide which tests there are. A scenario's test, or
a Python test's `case`, plays through `playing`, with `skills`, a model's `trials` or real
`runtimes` if the options ask for them. What was played travels as `records` to the `summary`, which
holds the tests' `outcomes` and the `account` of omissions, and writes the `reports` and `tally`.

pytest rewrites the asserts in every module of a plugin. That gains nothing here, and would compile
them all again in any run that cannot save bytecode, so they are imported past it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder


class _PlainImports:
    """An import finder for our own modules, which stands before pytest's."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        return PathFinder.find_spec(name, path) if name.startswith("pytest_agentteams.") else None


sys.meta_path.insert(0, _PlainImports)

from .hooks import *  # noqa: E402, F403 (pytest looks for hooks and fixtures in this module)


def pytest_unconfigure() -> None:
    """Left in place, the finder makes the interpreter slower to exit."""
    if _PlainImports in sys.meta_path:
        sys.meta_path.remove(_PlainImports)
