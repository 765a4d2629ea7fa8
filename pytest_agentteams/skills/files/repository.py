"""The only way to a skill's files. Nothing outside the root is read, whatever a link says."""

import os
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from ...errors import InputError
from ...files import MEGABYTE, read_text
from .frontmatter import Frontmatter, read_frontmatter
from .markdown import Page, is_blank
from .walk import Walked, walk

MAIN = "SKILL.md"
PIN_FILE = "agentteams.pins.yaml"  # beside the main file
MAX_SIZE = 2 * MEGABYTE
_UNREADABLE = Frontmatter("")


class Repository:
    """The files of a Git work tree, or of a folder that stands in for one."""

    def __init__(self, root: Path, searched: Path) -> None:
        self.root = root
        self.searched = {searched}  # where other skills are looked for
        self.is_git = (root / ".git").exists()
        self.real = cache(real)
        self._fronts: dict[Path, Frontmatter] = {}
        self._shared: dict[Path, Page] = {}
        self._walked: dict[Path, Walked] = {}

    @classmethod
    def around(cls, path: Path, roots: Iterable[str]) -> "Repository":
        """The Git work tree of a real path. Without one, the project or folder that holds it."""
        folder = path if path.is_dir() else path.parent
        if top := work_tree(folder):
            return cls(top, top)
        placed = next(filter(None, (placement(folder / MAIN, root) for root in roots)), None)
        is_skill = (folder / MAIN).is_file()
        return cls(placed[0] if placed else folder.parent if is_skill else folder, folder)

    def holds(self, path: Path) -> bool:
        return self.real(path).is_relative_to(self.root)

    def has_file(self, path: Path) -> bool:
        return self.holds(path) and os.path.isfile(path)  # noqa: PTH113 (it never raises)

    def read(self, path: Path) -> str:
        if not self.has_file(path):
            raise InputError("it is not a regular file inside the repository", path)
        return read_text(path, MAX_SIZE)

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
        try:
            return sorted(folder.iterdir()) if self.holds(folder) else []
        except OSError:
            return []

    def walk(self, top: Path) -> Walked:
        """What is under a folder. Each is walked once."""
        if top not in self._walked:
            is_walkable = self.holds(top) and os.path.lexists(top)
            self._walked[top] = walk(top, self.root) if is_walkable else Walked([], [])
        return self._walked[top]

    def markdown_under(self, top: Path) -> list[Path]:
        return [path for path in self.walk(top).files if path.suffix.lower() == ".md"]

    @cached_property
    def markdown(self) -> list[Path]:
        return [path for top in sorted(self.searched) for path in self.markdown_under(top)]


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
    folders = (folder, *folder.parents)
    return next((parent for parent in folders if os.path.lexists(parent / ".git")), None)


def placement(path: Path, root: str) -> tuple[Path, tuple[str, ...]] | None:
    """If a path lies under a root such as `.host/skills`: its project, and its parts below."""
    project, found, below = path.as_posix().rpartition(f"/{root}/")
    return (Path(project or "/"), tuple(below.split("/"))) if found else None
