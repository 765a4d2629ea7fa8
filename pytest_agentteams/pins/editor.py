"""What `agentteams pin` does. It yields lines to print, none of which starts with skill text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError, pick
from ..files import read_text, shown, write_text
from ..hosts import find_host
from ..hosts.skill_formats import modelled_hosts
from ..project.detection import Clues
from ..project.settings import load_settings
from ..scenario.foreign import pick_practice
from ..skills.files.repository import MAIN, PIN_FILE, real
from ..skills.quotes.passages import Passage
from ..skills.skill import Skill
from ..text import count, printable
from ..yamlfile import MAX_SIZE
from .commands import pin_command, pin_passage_command
from .pinfile import Pin, PinFile, passage_quoted
from .proposals import Proposer
from .skill import PinnedSkill, finder_of, open_skill, saved_pins

_WIDTH = 160
_LOCK_SECONDS = 20


class PinEditor:
    """Sets, removes and proposes the pins of one skill."""

    def __init__(self, given: Path, host: str | None) -> None:
        self._skill = open_skill(given)
        self._folder = self._skill.path.parent
        self._path = self._folder / PIN_FILE
        self._finder = finder_of(self._skill)
        self._asked_host = host
        self._pinned = self._load()

    def pin(self, practice: str, quote: str, place: str | None) -> Iterator[str]:
        with self._editing() as pins:
            name = pick_practice(practice, [find_host(self._pinned.host)])
            passage = passage_quoted(quote, self._finder) if place is None else self._at(place)
            pins[name] = Pin.of(passage, self._finder)
        yield f"Pinned {name} on {self._pinned.host} to {passage.place}, in {shown(self._path)}:"
        yield f"  {'forbidden' if pins[name].forbidden else 'text'}: {passage.text}"

    def remove(self, practice: str) -> Iterator[str]:
        with self._editing() as pins:
            name = pick("pin", practice, pins)
            del pins[name]
        yield f"Removed the pin of {name}."

    def accept_moves(self) -> Iterator[str]:
        """Record where the pins that hold now lie. A broken one is left for its author to read."""
        moved = {}
        with self._editing() as pins:
            for name in sorted(self._pinned.held.keys() - self._pinned.unsure.keys()):
                pin, passage = pins[name], self._pinned.passage(name)
                if passage and (passage.file, passage.under) != (pin.file, pin.under):
                    moved[name] = passage
                    pins[name] = pin.model_copy(
                        update={"file": passage.file, "under": passage.under}
                    )
        yield f"Accepted {count(len(moved), 'move')} on {self._pinned.host}."
        for name, passage in moved.items():
            yield f"  {name}: {passage.place}, under {' > '.join(passage.under) or 'no heading'}"
        for name, citation in self._pinned.broken.items():
            yield f"Still broken: {name}, whose passage {citation.why}."

    def overview(self) -> Iterator[str]:
        """Once a skill has pins, only the practices of its role are offered."""
        skill = self._pinned
        known = find_host(skill.host).practices
        chosen = [known[name] for name in skill.pins if name in known]
        roles = {practice.role for practice in chosen or known.values()}
        replaced = {practice.replaces for practice in chosen}
        proposer = Proposer(self._finder.passages)
        options = [f"--host={self._asked_host}"] if self._asked_host else []
        for name, practice in known.items():
            nearest = skill.passage(name) if name in skill.pins else None
            if name in skill.held:
                yield f"{name}: pinned to {skill.held[name].file}:{skill.held[name].line}"
                continue
            if name in skill.broken:
                yield f"{name}: its passage {skill.broken[name].why}. {practice.does}"
            elif practice.role in roles and name not in replaced:
                optional = "" if practice.default and not practice.optional else ", optional"
                yield f"{name} ({practice.role}{optional}): not pinned. {practice.does}"
            else:
                continue
            for passage in [nearest] if nearest else proposer.propose(practice):
                yield f"  at {passage.place}: {printable(passage.text, _WIDTH)}"
                yield f"    {pin_passage_command(skill, name, passage, *options)}"
        yield ""
        yield "These are guesses, and nothing was written. Pin only a passage that says what the"
        yield f"practice does: {pin_command(self._folder, 'PRACTICE', 'QUOTE', *options)}"

    def _load(self) -> PinnedSkill:
        saved, asked = saved_pins(self._skill), self._asked_host
        if saved and saved.pins:
            if asked and find_host(asked).label != find_host(saved.host).label:
                raise InputError(
                    f"these pins are for {saved.host}, and not for {asked}; "
                    "leave out --host, or change `host` in this file to move them all",
                    self._path,
                )
            return PinnedSkill(self._folder, saved.host, saved.pins, self._finder)
        label = asked or (saved.host if saved else _usual_host(self._skill))
        profile = find_host(label)
        host = profile.label if "@" in label else profile.name
        return PinnedSkill(self._folder, host, {}, self._finder)

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Pin]]:
        """The pins as they are on disk now. What the caller makes of them is saved."""
        with _locked(self._path):
            self._pinned = self._load()
            pins = dict(self._pinned.pins)
            yield pins
            if pins == self._pinned.pins:
                return
            if pins or self._path.is_symlink():
                replaced = read_text(self._path, MAX_SIZE) if self._path.exists() else ""
                edited = PinFile(version=1, host=self._pinned.host, pins=pins)
                write_text(self._path, edited.render(replaced))
            else:
                self._path.unlink()

    def _at(self, place: str) -> Passage:
        """The file is named from the skill's folder, or from the current one as `check` does."""
        file, _, line = place.removesuffix(":").rpartition(":")
        there = [passage for passage in self._finder.passages if line in map(str, passage.lines)]
        for path in (self._folder / (file or MAIN), Path(file)):
            for passage in there:
                if real(self._folder / passage.file) == real(path):
                    return passage
        raise InputError(f"the skill has no passage at {place}; give a place such as {MAIN}:12")


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Commands take turns at a file. Making a folder is atomic on every system."""
    lock = Path(f"{real(path)}.lock")
    deadline = time.monotonic() + _LOCK_SECONDS
    while True:
        try:
            lock.mkdir()
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                message = "another `agentteams pin` holds this lock; if none is running, delete it"
                raise InputError(message, lock) from None
            time.sleep(0.02)
    try:
        yield
    finally:
        lock.rmdir()


def _usual_host(skill: Skill) -> str:
    """The detected host, in the settings' version if they name it; else the settings' host."""
    settings, detected = load_settings(skill.path.parent), Clues(skill).detect(modelled_hosts())
    return detected if detected and detected != find_host(settings.host).name else settings.host
