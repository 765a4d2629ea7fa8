"""The scenarios that the gate has at hand."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..files import read_text
from ..hosts import find_host
from ..scenario.format import ScenarioFile
from ..scenario.library import in_library, library, name_of, scenarios_under
from ..scenario.loader import Scenario, build
from ..settings import Settings, load_settings
from ..yamlfile import MAX_SIZE, Document


def project_root(folder: Path) -> Path:
    """The nearest project around a skill; else the current folder, if the skill is in it."""
    folder, here = folder.resolve(), Path.cwd()
    for parent in (folder, *folder.parents):
        if (parent / "pyproject.toml").exists() or (parent / ".git").exists():
            return parent
    return here if folder.is_relative_to(here) else folder


@dataclass(frozen=True)
class Project:
    """Two are equal if the gate would play the same scenarios in them."""

    own: tuple[Path, ...]  # its scenario files
    settings: Settings = field(hash=False)

    @classmethod
    def at(cls, root: Path) -> "Project":
        inside = (path for path in scenarios_under(root) if path.resolve().is_relative_to(root))
        return cls(tuple(path for path in inside if not in_library(path)), load_settings(root))

    def plans(self, host: str) -> list[Scenario]:
        """Those of the library and its own, but none that would run its Python."""
        profile = find_host(host)
        documents = [*_library(profile.name), *_plans(self.own)]
        built = (build(name, document, self.settings) for name, document in documents)
        return [scenario for scenario in built if scenario.on_host(profile)]


@cache
def _library(host: str) -> list[tuple[str, Document]]:
    """Each file of the library names its hosts, so the rest need no parsing."""
    return list(_plans(path for path in library() if host in read_text(path, MAX_SIZE)))


def _plans(paths: Iterable[Path]) -> Iterator[tuple[str, Document]]:
    for path in paths:
        document = Document.read(path)
        spec = ScenarioFile.parse(document)
        if spec.plan and not any(":" in str(entry.fake) for entry in spec.team.values()):
            yield name_of(path), document
