"""Which host a skill is for, and whether it teaches a team at all."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path

from ..errors import InputError, canonical, unknown
from ..hosts import find_host
from ..hosts.skill_formats import modelled_hosts
from ..skills.bundle import LOADED_BY_NAME
from ..skills.files.markdown import Page, per_page
from ..skills.files.repository import placement
from ..skills.format import SkillFormat
from ..skills.prose.sentences import mentions
from ..skills.sharing import own_words
from ..skills.skill import Skill
from ..versions import find_version, numbers
from .settings import Settings

Hosts = Mapping[str, Sequence[SkillFormat]]  # by name, newest first

_OF_TEAMS = "team|subagent|orchestrat|equipe|équipe|equipo|团队|團隊|チーム|팀|команд"
_OF_TEAMMATES = (
    "teammate|team-lead|team lead|agent-team|agent team"
    "|队友|隊友|チームメイト|팀원|coéquipier|teammitglied"
)
_OF_AGENTS = r"(?i)\b(?:sub-?)?agents\b|\bworkers\b"
_OF_SHARED_WORK = r"(?i)\bspawn|\btask (?:board|list)|\bteam of\b"
ENOUGH = 3  # the points that it takes to detect a host


def skill_roots(hosts: Hosts) -> tuple[str, ...]:
    """The folders, such as `.claude/skills`, in which any of the hosts looks for skills."""
    loaders = [formats[0].loader for formats in hosts.values()]
    return tuple(
        dict.fromkeys(root for loader in loaders for root in loader.roots + loader.flat_roots)
    )


def _with_catalogues(paths: Sequence[Path]) -> Hosts:
    """The user's hosts come first, and so win a tie. Their versions are given oldest first."""
    own: dict[str, list[SkillFormat]] = {}
    for path in paths:
        from ..skills.catalogues import load_catalogue

        skill_format = load_catalogue(path)
        own.setdefault(skill_format.name, []).insert(0, skill_format)
    modelled = modelled_hosts()
    return {name: [*own.get(name, ()), *modelled.get(name, ())] for name in (*own, *modelled)}


def _choose(labels: Iterable[str], hosts: Hosts) -> Hosts:
    """The versions that `name` or `name@version` labels ask for."""
    found = [_version(label, hosts) for given in labels for label in given.split(",")]
    chosen: dict[str, dict[str, SkillFormat]] = {name: {} for name in hosts}
    # Newest first: in the order of the host's list, and by number among those derived from one.
    found.sort(key=lambda pair: (-pair[0], numbers(pair[1].version)), reverse=True)
    for _, skill_format in found:
        chosen[skill_format.name].setdefault(skill_format.label, skill_format)
    return {name: list(formats.values()) for name, formats in chosen.items() if formats}


def _version(label: str, hosts: Hosts) -> tuple[int, SkillFormat]:
    """The format for a label, after the place in its host's list of the one that covers it."""
    label = canonical(label)
    name = label.partition("@")[0]
    if name not in hosts:
        raise InputError(unknown("host", name, hosts))
    listed, asked = find_version(label, hosts[name], "catalogue")
    return hosts[name].index(listed), listed.as_of(asked) if asked else listed


