"""The only way to a skill's files. Nothing outside the root is read, whatever a link says."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from ...errors import InputError
from ...files import MAX_FOLDER_DEPTH, MEGABYTE, files_under, read_text
from .frontmatter import Frontmatter, read_frontmatter
from .markdown import Page, is_blank
from .walk import Walked, walk

MAIN = "SKILL.md"
PIN_FILE = "agentteams.pins.yaml"  # beside the main file
PLUGIN_FOLDER = ".claude-plugin"  # holds the manifest of a plugin, or of a marketplace
MAX_SIZE = 2 * MEGABYTE
_UNREADABLE = Frontmatter("")


class Repository:
    """The files of a Git work tree, or of a folder that stands in for one."""

    def __init__(self, root: Path, searched: Path) -> None:
        self.root = root
        self.searched = {searched}  # where other skills are looked for
        self.is_git = (root / ".git").exists()
        self._inside = str(root).rstrip(os.sep) + os.sep
        self._real: dict[Path, Path] = {}
        self._fronts: dict[Path, Frontmatter] = {}
        self._shared: dict[Path, Page] = {}
        self._walked: dict[Path, Walked] = {}
        self.drafts: Mapping[Path, str] = {}  # by real path, fixed texts that are not yet written

    @classmethod
    def around(cls, path: Path, roots: Iterable[str]) -> "Repository":
        """The Git work tree of a real path. Or else the plugin, project or folder."""
        folder = path if path.is_dir() else path.parent
        if top := work_tree(folder):
            return cls(top, top)
        placed = next(filter(None, (placement(folder / MAIN, root) for root in roots)), None)
        if not placed and (plugin := _nearest_with(folder, PLUGIN_FOLDER)):
            return cls(plugin, plugin)
        is_skill = (folder / MAIN).is_file()
        return cls(placed[0] if placed else folder.parent if is_skill else folder, folder)

    def real(self, path: Path) -> Path:
        """The path without links. Its folder is resolved once for all that is in it."""
        if path not in self._real:
            is_plain = path.is_absolute() and path.name not in ("", "..")
            is_shallow = len(path.parts) < MAX_FOLDER_DEPTH
            if is_plain and is_shallow and not os.path.islink(path):  # noqa: PTH114
                parent = path.parent
                folder = self.real(parent)
                self._real[path] = path if folder == parent else folder / path.name
            else:
                self._real[path] = real(path)
        return self._real[path]

    def holds(self, path: Path) -> bool:
        return f"{self.real(path)}{os.sep}".startswith(self._inside)

    def has_file(self, path: Path) -> bool:
        return os.path.isfile(path) and self.holds(path)  # noqa: PTH113 (it never raises)

    def read(self, path: Path) -> str:
        if not self.has_file(path):
            raise InputError("it is not a regular file inside the repository", path)
        return self.drafts.get(self.real(path)) or read_text(path, MAX_SIZE)

    def shared_page(self, path: Path) -> Page:
        """A page that is kept, as other skills may link to it too."""
        if path not in self._shared:
            self._shared[path] = Page(path, self.read(path))
        return self._shared[path]

    def front(self, path: Path) -> Frontmatter:
        """The frontmatter of some other file, which has none if it cannot be read."""
        if path not in self._fronts:
            try:
                self._fronts[path] = read_frontmatter(self.read(path))
            except InputError:
                self._fronts[path] = _UNREADABLE
        return self._fronts[path]

    def is_empty(self, path: Path) -> bool:
        front = self.front(path)
        return front is not _UNREADABLE and is_blank(front.body)

    def children(self, folder: Path) -> list[Path]:
        return [folder / name for name in sorted(self.names_in(folder))]

    def names_in(self, folder: Path) -> set[str]:
        try:
            return set(os.listdir(folder)) if self.holds(folder) else set()  # noqa: PTH208
        except OSError:
            return set()

    def markdown_in(self, folder: Path) -> list[Path]:
        """All under a folder, as a host finds it: also what Git ignores."""
        is_there = os.path.isdir(folder) and self.holds(folder)  # noqa: PTH112 (it never raises)
        found = files_under(folder) if is_there else ()
        return sorted(path for path in found if path.name.endswith(".md"))

    def walk(self, top: Path) -> Walked:
        """What is under a folder. Each is walked once."""
        if top not in self._walked:
            is_walkable = self.holds(top) and os.path.lexists(top)
            self._walked[top] = walk(top, self.root) if is_walkable else Walked([], [])
        return self._walked[top]

    def markdown_under(self, top: Path) -> list[Path]:
        return [path for path in self.walk(top).files if path.suffix.lower() == ".md"]

    @cached_property
    def files(self) -> list[Path]:
        """What the walk lists in the folders that are searched."""
        return [path for top in sorted(self.searched) for path in self.walk(top).files]

    @cached_property
    def markdown(self) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() == ".md"]


def real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike `resolve`, it survives a loop of links


def skill_folder(given: Path) -> Path:
    """The real folder of a skill that is named by that folder, or by its main file."""
    folder = real(given.parent if given.name == MAIN else given)
    if not (folder / MAIN).is_file():
        raise InputError(f"there is no {MAIN} here", folder)
    return folder


def work_tree(folder: Path) -> Path | None:
    """The top of the Git work tree that a folder is in."""
    return _nearest_with(folder, ".git")


def _nearest_with(folder: Path, name: str) -> Path | None:
    """In strings, as it is asked for every file, and `Path.parents` is slow."""
    at = str(folder)
    while not os.path.lexists(os.path.join(at, name)):  # noqa: PTH118
        above = os.path.dirname(at)  # noqa: PTH120
        if above == at:
            return None
        at = above
    return Path(at)


def placement(path: Path, root: str) -> tuple[Path, tuple[str, ...]] | None:
    """If a path lies under a root such as `.host/skills`: its project, and its parts below."""
    project, found, below = path.as_posix().rpartition(f"/{root}/")
    return (Path(project or "/"), tuple(below.split("/"))) if found else None
