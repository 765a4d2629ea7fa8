"""Judges skills one by one: their text, and their pins if they have any."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..hosts.skill_formats import all_checks, modelled_hosts
from ..project.detection import ENOUGH, Clues, HostChoice, skill_roots
from ..project.discovery import Discovery
from ..project.settings import Settings
from ..skills.bundle import LOADED_BY_NAME, Bundle, Kind
from ..skills.checks.bad_suppression import suppress
from ..skills.checks.empty_skill import EmptySkill
from ..skills.checks.pin_broken import PinBroken
from ..skills.checks.registry import run_checks
from ..skills.checks.unreadable_file import UnreadableFile
from ..skills.files.repository import MAIN, PIN_FILE, Repository
from ..skills.findings import Place
from ..skills.format import SkillFormat
from ..skills.index import SkillIndex
from ..skills.prompts import teammate_skills
from ..skills.prose.names import Vocabulary
from ..skills.sharing import Sharing, own_words
from ..skills.skill import Skill
from ..skills.view import Declared, SkillView
from .results import Options, SkillResult
from .selection import Declaration, Selection, declaration, hosts_of_cited, project_of

if TYPE_CHECKING:
    from ..pins.pinfile import PinFile
    from .pins import PinChecker

_UNRECOGNISED = "its host was not recognised; give --host or --catalogue"
_NO_TEAM = "it names no team tool that we know"
_NAME = re.compile(r"[\w-]++")


class ProjectHosts:
    """The hosts of one project, as its settings and the options describe them."""

    def __init__(self, settings: Settings, options: Options) -> None:
        self.choice = HostChoice(settings, options.hosts, options.catalogues)
        self._declared = Declared(set(settings.tools), set(settings.skills), settings.limits)
        self._roots = skill_roots(modelled_hosts())
        self._vocabularies: dict[object, Vocabulary] = {}

    def view(
        self,
        skill: Skill,
        clues: Clues,
        skill_format: SkillFormat,
        index: SkillIndex,
        served: Sequence[SkillFormat],
    ) -> SkillView:
        """The tools of the other hosts that the skill has `served` are no mistakes.

        Nor are those of any host of which it names many.
        """
        others = [
            versions[0] for name, versions in modelled_hosts().items() if name != skill_format.name
        ]
        is_native = clues.count(skill_format) > 0
        foreign = [other for other in others if not is_native or clues.count(other) < ENOUGH]
        partners = [other for other in served if other.name != skill_format.name]
        key = (skill_format, tuple(foreign), tuple(partners))
        if key not in self._vocabularies:
            theirs = {name for other in partners for name in (*other.team_tools, *other.removed)}
            exempt = {*self._declared.tools, *(theirs - skill_format.removed.keys())}
            self._vocabularies[key] = Vocabulary(skill_format, exempt, foreign)
        return SkillView(skill, self._vocabularies[key], self._declared, index, self._roots)


class SkillChecker:
    """Checks skills, each under the settings of its own project.

    One skill is in memory at a time. Only one thing about a skill is learnt from others: that
    teammates are told to load it, which makes its Lead-only calls wrong. A skill that was taken
    for a Lead's, and later proves to be a teammate's, is checked again.
    """

    def __init__(self, options: Options, discovery: Discovery) -> None:
        self._options = options
        self._discovery = discovery
        self._hosts: dict[Path | None, ProjectHosts] = {}  # by the file of their settings
        self._text_formats: dict[Path, Sequence[SkillFormat]] = {}  # of each file that was read
        self._settings_of = lru_cache(1)(
            lambda path, repository: project_of(path, repository, discovery).settings
        )
        self._named: set[Path] = set()
        self._protocol_hosts: dict[Path, str] = {}  # by the real path of a skill that is cited
        self._teammates: set[Path] = set()  # real paths of the skills that teammates are to load
        self._leads: dict[Path, set[str]] = {}  # those taken for a Lead's, with their names

    def check(self, selection: Selection) -> list[SkillResult]:
        skills, self._named = selection.skills, selection.named
        self._protocol_hosts = hosts_of_cited(selection.protocols, self._discovery)
        for project in selection.projects:  # a wrong host is an error even where no skill needs it
            self._hosts_of(project.settings)
        # JSON comes last, by when it is known which plugins and projects teach a team.
        keys = sorted(skills, key=lambda key: key.suffix == ".json")
        judged = {key: self._check_file(*skills[key]) for key in keys}
        for repository in {skills[key][1] for key in self._leads}:
            for path in self._naming_a_lead(repository, skills):
                with contextlib.suppress(InputError):  # it is not the skill that was asked about
                    self._note_teammates(path, repository)
        for key in self._teammates.intersection(self._leads):
            judged[key] = self._check_file(*skills[key])
        results = (result for versions in judged.values() for result in versions)
        return sorted(results, key=lambda result: result.path)

    def _check_file(self, path: Path, repository: Repository) -> list[SkillResult]:
        """One file's results, with all its evidence."""
        if path.name == PIN_FILE:
            fix = "restore the skill, move the pins to where it is now, or delete them with it"
            findings = [
                PinBroken.finding(Place(path), f"there is no {MAIN} beside these pins", fix)
            ]
            return [SkillResult(path, findings=findings, skipped="its skill is gone")]
        declared = declaration(path, repository, self._discovery)
        try:
            skill = Skill.read(path, repository, declared.kind)
        except InputError as error:
            findings = [UnreadableFile.of_error(path, error)]
            results = [SkillResult(path, findings=findings, skipped="it cannot be read")]
        else:
            results = self._judge(skill, declared)
        for result in results:
            result.kind = declared.kind
        # Every skill is accounted for, but a repository has many other files that concern no team.
        is_listed = path in self._named or (
            declared.kind in LOADED_BY_NAME and _is_surely(declared)
        )
        return [result for result in results if is_listed or result.evidence or result.findings]

    def _judge(self, skill: Skill, declared: Declaration) -> list[SkillResult]:
        clues, pins = Clues(skill, declared.host), _saved_pins(skill)
        formats = self._formats(skill, clues, pins)
        self._text_formats[skill.path] = formats
        if not formats and skill.kind is Kind.CONFIG and declared.bundle:
            formats = self._team_formats(declared.bundle, skill.repository)
        is_skill = skill.kind in LOADED_BY_NAME and _is_surely(declared)
        emptied = EmptySkill.in_body(skill) if is_skill else []
        if not (formats or pins or emptied):
            return [self._skipped(skill, clues)]
        results = self._on_each_host(skill, clues, formats) if formats else []
        if pins:
            self._pins.add(skill, pins, results)
        results = results or [SkillResult(skill.path, skipped="it is empty")]
        for result in results:
            result.findings += emptied
        suppress(skill, results, all_checks)
        return results

    def _skipped(self, skill: Skill, clues: Clues) -> SkillResult:
        """It teaches no team that we know. If its place shows its host, it still has to load."""
        is_of_team = clues.speaks_of_a_team(modelled_hosts())
        why = _UNRECOGNISED if is_of_team else _NO_TEAM
        result = SkillResult(skill.path, skipped=why, is_unrecognised=is_of_team)
        formats = self._hosts_for(skill).choice.for_place(clues)
        for view in self._views(skill, clues, formats[-1:]):
            result.findings = run_checks(view, only_loading=True)
        if result.findings:
            suppress(skill, [result], all_checks)
        return result

    def _team_formats(self, bundle: Bundle, repository: Repository) -> Sequence[SkillFormat]:
        """Those of the first team file of a plugin or project, which its hooks are held to."""
        for path in (path for path, kind in bundle.files.items() if kind is not Kind.CONFIG):
            if path not in self._text_formats:
                self._text_formats[path] = ()
                with contextlib.suppress(InputError):  # which that file's own result reports
                    self._text_formats[path] = self._formats(*self._read(path, repository), None)
            if formats := self._text_formats[path]:
                return formats
        return ()

    def _read(self, path: Path, repository: Repository) -> tuple[Skill, Clues]:
        declared = declaration(path, repository, self._discovery)
        skill = Skill.read(path, repository, declared.kind)
        return skill, Clues(skill, declared.host)

    @cached_property
    def _pins(self) -> "PinChecker":
        from .pins import PinChecker  # the simulator, which text alone does not need

        return PinChecker(self._discovery)

    def _formats(self, skill: Skill, clues: Clues, pins: "PinFile | None") -> Sequence[SkillFormat]:
        """The host versions that the skill is held to, oldest first."""
        choice = self._hosts_for(skill).choice
        if pins:
            return choice.for_pins(pins.host)
        formats = choice.for_text(clues)
        played_on = self._protocol_hosts.get(skill.repository.real(skill.path))
        if played_on and not formats:  # its text shows no host, but it still has to fit that one
            with contextlib.suppress(InputError):  # the protocol's loader names a wrong host
                return choice.for_pins(played_on)
        return formats

    def _views(
        self,
        skill: Skill,
        clues: Clues,
        formats: Sequence[SkillFormat],
        served: Sequence[SkillFormat] = (),
    ) -> list[SkillView]:
        hosts, index = self._hosts_for(skill), self._discovery.index
        return [
            hosts.view(skill, clues, version, index(skill.repository, version.loader), served)
            for version in formats
        ]

    def _hosts_for(self, skill: Skill) -> ProjectHosts:
        return self._hosts_of(self._settings_of(skill.path, skill.repository))

    def _hosts_of(self, settings: Settings) -> ProjectHosts:
        if settings.path not in self._hosts:
            self._hosts[settings.path] = ProjectHosts(settings, self._options)
        return self._hosts[settings.path]

    def _on_each_host(
        self, skill: Skill, clues: Clues, formats: Sequence[SkillFormat]
    ) -> list[SkillResult]:
        """Those of the main host, and of each other whose tools the skill has a model call."""
        main = formats[-1]
        newest = (versions[0] for name, versions in modelled_hosts().items() if name != main.name)
        shared = [other for other in newest if clues.shares(main, other)]
        served = [main]
        for view in self._views(skill, clues, shared, [main, *shared]):
            own = own_words(view.format, [main])
            uses = (use for uses in view.uses.values() for use in uses if use.name in own)
            if any(use.is_meant and (use.arguments or use.is_ordered) for use in uses):
                served.append(view.format)
        sharing, choice = Sharing(skill.pages, served), self._hosts_for(skill).choice
        results = []
        for versions in (formats, *(choice.for_share(other.name) for other in served[1:])):
            if versions:
                results += self._texts(self._views(skill, clues, versions, served), sharing)
        return results

    def _texts(self, views: Sequence[SkillView], sharing: Sharing) -> list[SkillResult]:
        first = views[0]
        path = first.main.path
        key = first.repository.real(path)
        self._teammates |= teammate_skills(first)
        is_loadable = first.kind in LOADED_BY_NAME
        if is_loadable and key not in self._teammates and any(view.acts_as_lead for view in views):
            self._leads[key] = {
                path.parent.name if path.name == MAIN else path.stem,
                *first.listing.names,
            }
        results = [self._text(view, sharing, key in self._teammates) for view in views]
        _mark_upgrades(results, runs_examples=bool(first.format.example_host))
        return results

    def _text(self, view: SkillView, sharing: Sharing, is_for_teammates: bool) -> SkillResult:
        view.is_for_teammates = is_for_teammates
        return SkillResult(
            view.main.path,
            view.format.label,
            ["text"],
            run_checks(view, keeps=partial(sharing.keeps, view.format)),
            basis=view.format.basis,
            calls=len(view.calls()),
            counter_examples=list(view.counter_examples()),
            examples=len(view.examples),
            files=len(view.pages),
        )

    def _naming_a_lead(
        self, repository: Repository, checked: Mapping[Path, object]
    ) -> Iterator[Path]:
        """The skills that were not asked about, but that name one which was taken for a Lead's."""
        names = {name for names in self._leads.values() for name in names}
        mains = {path.parent: path for path in repository.markdown if path.name == MAIN}
        found = set()
        for page in repository.markdown:
            is_declared = declaration(page, repository, self._discovery).bundle
            main = page if is_declared else next(filter(None, map(mains.get, page.parents)), None)
            if main is None or main in found or repository.real(main) in checked:
                continue
            with contextlib.suppress(InputError):
                if not names.isdisjoint(_NAME.findall(repository.read(page))):
                    found.add(main)
                    yield main

    def _note_teammates(self, path: Path, repository: Repository) -> None:
        skill, clues = self._read(path, repository)
        for view in self._views(skill, clues, self._formats(skill, clues, _saved_pins(skill))[:1]):
            self._teammates |= teammate_skills(view)


def _is_surely(declared: Declaration) -> bool:
    """Whether a file is of its kind for certain. Any program may have a folder `commands`."""
    return declared.kind is Kind.SKILL or bool(declared.host)


def _saved_pins(skill: Skill) -> "PinFile | None":
    """Reading pins takes pydantic, so first see whether anything like them is there."""
    beside = skill.repository.names_in(skill.path.parent) if skill.path.name == MAIN else ()
    if not any(".pins." in name.lower() for name in beside):
        return None
    from ..pins.skill import saved_pins

    return saved_pins(skill)


def _mark_upgrades(results: Sequence[SkillResult], *, runs_examples: bool) -> None:
    """Mark the findings that the oldest version lacks, if it could have had them."""
    oldest, *newer = results
    known = {(finding.rule, finding.path, finding.line) for finding in oldest.findings}
    for result in newer:
        result.upgrade_from = oldest.host
        for index, finding in enumerate(result.findings):
            is_comparable = runs_examples or finding.rule != "example-refused"
            if is_comparable and (finding.rule, finding.path, finding.line) not in known:
                result.findings[index] = replace(finding, is_upgrade=True)
