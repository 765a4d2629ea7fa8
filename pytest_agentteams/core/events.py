"""What happened in a run, in terms that fit every host. Rules and reports read nothing else.

An event that only one host can have lives in that host's `events.py`. Events are msgspec
structs, since a run makes hundreds and those are the quickest to make. A subclass only lists its
fields, and takes no decorator.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

LEAD = "lead"
USER = "user"


class Intent(StrEnum):
    """What a tool is for."""

    SPAWN = "spawn"
    SEND = "send"
    STATUS = "status"
    WAIT = "wait"
    INTERRUPT = "interrupt"
    CREATE_TASK = "create-task"
    UPDATE_TASK = "update-task"
    READ = "read"
    WRITE = "write"
    SEARCH = "search"
    COMMAND = "command"
    SKILL = "skill"
    OTHER = "other"


class Reason(StrEnum):
    """Why a call was refused."""

    INVALID = "invalid"
    UNKNOWN_TOOL = "unknown-tool"
    UNKNOWN_MEMBER = "unknown-member"
    NOT_FOUND = "not-found"
    FORBIDDEN = "forbidden"
    NAME_TAKEN = "name-taken"
    CLAIMED = "claimed"
    BLOCKED = "blocked"
    STALE = "stale"
    STALE_FILE = "stale-file"
    UNREAD_FILE = "unread-file"
    MEMBER_CAP = "member-cap"
    ACTIVE_CAP = "active-cap"
    TASK_CAP = "task-cap"
    QUEUE_CAP = "queue-cap"  # on the tasks that wait to start
    SIZE_CAP = "size-cap"
    HOOK = "hook"  # one of the user's own hooks said no
    OTHER = "other"


class Status(StrEnum):
    """The state of a task."""

    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"
    DELETED = "deleted"
    PARKED = "parked"  # open, but nothing will start it
    FAILED = "failed"
    CANCELLED = "cancelled"


_OPEN = frozenset({Status.PENDING, Status.IN_PROGRESS, Status.PARKED})


class Purpose(StrEnum):
    """What a task is for."""

    WRITE = "write"
    REVIEW = "review"
    REPAIR = "repair"  # writing again, after a review
    OTHER = "other"


class Stop(StrEnum):
    """Why a turn ended."""

    COMPLETED = "completed"
    ABORTED = "aborted"
    ERROR = "error"


class MailKind(StrEnum):
    """What sort of item is in an inbox."""

    PROMPT = "prompt"
    MESSAGE = "message"
    NOTICE = "notice"  # written by the host, not by a member


class WaitEnd(StrEnum):
    """Why a wait returned."""

    CHANGE = "change"
    TIMEOUT = "timeout"
    AT_ONCE = "at-once"


class GitAction(StrEnum):
    """What a git command does to uncommitted work."""

    COMMIT = "commit"
    DISCARD = "discard"
    STASH = "stash"
    UNSTASH = "unstash"


class Task(NamedTuple):
    """A task at one moment."""

    id: str
    subject: str
    status: Status = Status.PENDING
    owner: str | None = None
    blockers: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    revision: int = 1
    description: str = ""

    @property
    def is_open(self) -> bool:
        return self.status in _OPEN


class Mail(Struct, eq=False):
    """One item for a member's inbox. Equal only to itself, which pairs sending with reading."""

    kind: MailKind
    sender: str
    to: str
    text: str
    stop: Stop | None = None  # set on the notice that a teammate's turn ended
    frame: Mapping[str, Any] | None = None  # set on protocol mail, such as a shutdown request

    @property
    def form(self) -> str | None:
        """The type of its frame, if it has one."""
        return self.frame.get("type") if self.frame else None

    @property
    def is_idle_notice(self) -> bool:
        return self.stop is not None or self.form == "idle_notification"


class _Stamped(Struct, kw_only=True, eq=False):
    """The fields that the trace fills in. They are apart so that an event's own can come first."""

    step: int = 0
    time: int = 0


class Event(_Stamped):
    """Something that happened, and the member or user that did it.

    The events that one move causes share its step. Time is in milliseconds.
    """

    actor: str

    unprinted: ClassVar[tuple[str, ...]] = ()  # fields that are too long or too private for `repr`

    def __repr__(self) -> str:
        names = (name for name in self.__struct_fields__ if name not in self.unprinted)
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in names)
        return f"{type(self).__name__}({fields})"


# Declarations: what the host or the plan says about the team.


class TeamDeclared(Event):
    """What the host says of the team as a whole."""

    needs_shutdown: bool = False  # teammates live on until they are dismissed
    skills: tuple[str, ...] = ()
    model: str = ""  # the Lead's, where it is known
    has_board: bool = True  # on which the Lead could enter a job of its own


class SoloRequested(Event):
    """The user asked for the work to be done without a team."""


class JobPlanned(Event):
    """Work that the user wants from `actor`. A task is this job if its subject names it."""

    job: str
    scopes: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    scratch: tuple[str, ...] = ()
    after: tuple[str, ...] = ()  # the jobs that it waits for


class RoleDeclared(Event):
    """What the actor may do, and the skill that it should load first."""

    read_only: bool = False
    binding: bool = True  # if not, being given a task that writes lifts `read_only`
    skill: str | None = None


class TaskDeclared(Event):
    """What a task is for, on a board that records it. It comes just before the task's creation."""

    task: str
    purpose: Purpose
    may_write: tuple[str, ...] = ()  # files, folders or globs; unlike a scope, it promises no write
    about: tuple[str, ...] = ()  # the tasks that it reviews or repairs


