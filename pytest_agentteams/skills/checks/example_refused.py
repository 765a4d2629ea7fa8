"""Runs worked examples on the simulated host.

An example seldom shows all that happens. So the run fills in placeholders and members, tracks which
tasks may have changed out of sight, and reports a refusal only if nothing left out explains it.
"""

import re
from collections.abc import Iterator
from typing import Any

from ...core.catalogue import Tool
from ...core.chooser import first
from ...core.events import LEAD, Called, Intent, Reason
from ...core.host import Setup
from ..findings import SkillFinding
from ..format import ExampleHost
from ..prose.calls import Use
from ..prose.labels import REACH
from ..view import Example, SkillView, ToolCall
from .base import CallCheck, Check
from .registry import own_checks

_CAPS = (Reason.MEMBER_CAP, Reason.ACTIVE_CAP, Reason.TASK_CAP)
_STORY = r"(?mi)^[ \t]*+(?!#|//|→|->|=>|[)}\];]).+|\.\.\.|…|\b(?:or|later|after|once|when)\b"
_LABEL = r"[ \t;]*+(?:→|->|=>|//|#)[^\w\n]*+(?:returns |id\W++)?({})\b(?! waits| depends)"
_ACTIONS = (Intent.CREATE_TASK, Intent.UPDATE_TASK, Intent.SPAWN, Intent.SEND)
_FILLER = "Example"
_ACTOR = r"\W*+([\w-]++)\s*+(?:[:\]>→]|->)"


class ExampleRefused(Check):
    """A worked example was run on the simulated host, and one of its calls was refused.

    An example is a code block that creates its own tasks, or spawns several members on a host
    that limits their number.
    """

    name = "example-refused"
    fix = "correct the example, or say beside the call that it is refused"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        if setting := skill.format.example_host:
            for example in skill.examples:
                for call, complaint in _ExampleRun(skill, setting, example).refusals():
                    message = f"this example's `{call.use.name}` fails: {complaint}"
                    yield self.finding(call.place(), message)


