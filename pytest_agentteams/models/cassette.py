"""Cassettes: a model's recorded replies, and enough about the trials to play them again.

A recording is paid for, so it has to outlive our upgrades. Nothing in it depends on our wording:

- `recorded_for` has digests of the user's own inputs: the model, the skills and the scenario.
- Each reply has an outline of what came before it, such as `result, message from impl`. That shows
  when the simulated team no longer behaves as it did.

Format 1 had digests of our prompts and of all that the model was shown. Those are ignored.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import BaseModel, ConfigDict, FailFast, Field, ValidationError

from ..core.chooser import Option
from ..core.events import LEAD
from ..errors import InputError
from ..files import MEGABYTE, read_text, write_text
from ..protocols.loader import ProtocolScenario
from ..protocols.model import Reaction
from ..wire.chat import MAX_TOKENS, Finish, Reply, ToolCall, Usage
from .options import TrialOptions
from .prepared import PreparedScenario

VERSION = 2
MAX_SIZE = 50 * MEGABYTE
MAX_NAME = 150  # characters of a cassette's name, which a file system has to take
# What judges a run is left out, so new rules and expectations apply to old recordings.
_UNSEEN_KEYS = {"version", "title", "host", "budget", "styles", "rules", "expect"}
_ONLY_IN_FORMAT_1 = ("the limit on a reply's tokens", "the tool catalogue", "the prompt")
_FAKES = "a fake"
_PLUGIN = "the plugin of the skill {}"
_NEW_IN_FORMAT_2 = ("the scenario's faults", _FAKES, _PLUGIN.format(""))
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)
_Tokens = Annotated[int, Field(ge=0, le=MAX_TOKENS)]


class StaleError(InputError):
    """The cassette does not hold what a trial needs."""


class MisfitError(Exception):
    """A run has taken another course than the one that was recorded."""


class _Strict(BaseModel):
    """A part of a cassette file, which takes no unknown key."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Exchange(_Strict):
    """One recorded reply."""

    by: str = LEAD
    after: str | None = None  # an outline of what was new to the model; format 1 had none
    shown: str | None = Field(default=None, exclude=True)  # format 1's digest of that
    text: str = ""
    calls: Annotated[list[tuple[str, str]], FailFast()] = []  # tools, and arguments as written
    finish: Finish = Finish.DONE
    tokens: tuple[_Tokens, _Tokens] = (0, 0)

    @classmethod
    def of(cls, member: str, outline: str, reply: Reply) -> "Exchange":
        return cls(
            by=member,
            after=outline,
            text=reply.text,
            calls=[(call.name, call.arguments) for call in reply.calls],
            finish=reply.finish,
            tokens=reply.usage or Usage(0, 0),
        )

    @property
    def reply(self) -> Reply:
        calls = [ToolCall(*call) for call in self.calls]
        return Reply(self.text, calls, self.finish, Usage(*self.tokens))

    @cached_property
    def line(self) -> str:
        """Kept, because the whole cassette is written again after each trial."""
        return json.dumps(self.model_dump(exclude_defaults=True), ensure_ascii=False)


class Recording(_Strict):
    """One trial: what went wrong in it, and the model's replies."""

    seed: int | None = None
    follows: Annotated[list[Option], FailFast()] = []  # the moves of a replay token
    replies: Annotated[list[Exchange], FailFast()] = []

    @property
    def is_from_format_1(self) -> bool:
        """Then nothing went wrong in it, and scripts got the model's messages as written."""
        return self.seed is None and not self.follows


class _File(_Strict):
    """A cassette as it is stored."""

    version: int
    recorded_for: dict[str, str]
    trials: Annotated[list[Recording], FailFast()]


class Cassette:
    """The recorded trials of one test. It is empty if they were recorded for other inputs."""

    def __init__(self, path: Path, options: TrialOptions, prepared: PreparedScenario) -> None:
        self.path = path
        self.trials: list[Recording] = []
        self.changes: list[str] = []  # to the inputs, since the file was written
        self._remedy = options.remedy
        self._inputs = dict(_digests(options, prepared))
        if not path.exists():
            return
        stored = _read(path, self._remedy)
        unknown = _NEW_IN_FORMAT_2 if stored.version == 1 else ()
        comparable = {key: at for key, at in self._inputs.items() if not key.startswith(unknown)}
        self.changes = _changes(stored.recorded_for, comparable)
        if not self.changes:
            self.trials = stored.trials

    def recording_of(self, index: int) -> Recording:
        if index < len(self.trials):
            return self.trials[index]
        if self.changes:
            raise self.stale(f"since this cassette was recorded, {', '.join(self.changes)}")
        if self.trials:
            raise self.stale(f"this cassette ends after trial {len(self.trials)}")
        raise self.stale("there is no cassette")

    def stale(self, problem: str) -> StaleError:
        return StaleError(f"{problem}; {self._remedy}", self.path)

    def save(self, index: int, recording: Recording) -> None:
        self.trials[index : index + 1] = [recording]
        text = _as_text(self._inputs, self.trials)
        if len(text.encode(errors="backslashreplace")) > MAX_SIZE:
            limit = f"the limit of {MAX_SIZE // MEGABYTE} MB"
            raise InputError(f"trial {index + 1} would take the cassette over {limit}", self.path)
        write_text(self.path, text)


