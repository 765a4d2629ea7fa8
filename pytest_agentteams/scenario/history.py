"""Questions and assertions about what a team did."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from ..core.catalogue import Tool
from ..core.events import Called, Event, Task, TaskChanged
from ..core.host import Host
from ..errors import InputError, unknown


class History:
    """A call pattern is a member or `*`, then a tool, then any argument values.

    For example: `"ada team_task_update claim task-1"`.
    """

    def __init__(self, host: Host) -> None:
        self._host = host

    @property
    def events(self) -> list[Event]:
        return self._host.trace.events

    @property
    def files(self) -> dict[str, str]:
        return {path: file.text for path, file in self._host.workspace.files.items()}

    @property
    def board(self) -> dict[str, Task]:
        """Every task by id, deleted ones too."""
        return {
            event.task.id: event.task for event in self.events if isinstance(event, TaskChanged)
        }

    def task(self, name: str) -> Task:
        """The task with this id, or else the latest with this subject."""
        __tracebackhide__ = True
        board = self.board
        tasks = {task.subject: task for task in board.values()} | board
        assert name in tasks, unknown("task", name, tasks)
        return tasks[name]

    def calls(self, pattern: str = "*") -> list[Called]:
        actor, *rest = pattern.split() or [""]
        tool, *values = rest or ["*"]
        calls = [event for event in self.events if isinstance(event, Called)]
        # A misspelt name would match nothing, and make `assert not calls(...)` always pass.
        members = dict.fromkeys([*self._host.seats, *(event.actor for event in self.events)])
        tools = dict.fromkeys([*self._host.catalogue.tools, *(call.tool for call in calls)])
        for what, name, known in (("member", actor, members), ("tool", tool, tools)):
            if name != "*" and name not in known:
                raise InputError(unknown(what, name, known))
        if declared := self._host.catalogue.find(tool):
            used = {str(value) for call in calls for value in call.args.values()}
            _refuse_near_misses(set(values) - used - members.keys(), declared)
        return [
            call
            for call in calls
            if actor in ("*", call.actor)
            and tool in ("*", call.tool)
            and set(values) <= set(map(str, call.args.values()))
        ]

    def refusals(self, pattern: str = "*") -> list[Called]:
        return [call for call in self.calls(pattern) if call.refusal]

    def assert_order(self, *patterns: str) -> None:
        """The first accepted call that fits each pattern came after that of the one before."""
        __tracebackhide__ = True
        firsts = []
        for pattern in patterns:
            call = next((call for call in self.calls(pattern) if not call.refusal), None)
            assert call, f"no accepted call fits {pattern!r}"
            firsts.append((call.step, pattern))
        for (early, before), (late, after) in pairwise(firsts):
            assert early < late, (
                f"{after!r} came at step {late}, not after {before!r} at step {early}"
            )

    def assert_refused(self, pattern: str, why: str | None = None) -> None:
        """Some call that fits was refused. `why` is a host's code, or a reason such as `stale`."""
        __tracebackhide__ = True
        refusals = [call.refusal for call in self.refusals(pattern) if call.refusal]
        assert refusals, f"no call that fits {pattern!r} was refused"
        found = ", ".join(str(refusal.code or refusal.reason) for refusal in refusals)
        is_met = why is None or any(refusal.is_for(why) for refusal in refusals)
        assert is_met, f"{pattern!r} was refused with {found}, not {why}"

    def assert_board(self, expected: Mapping[str, str | Mapping[str, Any]]) -> None:
        """Each task, by id or subject, has this status, or these fields of a `Task`."""
        __tracebackhide__ = True
        for name, fields in expected.items():
            task = self.task(name)._asdict()
            for field, value in ({"status": fields} if isinstance(fields, str) else fields).items():
                assert field in task, unknown("field", field, task)
                actual = list(task[field]) if isinstance(value, list) else task[field]
                assert actual == value, f"the {field} of {name} is {actual}, not {value}"


def _refuse_near_misses(values: Iterable[str], tool: Tool) -> None:
    """A value may be any text, so only one that is nearly a fixed choice counts as misspelt."""
    choices = [choice for param in tool.params.values() for choice in param.choices]
    for value in sorted(values):
        if value not in choices and get_close_matches(value, choices, n=1, cutoff=0.85):
            raise InputError(unknown("value", value, choices))
