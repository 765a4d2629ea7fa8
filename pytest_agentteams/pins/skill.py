"""A skill on disk, and which of its pins still hold."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple
from unicodedata import normalize

from ..errors import InputError
from ..skills.files.repository import MAIN, Repository, skill_folder
from ..skills.skill import Skill
from .passages import Passage, letters, passages_of, wording
from .pinfile import PIN_FILE, Pin, PinFile

# How alike two passages must be for one to be shown as a rewording. Either way the pin is broken.
_ALIKE_IN_PLACE = 0.3
_ALIKE_ELSEWHERE = 0.7
_SHINGLE = 5


class Break(NamedTuple):
    how: Literal["cut", "reworded", "moved"]
    old: Pin
    new: Passage | None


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


def passages_in(skill: Skill) -> list[Passage]:
    """A file that the skill no longer leads to has none, since no model would read it."""
    return [
        passage
        for page in skill.pages
        for passage in passages_of(
            page, Path(os.path.relpath(page.path, skill.path.parent)).as_posix()
        )
    ]


@dataclass(frozen=True)
class PinnedSkill:
    folder: Path
    host: str
    pins: Mapping[str, Pin]
    passages: Sequence[Passage]

    @classmethod
    def of(cls, skill: Skill, saved: PinFile | None = None) -> "PinnedSkill":
        folder, saved = skill.path.parent, saved or saved_pins(skill)
        if saved is None or not saved.pins:
            raise InputError(
                "the skill has no pins, and scripted models cannot read prose; "
                "set some with `agentteams pin`",
                folder,
            )
        return cls(folder, saved.host, saved.pins, passages_in(skill))

    @cached_property
    def held(self) -> dict[str, Passage]:
        files = {_place(pin)[0] for pin in self.pins.values()}
        there = (one for one in reversed(self.passages) if normalize("NFC", one.file) in files)
        standing = {_identity(passage): passage for passage in there}
        found = {practice: standing.get(_identity(pin)) for practice, pin in self.pins.items()}
        return {practice: passage for practice, passage in found.items() if passage}

    @cached_property
    def broken(self) -> dict[str, Break]:
        return {name: self._fate(pin) for name, pin in self.pins.items() if name not in self.held}

    def _fate(self, pin: Pin) -> Break:
        text = wording(pin.text)
        if same := [one for one in self.passages if one.wording == text]:
            was = set(_place(pin))  # of several copies, the one that kept most of its headings
            return Break("moved", pin, max(same, key=lambda one: len(was & set(_place(one)))))
        old, taken = _shingles(letters(pin.text)), set(self.held.values())

        def margin(passage: Passage) -> float:
            new = _shingles(passage.letters)
            needed = _ALIKE_IN_PLACE if _place(passage) == _place(pin) else _ALIKE_ELSEWHERE
            return 2 * len(old & new) / (len(old) + len(new)) - needed

        nearest = max((one for one in self.passages if one not in taken), key=margin, default=None)
        if nearest and margin(nearest) >= 0:
            return Break("reworded", pin, nearest)
        return Break("cut", pin, None)

    def near(self, pin: Pin) -> Passage | None:
        """The first passage of the section that the pin was in, if that is still there."""
        return next((one for one in self.passages if _place(one) == _place(pin)), None)


def _place(block: Pin | Passage) -> tuple[str, ...]:
    return normalize("NFC", block.file), *map(wording, block.under)


def _identity(block: Pin | Passage) -> tuple[str, ...]:
    return *_place(block), wording(block.text)


def _shingles(text: str) -> set[bytes]:
    """Runs of bytes, so that one spans about a word in any script."""
    data = text.encode()
    return {data[start : start + _SHINGLE] for start in range(max(1, len(data) - _SHINGLE + 1))}
