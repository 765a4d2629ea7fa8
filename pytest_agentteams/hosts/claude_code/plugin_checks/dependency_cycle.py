"""The check `dependency-cycle`."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from ....core.events import Intent
from ....skills.checks.base import Check
from ....skills.findings import SkillFinding
from ....skills.prose.syntax import Opaque
from ....skills.view import MAX_EXAMPLE, SkillView, ToolCall


class DependencyCycle(Check):
    """The tasks of a worked example wait for one another.

    This host accepts the calls. None of those tasks is ever ready, so teammates that keep to the
    board never start them.
    """

    name = "dependency-cycle"
    fix = "remove or reverse one of the dependencies"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        updates = skill.calls(Intent.UPDATE_TASK)
        for _, calls in groupby(updates, key=lambda call: call.use.block):
            yield from islice(self._cycles(islice(calls, MAX_EXAMPLE)), 1)

    def _cycles(self, calls: Iterable[ToolCall]) -> Iterator[SkillFinding]:
        blockers: dict[str, set[str]] = {}
        for call in calls:
            for key, task, blocker in _waits(call):
                blockers.setdefault(task, set()).add(blocker)
                if chain := _chain(blockers, blocker, task):
                    cycle = ", which waits for ".join(chain)
                    yield self.finding(call.place(key), f"task {task} waits for {cycle}")


def _waits(call: ToolCall) -> Iterator[tuple[str, str, str]]:
    """Each dependency that a call adds: its argument, the task that waits, and its blocker."""
    own = _task(call.use.args.get("taskId"))
    for key in ("addBlockedBy", "addBlocks"):
        given = call.use.args.get(key)
        for other in map(_task, given if isinstance(given, list) else ()):
            is_same_placeholder = own == other and not own.isdigit()
            if own and other and not is_same_placeholder:
                yield (key, own, other) if key == "addBlockedBy" else (key, other, own)


def _task(value: object) -> str:
    """An id, or the variable or placeholder that stands for one."""
    text = value.text if isinstance(value, Opaque) else value
    return str(text) if isinstance(text, str | int) and text not in ("...", "…") else ""


def _chain(blockers: dict[str, set[str]], start: str, goal: str) -> list[str]:
    """The shortest way along blockers from one task to another, if there is one."""
    chains = [[start]]
    seen = {start}
    for chain in chains:  # which grows
        if chain[-1] == goal:
            return chain
        for blocker in sorted(blockers.get(chain[-1], set()) - seen):
            seen.add(blocker)
            chains.append([*chain, blocker])
    return []