def cassette_path(
    root: Path, test_file: str, test: str, host: str, options: TrialOptions, suffix: str = ""
) -> Path:
    """ROOT/MODEL/the test's file/the test's name.HOST.ROLE.json."""
    model = options.model.replace(":", "-", 1)
    folders = [part for part in PurePath(test_file).parts if part not in ("/", "..")]
    name = f"{test}.{host}.{','.join(options.role)}{suffix}"
    if options.replay:
        name += f".token-{digest(options.replay.strip())}"
    return root.joinpath(*map(_file_name, [model, *folders]), f"{_file_name(name)}.json")


def _file_name(text: str) -> str:
    name = quote(text, safe="[]@=,")
    if len(name) <= MAX_NAME:
        return name
    return f"{name[:MAX_NAME]}-{sha256(name.encode()).hexdigest()[:12]}"


def digest(value: Any) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:12]


def _digests(options: TrialOptions, prepared: PreparedScenario) -> Iterator[tuple[str, str]]:
    yield "the model", digest(options.model)
    for name, skill in prepared.skills.items():
        for path, text in skill.files.items():
            yield f"{path} of the skill {name}", digest(text)
        if skill.plugin:
            yield _PLUGIN.format(name), digest([skill.plugin.name, skill.plugin.files])
    scenario = prepared.scenario
    seen = scenario.spec.model_dump(exclude=_UNSEEN_KEYS, exclude_defaults=True)
    team = seen.pop("team", None)
    if isinstance(scenario, ProtocolScenario):  # whose `spec` has only the work and the faults
        rules = [_what_it_does(rule) for rule in scenario.protocol.rules]
        yield "the protocol", digest([scenario.protocol.team, rules])
    for key, value in seen.items():
        yield f"the scenario's {key}", digest(value)
    if team:
        yield "the scenario's team", digest(json.dumps(team, default=_name))
        usual = scenario.default_part.practices
        fakes = [
            (name, sorted(part.practices ^ usual), part.slips, part.settings)
            for name, part in scenario.parts.items()
        ]
        yield _FAKES, digest(json.dumps(fakes, default=_name))


def _what_it_does(rule: Reaction) -> list[object]:
    events = [str(when) for when in (*rule.when, rule.after) if when]
    return [rule.role, events, rule.condition, rule.is_negated, rule.limit, *map(str, rule.moves)]


def _name(value: object) -> str:
    """A Python fake is known by its name. A change in what it does shows in the outlines."""
    return getattr(value, "__qualname__", type(value).__name__)


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    changes = []
    for key in {**old, **new}:
        if key in _ONLY_IN_FORMAT_1 or old.get(key) == new.get(key):
            continue
        if key not in old:
            changes.append(f"{key} was added")
        elif key not in new:
            changes.append(f"{key} was removed")
        else:
            changes.append(f"{key} changed")
    return changes


def _read(path: Path, remedy: str) -> _File:
    def unusable(problem: str, line: int | None = None) -> InputError:
        return InputError(f"{problem}; restore it, or delete it and {remedy}", path, line)

    text = read_text(path, MAX_SIZE)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise unusable(*_why_not_json(error)) from None
    except (ValueError, RecursionError):
        raise unusable("the cassette has a number too long, or nesting too deep") from None
    match data:
        case {"version": int(version)} if version > VERSION:
            problem = f"the cassette has format version {version}, and we read up to {VERSION}"
            raise InputError(f"{problem}; upgrade pytest-agentteams", path)
        case {"version": 1, "trials": list(trials)}:
            data["trials"] = [{"replies": replies} for replies in trials]
        case {"version": 1 | 2}:
            pass
        case _:
            raise unusable(f'this is no cassette: it lacks "version": {VERSION}')
    try:
        return _File.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise unusable(f"the cassette is damaged at {where} ({first['msg']})") from None


def _why_not_json(error: json.JSONDecodeError) -> tuple[str, int]:
    text = error.doc
    if marker := _CONFLICT.search(text):
        return "the cassette has a merge conflict", text.count("\n", 0, marker.start()) + 1
    if not text.strip():
        return "the cassette is empty", 1
    if text.lstrip().startswith("{") and "\n" not in text[error.pos :].rstrip():
        return "the cassette is cut short, or its last line is damaged", error.lineno
    return f"the cassette is not JSON ({error.msg})", error.lineno


def _as_text(digests: Mapping[str, str], trials: Sequence[Recording]) -> str:
    """JSON with a line for each reply, so that a diff shows which ones changed."""
    recorded_for = json.dumps(digests, indent=2, ensure_ascii=False)
    listed = ",\n".join(map(_trial_as_text, trials))
    return f'{{"version": {VERSION}, "recorded_for": {recorded_for}, "trials": [\n{listed}\n]}}\n'


def _trial_as_text(trial: Recording) -> str:
    draws = trial.model_dump(exclude={"replies"}, exclude_defaults=True)
    opening = json.dumps({**draws, "replies": []}).removesuffix("]}")
    lines = ",\n".join(exchange.line for exchange in trial.replies)
    return f"{opening}\n{lines}\n]}}"
