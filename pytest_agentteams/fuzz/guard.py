"""Loads and runs a user's board. Whatever it does wrong comes out as a sentence."""

import inspect
import json
import reprlib
import sys
from asyncio import CancelledError
from collections.abc import Callable, Mapping
from operator import attrgetter
from pathlib import Path
from traceback import walk_tb
from typing import Any

from ..errors import InputError
from ..fuzzkit.model import Factory, ProblemError
from ..pyfile import import_source

EXCEPTION = "exception"
MALFORMED = "malformed-answer"

# An interrupt, and pytest's skips and timeouts, are not the board's doing.
_FAILURES = (Exception, SystemExit, CancelledError, BaseExceptionGroup)
_CANONICAL = json.JSONEncoder(sort_keys=True, allow_nan=False).encode


def load_factory(board: Factory | str) -> Factory:
    factory = _imported(board) if isinstance(board, str) else board
    try:
        inspect.signature(factory).bind("members", "limits")
    except (TypeError, ValueError) as error:
        raise InputError(f"a board is made by FACTORY(members, limits), but: {error}") from None
    return factory


def guarded(function: Callable[..., Any], *args: Any) -> Any:
    """Call a function of the user's, and turn whatever goes wrong into a `ProblemError`."""
    try:
        result = function(*args)
    except InputError:  # such as a real runtime that does not start
        raise
    except _FAILURES as error:
        raise ProblemError(EXCEPTION, _describe(error)) from None
    if inspect.iscoroutine(result):
        result.close()
        raise ProblemError(MALFORMED, f"{result.__name__}() is async; wrap it in a plain function")
    return result


def as_text(answer: object) -> str:
    """The answer as JSON, without any keys beyond the agreed ones, such as a message."""
    match answer:
        case {"ok": True, "result": result}:
            kept = {"ok": True, "result": result}
        case {"ok": False} if isinstance(answer, Mapping):
            kept = {"ok": False, "code": answer.get("code")}
        case _:
            shapes = '{"ok": True, "result": ...} or {"ok": False, "code": ...}'
            raise ProblemError(MALFORMED, f"expected {shapes}, and got {reprlib.repr(answer)}")
    try:
        return _CANONICAL(kept)
    except (TypeError, ValueError, RecursionError) as error:
        raise ProblemError(MALFORMED, f"the answer is not JSON: {error}") from None


def _imported(name: str) -> Any:
    """`package.module:factory`, looked for in the working folder first, or `file.py:factory`."""
    module, _, attribute = name.rpartition(":")
    if not module or not attribute:
        raise InputError(f"{name!r} should be MODULE:FACTORY, such as my_board:Board")
    file = Path(module).resolve() if module.endswith(".py") else None
    if file and not file.is_file():
        raise InputError("there is no such file", module)
    # The board may import modules that lie beside it.
    folder = str(file.parent if file else Path.cwd())
    if folder not in sys.path:
        sys.path.insert(0, folder)
    try:
        return attrgetter(attribute)(import_source(module, Path.cwd()))
    except InputError:
        raise
    except _FAILURES as error:
        raise InputError(f"cannot load {name}: {_describe(error)}") from None


def _describe(error: BaseException) -> str:
    """An exception with the last line of the user's that it passed, or else of a library's."""
    places = []
    for frame, line in walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package != "pytest_agentteams" and package not in sys.stdlib_module_names:
            places.append(f" at {frame.f_code.co_filename}:{line}")
    own = [place for place in places if "site-packages" not in place] or places or [""]
    try:
        text = str(error)
    except Exception:
        text = ""
    return f"{type(error).__name__}{own[-1]}: {text}".removesuffix(": ")
