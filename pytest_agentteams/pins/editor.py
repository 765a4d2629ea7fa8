"""Sets, removes and proposes the pins of one skill, and says what it did."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..errors import InputError, pick
from ..files import read_text, shown, write_text
from ..hosts import find_host
from ..project.detection import Clues, modelled_hosts
from ..project.settings import load_settings
from ..skills.files.repository import MAIN, real
from ..skills.skill import Skill
from ..text import count, printable
from ..yamlfile import MAX_SIZE
from .commands import accepting, accepting_moves, pin_command
from .passages import Passage, find
from .pinfile import PIN_FILE, Pin, PinFile
from .proposals import Proposer
from .skill import PinnedSkill, open_skill, passages_in, saved_pins

_WIDTH = 160


class Editor:
    def __init__(self, given: Path, host: str | None) -> None:
        skill = open_skill(given)
        saved = saved_pins(skill)
        self._folder = skill.path.parent
        self._passages = passages_in(skill)
        self._pins = saved.pins if saved else {}
        label = host or (saved.host if saved else _usual_host(skill))
        self._profile = find_host(label)
        self._host = self._profile.label if "@" in label else self._profile.name
        self._skill = PinnedSkill(self._folder, self._host, self._pins, self._passages)
        self._options = [f"--host={host}"] if host else []

    def _at(self, place: str) -> Passage:
        """The file is named from the skill's folder, or from the current one as `check` does."""
        file, _, line = place.removesuffix(":").rpartition(":")
        there = [one for one in self._passages if line in map(str, one.lines)]
        for path in (self._folder / (file or MAIN), Path(file)):
            for passage in there:
                if real(self._folder / passage.file) == real(path):
                    return passage
        raise InputError(f"the skill has no passage at {place}; give a place such as {MAIN}:12")

    def pin(self, practice: str, quote: str, place: str | None) -> Iterator[str]:
        name = pick("practice", practice, self._profile.practices)
        passage = find(quote, self._passages) if place is None else self._at(place)
        self._save({**self._pins, name: Pin.of(passage)})
        path = shown(self._folder / PIN_FILE)
        yield f"Pinned {name} on {self._host} to {passage.place}, in {path}:"
        yield f"  {passage.text}"

    def remove(self, practice: str) -> Iterator[str]:
        name = pick("pin", practice, self._pins)
        self._save({other: pin for other, pin in self._pins.items() if other != name})
        yield f"Removed the pin of {name}."

    def accept_moves(self) -> Iterator[str]:
        """A pin whose words have changed is left for its author to read."""
        broken = self._skill.broken
        moved = {name: one.new for name, one in broken.items() if one.how == "moved" and one.new}
        if moved:
            self._save({**self._pins, **{name: Pin.of(new) for name, new in moved.items()}})
        yield f"Accepted {count(len(moved), 'move')} on {self._host}."
        for name, new in moved.items():
            yield f"  {name}: {new.place}, under {' > '.join(new.under) or 'no heading'}"
        for name, change in broken.items():
            if name not in moved:
                yield f"Still broken: {name}, whose passage was {change.how}."

    def _save(self, pins: Mapping[str, Pin]) -> None:
        path = self._folder / PIN_FILE
        if pins:
            replaced = read_text(path, MAX_SIZE) if path.exists() else ""
            write_text(path, PinFile(version=1, host=self._host, pins=dict(pins)).render(replaced))
        else:
            path.unlink()

    def overview(self) -> Iterator[str]:
        """Once a skill has pins, only the practices of its role are offered."""
        skill = self._skill
        known, proposer = self._profile.practices, Proposer(self._passages)
        chosen = [known[name] for name in self._pins if name in known]
        roles = {one.role for one in chosen or known.values()}
        replaced = {one.replaces for one in chosen}
        for name, practice in known.items():
            if name in skill.held:
                yield f"{name}: pinned to {skill.held[name].place}"
            elif change := skill.broken.get(name):
                yield f"{name}: its passage was {change.how}. {practice.does}"
                yield from self._offers(
                    name, [change.new] if change.new else proposer.propose(practice)
                )
            elif practice.role in roles and name not in replaced:
                optional = "" if practice.default else ", optional"
                yield f"{name} ({practice.role}{optional}): not pinned. {practice.does}"
                yield from self._offers(name, proposer.propose(practice))
        yield ""
        if any(change.how == "moved" for change in skill.broken.values()):
            yield f"To accept every move: {accepting_moves(self._folder, *self._options)}"
        yield "These are guesses, and nothing was written. Pin only a passage that says what the"
        yield f"practice does: {pin_command(self._folder, 'PRACTICE', 'QUOTE', *self._options)}"

    def _offers(self, practice: str, passages: Iterable[Passage]) -> Iterator[str]:
        for passage in passages:
            yield f"  {passage.place}: {printable(passage.text, _WIDTH)}"
            yield "    " + accepting(
                self._folder, practice, passage, self._passages, *self._options
            )


def _usual_host(skill: Skill) -> str:
    """The detected host, in the settings' version if they name it; else the settings' host."""
    settings, detected = load_settings(skill.path.parent), Clues(skill).detect(modelled_hosts())
    return detected if detected and detected != find_host(settings.host).name else settings.host
