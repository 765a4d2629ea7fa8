"""Which skills, and which other files of plugins and projects, the paths of a command stand for."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, canonical
from ..hosts.skill_formats import modelled_hosts
from ..omissions import Omission, Weight
from ..project.detection import skill_roots
from ..project.discovery import PROTOCOL_SUFFIXES, Contents, Discovery, Project
from ..project.settings import SETTINGS_FILE
from ..skills.bundle import Bundle, Kind
from ..skills.files.repository import MAIN, PIN_FILE, Repository, real, work_tree
from ..skills.index import SkillIndex, is_skill_file


def locate(path: Path) -> Path:
    """A real path, except that a link in a repository stays one, and so cannot lead out of it."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (it also removes `..`)
    top = work_tree(path)
    return real(top) / path.relative_to(top) if top else real(path)


class Declaration(NamedTuple):
    """What a host's plugin or project makes of a file."""

    kind: Kind = Kind.SKILL
    host: str = ""  # if its place or manifest shows one
    bundle: Bundle | None = None


def declaration(path: Path, repository: Repository, discovery: Discovery) -> Declaration:
    """A file that no plugin or project lists is taken for a skill."""
    for host, index in _indexes(repository, discovery):
        if bundle := index.owner(path):
            return Declaration(bundle.files[path], host if bundle.shows_host(path) else "", bundle)
    return Declaration()


def _indexes(repository: Repository, discovery: Discovery) -> Iterator[tuple[str, SkillIndex]]:
    for name, (newest, *_) in modelled_hosts().items():
        if newest.loader.layout:
            yield name, discovery.index(repository, newest.loader)


def _declared_among(
    found: Contents, place: Path, repository: Repository, discovery: Discovery
) -> list[Path]:
    """The files under a place that plugins and projects list. Git may ignore some Markdown."""
    folders = dict.fromkeys(path.parent for path in found.files)
    layouts = [index.layout for _, index in _indexes(repository, discovery) if index.layout]
    bundles = (
        bundle
        for layout in layouts
        for folder in (place, *folders)
        for bundle in layout.around(folder)
    )
    walked = set(found.files)
    return [
        path
        for bundle in dict.fromkeys(bundles)
        for path, kind in bundle.files.items()
        if path in walked or (kind is Kind.CONFIG and path.is_relative_to(place))
    ]


@dataclass
class Selection:
    """What lies under some paths."""

    # Main files, and pin files that have lost theirs. The key is the real path.
    skills: dict[Path, tuple[Path, Repository]] = field(default_factory=dict)
    named: set[Path] = field(default_factory=set)  # skills and protocols that a path is
    scenarios: list[Path] = field(default_factory=list)
    protocols: list[Path] = field(default_factory=list)  # under the paths, or citing what is
    projects: list[Project] = field(default_factory=list)  # around the paths, and under them
    left_out: list[Omission] = field(default_factory=list)


def select(places: Sequence[Path], discovery: Discovery) -> Selection:
    selection = Selection()
    roots = skill_roots(modelled_hosts())
    for place in places:
        repository = discovery.repository(place, roots)
        if not repository.holds(place):
            raise InputError("this is a link to a place outside the repository", place)
        selection.projects.append(discovery.project(place))
        if place.is_dir():
            found = Contents(*repository.walk(place))
            _add_surroundings(selection, found, discovery)
            skills = [path for path in found.files if _is_checked(path, roots)]
            skills += _declared_among(found, place, repository, discovery)
            selection.named.add(place / MAIN)
        elif place.name.lower().endswith(PROTOCOL_SUFFIXES):
            selection.protocols.append(place)
            selection.named.add(place)
            cited = filter(repository.has_file, files_cited_by(place))
            skills = [_skill_of(file, repository, discovery) for file in cited]
        else:
            skills = [_skill_of(place, repository, discovery)]
            selection.named.update(skills)
        if not skills and not any(path.is_relative_to(place) for path in selection.protocols):
            message = "this path was named, and there is no skill under it"
            selection.left_out.append(Omission("path", message, Weight.ERROR, place))
        for path in dict.fromkeys(skills):
            if not discovery.is_excluded(path if repository.holds(path) else path.parent):
                own = _repository_of(path, repository, discovery)
                selection.skills.setdefault(repository.real(path), (path, own))
    selection.projects = list(dict.fromkeys(selection.projects))
    selection.protocols += _protocols_elsewhere(selection, discovery)
    selection.protocols = list(dict.fromkeys(selection.protocols))
    return selection


