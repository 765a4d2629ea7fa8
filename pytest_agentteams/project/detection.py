"""Which host a skill is for, and whether it teaches a team at all."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set
from functools import cache
from pathlib import Path

from ..errors import InputError, canonical, unknown
from ..hosts import all_hosts, find_host
from ..skills.files.markdown import Page, per_page
from ..skills.files.repository import placement
from ..skills.format import SkillFormat
from ..skills.skill import Skill

Hosts = Mapping[str, Sequence[SkillFormat]]  # by name, newest first

_WORD = re.compile(r"[A-Za-z_]\w++", re.ASCII)
_OF_TEAMS = re.compile(
    r"team|subagent|orchestrat|团队|團隊|チーム|팀|[eé]quip[eo]|команд", re.IGNORECASE
)
_OF_TEAMMATES = re.compile(
    r"teammate|team[- ]lead|agent[- ]team|队友|隊友|チームメイト|팀원|coéquipier|teammitglied", re.I
)
ENOUGH = 3


@cache
def modelled_hosts() -> Hosts:
    hosts = all_hosts().values()
    return {host.name: host.skill_formats() for host in hosts if host.skill_formats}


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
    chosen = set()
    for label in (part for given in labels for part in given.split(",")):
        name, _, version = canonical(label).partition("@")
        if name not in hosts:
            raise InputError(unknown("host", name, hosts))
        skill_format = next(
            (one for one in hosts[name] if not version or one.covers(version)), None
        )
        if skill_format is None:
            known = ", ".join(one.label for one in hosts[name])
            raise InputError(f"no catalogue covers {label!r}; choose from {known}")
        chosen.add(skill_format)
    versions = {name: [one for one in hosts[name] if one in chosen] for name in hosts}
    return {name: formats for name, formats in versions.items() if formats}


class Clues:
    def __init__(self, skill: Skill) -> None:
        words, of_teams, of_teammates = zip(*map(_clues, skill.pages), strict=True)
        self._path = skill.path
        self._words: tuple[Set[str], ...] = words  # of each page
        self._of_teams = any(of_teams)
        self.of_teammates = any(of_teammates)

    def _found(self, signs: Set[str]) -> set[str]:
        return {sign for words in self._words for sign in words & signs}

    def score(self, skill_format: SkillFormat) -> int:
        """How surely the skill teaches a team on this host: 0 unless the signs are enough."""
        signs = skill_format.signs
        own, likely, common = (
            len(self._found(one)) for one in (signs.own, signs.likely, signs.common)
        )
        home = skill_format.loader.home
        is_home = bool(home and placement(self._path, home))
        if not (own or likely or (is_home and (common or self.of_teammates))):
            return 0
        points = ENOUGH * own + likely + common + is_home + self._of_teams + self.of_teammates
        points -= (ENOUGH + 1) * len(self._found(signs.rivals))
        return points if points >= ENOUGH else 0

    def count(self, skill_format: SkillFormat) -> int:
        """How many of the host's team tools the skill names, such that prose could not."""
        signs = skill_format.signs
        names = skill_format.team_tools.keys() & {*signs.own, *signs.likely, *signs.common}
        return len(self._found(names))

    def has_rivals(self, skill_format: SkillFormat) -> bool:
        return bool(self._found(skill_format.signs.rivals))

    def detect(self, hosts: Hosts) -> str | None:
        scores = {name: self.score(formats[0]) for name, formats in hosts.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] else None


@per_page
def _clues(page: Page) -> tuple[Set[str], bool, bool]:
    text = page.text
    return set(_WORD.findall(text)), bool(_OF_TEAMS.search(text)), bool(_OF_TEAMMATES.search(text))


class HostChoice:
    """The versions to hold each skill to, oldest first."""

    def __init__(
        self, forced: Iterable[str], usual: Iterable[str], catalogues: Sequence[Path]
    ) -> None:
        self.known = _with_catalogues(catalogues)
        self._forced = _choose(forced, self.known)
        self._usual = _choose(usual, self.known)

    def for_pins(self, label: str) -> Sequence[SkillFormat]:
        """Pins name their host, which outlasts any edit to the text."""
        name = find_host(label).name
        if self._forced:
            return self._forced.get(name, next(iter(self._forced.values())))[::-1]
        if name in self._usual:
            return self._usual[name][::-1]
        return _choose([label], self.known)[name] if name in self.known else ()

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