class _ExampleRun:
    """One example, played on a fresh host."""

    def __init__(self, skill: SkillView, setting: ExampleHost, example: Example) -> None:
        self._skill, self._setting, self._calls = skill, setting, example.calls
        self._host = setting.build(Setup(skill.declared.limits), first)
        self._checks = [
            check() for check in own_checks(skill.format) if issubclass(check, CallCheck)
        ]
        calls = [call.use for call in example.calls]
        self._spawns = {use.subject for use in calls if use.intent is Intent.SPAWN}
        labels = [self._label(use) for use in calls if use.intent is Intent.CREATE_TASK]
        self._own = [setting.task_id.format(number + 1) for number in range(len(labels))]
        self._ids = {label: own for label, own in zip(labels, self._own, strict=True) if label}
        self._starts_afresh = bool(labels) and labels[0] == self._own[0]
        self._owns_ids = self._starts_afresh or not (example.may_go_on or self._ids)
        self._has_actors = all(
            self._actor(use) for use in calls if use.intent is Intent.UPDATE_TASK
        )
        self._revisions: dict[str, int] = {}
        self._hidden: set[str] = set()  # tasks that may have changed out of sight
        self._has_gap = False

    def refusals(self) -> Iterator[tuple[ToolCall, str]]:
        self._host.prompt("Run the example.")
        for name, opening in self._setting.opening:
            self._host.call(LEAD, name, opening)
        for previous, shown in zip((None, *self._calls), self._calls, strict=False):
            use = shown.use
            if use.intent is Intent.WAIT or (previous and _has_story(previous.use, use)):
                self._skip()
            args = self._arguments(shown) if use.intent in _ACTIONS else None
            if args is None:
                if use.intent is Intent.UPDATE_TASK:
                    self._skip()
                continue
            call = self._call(use, args)
            complaint = _complaint(call)
            if complaint and self._is_certain(call):
                yield shown, complaint
            if complaint and use.intent is not Intent.SEND:
                return

    def _skip(self) -> None:
        """Note that something happens here which the run cannot play."""
        self._hidden = set(self._revisions)
        self._has_gap |= bool(self._hidden)

    def _call(self, use: Use, args: dict[str, Any]) -> Called:
        assert use.tool is not None
        self._seat_unshown(use.subject if use.intent is Intent.SEND else args.get("owner"))
        actor = self._actor(use) if self._has_actors else None
        call = self._host.call(actor if actor in self._host.seats else LEAD, use.tool.name, args)
        if not call.refusal and use.intent is Intent.CREATE_TASK:
            self._revisions[self._own[len(self._revisions)]] = 1
        elif not call.refusal and call.subject in self._revisions:
            self._revisions[call.subject] += 1
            self._hidden.discard(call.subject)
        return call

    def _seat_unshown(self, name: str | None) -> None:
        """Spawn a member that the example takes for granted."""
        is_granted = not self._spawns or None in self._spawns or name in self._skill.spawned
        if name and is_granted and name not in self._spawns and name not in self._host.seats:
            tools = self._skill.format.team_tools.values()
            spawn = next(tool for tool in tools if tool.intent is Intent.SPAWN)
            self._host.call(LEAD, spawn.name, _filled(spawn, {spawn.subject: name}))

    def _arguments(self, call: ToolCall) -> dict[str, Any] | None:
        """The call with its placeholders filled in, and without what other checks report."""
        tool, use = call.tool, call.use
        faulty = {finding.key for check in self._checks for finding in check.judge(call)}
        args = {
            key: value
            for key, value in use.literals.items()
            if key in tool.params and key not in faulty and not tool.params[key].problem(value)
        }
        for key in args.keys() & self._setting.links:
            args[key] = [self._ids.get(label, label) for label in args[key]]
        if use.intent is Intent.CREATE_TASK:
            return _filled(tool, dict.fromkeys(tool.shown, _FILLER) | args)
        if tool.subject not in args:
            return None
        if use.intent is not Intent.UPDATE_TASK:
            return _filled(tool, {tool.subject: args[tool.subject]})
        task = args[tool.subject] = self._ids.get(args[tool.subject], args[tool.subject])
        if tool.revision:
            args.setdefault(tool.revision, self._revisions.get(task, 1))
        is_whole = all(key in args for key in use.args if key in tool.params)
        return args if is_whole and not call.is_cut and not any(tool.problems(args)) else None

    def _is_certain(self, call: Called) -> bool:
        """Whether the call would fail whatever the example leaves out."""
        reason = call.refusal.reason if call.refusal else Reason.NOT_FOUND
        if reason in _CAPS or call.intent is Intent.SPAWN:
            return True
        if call.intent is Intent.SEND:
            return reason is Reason.UNKNOWN_MEMBER and call.subject in self._spawns
        if reason is Reason.NOT_FOUND:
            linked = (task for key in self._setting.links for task in call.args.get(key, ()))
            unknown = {*linked, call.subject} - {None, *self._revisions}
            # A lone first task may wait for one that the board had before the example.
            is_first = call.intent is Intent.CREATE_TASK and not self._revisions
            made_later = self._own[1:] if is_first and len(self._own) == 1 else self._own
            return self._starts_afresh or (self._owns_ids and unknown <= set(made_later))
        is_own = (
            call.subject in self._ids.values() or self._revisions.get(call.subject or "", 0) > 1
        )
        if not (is_own or self._owns_ids or len(self._own) > 1):
            return False
        if reason is Reason.STALE and isinstance(call.revision, int | float):
            is_alone = not self._spawns and not self._has_gap
            return is_alone or call.revision < self._revisions.get(call.subject or "", 0)
        return not self._has_gap if reason is Reason.BLOCKED else call.subject not in self._hidden

    def _actor(self, use: Use) -> str | None:
        match = re.match(_ACTOR, use.prefix)
        name = match[1].lower() if match else None
        return name if name == LEAD or name in self._spawns else None

    def _label(self, use: Use) -> str | None:
        """The id that a remark beside the call gives the new task."""
        pattern = _LABEL.format(self._setting.task_id.format(r"\d{1,6}"))
        match = re.match(pattern, use.block.text[use.end : use.end + REACH])
        return match[1] if match else None


def _has_story(previous: Use, use: Use) -> bool:
    """Whether the lines between two calls tell of things that are not shown."""
    start, end = use.block.line_around(previous.end)[1], use.block.line_around(use.start)[0]
    return bool(re.search(_STORY, use.block.text[start:end]))


def _complaint(call: Called) -> str:
    """Some hosts accept a call, and say in its result what they did not do."""
    if call.refusal:
        return call.refusal.message.removeprefix("Error: ")
    return str(call.result.get("error", "")) if isinstance(call.result, dict) else ""


def _filled(tool: Tool, args: dict[str, Any]) -> dict[str, Any]:
    return {name: _FILLER for name, param in tool.params.items() if param.required} | args
