"""The scenarios in which a pinned skill is played: the library's, and its project's own."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files import read_text
from ..hosts import find_host
from ..hosts.profile import Profile
from ..omissions import Omission, Weight
from ..project.discovery import Project
from ..project.settings import Settings
from ..scenario.format import ScenarioFile
from ..scenario.library import in_library, library, name_of
from ..scenario.loader import Scenario, build
from ..skills.files.repository import real, work_tree
from ..yamlfile import MAX_SIZE, Document


class Plans(NamedTuple):
    """The scenarios that can be played on one host."""

    library: list[Scenario]
    own: dict[Path, Scenario]
    unplayed: dict[Path, Omission]  # the project's other scenarios


def not_played(path: Path, why: str, weight: Weight = Weight.NOTE) -> Omission:
    return Omission("scenario", f"the scenario was not played, as {why}", weight, path)


def rules_off(path: Path) -> list[Omission]:
    """A note for each rule that a scenario turns off."""
    document = Document.read(path)
    return [
        Omission(
            "rule", f"the rule {name} is off", Weight.NOTE, path, document.line(["rules", name])
        )
        for name, level in ScenarioFile.parse(document).rules.items()
        if level == "off"
    ]


@dataclass(frozen=True)
class ProjectScenarios:
    """A project's scenario files. Projects for which these are equal can share their runs."""

    own: tuple[Path, ...]
    outside: tuple[Path, ...]  # links that lead out of the repository, which are never read
    settings: Settings = field(hash=False)

    @classmethod
    def of(cls, project: Project) -> "ProjectScenarios":
        top = work_tree(project.root) or project.root
        paths = [
            path
            for path in project.contents.scenarios
            if not in_library(path) and not project.discovery.is_excluded(path)
        ]
        own = tuple(path for path in paths if real(path).is_relative_to(top))
        return cls(own, tuple(sorted({*paths} - {*own})), project.settings)

    def plans(self, host: str) -> Plans:
        """Those of the library and its own, but none that would run its Python."""
        profile = find_host(host)
        built = (build(name, document, self.settings) for name, document in _library(profile.name))
        plans = Plans([scenario for scenario in built if scenario.on_host(profile)], {}, {})
        for path in self.outside:
            why = "it is a link out of the project"
            plans.unplayed[path] = not_played(path, why, Weight.WARNING)
        for path in self.own:
            found = self._plan(path, profile)
            if isinstance(found, Omission):
                plans.unplayed[path] = found
            else:
                plans.own[path] = found
        return plans

    def _plan(self, path: Path, profile: Profile) -> Scenario | Omission:
        """The scenario, or why it is not played. If nothing names its host, it takes this one."""
        document = Document.read(path)
        spec = ScenarioFile.parse(document)
        if not spec.plan:
            return not_played(path, "it has no `plan`")
        if spec.host and profile.name not in _host_names(spec, document):
            return not_played(path, f"it is for {' and '.join(spec.host)}")
        if _has_python_fake(spec):
            return not_played(path, "it has a Python fake, which only pytest runs", Weight.WARNING)
        usual = find_host(self.settings.host).name
        if not spec.host and self.settings.names_host and usual != profile.name:
            why = f"it names no `host`, and so is for {usual}, as in the settings"
            return not_played(path, why, Weight.WARNING)
        try:
            scenario = build(name_of(path), document, replace(self.settings, host=profile.label))
        except InputError as error:
            build(name_of(path), document, self.settings)  # raises if no host could play it
            why = f"it names no `host`, and does not fit {profile.name}: {error.message}"
            return not_played(path, why, Weight.WARNING)
        if scenario.on_host(profile):
            return scenario
        return not_played(path, f"it is for {' and '.join(spec.host)}")


def _host_names(spec: ScenarioFile, document: Document) -> set[str]:
    with document.at("host"):
        return {find_host(label).name for label in spec.host}


@cache
def _library(host: str) -> list[tuple[str, Document]]:
    """Each file of the library names its hosts, so the rest need no parsing."""
    playable = []
    for path in library():
        if host in read_text(path, MAX_SIZE):
            document = Document.read(path)
            spec = ScenarioFile.parse(document)
            if spec.plan and not _has_python_fake(spec):
                playable.append((name_of(path), document))
    return playable


def _has_python_fake(spec: ScenarioFile) -> bool:
    return any(":" in str(entry.fake) for entry in spec.team.values())
