"""A model's recorded replies, with digests of all that it was shown. Nothing in one is volatile."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, FailFast, Field, ValidationError

from ..errors import InputError
from ..files import MEGABYTE, read_text, write_text
from ..wire.chat import (
    MAX_TOKENS,
    Finish,
    HttpError,
    Reply,
    ReplyOrFailure,
    Request,
    ToolCall,
    ToolResult,
    Usage,
)
from .options import TrialOptions
from .prepared import PreparedScenario

VERSION = 1
MAX_SIZE = 50 * MEGABYTE
REMEDY = "record it with --agentteams-record"
# Every other key of a scenario can change what a model sees.
_UNSEEN_KEYS = {"version", "title", "host", "budget", "faults", "styles", "rules", "expect"}
_CONFLICT = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)
_Tokens = Annotated[int, Field(ge=0, le=MAX_TOKENS)]


class StaleError(InputError):
    """The cassette does not hold what a trial needs."""


class _Strict(BaseModel):
    """A part of a cassette file, which takes no unknown key."""

    model_config = ConfigDict(extra="forbid", defer_build=True)


class Exchange(_Strict):
    """One recorded reply, and what the model was shown before it."""

    shown: str  # a digest of what was new to the model
    text: str = ""
    calls: Annotated[list[tuple[str, str]], FailFast()] = []  # tools, and arguments as written
    finish: Finish = Finish.DONE
    tokens: tuple[_Tokens, _Tokens]

    @classmethod
    def of(cls, request: Request, reply: Reply) -> "Exchange":
        return cls(
            shown=_shown(request),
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


class _File(_Strict):
    """A cassette as it is stored."""

    version: int
    recorded_for: dict[str, str]
    trials: Annotated[list[Annotated[list[Exchange], FailFast()]], FailFast()]


class Cassette:
    """The recorded trials of one test. It is empty if they were recorded for other inputs."""

    def __init__(self, path: Path, options: TrialOptions, prepared: PreparedScenario) -> None:
        self.path = path
        self._wanted = dict(_digests(options, prepared))
        self._trials: list[list[Exchange]] = []
        self._problem = "there is no cassette"
        if path.exists():
            stored = _read(path)
            if changes := _changes(stored.recorded_for, self._wanted):
                self._problem = f"since this cassette was recorded, {', '.join(changes)}"
            else:
                self._trials = stored.trials
                self._problem = f"this cassette ends after trial {len(stored.trials)}"

    def recording_of(self, trial: int) -> "RecordedTrial":
        if trial >= len(self._trials):
            raise StaleError(f"{self._problem}; {REMEDY}", self.path)
        return RecordedTrial(self._trials[trial], trial, self.path)

    def save(self, trial: int, exchanges: Sequence[Exchange]) -> None:
        self._trials[trial : trial + 1] = [list(exchanges)]
        text = _as_text(self._wanted, self._trials)
        if len(text.encode(errors="backslashreplace")) > MAX_SIZE:
            limit = f"the limit of {MAX_SIZE // MEGABYTE} MB"
            raise InputError(f"trial {trial + 1} would take the cassette over {limit}", self.path)
        write_text(self.path, text)


class RecordedTrial:
    """One trial's replies. Each is given only for what the model was shown when it made it."""

    def __init__(self, exchanges: Sequence[Exchange], trial: int, path: Path) -> None:
        self._exchanges = exchanges
        self._trial = trial
        self._path = path
        self._played = 0
        self._problem: str | None = None

    def __call__(self, request: Request) -> ReplyOrFailure:
        if self._played == len(self._exchanges):
            self._problem = "the recording ends there, but the run goes on"
        elif (exchange := self._exchanges[self._played]).shown != _shown(request):
            self._problem = "the model is now shown other mail or results"
        else:
            self._played += 1
            return exchange.reply
        return HttpError(400)

    def check(self, *, is_over: bool) -> None:
        """Call this after the trial. `is_over` says that no budget stopped it."""
        if is_over and self._played < len(self._exchanges) and not self._problem:
            self._problem = "the run ends there, but the recording goes on"
        if self._problem:
            place = f"in trial {self._trial + 1}, at reply {self._played + 1}"
            cause = "a budget, a fake or the simulated host has changed"
            raise StaleError(f"{place}, {self._problem}: {cause}; {REMEDY}", self._path)


