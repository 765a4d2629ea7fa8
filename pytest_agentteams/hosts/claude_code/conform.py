"""Replays a recording of the real Claude Code on ours. Wording, colours and patches may differ."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from ...core import paths
from ...core.clock import SECOND
from ...core.driver import Driver
from ...core.events import Mail
from ...core.host import Setup
from ..profile import Profile
from ..recording import Difference, Recording, compare
from .host import ClaudeCode
from .legacy import HeadlessClaudeCode, LegacyClaudeCode
from .names import address

_TERMINATED = "teammate_terminated"
_NUMBERED = re.compile(r"<(msg|request):(\d+)>")
_INCIDENTAL = {
    *("color", "senderColor", "targetColor", "display", "structuredPatch", "userModified"),
    *("agentId", "agent_id", "resolvedModel", "outputFile", "task_id", "timestamp"),
    *("tmux_session_name", "tmux_window_name", "tmux_pane_id", "paneId", "backendType"),
    *("is_splitpane", "plan_mode_required", "permissionMode"),
    *("contentNotInModelContext", "summary"),
}


class Config(BaseModel):
    """How the recorded session was set up."""

    model: str
    files: dict[str, str] = {}
    headless: bool = False


class Header(BaseModel):
    """A recording's first line."""

    config: Config


class Step(BaseModel):
    """A recorded call, or with a `$` in front, the end of a turn, a waking or a wait."""

    actor: str
    tool: str
    args: dict[str, Any]
    ok: bool
    soft: bool = False
    result: Any = None


class Wait(BaseModel):
    """The arguments of `$wait`."""

    seconds: float = Field(ge=0, le=10**9)


def replay(profile: Profile, recording: Recording) -> Difference | None:
    kind = ClaudeCode if profile.catalogue is ClaudeCode.catalogue else LegacyClaudeCode
    config = recording.header(Header).config
    if config.headless and kind is not LegacyClaudeCode:
        raise recording.bad_header("this version has no teammates when it is headless")
    files = {paths.relative(path): text for path, text in config.files.items()}
    host = (HeadlessClaudeCode if config.headless else kind)(Setup(files=files), model=config.model)
    return next(_Replay(host, recording).differences(), None)


class _Replay:
    """Makes each recorded step on our host, and compares what comes of it."""

    def __init__(self, host: ClaudeCode, recording: Recording) -> None:
        self.host, self.recording, self.driver = host, recording, Driver(host)
        self.woken: dict[str, tuple[int, int]] = {}  # member: line, and where its new mail starts
        host.prompt("")

    def differences(self) -> Iterator[Difference]:
        for line, step in self.recording.steps(Step):
            if problem := self._why_not(step):
                yield Difference(line, "actor", f"{step.actor} makes this move", problem)
                return
            ok, result = self._perform(line, step)
            yield from compare(line, "ok", step.ok, ok)
            yield from compare(line, "soft", step.soft, not ok and result is not None)
            yield from compare(line, "result", self._facts(step.result), self._facts(result))
        for member, (line, _) in self.woken.items():
            yield Difference(line, "turns", f"{member} sleeps on", f"{member} is woken")

    def _why_not(self, step: Step) -> str | None:
        seat = self.host.seats.get(step.actor)
        if seat is None:
            return f"there is no {step.actor}"
        is_in_turn = seat.running and step.actor not in self.woken
        if step.tool != "$wake":
            return None if is_in_turn or step.tool == "$wait" else f"{step.actor} is not in a turn"
        if is_in_turn:
            return f"{step.actor} is still in its turn"
        is_due = seat.running or self.host.clock.timer_of(step.actor)
        return None if is_due else f"nothing wakes {step.actor}"

    def _perform(self, line: int, step: Step) -> tuple[bool, Any]:
        seats = self.host.seats
        match step.tool:
            case "$end_turn":
                self.driver.say(step.actor, str(step.args.get("text", "")))
            case "$wait":
                seconds = self.recording.parse(Wait, line, step.args).seconds
                idle = {name: len(seat.context) for name, seat in seats.items() if not seat.running}
                self.driver.wait(round(seconds * SECOND))
                self.woken |= {name: (line, at) for name, at in idle.items() if seats[name].running}
            case "$wake":
                seat = seats[step.actor]
                _, start = self.woken.pop(step.actor, (line, len(seat.context)))
                self.driver.time_out(step.actor)
                return True, {"messages": list(map(_item, seat.context[start:]))}
            case _:
                call = self.driver.call(step.actor, step.tool, self._filled(step.args))
                return call.ok, call.result
        return True, {}

    def _filled(self, value: Any) -> Any:
        """A recorded value with our own names in place of the placeholders."""
        if isinstance(value, dict):
            return {key: self._filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._filled, value))
        if isinstance(value, str):
            return _NUMBERED.sub(r"\1-\2", value).replace("<team>", self.host.team_name)
        return value

    def _facts(self, result: Any) -> Any:
        return _without_wording(self._filled(result))


def _item(mail: Mail) -> dict[str, Any]:
    if mail.frame is None:
        return {"from": address(mail.sender), "text": mail.text}
    sender = "system" if mail.frame["type"] == _TERMINATED else address(mail.sender)
    return {"from": sender, "frame": dict(mail.frame)}


def _without_wording(value: Any) -> Any:
    match value:
        case {"messages": list(batch)}:
            # The notice that a teammate has gone has no fixed place in its batch.
            return value | {"messages": _without_wording(sorted(batch, key=_is_termination))}
        case {"status": "async_launched"}:
            return {"status": "async_launched"}
        case {"pin": {"name": name}}:
            return _without_wording(value | {"pin": name})
        case {"type": "teammate_terminated", "message": str(text)}:
            return {"type": _TERMINATED, "of": text.split(" ")[0], "frees": _ids(text)}
        case dict():
            kept = {key: _without_wording(value[key]) for key in value if key not in _INCIDENTAL}
            if "error" in value:
                kept["error"] = _ids(value["error"])
            if "message" in value:
                kept["message"] = True  # only that there is one
            return kept
        case list():
            return list(map(_without_wording, value))
    return value


def _is_termination(item: Any) -> bool:
    return isinstance(item, dict) and item.get("from") == "system"


def _ids(sentence: object) -> list[str]:
    """The tasks that a sentence cites, leaving aside any in a quoted subject."""
    return sorted(set(re.findall(r"#(\d+)", re.sub(r'"[^"]*"', "", str(sentence)))))
