"""The only way to a skill's files. Nothing outside the root is read, whatever a link says."""

import os
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path

from ...errors import InputError
from ...files import MEGABYTE, read_text, walk
from .frontmatter import Frontmatter, read_frontmatter
from .markdown import Page, is_blank

MAIN = "SKILL.md"
MAX_SIZE = 2 * MEGABYTE
_UNSEARCHED = {".git", ".tox", "__pycache__", "node_modules", "site-packages"}
_UNREADABLE = Frontmatter("")


class Repository:
    def __init__(self, root: Path, searched: Path) -> None:
        self.root = root
        self.searched = {searched}  # where other skills are looked for
        self.is_git = (root / ".git").exists()
        self.real = cache(real)
        self._fronts: dict[Path, Frontmatter] = {}
        self._shared: dict[Path, Page] = {}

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

    def markdown_under(self, top: Path, *others: str) -> Iterator[Path]:
        """The Markdown files, and any that are named as one of `others`.

        Each folder is entered once: by its real path if that is under `top`, or by a link.
        """
        if not self.holds(top):
            return
        seen, above = {real(top)}, set(real(top).parents)
        for folder, names, files in walk(top, follows_links=True):
            wanted = (name for name in files if name.lower().endswith(".md") or name in others)
            yield from (Path(folder, name) for name in sorted(wanted))
            names[:] = sorted(set(names) - _UNSEARCHED)
            for name in [name for name in names if Path(folder, name).is_symlink()]:
                target = real(Path(folder, name))
                is_seen = target in above or not seen.isdisjoint((target, *target.parents))
                if not self.holds(target) and Path(folder).name == "skills":
                    yield Path(folder, name, MAIN)  # unreadable, which must not pass in silence
                if is_seen or not self.holds(target):
                    names.remove(name)
                else:
                    seen.add(target)
                    above.update(target.parents)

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
    return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)


def placement(path: Path, root: str) -> tuple[Path, tuple[str, ...]] | None:
    """If a path lies under a root such as `.host/skills`: its project, and its parts below."""
    project, found, below = path.as_posix().rpartition(f"/{root}/")
    return (Path(project or "/"), tuple(below.split("/"))) if found else None
