"""What a draft can learn from a skill: its host, its members, and where it may say something."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...core.events import Intent
from ...errors import InputError
from ...hosts import find_host, profiles_of
from ...hosts.profile import Profile
from ...hosts.skill_formats import modelled_hosts
from ...project.detection import Clues, skill_roots
from ...project.discovery import Discovery
from ...skills.files.markdown import Page
from ...skills.files.repository import MAIN
from ...skills.prose.calls import CallFinder, Use
from ...skills.prose.labels import SENTENCE_END
from ...skills.prose.names import Vocabulary
from ...skills.quotes.passages import passages_of
from ...skills.skill import Skill
from ..loader import hosts_with_moves

_NAME = re.compile(r"\w[\w-]{0,63}")
_LONGEST_SENTENCE = 300  # characters. Anything longer is code, and fits any clue


class Sentence(NamedTuple):
    """A sentence of the skill that speaks of the team."""

    place: str  # the file and first line of its passage
    text: str


class SkillReading:
    """One skill, read for one host."""

    def __init__(self, path: Path, host: str | None = None) -> None:
        discovery = Discovery()
        repository = discovery.repository(path, skill_roots(modelled_hosts()))
        self.skill = Skill.read(path, repository)
        settings = discovery.project(path).settings
        usual = settings.host if settings.names_host else ""
        shown = Clues(self.skill).detect(modelled_hosts())
        is_usual = shown in (None, usual.partition("@")[0])
        self.host = self._profile(host or (usual if is_usual else "") or shown)

    def _profile(self, label: str | None) -> Profile:
        """Unless a version is given, it is the newest that has the most of the skill's tools."""
        able = ", ".join(hosts_with_moves())
        if not label:
            raise InputError(f"it shows no host; give --host, one of {able}", self.skill.path)
        host = find_host(label)
        if host.moves is None:
            raise InputError(f"protocols play on {able}, not on {host.name}; give --host")
        if "@" in label:
            return host
        return max(profiles_of(host.name), key=lambda version: len(self._uses(version)))

    def _uses(self, host: Profile) -> list[Use]:
        """The calls and mentions of the host's tools that the skill means."""
        formats = (known for known in modelled_hosts()[host.name] if known.label == host.label)
        vocabulary = Vocabulary(next(formats), frozenset(), ())
        blocks = (block for page in self.skill.pages for block in page.blocks)
        uses = (use for block in blocks for use in CallFinder(block, vocabulary).uses())
        return [use for use in uses if use.tool and use.is_meant and not use.is_said_to_be_gone]

    @cached_property
    def _spawns(self) -> list[Use]:
        return [use for use in self._uses(self.host) if use.intent is Intent.SPAWN]

    @property
    def members(self) -> list[str]:
        """The names that its spawns give, in order."""
        names = dict.fromkeys(filter(None, (use.subject for use in self._spawns)))
        return [name for name in names if not self.host.name_problem(name)]

    @cached_property
    def files(self) -> dict[str, Page]:
        """The main file and the others that speak of the team, by their paths from its folder."""
        main, *others = *self.skill.pages, *self._pages_for_teammates()
        of_team = [page for page in others if any(p.speaks_of_team for p in passages_of(page, ""))]
        folder = main.path.parent
        return {Path(os.path.relpath(p.path, folder)).as_posix(): p for p in (main, *of_team)}

    def _pages_for_teammates(self) -> Iterator[Page]:
        """The neighbouring skills and agent files that a spawn names."""
        repository, skills = self.skill.repository, self.skill.path.parent.parent
        arguments = " ".join(str(value) for use in self._spawns for value in use.args.values())
        for name in dict.fromkeys(_NAME.findall(arguments)):
            for path in (skills / name / MAIN, skills.parent / "agents" / f"{name}.md"):
                if path != self.skill.path and repository.holds(path) and path.is_file():
                    yield Page(path, repository.read(path))

    @cached_property
    def _sentences(self) -> Sequence[Sentence]:
        return [
            Sentence(passage.place, text.strip())
            for file, page in self.files.items()
            for passage in passages_of(page, file)
            if passage.speaks_of_team
            for text in SENTENCE_END.split(passage.text)
            if len(text) <= _LONGEST_SENTENCE
        ]

    def guess(self, clues: Sequence[str]) -> Sentence | None:
        """The first sentence in which each of the patterns starts a word."""
        patterns = [re.compile(rf"(?<![a-z])(?:{clue})", re.IGNORECASE) for clue in clues]
        for sentence in self._sentences:
            if all(pattern.search(sentence.text) for pattern in patterns):
                return sentence
        return None
