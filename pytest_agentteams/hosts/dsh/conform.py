"""Replays a recording of the real DSH on ours. All is compared but the wording."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from ...core import paths
from ...core.driver import Driver
from ...core.events import Called, Mail, MailKind, MailRead, TurnEnded
from ...core.faults import MODEL_ERROR
from ...core.host import Setup
from ...errors import InputError
from ..profile import Profile
from ..recording import Difference, Recording, compare
from .catalogue import LIMITS
from .files import MAX_LINE_LENGTH, text_shown
from .host import Dsh

_SKILL_BODY = re.compile(r"<skill_instructions>\n(.*)\n</skill_instructions>", re.DOTALL)


class Config(BaseModel):
    """How the recorded runtime was set up."""

    members: int = Field(LIMITS["members"], alias="maxMembers")
    active: int = Field(LIMITS["active"], alias="maxActiveSubagents")
    tasks: int = Field(LIMITS["tasks"], alias="maxTasks")
    message_bytes: int = Field(LIMITS["message_bytes"], alias="maxMessageBytes")
    model: str = Dsh.model
    fork_provider: str = Field(Dsh.fork_provider, alias="forkProvider")
    files: dict[str, str] | None = None


class Header(BaseModel):
    """A recording's first line."""

    config: Config


class Step(BaseModel):
    """A recorded call, or with a `$` in front, a prompt, a reply, an error or a timeout."""

    n: int
    actor: str
    tool: str
    args: dict[str, Any]
    ok: bool
    result: Any = None
    code: str | None = None
    running: list[str] | None = None
    delivered: dict[str, list[dict[str, Any]]] = {}
    same_reply: bool = False
    blocked: bool = False
    ended_by: int | None = None


def replay(profile: Profile, recording: Recording) -> Difference | None:
    config, steps = recording.header(Header).config, recording.steps(Step)
    host = Dsh(_setup(config, [step for _, step in steps]))
    host.model, host.fork_provider = config.model, config.fork_provider
    return next(_differences(host, steps), None)


def _differences(host: Dsh, steps: list[tuple[int, Step]]) -> Iterator[Difference]:
    driver, compared = Driver(host), 0
    blocked: list[tuple[int, Step, Called]] = []
    for line, step in steps:
        try:
            outcome = _perform(driver, step)
        except InputError as error:
            yield Difference(line, "actor", f"{step.actor} makes this move", error.message)
            return
        is_blocked = isinstance(outcome, Called) and outcome.pending
        yield from compare(line, "blocked", step.blocked, is_blocked)
        if isinstance(outcome, Called) and is_blocked:
            blocked.append((line, step, outcome))
        else:
            yield from _compare_outcome(line, step, outcome)
        for began, wait, call in blocked:
            if not call.pending or wait.ended_by == step.n:
                yield from compare(
                    began, "ended_by", wait.ended_by, None if call.pending else step.n
                )
                yield from _compare_outcome(began, wait, call)
        blocked = [entry for entry in blocked if entry[2].pending]
        if not step.same_reply or step.running is not None:
            running = [name for name, seat in host.seats.items() if seat.running]
            delivered: dict[str, list[dict[str, Any]]] = {}
            for event in host.trace.events[compared:]:
                if isinstance(event, MailRead):
                    delivered.setdefault(event.actor, []).append(_item(event.mail))
            compared = len(host.trace.events)
            yield from compare(line, "running", step.running, running)
            yield from compare(line, "delivered", step.delivered, delivered)
    for began, wait, _ in blocked:
        yield from compare(began, "ended_by", wait.ended_by, None)


def _perform(driver: Driver, step: Step) -> Called | dict[str, Any]:
    seat = driver.host.seats.get(step.actor)
    is_waiting = seat is not None and seat.blocked_in is not None
    if is_waiting != (step.tool == "$timeout"):
        raise InputError(f"{step.actor} is {'still' if is_waiting else 'not'} in a wait")
    start = len(driver.host.trace.events)
    match step.tool:
        case "$prompt":
            driver.prompt(str(step.args.get("text")))
            return {}
        case "$timeout":
            driver.time_out(step.actor)
            return {}
        case "$reply":
            driver.say(step.actor, str(step.args.get("text")))
        case "$model_error":
            driver.inject(step.actor, MODEL_ERROR)
        case _:
            return driver.call(step.actor, step.tool, step.args, more=step.same_reply)
    return {
        "turnEnded": any(isinstance(new, TurnEnded) for new in driver.host.trace.events[start:])
    }


def _compare_outcome(line: int, step: Step, ours: Called | dict[str, Any]) -> Iterator[Difference]:
    if isinstance(ours, Called):
        ok, code, result = ours.ok, ours.code, ours.result
    else:
        ok, code, result = True, None, ours
    yield from compare(line, "code", step.code, code)
    yield from compare(line, "ok", step.ok, ok)
    yield from compare(line, "result", _facts(step.tool, step.result), _facts(step.tool, result))


def _item(mail: Mail) -> dict[str, Any]:
    if mail.kind is MailKind.PROMPT:
        return {"kind": "prompt", "text": mail.text}
    if mail.kind is MailKind.MESSAGE:
        return {"kind": "message", "from": mail.sender, "text": mail.text}
    return {"kind": "settled", "from": mail.sender, "reason": mail.stop, "text": mail.text or None}


def _facts(tool: str, result: Any) -> Any:
    """A result without the sentences that each side words for itself."""
    match tool, result:
        case "list_agents", list():
            return [_facts(tool, row) for row in result]
        case "list_agents", {"diagnostics": list(sentences)}:
            return result | {"diagnostics": len(sentences)}
        case "wait_agent", {"noProgress": dict(why)}:
            return result | {"noProgress": why | {"message": "message" in why}}
        case "read", str():
            return [line[:MAX_LINE_LENGTH] for line in text_shown(result).split("\n")]
        case "write", str():
            return "created" if "\nCreated" in result else "updated"
        case "edit" | "bash", str():
            return "text"
        case "glob", str():
            return (
                [] if result.startswith("No file") else sorted(result.split("\n\n")[0].split("\n"))
            )
        case "grep", str():
            return sorted(
                part[:MAX_LINE_LENGTH] for part in result.split("\n\n") if "\nLine " in part
            )
        case "skill", str():
            return _SKILL_BODY.findall(result)
    return result


def _setup(config: Config, steps: list[Step]) -> Setup:
    """Where the header lists no files, those that existed show in their first reads."""
    files: dict[str, str | None] = {}
    skills = {}
    for step in steps:
        if step.ok and isinstance(step.result, str):
            if step.tool in ("read", "write"):
                text = text_shown(step.result) if step.tool == "read" else None
                files.setdefault(paths.relative(str(step.args.get("file_path"))), text)
            elif step.tool == "skill":
                skills[str(step.args.get("name"))] = "".join(_SKILL_BODY.findall(step.result))
    limits = config.model_dump(include=set(LIMITS))
    if config.files is not None:
        return Setup(limits, {paths.relative(path): text for path, text in config.files.items()})
    existing = {path: text for path, text in files.items() if text is not None}
    return Setup(limits, existing, skills=skills)
