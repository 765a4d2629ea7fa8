"""What cannot be done on the real runtime, and why."""

import json
import posixpath
from collections.abc import Mapping
from typing import Any

from ....core import paths
from ....core.faults import FAULTS

PATH_ARGUMENTS = {
    "read": "file_path",
    "write": "file_path",
    "edit": "file_path",
    "glob": "path",
    "grep": "path",
}


def fault_problem(name: str) -> str | None:
    """A fault with an effect only fails, delays or withholds a reply, or runs out a timer."""
    if FAULTS[name].effect:
        return None
    if FAULTS[name].is_real:
        return f"the real runtime cannot be made to have the fault {name} on demand"
    return f"the fault {name} is a defect that this runtime is not known to have"


def call_problem(tool: str, args: Mapping[str, Any]) -> str | None:
    try:
        json.dumps(dict(args), allow_nan=False)
    except (TypeError, ValueError):
        return f"the arguments of {tool} are not JSON, so no model could send them"
    path = args.get(PATH_ARGUMENTS.get(tool, ""))
    if isinstance(path, str) and _leaves_workspace(path):
        return f"{tool} names {path!r}, and a real run may touch nothing outside its workspace"
    return None


def _leaves_workspace(path: str) -> bool:
    """Even a path that comes back does: the real folder has other parents."""
    inside = f"{path}/".removeprefix(f"{paths.ROOT}/") if path.startswith("/") else path
    return posixpath.normpath(inside).partition("/")[0] in ("", "..")
