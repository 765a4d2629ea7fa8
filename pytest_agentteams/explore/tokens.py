"""Replay tokens: `v1.<scenario's name>.<digests of what it depends on>.<choices>`."""

import json
import re
import zlib
from base64 import b64decode, urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple

from ..errors import InputError, NotStageableError
from ..hosts.profile import Profile
from ..scenario.loader import Scenario
from .schedule import Runner, Schedule

_FORMAT = re.compile(r"v1\.([0-9a-f]{6})\.([0-9a-f]{24})\.([\w-]+)", re.ASCII)
_DIGEST = 6
_MAX_BYTES = 10_000_000


class Token(NamedTuple):
    """The choices of one schedule, with digests that tell when they no longer apply."""

    name: str
    host: str
    scenario: str
    team: str
    story: str
    dropped: tuple[int, ...]
    choices: tuple[int, ...]

    def __str__(self) -> str:
        dropped = "".join(map(chr, (len(self.dropped), *self.dropped)))
        numbers = dropped + "".join(map(chr, self.choices)).rstrip("\0")
        packed = zlib.compress(numbers.encode(), 9, wbits=-15)
        body = urlsafe_b64encode(packed).decode().rstrip("=")
        return f"v1.{self.name}.{self.host}{self.scenario}{self.team}{self.story}.{body}"

    @classmethod
    def of(cls, runner: Runner, schedule: Schedule) -> "Token":
        scenario = runner.scenario
        return cls(
            _digest(scenario.name),
            _digest(runner.profile.label),
            _digest(_content(scenario)),
            _digest(_cast(scenario)),
            _digest(schedule.story),
            schedule.dropped,
            tuple(schedule.choices),
        )

    @classmethod
    def parse(cls, text: str) -> "Token":
        match = _FORMAT.fullmatch(text.strip())
        try:
            if match is None:
                raise ValueError("it does not have the form v1.NAME.DIGEST.CHOICES")
            unpacker = zlib.decompressobj(wbits=-15)
            unpacked = unpacker.decompress(b64decode(match[3] + "==", "-_"), _MAX_BYTES)
            if not unpacker.eof or not unpacked:
                raise ValueError("it is cut short")
            count, *numbers = map(ord, unpacked.decode())
        except (ValueError, zlib.error) as error:
            raise InputError(f"not a replay token: {error}") from None
        host, scenario, team, story = re.findall("." * _DIGEST, match[2])
        dropped, choices = tuple(numbers[:count]), tuple(numbers[count:])
        return cls(match[1], host, scenario, team, story, dropped, choices)

    def is_for(self, scenario: Scenario, profile: Profile) -> bool:
        return (self.name, self.host) == (_digest(scenario.name), _digest(profile.label))

    def replay(self, runner: Runner) -> Schedule:
        name = runner.scenario.name
        if self.scenario != _digest(_content(runner.scenario)):
            raise _refusal(f"the scenario {name} has changed")
        if self.team != _digest(_cast(runner.scenario)):
            raise _refusal(f"the fakes or practices that play {name} have changed")
        schedule = runner.repeat(self.choices, self.dropped)
        if self.story != _digest(schedule.story):
            if runner.profile.is_real:
                raise NotStageableError(_OTHER_COURSE)
            raise _refusal("the same choices now give another run; something has changed")
        return schedule


_OTHER_COURSE = (
    "with the same choices, the run takes another course there. A real runtime may hand over "
    "mail at once that this schedule holds back; --agentteams-explore searches the runtime itself"
)


def _refusal(reason: str) -> InputError:
    return InputError(f"cannot replay the token: {reason} since it was made. Explore again.")


def _content(scenario: Scenario) -> object:
    return scenario.spec.model_dump(exclude={"title", "host", "team"}, exclude_defaults=True)


def _cast(scenario: Scenario) -> object:
    """Users' Python is not in here. A change to it that matters shows in the story."""
    parts = [*sorted(scenario.parts.items()), ("", scenario.default_part)]
    return [(name, sorted(part.practices), part.slips, part.settings) for name, part in parts]


def _digest(value: object) -> str:
    return sha256(json.dumps(value, default=str).encode()).hexdigest()[:_DIGEST]
