"""Checks the skills under some paths."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..pins.pinfile import PIN_FILE
from ..pins.skill import saved_pins
from ..project.detection import ENOUGH, Clues, HostChoice, modelled_hosts
from ..project.settings import load_settings
from ..rules.base import Severity
from ..skills.examples import run_examples
from ..skills.fact_checks import check_facts
from ..skills.files.repository import MAIN, Repository, real, work_tree
from ..skills.findings import ERROR, Problem, SkillFinding, in_order
from ..skills.format import SkillFormat
from ..skills.index import SkillIndex, is_skill_file
from ..skills.load_checks import check_body, check_loading
from ..skills.prose.names import Vocabulary
from ..skills.skill import Skill, unreadable
from ..skills.suppression import suppress
from ..skills.team_checks import acts_as_lead, check_team, teammate_skills
from ..skills.tool_checks import check_tools
from ..skills.view import Declared, SkillView
from .results import SkillResult

if TYPE_CHECKING:
    from .pins import Policy

_UNRECOGNISED = "its host was not recognised; give --host or --catalogue"
_NO_TEAM = "it names no team tool that we know"
_UNPINNED = Problem("pins-missing", "the settings require pins of this skill, and none were played")
_ORPHANED = Problem(
    "pin-broken",
    f"there is no {MAIN} beside these pins",
    "restore the skill, move the pins to where it is now, or delete them with it",
)


@dataclass(frozen=True)
class Options:
    hosts: Sequence[str] = ()  # every skill is held to one of these
    usual_hosts: Sequence[str] = ()  # these give way to a host that is detected
    catalogues: Sequence[Path] = ()
    declared: Declared = field(default_factory=Declared)
    levels: Mapping[str, str] = field(default_factory=dict)
    strict: bool = False
    require_pins: Set[Path] = frozenset()  # the real paths of skills
    plays_pins: bool = True


def check(paths: Sequence[Path], options: Options, since: str | None = None) -> list[SkillResult]:
    """A result for each skill and host version, oldest version first."""
    places = [_located(path) for path in paths]
    gate = _Gate(options)
    results = gate.check(places)
    if since is not None:
        _keep_new(results, places, gate, since)
    return results


def text_findings(skill: Path, host: str | None = None) -> list[SkillFinding]:
    """What `check` finds in one skill's text, under the settings of its project."""
    settings = load_settings(real(skill))
    options = Options(
        [host] if host else [],
        settings.check_hosts or ([settings.host] if settings.names_host else []),
        settings.catalogues,
        Declared(set(settings.tools), set(settings.skills), settings.limits),
        settings.checks,
        plays_pins=False,
    )
    results = check([skill], options)
    return in_order(finding for result in results for finding in result.findings)


def _located(path: Path) -> Path:
    """A real path, except that a link in a repository stays one, and so cannot lead out of it."""
    path = Path(os.path.abspath(path))  # noqa: PTH100 (it also removes `..`)
    top = work_tree(path)
    return real(top) / path.relative_to(top) if top else real(path)


def _keep_new(results: list[SkillResult], places: list[Path], gate: "_Gate", ref: str) -> None:
    from tempfile import TemporaryDirectory

    from . import history

    top = work_tree(places[0])
    if top is None or not all(place.is_relative_to(top) for place in places):
        raise InputError("--since needs paths inside one Git repository")
    tree = history.resolve(top, ref)
    if any(result.findings for result in results):
        with TemporaryDirectory() as scratch:
            old = real(Path(scratch)) / top.name  # a skill at the top is named by its folder
            old.mkdir(exist_ok=True)
            history.export(top, tree, old)
            before = [old / place.relative_to(top) for place in places]
            with contextlib.suppress(InputError):  # its pins were unusable, so nothing is old
                history.drop_older(results, gate.check(filter(Path.exists, before)))