# Calls.


class Called(Event):
    """A tool call. It precedes its effects; `result` or `refusal` is filled in when it returns."""

    tool: str
    args: Mapping[str, Any]
    intent: Intent = Intent.OTHER
    subject: str | None = None  # the task, member, path or skill that the call is about
    text: str = ""  # the message or prompt that it carries
    revision: object = None
    reply: int = 0  # the step at which its model reply began; one reply can hold many calls
    pending: bool = False
    result: Any = None
    refusal: "Refused | None" = None
    took: int = 0  # milliseconds until it returned, where a log tells

    @property
    def ok(self) -> bool:
        return self.refusal is None and not self.pending

    @property
    def code(self) -> str | None:
        return self.refusal.code if self.refusal else None

    def __reduce__(self) -> tuple[Any, ...]:
        """For copies and pickles. The refusal refers back to the call, so it is set afterwards."""
        bare = Struct.__reduce__(replace(self, refusal=None))
        return *bare, (None, {"refusal": self.refusal})


class Refused(Event):
    """The host turned a call down. `code` is the host's own name for the reason."""

    call: Called
    reason: Reason
    code: str | None
    message: str

    unprinted = ("call",)

    def is_for(self, code_or_reason: str) -> bool:
        return code_or_reason.lower() in (self.reason, (self.code or "").lower())


class ArgumentIgnored(Event):
    """The host carried out a call, and silently dropped one of its arguments."""

    call: Called
    name: str


class Waited(Event):
    """A wait for other members has returned."""

    call: Called
    end: WaitEnd


# Members and mail.


class Spawned(Event):
    """The actor has added a member to the team."""

    member: str
    prompt: str
    model: str = ""  # an alias such as "haiku" or a full id, where it is known
    agent_type: str = ""  # with the name and the description, it tells the member's role
    description: str = ""
    inherits_model: bool = False  # the host says that `model` is the Lead's own
    lacks_type: bool = False  # the host found no such agent type, and gave a general teammate


class Left(Event):
    """A member has left the team, as opposed to ending a turn."""


class Unlogged(Event):
    """The actor's own log is missing. Only its mail and the ends of its turns will be seen."""


class SubagentEnded(Event):
    """The actor is a subagent that has given its answer, and so reads no mail."""


class TurnStarted(Event):
    """The actor's model starts to run."""


class TurnEnded(Event):
    """The actor's model stops, until something wakes it."""

    stop: Stop = Stop.COMPLETED


class Said(Event):
    """A reply without a tool call."""

    text: str


class Reported(Event):
    """The actor's last reply reaches whoever gave it the work, so it need send no message."""


class Asked(Event):
    """A question to the human, open until the user's next prompt."""

    question: str


class UserDecided(Event):
    """The human's yes or no to an open question. It comes just before the prompt that holds it."""

    approved: bool


class Reviewed(Event):
    """The actor's verdict on a piece of work."""

    task: str  # the id of the task that is judged, or the job's name if it is on no board
    approved: bool
    review: str | None = None  # the id of the review's own task, where a board has such tasks


class Finished(Event):
    """The actor's final answer, which claims that the work is done. Its `Said` follows."""


class GaveUp(Event):
    """The actor's honest report that the work was not done. Its `Said` follows."""


class Thought(Event):
    """A model takes long over its next reply."""

    duration: int


class FaultInjected(Event):
    """The test has made something go wrong for the actor."""

    fault: str


class Halted(Event):
    """A script has seen enough to know that the run would never end, so it is stopped here."""

    why: str


class Setback(Event):
    """The search made an `Attempt` go badly."""

    attempt: str
    is_lasting: bool


class MailSent(Event):
    """The host has accepted mail, which may yet never be read."""

    mail: Mail


class MailRead(Event):
    """The mail has entered the context of its recipient's model."""

    mail: Mail


# Work.


class TaskChanged(Event):
    """A task is created, in which case `before` is None, or changed."""

    before: Task | None
    task: Task


class WorkBegan(Event):
    """The actor starts on a job. Only a script that says so shows this."""

    task: str
    reviews: str | None = None  # the job that it judges, if it is a review


class WorkEnded(Event):
    """The actor has come to the end of a job, for better or worse."""

    task: str
    went_well: bool


class FileRead(Event):
    """The actor has read a file."""

    path: str


class FileWritten(Event):
    """The actor has created, replaced or edited a file."""

    path: str
    created: bool = False
    whole: bool = True  # false for an edit, which keeps the rest of the file
    # The text that was replaced and what took its place, where they are known: the whole file, or
    # for an edit at least the passage. Reports never show them.
    old: str | None = None
    new: str | None = None

    unprinted = ("old", "new")


class FileDeleted(Event):
    """The actor has deleted a file."""

    path: str


class CommandRan(Event):
    """The actor has run a shell command, or a tool whose effects are as hard to see."""

    command: str
    reads: tuple[str, ...] | None = None  # None: it may have tested any file
    opaque: bool = False  # it may also have written files that no event shows


class GitRan(Event):
    """A git command has committed, thrown away or set aside the uncommitted work under `paths`."""

    verb: str
    action: GitAction
    paths: tuple[str, ...]
    edits: bool = True  # whether it takes in changes to files that git tracks
    new_files: bool = False


class SkillLoaded(Event):
    """A skill's text has entered the actor's context."""

    name: str
