"""Replays a recording of the real Codex on ours. Of a sentence, only its kind is compared."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field

from ...core import events as ev
from ...core.clock import SECOND
from ...core.driver import Driver
from ...core.events import LEAD, USER, Called, Mail, MailKind, Stop
from ...core.host import Setup
from ..bounds import MAX_FILE
from ..profile import Profile
from ..recording import Difference, Recording, compare
from .catalogue import NAMESPACE, TEAM_TOOLS, refusal_in
from .config import CodexConfig
from .host import INTERRUPTED, Codex
from .mail import ERRORED, message_type

_NAMESPACES = {"sleep": "clock", **{tool.name: NAMESPACE for tool in TEAM_TOOLS}}
_KINDS = {"NEW_TASK": "task", "MESSAGE": "message", "FINAL_ANSWER": "final"}
_OUTCOMES = re.compile("completed|timed out|interrupted|clamped|truncated")
_CUT = "truncated\N{HORIZONTAL ELLIPSIS}"
_AGENT = re.compile(r"<agent:(.+)>")
_RUN = re.compile(r"<(.)\*(\d{1,7})>")


class Config(BaseModel):
    """How the recorded session was set up."""

    tools: Literal["v1", "v2"]
    model: str
    max_concurrent_threads_per_session: int = Field(default=4, ge=1)
    features: list[str] = []
    files: dict[str, str] = {}


class Header(BaseModel):
    """A recording's first line."""

    config: Config


class Step(BaseModel):
    """A recorded call or, with a `$` in front, something else that happened."""

    n: int
    actor: str
    tool: str
    args: dict[str, Any] | str  # a string is broken JSON
    namespace: str | None = None
    via: str = ""
    ok: bool | None
    result: Any = None
    message: str = ""
    same_reply: bool = False
    ended_by: int | None = None
    child_model: str | None = None
    inherited: list[Any] | None = None
    running: list[str] = []
    delivered: dict[str, list[Any]] = {}
    unloaded: list[str] = []
    cancelled: list[str] = []


class Aside(BaseModel):
    """The arguments of a step that is no call."""

    text: Any = None
    seconds: float = Field(default=0, ge=0, le=10**9)


def replay(profile: Profile, recording: Recording) -> Difference | None:
    config = recording.header(Header).config
    if config.tools == "v1":
        raise recording.bad_header("this is a recording of Codex's v1 tools; only v2 is simulated")
    wakes = "wake_on_agent_messages" in config.features
    setup = Setup(
        limits={"active": config.max_concurrent_threads_per_session - 1},
        files=config.files,
        config={profile.name: CodexConfig(wake_on_agent_messages=wakes)},
    )
    return next(_Replay(Codex(setup, model=config.model), recording).differences(), None)


def gist(sentence: str) -> str:
    """The words of a result in prose that are compared."""
    return " ".join(dict.fromkeys(_OUTCOMES.findall(sentence)))


