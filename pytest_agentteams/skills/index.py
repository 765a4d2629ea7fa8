"""The other skills of a repository, by the names that a host loads them under."""

from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from .bundle import LOADED_BY_NAME, Bundle
from .files.repository import MAIN, Repository
from .format import Listing, Loader

MAX_NAME = 200  # comparing two texts takes quadratic time
_NEIGHBOURS = 20


class SkillIndex:
    """The skills of a repository, as one host lists them. Each folder is read once."""

    def __init__(self, repository: Repository, loader: Loader) -> None:
        self._repository = repository
        self._loader = loader
        self._folders: dict[tuple[Path, bool], dict[str, Path]] = {}
        self._spellings: dict[Path, _Spellings] = {}  # by folder
        self.layout = loader.layout(repository) if loader.layout else None

    def owner(self, path: Path) -> Bundle | None:
        """The plugin or project that declares a file."""
        return next((bundle for bundle in self._around(path) if path in bundle.files), None)

    def _around(self, path: Path) -> Sequence[Bundle]:
        return self.layout.around(path.parent) if self.layout else ()

    def plugins_of(self, name: str) -> Sequence[Bundle]:
        """The repository's plugins that have the prefix of a name such as `crew:lead`."""
        prefix, colon, _ = name.partition(":")
        return self.layout.plugins.get(prefix, ()) if self.layout and colon else ()

    def listing(self, path: Path) -> Listing:
        return self._loader.listing(path, self._repository.front(path))

    def installed(self, project: Path, name: str) -> Path | None:
        """The file that the host loads under a name."""
        loader = self._loader
        roots = dict.fromkeys(loader.roots + loader.flat_roots)
        folders = (self._folder(project / root, root in loader.flat_roots) for root in roots)
        return next((names[name] for names in folders if name in names), None)

    def find(self, name: str, beside: Path) -> Path | None:
        """The nearest skill of a name. The whole repository is searched only as a last resort."""
        if ":" in name:
            bundles = (*self._around(beside), *self.plugins_of(name))
            return next(filter(None, (bundle.skills.get(name) for bundle in bundles)), None)
        near = self._folder(beside.parent.parent, False)
        return self.installed(self._repository.root, name) or near.get(name) or self._all.get(name)

    def dropped(self, name: str, beside: Path) -> Path | None:
        """The skill that is filed under a name, though the host does not load it."""
        sibling = beside.parent.parent / name / MAIN
        is_dropped = self._repository.has_file(sibling) and not self.listing(sibling).names
        return sibling if is_dropped else self._dropped.get(name)

    def nearest(self, name: str, beside: Path) -> str | None:
        """The skill that a name may be a typo for."""
        if plugins := self.plugins_of(name):
            own = [known for plugin in plugins for known in plugin.skills if ":" in known]
            return next(iter(get_close_matches(name[:MAX_NAME], own, n=1, cutoff=0.85)), None)
        if (folder := beside.parent.parent) not in self._spellings:
            self._spellings[folder] = _Spellings(self._folder(folder, False))
        names = {*self._spellings[folder].around(name), *self._all_spellings.around(name)}
        return next(iter(get_close_matches(name[:MAX_NAME], names, n=1, cutoff=0.85)), None)

    @cached_property
    def _all_spellings(self) -> "_Spellings":
        return _Spellings(self._all)

    @cached_property
    def _all(self) -> dict[str, Path]:
        return self._by_name(self._files)

    @cached_property
    def _dropped(self) -> dict[str, Path]:
        paths = (path for path in self._files if not self.listing(path).names)
        return {path.parent.name if path.name == MAIN else path.stem: path for path in paths}

    @cached_property
    def _files(self) -> list[Path]:
        return list(filter(self._is_loaded_by_name, self._repository.markdown))

    def _is_loaded_by_name(self, path: Path) -> bool:
        if is_skill_file(path, self._loader.flat_roots):
            return True
        bundle = self.owner(path)
        return bundle is not None and bundle.files[path] in LOADED_BY_NAME

    def _folder(self, folder: Path, is_flat: bool) -> dict[str, Path]:
        if (folder, is_flat) not in self._folders:
            children = self._repository.children(folder)
            files = (path if is_flat and path.suffix == ".md" else path / MAIN for path in children)
            self._folders[folder, is_flat] = self._by_name(filter(self._repository.has_file, files))
        return self._folders[folder, is_flat]

    def _by_name(self, paths: Iterable[Path]) -> dict[str, Path]:
        found: dict[str, Path] = {}
        for path in paths:
            for name in self.listing(path).names:
                found.setdefault(name, path)
        return found


class _Spellings:
    """Names sorted from both ends. A typo leaves one end intact, so few need comparing."""

    def __init__(self, names: Collection[str]) -> None:
        self._forwards = sorted(names)
        self._backwards = sorted(name[::-1] for name in names)

    def around(self, name: str) -> Iterator[str]:
        for names, step in ((self._forwards, 1), (self._backwards, -1)):
            at = bisect(names, name[::step])
            yield from (near[::step] for near in names[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS])


def is_skill_file(path: Path, roots: Iterable[str]) -> bool:
    """Whether a Markdown file is a skill's main file, or was meant to be."""
    folder, _, name = path.as_posix().rpartition("/")
    is_flat = any(folder.endswith(f"/{root}") for root in roots)
    return name.lower() == MAIN.lower() or (is_flat and name.lower() != "readme.md")


def is_miscased(path: Path) -> bool:
    """Whether a file was meant to be a SKILL.md, but is not spelt so."""
    return path.name != MAIN and path.name.lower() == MAIN.lower()
