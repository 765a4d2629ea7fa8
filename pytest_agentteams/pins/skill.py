"""A skill on disk, and which of its pins still hold."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from ..skills.files.repository import MAIN, PIN_FILE, Repository, skill_folder
from ..skills.quotes.finder import Citation, QuoteFinder
from ..skills.quotes.passages import Passage
from ..skills.quotes.words import words_of
from ..skills.skill import Skill
from .pinfile import Pin, PinFile


def open_skill(given: Path) -> Skill:
    folder = skill_folder(given.parent if given.name == PIN_FILE else given)
    return Skill.read(folder / MAIN, Repository.around(folder, ()))


def saved_pins(skill: Skill) -> PinFile | None:
    if skill.path.name != MAIN:
        return None
    path = skill.path.with_name(PIN_FILE)
    if os.path.lexists(path):
        return PinFile.of(skill.repository.read(path), path)
    for other in skill.repository.children(path.parent):
        if other.name.lower().replace(".yml", ".yaml") == PIN_FILE:
            raise InputError(f"these pins would not be read; name the file {PIN_FILE}", other)
    return None


def finder_of(skill: Skill) -> QuoteFinder:
    """A file that the skill no longer leads to is not in it, since no model would read that."""
    folder = skill.path.parent
    return QuoteFinder(
        {Path(os.path.relpath(page.path, folder)).as_posix(): page for page in skill.pages}
    )


@dataclass(frozen=True)
class PinnedSkill:
    """A skill's text together with its pins, which are keyed by practice."""

    folder: Path
    host: str
    pins: Mapping[str, Pin]
    finder: QuoteFinder

    @classmethod
    def of(cls, skill: Skill, saved: PinFile | None = None) -> "PinnedSkill":
        folder, saved = skill.path.parent, saved or saved_pins(skill)
        if saved is None or not saved.pins:
            raise InputError(
                "the skill has no pins, and scripted models cannot read prose; "
                "set some with `agentteams pin`, or give pytest the skill's protocol as a path",
                folder,
            )
        return cls(folder, saved.host, saved.pins, finder_of(skill))

    @cached_property
    def _citations(self) -> dict[str, Citation]:
        return {practice: self._cite(pin) for practice, pin in self.pins.items()}

    @cached_property
    def held(self) -> dict[str, Citation]:
        return {practice: found for practice, found in self._citations.items() if found.holds}

    @cached_property
    def broken(self) -> dict[str, Citation]:
        return {practice: found for practice, found in self._citations.items() if not found.holds}

    @property
    def unsure(self) -> dict[str, Citation]:
        """Pins that lie under a lead-in such as "Never:", and do not say if they always did."""
        return {
            practice: found
            for practice, found in self.held.items()
            if self.pins[practice].forbidden is None
            and found.forbidden_by
            and words_of(found.forbidden_by) not in _headings(self.pins[practice].under)
        }

    def passage(self, practice: str) -> Passage | None:
        """The passage that has the pinned words, or else the one that is most like them."""
        wanted = set(words_of(self.pins[practice].text))
        there = self.finder.passages_at(self._citations[practice])
        return max(there, key=lambda passage: len(wanted & set(passage.words)), default=None)

    def lines_of(self, practices: Iterable[str]) -> dict[Path, set[int]]:
        """For every file of the skill, the lines of the passages that hold these practices."""
        held = [self.held[practice] for practice in practices if practice in self.held]
        return {self.folder / file: lines for file, lines in self.finder.lines_of(held).items()}

    def section_start(self, pin: Pin) -> Passage | None:
        """The first passage of the section that the pin was set in, if that is still there."""
        for passage in self.finder.passages:
            if passage.file == pin.file and _headings(passage.under) == _headings(pin.under):
                return passage
        return None

    def _cite(self, pin: Pin) -> Citation:
        """A passage that was pinned as something not to do holds only while it is forbidden."""
        found = self.finder.find(pin.text)
        if pin.forbidden:
            for other in self.finder.occurrences(pin.text):
                if other.status == "forbidden":
                    return replace(other, status="holds")
            return replace(found, status="no longer forbidden") if found.holds else found
        if pin.forbidden is None and found.status == "forbidden" and self._is_untouched(pin):
            return replace(found, status="holds")
        return found

    def _is_untouched(self, pin: Pin) -> bool:
        words, headings = words_of(pin.text), _headings(pin.under)
        return any(
            passage.words == words and _headings(passage.under) == headings
            for passage in self.finder.passages
        )


def _headings(titles: Sequence[str]) -> list[tuple[str, ...]]:
    return [words_of(title) for title in titles]