class _Replay:
    """Makes each recorded step on our host, and compares what comes of it."""

    def __init__(self, host: Codex, recording: Recording) -> None:
        self.host, self.recording, self.driver = host, recording, Driver(host)
        self.open_calls: list[tuple[int, Step, Called]] = []
        self.shown: defaultdict[str, int] = defaultdict(int)  # how much mail, to each agent
        self.was_loaded: set[str] = set()
        self.cancelled: set[str] = set()
        self.drops_calls = False  # the rest of the present reply

    def differences(self) -> Iterator[Difference]:
        for line, step in self.recording.steps(Step):
            if problem := self._why_not(step):
                yield Difference(line, "actor", f"{step.actor} makes this move", problem)
                return
            asking = {seat.name for seat in self.host.ready.values()}
            known = len(self.host.trace.events)
            if step.tool.startswith("$"):
                yield from compare(line, "ok", step.ok, True)
                yield from compare(line, "result", step.result, self._perform(line, step))
            elif self.drops_calls:
                yield from compare(line, "ok", step.ok, None)
            else:
                self.open_calls.append((line, step, self._call(step)))
            for event in self.host.trace.events[known:]:
                if isinstance(event, ev.Spawned):
                    yield from self._compare_child(line, step, event)
                elif isinstance(event, ev.TurnEnded) and event.stop is Stop.ABORTED:
                    self.cancelled |= asking & {event.actor}
            yield from self._compare_returns(step.n)
            if not step.same_reply:
                yield from self._compare_team(line, step)
        for line, step, _ in self.open_calls:
            yield from compare(line, "ended_by", step.ended_by, None)

    def _why_not(self, step: Step) -> str | None:
        if step.tool in ("$prompt", "$wait", "$restart"):
            return None
        is_users = step.tool in ("$steer", "$interrupt")
        name = LEAD if is_users else step.actor
        seat = self.host.seats.get(name)
        if seat is None or not seat.running:
            return f"{name} is not in a turn"
        if not is_users and bool(seat.blocked_in) != (step.tool == "$timeout"):
            return f"{name} is {'still' if seat.blocked_in else 'not'} in a wait"
        return None

    def _perform(self, line: int, step: Step) -> dict[str, Any]:
        host, aside = self.host, self.recording.parse(Aside, line, step.args)
        text, actor = str(self._filled(aside.text) or ""), step.actor
        match step.tool:
            case "$prompt" | "$steer":
                self.driver.prompt(text)
            case "$interrupt":
                host.stop(host.seats[LEAD], Stop.ABORTED)
            case "$restart":
                host.restart()
                self.was_loaded.clear()
            case "$wait":
                self.driver.wait(round(aside.seconds * SECOND))
            case "$timeout":
                self.driver.time_out(actor)
            case "$model_error":
                host.fail(actor)
            case "$commentary":
                self.drops_calls = not host.comment(actor)
            case "$reply":
                self.driver.say(actor, text)
                return {"turnEnded": True}
            case _:
                raise self.recording.bad_header(f"line {line} has the unknown step {step.tool}")
        return {}

    def _call(self, step: Step) -> Called:
        """A tool that is called in the wrong way gets a name that no tool has."""
        usual = _NAMESPACES.get(step.tool)
        is_misnamed = "namespace" in step.model_fields_set and step.namespace != usual
        name = f"{step.namespace}:{step.tool}" if is_misnamed or (step.via and usual) else step.tool
        args = self._filled(step.args)
        args = args if isinstance(args, dict) else {"(broken JSON)": args}
        return self.driver.call(step.actor, name, args, more=step.same_reply)

    def _compare_returns(self, now: int) -> Iterator[Difference]:
        returned = [entry for entry in self.open_calls if not entry[2].pending]
        self.open_calls = [entry for entry in self.open_calls if entry[2].pending]
        for line, step, call in returned:
            yield from compare(line, "ended_by", step.ended_by, None if now == step.n else now)
            yield from compare(line, "ok", step.ok, call.ok)
            ours = call.refusal.message if call.refusal else ""
            yield from compare(line, "message", _kind(step.message), _kind(ours))
            yield from compare(line, "result", self._facts(step.result), self._facts(call.result))

    def _compare_child(self, line: int, step: Step, spawn: ev.Spawned) -> Iterator[Difference]:
        model = None if spawn.inherits_model else spawn.model
        yield from compare(line, "child_model", step.child_model, model)
        if step.inherited is not None:
            ours = self._inherited(spawn.member, spawn.actor)
            yield from compare(line, "inherited", step.inherited, ours)

    def _inherited(self, child: str, parent: str) -> list[dict[str, Any]]:
        items = []
        for event in self.host.trace.events[: self.host.threads[child].forked_from or 0]:
            match event if event.actor == parent else None:
                case ev.MailRead(mail=mail):
                    items.append(_item(mail))
                case ev.Said(text=text):
                    items.append({"kind": "reply", "text": text})
                case Called(tool=tool):
                    items.append({"kind": "call", "tool": tool})
        return items

    def _compare_team(self, line: int, step: Step) -> Iterator[Difference]:
        seats = sorted(self.host.seats.values(), key=lambda seat: (seat.name != LEAD, seat.name))
        delivered = {}
        for seat in seats:
            if new := seat.context[self.shown[seat.name] :]:
                delivered[seat.name] = list(map(_item, new))
                self.shown[seat.name] += len(new)
        unloaded = sorted(self.was_loaded.difference(self.host.loaded))
        yield from compare(line, "running", step.running, [s.name for s in seats if s.running])
        yield from compare(line, "delivered", self._facts(step.delivered), self._facts(delivered))
        yield from compare(line, "unloaded", step.unloaded, unloaded)
        yield from compare(line, "cancelled", step.cancelled, sorted(self.cancelled))
        self.was_loaded, self.cancelled, self.drops_calls = set(self.host.loaded), set(), False

    def _filled(self, value: Any) -> Any:
        """A recorded value with its placeholders written out."""
        match value:
            case {"repeat": str(letter), "times": int(times)} if len(letter) * times <= MAX_FILE:
                return letter * times
            case dict():
                return {key: self._filled(item) for key, item in value.items()}
            case str() if (agent := _AGENT.fullmatch(value)) and agent[1] in self.host.threads:
                return self.host.threads[agent[1]].id
        return value

    def _facts(self, value: Any) -> Any:
        return gist(value) if isinstance(value, str) else _without_wording(value)


def _kind(sentence: str) -> str:
    """A script's way to say that a tool is unknown is the same refusal."""
    return refusal_in(sentence).words.replace("is not a function", "unsupported call")


def _item(mail: Mail) -> dict[str, Any]:
    if mail.sender == USER:
        return {"kind": "prompt", "text": mail.text}
    if mail.kind is MailKind.NOTICE and mail.stop is None:
        return (
            {"kind": "aborted"} if mail.text == INTERRUPTED else {"kind": "role", "text": mail.text}
        )
    return {"kind": _KINDS[message_type(mail)], "from": mail.sender, "text": mail.text}


def _without_wording(value: Any) -> Any:
    match value:
        case {"errored": _}:
            return {"errored": ""}
        case {"message": str(sentence)}:
            return value | {"message": gist(sentence)}
        case {"exit_code": code} if code:
            return {"exit_code": code}
        case dict():
            return {key: _without_wording(item) for key, item in value.items()}
        case list():
            return list(map(_without_wording, value))
        case str() if value.startswith(ERRORED):
            return ERRORED
        case str() if _CUT in value:
            return _CUT
        case str():
            return _RUN.sub(lambda run: run[1] * int(run[2]), value, count=4)
    return value
