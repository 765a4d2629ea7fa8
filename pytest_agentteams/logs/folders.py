"""Finds the log files at or under the paths that the user gave."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..errors import InputError
from ..files import MAX_FOLDER_DEPTH, shown, usable_paths
from ..omissions import Omission, Weight

# macOS keeps a file's attributes in `._NAME` when it copies to another file system.
_LOG_NAME = re.compile(r"(?!\._).*\.jsonl(\.(zstd|zst|gz))?", re.IGNORECASE | re.DOTALL)


def is_log(file: Path) -> bool:
    return bool(_LOG_NAME.fullmatch(file.name)) and os.path.isfile(file)  # noqa: PTH113 (no errors)


def _may_be_a_lost_folder(entry: os.DirEntry[str]) -> bool:
    """A broken link. One to a name such as `debug.txt` was for a file, and that was no log."""
    is_broken = entry.is_symlink() and not os.path.exists(entry)  # noqa: PTH110 (no errors)
    return is_broken and not Path(entry).readlink().suffix


class LogSearch:
    """The log files of each path, and an account of the places that could not be searched.

    A link to a folder is followed, unless the search has been in that folder already.
    """

    def __init__(self, paths: Iterable[str | os.PathLike[str]]) -> None:
        self.left_out: list[Omission] = []
        self.files = {Path(path): self._files_at(Path(path)) for path in paths}

    @usable_paths()
    def _files_at(self, path: Path) -> set[Path]:
        full = Path(os.path.normpath(path.absolute()))
        if full.is_file():
            return {full}
        if full.is_dir():
            return set(self._files_under(full))
        why = "this is a pipe or a device" if full.exists() else "there is no such file or folder"
        raise InputError(why, shown(full))

    def _files_under(self, top: Path) -> Iterator[Path]:
        visited: set[str] = set()
        # Links wait until the end, so that a file is known by its own path if it has one here.
        folders = [top]
        links: list[Path] = []
        while folders or links:
            folder = (folders or links).pop()
            real = os.path.realpath(folder)
            if real in visited:
                continue
            visited.add(real)
            for entry in self._entries(folder, top):
                path = Path(entry.path)
                if os.path.isdir(path):  # noqa: PTH112 (no errors)
                    if not entry.is_symlink():
                        folders.append(path)
                    elif not Path(real).is_relative_to(os.path.realpath(path)):
                        links.append(path)
                    elif os.path.realpath(path) not in visited:
                        self._skip("folder", "this link leads to a folder above itself", path)
                elif is_log(path):
                    yield path
                elif _LOG_NAME.fullmatch(entry.name):
                    self._skip("file", "this log is not a regular file that can be read", path)
                elif _may_be_a_lost_folder(entry):
                    self._skip("folder", "this link leads nowhere", path)

    def _entries(self, folder: Path, top: Path) -> list[os.DirEntry[str]]:
        if len(folder.parts) - len(top.parts) > MAX_FOLDER_DEPTH:
            self._skip("folder", f"this folder is over {MAX_FOLDER_DEPTH} levels deep", folder)
            return []
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=lambda entry: entry.name)
        except OSError as error:
            self._skip("folder", f"this folder cannot be read: {error.strerror}", folder)
            return []

    def _skip(self, kind: str, why: str, path: Path) -> None:
        self.left_out.append(Omission(kind, why, Weight.WARNING, path))
