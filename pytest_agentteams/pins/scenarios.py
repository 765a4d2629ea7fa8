"""The scenarios that the gate has at hand."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..files import read_text
from ..hosts import find_host
from ..hosts.profile import Profile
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


class Plans(NamedTuple):
    library: list[Scenario]
    own: dict[Path, Scenario]
    unplayed: dict[Path, str]  # the project's other scenarios, each with the reason


@dataclass(frozen=True)
class Project:
    """Two are equal if the gate would play the same scenarios in them."""

    own: tuple[Path, ...]  # its scenario files
    outside: tuple[Path, ...]  # links that lead out of it, which are never read
    settings: Settings = field(hash=False)

    @classmethod
    def at(cls, root: Path) -> "Project":
        paths = [path for path in scenarios_under(root) if not in_library(path)]
        outside = tuple(path for path in paths if not path.resolve().is_relative_to(root))
        return cls(tuple(sorted({*paths} - {*outside})), outside, load_settings(root))

    def plans(self, host: str) -> Plans:
        """Those of the library and its own, but none that would run its Python."""
        profile = find_host(host)
        built = (build(name, document, self.settings) for name, document in _library(profile.name))
        ours = [scenario for scenario in built if scenario.on_host(profile)]
        plans = Plans(ours, {}, dict.fromkeys(self.outside, "it is a link out of the project"))
        for path in self.own:
            found = self._plan(path, profile)
            if isinstance(found, str):
                plans.unplayed[path] = found
            else:
                plans.own[path] = found
        return plans

    def _plan(self, path: Path, profile: Profile) -> Scenario | str:
        """The scenario, or why it cannot be played."""
        document = Document.read(path)
        spec = ScenarioFile.parse(document)
        if obstacle := _obstacle(spec):
            return obstacle
        scenario = build(name_of(path), document, self.settings)
        if scenario.on_host(profile):
            return scenario
        hosts = " and ".join(scenario.spec.host)
        return f"it is for {hosts}" if spec.host else f"it names no `host`, and so is for {hosts}"


@cache
def _library(host: str) -> list[tuple[str, Document]]:
    """Each file of the library names its hosts, so the rest need no parsing."""
    paths = (path for path in library() if host in read_text(path, MAX_SIZE))
    documents = ((name_of(path), Document.read(path)) for path in paths)
    return [(name, one) for name, one in documents if not _obstacle(ScenarioFile.parse(one))]


def _obstacle(spec: ScenarioFile) -> str | None:
    if not spec.plan:
        return "it has no `plan`"
    is_coded = any(":" in str(entry.fake) for entry in spec.team.values())
    return "it has a Python fake, which only pytest runs" if is_coded else None
