"""The pytest entry point.

pytest rewrites the asserts in every module of a plugin. That gains nothing here, and would compile
them all again in any run that cannot save bytecode, so they are imported past it.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder


class _PlainImports:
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