class _Gate:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._hosts = HostChoice(options.hosts, options.usual_hosts, options.catalogues)
        loaders = [formats[0].loader for formats in self._hosts.known.values()]
        self._roots = list(
            dict.fromkeys(root for one in loaders for root in one.roots + one.flat_roots)
        )
        self._indexes = cache(SkillIndex)
        self._vocabularies: dict[tuple[SkillFormat, ...], Vocabulary] = {}
        self._teammates: set[Path] = set()  # real paths of the skills that teammates are to load
        self._leads: set[Path] = set()  # and of those whose Lead-only calls were let pass

    def check(self, places: Iterable[Path]) -> list[SkillResult]:
        """One skill is in memory at a time, so one that proves a teammate's is read again."""
        files = self._files(places)
        judged = {key: self._check_file(*file) for key, file in files.items()}
        for key in self._leads & self._teammates & files.keys():
            judged[key] = self._check_file(*files[key])
        results = [result for versions in judged.values() for result in versions]
        played = {result.path for result in results if "policy" in result.evidence}
        required = self._options.require_pins
        for result in results:
            if required and result.path not in played and real(result.path) in required:
                result.findings.append(_UNPINNED.at(result.path, 1))
            result.findings = in_order(self._levelled(result.findings))
        return sorted(results, key=lambda result: result.path)

    def _check_file(self, path: Path, repository: Repository) -> list[SkillResult]:
        """One skill's results, with all its evidence."""
        if path.name == PIN_FILE:
            return [
                SkillResult(path, findings=[_ORPHANED.at(path, 1)], skipped="its skill is gone")
            ]
        try:
            skill = Skill.read(path, repository)
        except InputError as error:
            findings = [unreadable(path, error)]
            return [SkillResult(path, findings=findings, skipped="it cannot be read")]
        clues, pins = Clues(skill), saved_pins(skill)
        formats = self._hosts.for_pins(pins.host) if pins else self._hosts.for_text(clues)
        emptied = check_body(skill)
        if not (formats or pins or emptied):
            return [SkillResult(path, skipped=_UNRECOGNISED if clues.of_teammates else _NO_TEAM)]
        views = [self._read(skill, clues, one) for one in formats]
        results = self._texts(views) if views else []
        if pins and self._options.plays_pins:
            self._policy.add(skill, pins, results)
        results = results or [SkillResult(path, skipped="it is empty")]
        for result in results:
            result.findings += emptied
        suppress(skill, results)
        return results

    @cached_property
    def _policy(self) -> "Policy":
        from .pins import Policy  # the simulator, which text alone does not need

        return Policy()

    def _texts(self, views: Sequence[SkillView]) -> list[SkillResult]:
        first = views[0]
        key = first.skill.repository.real(first.skill.path)
        self._teammates |= teammate_skills(first, self._index(first))
        if key not in self._teammates and any(map(acts_as_lead, views)):
            self._leads.add(key)
        oldest, *newer = results = [self._text(one, key in self._teammates) for one in views]
        known = {(one.rule, one.path, one.line) for one in oldest.findings}
        for result in newer:
            result.upgrade_from = oldest.host
            for index, one in enumerate(result.findings):
                is_comparable = one.rule != "example-refused" or first.format.board
                if is_comparable and (one.rule, one.path, one.line) not in known:
                    result.findings[index] = replace(one, is_upgrade=True)
        return results

    def _text(self, view: SkillView, is_for_teammates: bool) -> SkillResult:
        skill, skill_format, index = view.skill, view.format, self._index(view)
        examples, refusals = run_examples(view)
        findings = [
            *check_loading(skill, skill_format.loader, index, self._roots),
            *skill.link_findings,
            *check_tools(view),
            *check_facts(view),
            *refusals,
            *check_team(view, index, is_for_teammates=is_for_teammates),
        ]
        return SkillResult(
            skill.path,
            skill_format.label,
            ["text"],
            in_order(findings),
            basis=skill_format.basis,
            calls=sum(1 for _ in view.calls()),
            counter_examples=list(view.counter_examples()),
            examples=examples,
            files=len(skill.pages),
        )

    def _files(self, places: Iterable[Path]) -> dict[Path, tuple[Path, Repository]]:
        """By their real paths, so that each is checked once."""
        repositories: dict[Path, Repository] = {}
        files: dict[Path, tuple[Path, Repository]] = {}
        for place in places:
            found = Repository.around(place, self._roots)
            repository = repositories.setdefault(found.root, found)
            repository.searched |= found.searched
            if not repository.holds(place):
                raise InputError("this is a link to a place outside the repository", place)
            for path in self._skill_files(place, repository):
                files.setdefault(repository.real(path), (path, repository))
        return files

    def _skill_files(self, place: Path, repository: Repository) -> list[Path]:
        def is_wanted(path: Path) -> bool:
            if path.name == PIN_FILE:  # or deleting a skill would pass where emptying it fails
                return not os.path.lexists(path.with_name(MAIN))
            return path.suffix.lower() == ".md" and is_skill_file(path, self._roots)

        if place.is_dir():
            return list(filter(is_wanted, repository.walk(place).files))
        if is_wanted(place):
            return [place]
        mains = (folder / MAIN for folder in place.parents)  # a skill's other file stands for it
        return [next(filter(repository.has_file, mains), place)]

    def _read(self, skill: Skill, clues: Clues, skill_format: SkillFormat) -> SkillView:
        # A skill that names many tools of each of two hosts is written for both.
        others = [
            versions[0] for name, versions in modelled_hosts().items() if name != skill_format.name
        ]
        is_native = clues.count(skill_format) > 0
        foreign = [one for one in others if not is_native or clues.count(one) < ENOUGH]
        declared = self._options.declared
        if (key := (skill_format, *foreign)) not in self._vocabularies:
            self._vocabularies[key] = Vocabulary(skill_format, declared.tools, foreign)
        return SkillView(skill, self._vocabularies[key], declared)

    def _index(self, view: SkillView) -> SkillIndex:
        return self._indexes(view.skill.repository, view.format.loader)

    def _levelled(self, findings: Iterable[SkillFinding]) -> Iterator[SkillFinding]:
        for finding in findings:
            level = Severity(self._options.levels.get(finding.rule, finding.severity))
            if level is not Severity.OFF:
                yield replace(finding, severity=ERROR if self._options.strict else level)
