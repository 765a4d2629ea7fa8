"""What a contract's attempts may do. These apply wherever a host has contracts."""

from ..core import events as ev
from ..core.contracts import AttemptBegan, AttemptReported, Contracted, is_in_scope
from ..core.events import Status
from .base import Rule, cited, on
from .ledger import Ledger
from .scope import SHELL_WRITES


class StaleAttempt(Rule):
    """A member updates a task under an old attempt, or writes a file after losing its attempt."""

    name = "stale-attempt"
    about = (AttemptBegan, AttemptReported)
    fix = "stop the old worker before its task is handed on, and give the new one the new attempt"
    blind_spots = "File writes by a member that has since started another task."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.current: dict[str, str] = {}  # by task
        self.lost: dict[str, ev.TaskChanged] = {}  # by member

    @on(AttemptBegan)
    def began(self, event: AttemptBegan) -> None:
        self.current[event.task] = event.attempt
        self.lost.pop(event.actor, None)

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        before = event.before
        if event.task.status is Status.PENDING and event.task.id in self.current:
            del self.current[event.task.id]
            self.exercised = True
            if before and before.owner and before.status is Status.IN_PROGRESS:
                self.lost[before.owner] = event

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.attempt not in (None, self.current.get(event.task)):
            loss = self.lost.get(event.actor)
            self.fire(
                event,
                f"{event.actor} updated {cited(event.task)} under {event.attempt}, "
                "which is not its current attempt",
                because=[(loss, "the attempt ends")] if loss and loss.task.id == event.task else [],
            )

    @on(ev.FileWritten, ev.FileDeleted)
    def written(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        if (loss := self.lost.get(event.actor)) and not self.team.is_aside(event.path):
            message = f"{event.actor} changed {event.path} after losing {cited(loss.task.id)}"
            self.fire(event, message, because=[(loss, "the attempt ends")])


class OutOfScopeCompletion(Rule):
    """A task is completed with a changed path outside its contract's scope.

    Paths that its owner reports count, and so do those that it changed and did not put back.
    """

    name = "out-of-scope-completion"
    about = (Contracted,)
    fix = "compare the changed paths with the contract, and revert the others before completing"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.scopes: dict[str, tuple[str, ...]] = {}
        self.admitted: dict[str, tuple[str, ...]] = {}  # by task
        self.originals: dict[str, dict[str, str | None]] = {}  # member: path: text, if it had any

    @on(Contracted)
    def contracted(self, event: Contracted) -> None:
        if event.in_scope:
            self.scopes[event.task] = event.in_scope

    @on(AttemptBegan)
    def began(self, event: AttemptBegan) -> None:
        self.originals[event.actor] = {}
        self.admitted.pop(event.task, None)

    @on(AttemptReported)
    def reported(self, event: AttemptReported) -> None:
        if event.changed:
            self.admitted[event.task] = event.changed

    @on(ev.FileWritten, ev.FileDeleted)
    def written(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        originals = self.originals.get(event.actor)
        if originals is None:
            return
        old: str | None = ""  # what a deleted file held is not known
        new = None
        if isinstance(event, ev.FileWritten):
            old, new = None if event.created else event.old, event.new
        if originals.setdefault(event.path, old) == new:
            del originals[event.path]

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        task = event.task
        if task.status is Status.COMPLETED and (scope := self.scopes.get(task.id)):
            self.exercised = True
            changed = {*self.admitted.get(task.id, ()), *self.originals.get(event.actor, ())}
            work = (path for path in changed if not self.team.is_aside(path))
            if stray := sorted(path for path in work if not is_in_scope(path, scope)):
                self.fire(
                    event,
                    f"{event.actor} completed {cited(task.id)} with changes to "
                    f"{', '.join(stray)}, outside its scope ({', '.join(scope)})",
                )
