"""Replays a recording of the real package on our board. All is compared but the wording."""

import sys
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field, PositiveInt, StrictBool

from ...core.driver import Driver
from ...core.events import LEAD, Called
from ...core.host import Setup
from ...errors import InputError
from ..profile import Profile
from ..recording import Difference, Recording, compare
from .catalogue import CARRY_TASK_ID, GRANT, LIMITS
from .events import Drained
from .host import NAME, FlowState
from .roster import AgentName, Config


class Agent(BaseModel):
    """An agent of the recorded roster."""

    name: AgentName
    has_task_tools: bool = Field(default=False, alias="taskTools")


class Caps(BaseModel):
    """Null lifts a cap."""

    tasks: PositiveInt | None = Field(default=LIMITS["tasks"], alias="maxTotalTasks")
    enqueued: PositiveInt | None = Field(default=None, alias="maxEnqueuedTasks")


class Binding(BaseModel):
    """How the recorded board was set up."""

    roster: list[Agent] = []
    tool_seats: list[str] = Field(default=[], alias="toolSeats")
    caps: Caps = Field(default_factory=Caps)


class Header(BaseModel):
    """A recording's first line."""

    config: Binding


class Step(BaseModel):
    """A recorded call."""

    actor: str
    task: str | None = None  # set on a worker's call, which belongs to the next drain
    tool: str
    args: dict[str, Any]
    ok: StrictBool
    result: Any = None
    code: str | None = None
    task_id: str | None = Field(default=None, alias="taskId")
    reason: str | None = Field(default=None, alias="terminationReason")


Waiting = dict[str, list[tuple[int, Step]]]  # by task: the calls that its worker is to make


def replay(profile: Profile, recording: Recording) -> Difference | None:
    setup, steps = _setup(recording.header(Header).config), recording.steps(Step)
    try:
        host = FlowState(setup)
    except InputError as error:
        raise recording.bad_header(error.message) from None
    host.prompt("Replay.")
    return next(_differences(host, steps), None)


def _setup(binding: Binding) -> Setup:
    caps = binding.caps
    limits = {"tasks": caps.tasks or sys.maxsize}
    if "enqueued" in caps.model_fields_set:
        limits["enqueued"] = caps.enqueued or limits["tasks"]
    agents = {
        agent.name: {"tools": [GRANT] if agent.has_task_tools else []} for agent in binding.roster
    }
    config = Config.model_validate({"agents": agents, "tool_seats": binding.tool_seats})
    return Setup(limits, config={NAME: config})


def _differences(host: FlowState, steps: list[tuple[int, Step]]) -> Iterator[Difference]:
    driver = Driver(host, scripts_workers=True)
    waiting: Waiting = {}
    for line, step in steps:
        if step.task is not None:
            waiting.setdefault(step.task, []).append((line, step))
            continue
        start = len(host.trace.events)
        call = driver.call(LEAD, step.tool, step.args)
        while workers := host.workers():
            seat = workers[0]
            for at, made in waiting.pop(host.task_of(seat.name).id, ()):
                yield from _compare(at, made, driver.call(seat.name, made.tool, made.args))
            host.finish_as_stand_in(seat)
        yield from _never_made(waiting)
        ends = (event for event in host.trace.events[start:] if isinstance(event, Drained))
        yield from _compare(line, step, call, next((end.reason for end in ends), None))
    yield from _never_made(waiting)


def _never_made(waiting: Waiting) -> Iterator[Difference]:
    for task, calls in waiting.items():
        yield Difference(calls[0][0], "task", f"the worker of {task} calls", f"{task} does not run")


def _compare(
    line: int, step: Step, call: Called, reason: str | None = None
) -> Iterator[Difference]:
    result = call.result
    if isinstance(result, dict):
        result = {key: value for key, value in result.items() if key != "ok"}
    task_id = call.args["taskId"] if call.code in CARRY_TASK_ID else None
    yield from compare(line, "actor", step.actor, call.actor)
    yield from compare(line, "code", step.code, call.code)
    yield from compare(line, "ok", step.ok, call.ok)
    yield from compare(line, "taskId", step.task_id, task_id)
    yield from compare(line, "result", step.result, result)
    yield from compare(line, "terminationReason", step.reason, reason)
