"""The real board, as the program's task files show it after each step."""

from collections.abc import Callable

from ....core.chooser import Option
from ....core.clock import Clock
from ....core.events import Event, Status, Task, TaskChanged
from ....wire.chat import Json
from ..board import SWEEP_DELAY
from ..names import member_at
from .stepper import Stepper

_NOBODY = ""
_SWEEP = Option("sweep", _NOBODY)


class BoardWatcher:
    """Emits the changes to the board, and lets the program wipe it only in simulated time."""

    def __init__(self, stepper: Stepper, clock: Clock, emit: Callable[[Event], None]) -> None:
        self.tasks: dict[str, Task] = {}
        self._stepper = stepper
        self._clock = clock
        self._emit = emit

    def look(self, actor: str) -> None:
        home = self._stepper.home
        before = self.tasks
        self.tasks = {row["id"]: _task(row) for row in home.tasks()}
        for task_id, task in before.items():
            if task_id not in self.tasks:
                self._emit(TaskChanged(actor, task, task._replace(status=Status.DELETED)))
        for task_id, task in self.tasks.items():
            if task != before.get(task_id):
                self._emit(TaskChanged(actor, before.get(task_id), task))
        if self.tasks and not any(task.is_open for task in self.tasks.values()):
            home.prevent_sweep()
            if not self._clock.timer_of(_NOBODY):
                self._clock.after(SWEEP_DELAY, _SWEEP, self._sweep)
        else:
            self._clock.cancel(_NOBODY)

    def _sweep(self) -> None:
        home = self._stepper.home
        home.allow_sweep()
        self._stepper.require(lambda: not home.tasks(), "did not wipe its finished board")
        self.look(_NOBODY)


def _task(row: Json) -> Task:
    return Task(
        row["id"],
        row["subject"],
        Status(row["status"]),
        member_at(row.get("owner", "")) or None,
        tuple(row["blockedBy"]),
        description=row["description"],
    )
