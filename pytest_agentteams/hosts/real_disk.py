"""The workspace of a real run as a real folder. Scripts and reports still know it as /workspace."""

import json
import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..core import paths
from ..core.workspace import File
from ..files import write_text

PathArguments = Mapping[str, str]  # for each file tool, the argument that is a path


class Disk:
    """A run's files on disk, and the translation of paths to and from there."""

    def __init__(self, folder: Path, home: Path, path_arguments: PathArguments) -> None:
        self._folder = folder
        self._home = home
        self._path_arguments = path_arguments

    def add_files(self, files: Mapping[str, str]) -> None:
        for age, (path, text) in enumerate(files.items()):
            write_text(self._folder / path, text)
            os.utime(self._folder / path, (age, age))  # a search for names goes by age

    def add_skill(self, folder: str, name: str, body: str) -> None:
        """`folder` is in the home."""
        front = json.dumps({"name": name, "description": "Given by the scenario."})
        write_text(self._home / folder / "SKILL.md", f"---\n{front}\n---\n{body}")

    def real_args(self, tool: str, args: Mapping[str, Any]) -> Mapping[str, Any]:
        key = self._path_arguments.get(tool, "")
        path = args.get(key)
        if isinstance(path, str) and path.startswith("/"):
            return {**args, key: posixpath.join(self._folder.parent, path.lstrip("/"))}
        return args

    def shown(self, text: str) -> str:
        return text.replace(str(self._folder), paths.ROOT).replace(str(self._home), "~")

    def read(self, path: str) -> str:
        return (self._folder / path).read_bytes().decode(errors="replace")

    def apply(self, before: Mapping[str, File], after: Mapping[str, File]) -> None:
        """Make the changes that a declared command has made in memory."""
        for path in before.keys() - after.keys():
            (self._folder / path).unlink(missing_ok=True)
        for path, file in after.items():
            if before.get(path) != file:
                write_text(self._folder / path, file.text)


def argument_problem(
    tool: str, args: Mapping[str, Any], path_arguments: PathArguments
) -> str | None:
    """Why no real program may be sent these arguments, if none may."""
    try:
        json.dumps(dict(args), allow_nan=False)
    except (TypeError, ValueError):
        return f"the arguments of {tool} are not JSON, so no model could send them"
    path = args.get(path_arguments.get(tool, ""))
    if isinstance(path, str) and leaves_workspace(path):
        return f"{tool} names {path!r}, and a real run may touch nothing outside its workspace"
    return None


def leaves_workspace(path: str) -> bool:
    """Even a path that comes back does: the real folder has other parents."""
    inside = f"{path}/".removeprefix(f"{paths.ROOT}/") if path.startswith("/") else path
    return posixpath.normpath(inside).partition("/")[0] in ("", "..")