class Clues:
    """The words of a skill that show its host."""

    def __init__(self, skill: Skill, declared_for: str = "") -> None:
        """`declared_for` is the host that the skill's plugin or project shows."""
        self._declared_for = declared_for
        words, of_teams, of_teammates = zip(*map(_clues, skill.pages), strict=True)
        self._skill = skill
        self._words: tuple[Set[str], ...] = words  # of each page
        self._of_teams = any(of_teams)
        self.of_teammates = any(of_teammates)

    def speaks_of_a_team(self, hosts: Hosts) -> bool:
        """Whether it seems to teach a team of agents, on whichever host."""
        newest = [formats[0] for formats in hosts.values()]
        if self.of_teammates or any(map(self.has_rivals, newest)):
            return True
        if not self._of_teams:
            return False
        return any(map(self.count, newest)) or _is_of_agents_at_work(self._skill.main)

    def _found(self, signs: Set[str]) -> set[str]:
        return {sign for words in self._words for sign in words & signs}

    def score(self, skill_format: SkillFormat) -> int:
        """How surely the skill teaches a team on this host: 0 unless the signs are enough."""
        signs = skill_format.signs
        own = len(self._found(signs.own))
        likely = len(self._found(signs.likely))
        common = len(self._found(signs.common))
        is_home = self.is_at_home(skill_format)
        if not (own or likely or (is_home and (common or self.of_teammates))):
            return 0
        points = ENOUGH * own + likely + common + is_home + self._of_teams + self.of_teammates
        # A word about another host does not outweigh more words that only this one has.
        rivals = len(self._found(signs.rivals))
        if rivals >= own + likely + (is_home or own > 0):
            points -= (ENOUGH + 1) * rivals
        return points if points >= ENOUGH else 0

    def is_at_home(self, skill_format: SkillFormat) -> bool:
        """Whether the skill lies where only this host would look for it."""
        home = skill_format.loader.home
        is_declared = skill_format.name == self._declared_for
        return is_declared or bool(home and placement(self._skill.path, home))

    def count(self, skill_format: SkillFormat) -> int:
        """How many of the host's team tools the skill names, such that prose could not."""
        signs = skill_format.signs
        names = skill_format.team_tools.keys() & {*signs.own, *signs.likely, *signs.common}
        return len(self._found(names))

    def shares(self, main: SkillFormat, other: SkillFormat) -> bool:
        """Whether a skill for one host has words of each, and names the other."""
        if not (main.signs.title and other.signs.title):
            return False
        is_for_main = self._found(own_words(main, [other])) or self.is_at_home(main)
        if not (is_for_main and self._found(own_words(other, [main]))):
            return False
        return any(mentions(page, other.signs.title) for page in self._skill.pages)

    def has_rivals(self, skill_format: SkillFormat) -> bool:
        return bool(self._found(skill_format.signs.rivals))

    def detect(self, hosts: Hosts) -> str | None:
        scores = {name: self.score(formats[0]) for name, formats in hosts.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        if best and scores[best]:
            return best
        home = self.home(hosts)
        return home if home and self._teaches_a_team(hosts[home][0], hosts) else None

    def home(self, hosts: Hosts) -> str | None:
        """The host that the skill's place shows. Those that run on it are listed after it."""
        return next((name for name in hosts if self.is_at_home(hosts[name][0])), None)

    def _teaches_a_team(self, home: SkillFormat, hosts: Hosts) -> bool:
        """A team that is taught in prose names too few tools to score, so its place decides."""
        if self.has_rivals(home):
            return False
        if self._skill.kind in LOADED_BY_NAME:
            return self.speaks_of_a_team(hosts)
        return self.count(home) > 0  # any such file may be given to a teammate


@per_page
def _clues(page: Page) -> tuple[Set[str], bool, bool]:
    """A page's ASCII words, and whether it speaks of teams, and of teammates."""
    return page.words, mentions(page, _OF_TEAMS), mentions(page, _OF_TEAMMATES)


@per_page
def _is_of_agents_at_work(page: Page) -> bool:
    if not (mentions(page, "agents|workers") and mentions(page, "spawn|task b|task l|team of")):
        return False  # which is far quicker to see than with the patterns
    return bool(re.search(_OF_AGENTS, page.text) and re.search(_OF_SHARED_WORK, page.text))


class HostChoice:
    """The versions to hold each skill to, oldest first."""

    def __init__(
        self, settings: Settings, forced: Iterable[str] = (), catalogues: Sequence[Path] = ()
    ) -> None:
        """The `forced` hosts overrule detection, and those of the settings give way to it."""
        self.known = _with_catalogues([*settings.catalogues, *catalogues])
        self._forced = _choose(forced, self.known)
        usual = settings.check_hosts or ([settings.host] if settings.names_host else [])
        self._usual = _choose(usual, self.known)

    def for_pins(self, label: str) -> Sequence[SkillFormat]:
        """Pins and protocols name their host, which outlasts any edit to the text."""
        name = find_host(label).name
        if self._forced:
            return self._forced.get(name, next(iter(self._forced.values())))[::-1]
        if name in self._usual:
            return self._usual[name][::-1]
        return _choose([label], self.known)[name] if name in self.known else ()

    def for_place(self, clues: Clues) -> Sequence[SkillFormat]:
        """Those of the host whose own folder or plugin the skill is in."""
        name = clues.home(self.known)
        if name is None:
            return ()
        return (self._forced.get(name) or self._usual.get(name) or self.known[name][:1])[::-1]

    def for_share(self, name: str) -> Sequence[SkillFormat]:
        """Those of a second host that a skill serves. There are none if only others are forced."""
        if self._forced:
            return self._forced.get(name, ())[::-1]
        return self._usual.get(name, self.known[name][:1])[::-1]

    def for_text(self, clues: Clues) -> Sequence[SkillFormat]:
        """There are none if the skill teaches no team that we know."""
        detected = clues.detect(self.known)
        if detected and not self._forced:
            return self._usual.get(detected, self.known[detected][:1])[::-1]
        given = self._forced or self._usual
        name = clues.detect(given) or max(
            given, key=lambda name: clues.count(given[name][0]), default=None
        )
        if name is None or (not self._forced and clues.has_rivals(given[name][0])):
            return ()
        is_of_team = detected or clues.of_teammates or clues.count(given[name][0])
        return given[name][::-1] if is_of_team else ()
