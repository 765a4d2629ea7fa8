"""The one way of finding a project and its files, for `check`, `init` and pytest.

A project is a folder whose pyproject.toml has our table. It owns all that is under it, except
what an inner project owns. Where there is no such table, the Git work tree is the project.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from ..files import usable_paths
from ..omissions import Omission
from ..skills.files.repository import MAIN, Repository, real, work_tree
from ..skills.index import SkillIndex
from .settings import SETTINGS_FILE, Settings, read_settings, settings_files

SCENARIO_SUFFIXES = (".scenario.yaml", ".scenario.yml")
PROTOCOL_SUFFIXES = (".protocol.yaml", ".protocol.yml")


@dataclass(frozen=True)
class Contents:
    """What the walk found under a folder. Each list is sorted."""

    files: list[Path]  # of Markdown, YAML, settings and manifests
    left_out: list[Omission]  # folders that are linked, unreadable or ignored

    @property
    def skills(self) -> list[Path]:
        return self.named(MAIN)

    @property
    def scenarios(self) -> list[Path]:
        return [path for path in self.files if path.name.lower().endswith(SCENARIO_SUFFIXES)]

    @property
    def playable(self) -> list[Path]:
        """The files that are tests: scenarios and protocols."""
        return sorted(self.scenarios + self.protocols)

    @property
    def protocols(self) -> list[Path]:
        return [path for path in self.files if path.name.lower().endswith(PROTOCOL_SUFFIXES)]

    def named(self, name: str) -> list[Path]:
        return [path for path in self.files if path.name == name]


@dataclass(frozen=True, eq=False)
class Project:
    """A folder, and the settings that apply to it."""

    root: Path
    settings: Settings
    discovery: "Discovery"

    @cached_property
    def contents(self) -> Contents:
        """Its own files, without those of the projects inside it."""
        found = self.discovery.contents(self.root)
        folders = (path.parent for path in found.named(SETTINGS_FILE))
        inner = {folder for folder in folders if self._is_inner(folder)}

        def is_own(path: Path | None) -> bool:
            return not inner or path is None or inner.isdisjoint(path.parents)

        left_out = [omission for omission in found.left_out if is_own(omission.path)]
        return Contents(list(filter(is_own, found.files)), left_out)

    def _is_inner(self, folder: Path) -> bool:
        if folder == self.root or self.discovery.is_excluded(folder):
            return False
        return self.discovery.project(folder).root == folder


class Discovery:
    """Finds projects and their files, and remembers them for one command or pytest session."""

    def __init__(self, drafts: Mapping[Path, str] | None = None) -> None:
        self._drafts = drafts or {}  # see `Repository.drafts`
        self._repositories: dict[Path, Repository] = {}  # by root
        self._projects: dict[Path, Project] = {}  # by root, and by each folder asked about
        self._read_settings = cache(read_settings)
        self._settings_files = cache(_settings_from_the_top)
        self.index = cache(SkillIndex)  # by repository and loader

    def repository(self, path: Path, skill_roots: tuple[str, ...] = ()) -> Repository:
        """The repository around a path. `skill_roots` help to place one that is outside Git."""
        found = Repository.around(path, skill_roots)
        repository = self._repositories.setdefault(found.root, found)
        repository.drafts = self._drafts
        repository.searched |= found.searched
        return repository

    @usable_paths()
    def contents(self, folder: Path) -> Contents:
        """All that is under a folder, whichever project owns it."""
        folder = real(folder)
        return Contents(*self.repository(folder).walk(folder))

    @usable_paths()
    def project(self, path: Path) -> Project:
        """The project that owns a file or folder."""
        return self.project_at(real(path if path.is_dir() else path.parent))

    @usable_paths()
    def project_at(self, folder: Path) -> Project:
        """The project that owns a folder, given by its real path."""
        if folder not in self._projects:
            settings = next(self.settings_around(folder), Settings())
            root = settings.path.parent if settings.path else _root_without_settings(folder)
            project = self._projects.setdefault(root, Project(root, settings, self))
            self._projects[folder] = project
        return self._projects[folder]

    def settings_around(self, folder: Path) -> Iterator[Settings]:
        """Those of each project around a folder, nearest first."""
        return filter(None, map(self._read_settings, reversed(self._settings_files(folder))))

    def is_excluded(self, path: Path) -> bool:
        """The outermost project is asked first, so that excluded settings are never read."""
        around = filter(None, map(self._read_settings, self._settings_files(path.parent)))
        return any(settings.excludes(path) for settings in around)


def _settings_from_the_top(folder: Path) -> list[Path]:
    return list(settings_files(folder))[::-1]


def _root_without_settings(folder: Path) -> Path:
    """The Git work tree; or else the outermost Python project; or else the current folder."""
    if top := work_tree(folder):
        return top
    for parent in (*reversed(folder.parents), folder):
        if (parent / SETTINGS_FILE).is_file():
            return parent
    here = real(Path.cwd())
    return here if folder.is_relative_to(here) else folder
