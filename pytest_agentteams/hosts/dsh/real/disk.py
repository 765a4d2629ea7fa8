"""The workspace as a real folder. Scripts and reports still know it as /workspace."""

import json
import os
import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ....core import paths
from ....core.host import Setup
from ....core.workspace import File
from ....files import write_text
from ..skills import PROJECT_ROOTS
from .limitations import PATH_ARGUMENTS


class Disk:
    """A run's files on disk, and the translation of paths to and from there."""

    def __init__(self, folder: Path, home: Path, setup: Setup) -> None:
        self._folder = folder
        self._home = home
        for age, (path, text) in enumerate(setup.files.items()):
            write_text(folder / path, text)
            os.utime(folder / path, (age, age))  # `glob` lists the oldest first
        for number, (name, body) in enumerate(setup.skills.items()):
            front = json.dumps({"name": name, "description": "Given by the scenario."})
            skill = home / PROJECT_ROOTS[-1] / str(number) / "SKILL.md"
            write_text(skill, f"---\n{front}\n---\n{body}")

    def real_args(self, tool: str, args: Mapping[str, Any]) -> Mapping[str, Any]:
        key = PATH_ARGUMENTS.get(tool, "")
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
            (self._folder / path).unlink()
        for path, file in after.items():
            if before.get(path) != file:
                write_text(self._folder / path, file.text)
