"""The board. It holds states, owners and attempts, and takes all evidence on trust."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from ...core.events import LEAD, Event, Purpose, Reviewed, Status, Task, TaskChanged
from ...core.graphs import reachable
from ...core.workspace import Command
from ..bounds import workspace_path
from ..toolkit import Args, View
from .catalogue import refusal
from .events import AttemptBegan, AttemptReported, Contracted, Kind
from .roster import Roster

MOVES = {
    "pending": ("cancelled",),  # and claimed, which only a claim can do
    "claimed": ("in_progress", "failed", "cancelled"),
    "in_progress": ("completed", "failed", "cancelled"),
}
HELD = ("claimed", "in_progress")

_PURPOSES = {
    Kind.IMPLEMENTATION: Purpose.WRITE,
    Kind.REVIEW: Purpose.REVIEW,
    Kind.REPAIR: Purpose.REPAIR,
}
_TERMS = ("description", "round", "inScope", "acceptanceCriteria", "verify")
_EVIDENCE = ("output", "verdict", "findings", "changedPaths", "commandsRun", "acceptanceResults")


@dataclass(slots=True)
class Row:
    """A task as the board keeps it."""

    id: str
    subject: str
    terms: View
    assignee: str | None
    dependencies: tuple[str, ...]
    about: tuple[str, ...]  # the tasks that it reviews or repairs
    status: str = "pending"
    attempt: int = 0
    attempt_id: str | None = None
    evidence: View = field(default_factory=dict)
    workers: set[str] = field(default_factory=set)  # all who have had an attempt
    announced: Task | None = None

    def view(self) -> View:
        return {
            "task_id": self.id,
            "subject": self.subject,
            "status": self.status,
            "assignee": self.assignee,
            "dependencies": list(self.dependencies),
            "attempt": self.attempt,
            "attempt_id": self.attempt_id,
            **self.terms,
            **self.evidence,
        }


class Board:
    """The tasks, and the four tools that change them."""

    def __init__(
        self, roster: Roster, commands: Mapping[str, Command], emit: Callable[[Event], None]
    ) -> None:
        self.rows: dict[str, Row] = {}
        self._roster = roster
        self._commands = commands
        self._emit = emit
        self._holding: dict[str, str] = {}  # member: its one claimed or started task
        self._given: dict[str, dict[str, Row]] = {}  # member: each task that was ever its own

    def create_task(self, actor: str, args: Args) -> View:
        _require_captain(actor, "create a task")
        task_id = args.get("id", self._next_id()).strip()
        if not task_id or not args["subject"].strip():
            raise refusal("INVALID_ARGUMENT", "a task's subject and id cannot be blank")
        if task_id in self.rows:
            raise refusal("ID_TAKEN", f"there is already a task {task_id}")
        dependencies = self._known(args.get("dependencies", ()))
        assignee = None
        if "assignee" in args:
            assignee = self._roster.find(args["assignee"], or_planned=True)
        about = tuple(
            self.row(args[key]).id for key in ("reviewedTaskId", "sourceTaskId") if key in args
        )
        scope = tuple(map(_pattern, args.get("inScope", ())))
        kind = args.get("kind", "work")
        terms = {"kind": kind, **{key: args[key] for key in _TERMS if key in args}}
        row = Row(task_id, args["subject"], terms, assignee, dependencies, about)
        self.rows[task_id] = row
        verify = {
            line: self._commands[line].exit if line in self._commands else None
            for line in map(str.strip, args.get("verify", ()))
        }
        purpose = _PURPOSES.get(Kind(kind), Purpose.OTHER)
        self._emit(Contracted(actor, task_id, purpose, scope, about, verify))
        return self._announce(actor, row)

    def claim_task(self, actor: str, args: Args) -> View:
        row = self.row(args["task_id"])
        if "assignee" in args:
            _require_captain(actor, "claim for someone")
            claimant: str | None = self._roster.find(args["assignee"])
        elif actor == LEAD:
            claimant = row.assignee and self._roster.find(row.assignee)
        elif row.assignee in (None, actor):
            claimant = actor
        else:
            raise refusal("NOT_OWNER", f"{row.id} is assigned to {row.assignee}")
        if row.status in HELD:
            if row.assignee != claimant:
                raise refusal("ALREADY_CLAIMED", f"{row.assignee} holds {row.id}")
            return row.view()
        if unmet := self._unmet(row):
            raise refusal("DEPENDENCIES_UNMET", f"{row.id} waits for {', '.join(unmet)}")
        _require_pending(row)
        if claimant is None:
            raise refusal("NO_ASSIGNEE", f"{row.id} has no assignee; name one")
        self._require_free(claimant, row)
        return self._begin(actor, row, claimant)

    def update_task(self, actor: str, args: Args) -> View:
        row = self.row(args["task_id"])
        if "dependencies" in args:
            return self._repoint(actor, row, args)
        attempt = args.get("attempt_id")
        is_owner = row.assignee == actor or (actor == LEAD and row.assignee is None)
        if attempt not in (None, row.attempt_id) and (is_owner or actor in row.workers):
            self._emit(AttemptReported(actor, row.id, attempt))
            return row.view() | {"ignored": True}
        if not is_owner:
            advice = "reassign it first" if actor == LEAD else "it is not yours"
            raise refusal("NOT_OWNER", f"{row.id} is assigned to {row.assignee}; {advice}")
        if attempt is None and actor != LEAD:
            raise refusal("ATTEMPT_REQUIRED", "give the attempt_id that the claim returned")
        status = args.get("status", row.status)
        evidence = row.evidence | {key: args[key] for key in _EVIDENCE if key in args}
        if row.status not in MOVES:
            if (status, evidence) != (row.status, row.evidence):
                raise refusal("TASK_FINISHED", f"{row.id} is {row.status}, and cannot change")
            return row.view()
        if status != row.status and status not in MOVES[row.status]:
            raise refusal("ILLEGAL_MOVE", f"{row.id} cannot go from {row.status} to {status}")
        self._emit(_report(actor, row, args))
        if args.get("verdict") and row.assignee == actor:
            judged = (*row.about, *row.dependencies, row.id)[0]
            self._emit(Reviewed(actor, judged, args["verdict"] == "pass", review=row.id))
        if status not in HELD:
            self._let_go(row)
        row.status, row.evidence = status, evidence
        return self._announce(actor, row)

    def reassign_task(self, actor: str, args: Args) -> View:
        _require_captain(actor, "reassign a task")
        row = self.row(args["task_id"])
        if row.status == "completed":
            raise refusal("TASK_FINISHED", f"{row.id} is completed, and cannot change")
        assignee = self._roster.find(args["assignee"])
        self._require_free(assignee, row)
        view = self._reset(actor, row, assignee)
        return self._begin(actor, row, LEAD) if assignee == LEAD and not self._unmet(row) else view

    def release(self, actor: str, member: str) -> None:
        """Take back the open tasks of a member that has gone."""
        for row in self._given.pop(member, {}).values():
            if row.assignee == member and row.status in MOVES:
                self._reset(actor, row, None)

    def row(self, task_id: str) -> Row:
        if row := self.rows.get(task_id):
            return row
        raise refusal("UNKNOWN_TASK", f'there is no task "{task_id}"')

    def _repoint(self, actor: str, row: Row, args: Args) -> View:
        _require_captain(actor, "change dependencies")
        if any(key in args for key in ("status", *_EVIDENCE)):
            raise refusal("INVALID_ARGUMENT", "change dependencies in a call of their own")
        _require_pending(row)
        dependencies = self._known(args["dependencies"])
        if row.id in reachable(dependencies, lambda task_id: self.rows[task_id].dependencies):
            raise refusal("DEPENDENCY_CYCLE", f"{row.id} would wait for itself")
        row.dependencies = dependencies
        return self._announce(actor, row)

    def _begin(self, actor: str, row: Row, claimant: str) -> View:
        row.attempt += 1
        row.status, row.assignee, row.attempt_id = "claimed", claimant, f"{row.id}-a{row.attempt}"
        row.workers.add(claimant)
        self._holding[claimant] = row.id
        self._emit(AttemptBegan(claimant, row.id, row.attempt_id))
        return self._announce(actor, row)

    def _reset(self, actor: str, row: Row, assignee: str | None) -> View:
        self._let_go(row)
        row.status, row.assignee, row.attempt_id, row.evidence = "pending", assignee, None, {}
        return self._announce(actor, row)

    def _let_go(self, row: Row) -> None:
        if row.assignee and row.status in HELD:
            del self._holding[row.assignee]

    def _announce(self, actor: str, row: Row) -> View:
        """To the rules, a claimed task is in progress: it has an owner who owes the work."""
        status = Status.IN_PROGRESS if row.status in HELD else Status(row.status)
        description = row.terms.get("description", "")
        task = Task(row.id, row.subject, status, row.assignee, row.dependencies, (), 1, description)
        if task != row.announced:
            self._emit(TaskChanged(actor, row.announced, task))
            row.announced = task
        if row.assignee:
            self._given.setdefault(row.assignee, {})[row.id] = row
        return row.view()

    def _next_id(self) -> str:
        number = len(self.rows) + 1
        while f"t{number}" in self.rows:
            number += 1
        return f"t{number}"

    def _known(self, dependencies: Iterable[str]) -> tuple[str, ...]:
        for task_id in dependencies:
            if task_id not in self.rows:
                raise refusal("UNKNOWN_DEPENDENCY", f'there is no task "{task_id}" to depend on')
        return tuple(dict.fromkeys(dependencies))

    def _unmet(self, row: Row) -> list[str]:
        return [task_id for task_id in row.dependencies if self.rows[task_id].status != "completed"]

    def _require_free(self, member: str, row: Row) -> None:
        held = self._holding.get(member, row.id)
        if held != row.id:
            raise refusal("MEMBER_BUSY", f"{member} is busy with {held}")


def _require_captain(actor: str, deed: str) -> None:
    if actor != LEAD:
        raise refusal("CAPTAIN_ONLY", f"only the Captain can {deed}")


def _require_pending(row: Row) -> None:
    if row.status != "pending":
        raise refusal("NOT_PENDING", f"{row.id} is {row.status}, not pending")


def _pattern(given: str) -> str:
    pattern = workspace_path(given)
    may_climb = ".." in (given if "{" in given else given.split("/"))  # as {..,a}/b does
    if not given.strip() or pattern.startswith("/") or may_climb:
        raise refusal("INVALID_ARGUMENT", f'"{given}" is not a path or glob in the workspace')
    return pattern


def _report(actor: str, row: Row, args: Args) -> AttemptReported:
    if args.keys().isdisjoint(_EVIDENCE):
        return AttemptReported(actor, row.id, args.get("attempt_id"))
    has_passed = {
        run["command"].strip(): run["status"] == "passed" and not run.get("exitCode")
        for run in args.get("commandsRun", ())
    }
    failed = [line for line, passed in has_passed.items() if not passed]
    for result in args.get("acceptanceResults", ()):
        if result["status"] == "failed":
            failed.append(result["criterion"])
    unresolved = [finding for finding in args.get("findings", ()) if not finding.get("resolved")]
    return AttemptReported(
        actor,
        row.id,
        args.get("attempt_id"),
        changed=tuple(map(workspace_path, args.get("changedPaths", ()))),
        passed=tuple(line for line, passed in has_passed.items() if passed),
        failed=tuple(failed),
        verdict=args.get("verdict"),
        open_severities=tuple(finding["severity"] for finding in unresolved),
    )
