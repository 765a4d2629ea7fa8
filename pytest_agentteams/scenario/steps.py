"""Plays a scenario's exact `steps`."""

from itertools import zip_longest
from typing import Any

from ..core.clock import SECOND
from ..core.driver import Driver
from ..core.events import LEAD, USER, Called, Reason
from ..core.faults import FAULTS
from ..core.host import Host
from ..errors import InputError, unknown
from .facts import event_of
from .format import Step
from .loader import Scenario

OPENING_PROMPT = "Work on this as a team."


def play_steps(scenario: Scenario, host: Host) -> list[str]:
    """Stops at the first step that does not go as written, and says what happened instead."""
    driver, document = Driver(host, scripts_workers=True), scenario.document
    host.prompt(OPENING_PROMPT)
    unsettled: list[tuple[int, Step, Called]] = []
    steps = scenario.spec.steps
    for index, (step, following) in enumerate(zip_longest(steps, steps[1:])):
        if step.by not in (None, USER, *host.seats):
            raise document.error(["steps", index, "by"], unknown("member", step.by, host.seats))
        try:
            if call := _perform(driver, step):
                unsettled.append((index, step, call))
        except InputError as error:
            return [_at(scenario, index, error.message)]
        if following is None or following.by in (LEAD, USER):
            driver.stand_in_until(LEAD)
        for began, written, call in unsettled:
            if not call.pending and (surprise := _surprise(written, call, host)):
                return [_at(scenario, began, surprise)]
        unsettled = [entry for entry in unsettled if entry[2].pending]
    return [
        _at(scenario, index, f"{call.tool} had not returned when the steps ran out")
        for index, step, call in unsettled
        if step.refused or step.result is not None
    ]


def _perform(driver: Driver, step: Step) -> Called | None:
    if step.wait is not None:
        driver.wait(round(step.wait * SECOND))
    elif step.wake is not None:
        driver.wake(step.wake)
    elif step.note is not None:
        driver.note(event_of(str(step.by), step.note, step.args))
    elif step.by == USER and step.say is not None:
        driver.prompt(step.say, step.to or LEAD)
    elif step.call is not None:
        return driver.call(str(step.by), step.call, step.args)
    elif step.fault is not None:
        driver.inject(str(step.by), FAULTS[step.fault])
    else:
        driver.say(str(step.by), step.say or step.ask or "", asks=step.ask is not None)
    return None


def _surprise(step: Step, call: Called, host: Host) -> str | None:
    refusal = call.refusal
    if refusal is None:
        if step.refused:
            return f"{call.tool} succeeded, and should have been refused"
        if step.result is not None and not _holds(call.result, step.result):
            return f"{call.tool} returned {call.result!r}, which does not fit {step.result!r}"
        return None
    if step.refused is True or (step.refused and refusal.is_for(step.refused)):
        return None
    instead = f", not {step.refused}" if step.refused else ""
    is_unknown = refusal.reason is Reason.UNKNOWN_TOOL
    why = unknown("tool", call.tool, host.catalogue.tools) if is_unknown else refusal.message
    return f"{call.tool} was refused with {refusal.code or refusal.reason}{instead} ({why})"


def _holds(result: Any, expected: Any) -> bool:
    """A mapping need only have the keys given, and a text result need only contain the text."""
    if isinstance(result, str) and isinstance(expected, str):
        return expected in result
    return _fits(result, expected)


def _fits(value: Any, expected: Any) -> bool:
    if isinstance(value, dict) and isinstance(expected, dict):
        return all(key in value and _fits(value[key], item) for key, item in expected.items())
    if isinstance(value, list) and isinstance(expected, list):
        return len(value) == len(expected) and all(map(_fits, value, expected))
    return bool(value == expected)


def _at(scenario: Scenario, index: int, message: str) -> str:
    line = scenario.document.line(["steps", index])
    where = f" (line {line})" if line else ""
    return f"step {index + 1}{where}: {message}"