def _digest(value: Any) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:12]


def _shown(request: Request) -> str:
    return _digest([(isinstance(message, ToolResult), message.text) for message in request.news])


def _digests(options: TrialOptions, prepared: PreparedScenario) -> Iterator[tuple[str, str]]:
    """What judges a run is left out: new rules and expectations apply to old recordings."""
    yield "the model", _digest(options.model)
    yield "the limit on a reply's tokens", _digest(options.reply_tokens)
    for name, skill in prepared.skills.items():
        for path, text in skill.files.items():
            yield f"{path} of the skill {name}", _digest(text)
    seen = prepared.scenario.spec.model_dump(exclude=_UNSEEN_KEYS, exclude_defaults=True)
    team = seen.pop("team", None)
    for key, value in seen.items():
        yield f"the scenario's {key}", _digest(value)
    if team:
        yield "the scenario's team", _digest(json.dumps(team, default=_name))
    yield "the tool catalogue", _digest(prepared.tools)
    yield "the prompt", _digest([prepared.system, prepared.briefing])


def _name(value: object) -> str:
    """A Python fake is known by its name. A change in what it does shows in what is `shown`."""
    return getattr(value, "__qualname__", type(value).__name__)


def _changes(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    verbs = {(True, True): "changed", (True, False): "was removed", (False, True): "was added"}
    differing = (key for key in {**old, **new} if old.get(key) != new.get(key))
    return [f"{key} {verbs[key in old, key in new]}" for key in differing]


def _read(path: Path) -> _File:
    def unusable(problem: str, line: int | None = None) -> InputError:
        return InputError(f"{problem}; restore it, or delete it and {REMEDY}", path, line)

    text = read_text(path, MAX_SIZE)
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise unusable(*_why_not_json(error)) from None
    except (ValueError, RecursionError):
        raise unusable("the cassette has a number too long, or nesting too deep") from None
    match data:
        case {"version": int(version)} if version > VERSION:
            problem = f"the cassette has format version {version}, and we read {VERSION}"
            raise InputError(f"{problem}; upgrade pytest-agentteams", path)
        case {"version": int(version)} if version == VERSION:
            try:
                return _File.model_validate(data)
            except ValidationError as error:
                first = error.errors()[0]
                where = ".".join(map(str, first["loc"]))
                raise unusable(f"the cassette is damaged at {where} ({first['msg']})") from None
    raise unusable(f'this is no cassette: it lacks "version": {VERSION}')


def _why_not_json(error: json.JSONDecodeError) -> tuple[str, int]:
    text = error.doc
    if marker := _CONFLICT.search(text):
        return "the cassette has a merge conflict", text.count("\n", 0, marker.start()) + 1
    if not text.strip():
        return "the cassette is empty", 1
    if text.lstrip().startswith("{") and "\n" not in text[error.pos :].rstrip():
        return "the cassette is cut short, or its last line is damaged", error.lineno
    return f"the cassette is not JSON ({error.msg})", error.lineno


def _as_text(digests: Mapping[str, str], trials: Sequence[Sequence[Exchange]]) -> str:
    """JSON with a line for each reply, so that a diff shows which ones changed."""
    replies = (",\n".join(exchange.line for exchange in trial) for trial in trials)
    listed = ",\n".join(f"[\n{lines}\n]" for lines in replies)
    recorded_for = json.dumps(digests, indent=2, ensure_ascii=False)
    return f'{{"version": {VERSION}, "recorded_for": {recorded_for}, "trials": [\n{listed}\n]}}\n'