def _protocols_elsewhere(selection: Selection, discovery: Discovery) -> list[Path]:
    """Those that cite a selected skill from another folder: it has one verdict, from anywhere."""
    folders = {path.parent for path in selection.skills if path.name == MAIN}
    found = []
    for project in selection.projects:
        for path in project.contents.protocols:
            if path not in selection.protocols and not discovery.is_excluded(path):
                cited = map(real, files_cited_by(path))
                if any(f in selection.skills or not folders.isdisjoint(f.parents) for f in cited):
                    found.append(path)
    return found


def hosts_of_cited(protocols: Iterable[Path], discovery: Discovery) -> dict[Path, str]:
    """By the real path of each cited file's skill, the first host that its protocol is for."""
    hosts: dict[Path, str] = {}
    for protocol in protocols:
        [host, *_] = _values_of(protocol, "host") or [discovery.project(protocol).settings.host]
        repository = discovery.repository(protocol)
        for file in filter(repository.has_file, files_cited_by(protocol)):
            hosts.setdefault(real(_skill_of(file, repository, discovery)), host)
    return hosts


def files_cited_by(protocol: Path) -> list[Path]:
    """Their real paths. A backslash separates folders, as it does when the protocol is played."""
    names = [name.replace("\\", "/") for name in _values_of(protocol, "skill") if "\0" not in name]
    named = [protocol.parent / name for name in names]
    return [real(path / MAIN if os.path.isdir(path) else path) for path in named]  # noqa: PTH112


def _values_of(protocol: Path, key: str) -> list[str]:
    """Read loosely. Whatever is wrong with the file is reported if it is played."""
    from ..yamlfile import Document  # most checks have no protocol, and need no YAML

    try:
        data = Document.read(protocol).data
    except InputError:
        return []
    pairs = data.items() if isinstance(data, dict) else ()
    value = next((value for name, value in pairs if canonical(str(name)) == key), None) or []
    return list(map(str, value if isinstance(value, list) else [value]))


def _add_surroundings(selection: Selection, found: Contents, discovery: Discovery) -> None:
    """All but the skills. `exclude` also excuses a folder that cannot be entered."""

    def is_included(path: Path | None) -> bool:
        return path is None or not discovery.is_excluded(path)

    selection.projects += map(discovery.project, filter(is_included, found.named(SETTINGS_FILE)))
    selection.scenarios += filter(is_included, found.scenarios)
    selection.protocols += filter(is_included, found.protocols)
    selection.left_out += (omission for omission in found.left_out if is_included(omission.path))


def project_of(skill: Path, repository: Repository, discovery: Discovery) -> Project:
    """No settings are read behind a link that leads out of the repository."""
    folder = next(filter(repository.holds, skill.parents), repository.root)
    return discovery.project_at(repository.real(folder))


def _repository_of(skill: Path, outer: Repository, discovery: Discovery) -> Repository:
    """A skill in a submodule is judged as it would be from inside that."""
    is_nested = outer.holds(skill) and work_tree(skill.parent) not in (None, outer.root)
    return discovery.repository(outer.real(skill.parent)) if is_nested else outer


def _is_checked(path: Path, roots: Iterable[str]) -> bool:
    if path.name == PIN_FILE:  # or deleting a skill would pass where emptying it fails
        return not os.path.lexists(path.with_name(MAIN))
    return path.suffix.lower() == ".md" and is_skill_file(path, roots)


def _skill_of(file: Path, repository: Repository, discovery: Discovery) -> Path:
    """A skill's other file stands for it. A file that is in no skill is taken for one."""
    is_declared = declaration(file, repository, discovery).bundle is not None
    if is_declared or _is_checked(file, skill_roots(modelled_hosts())):
        return file
    mains = (folder / MAIN for folder in file.parents)
    return next(filter(repository.has_file, mains), file)
