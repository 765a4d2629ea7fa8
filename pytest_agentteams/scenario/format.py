"""The shape of scenario and fake files."""

from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PositiveInt,
    model_validator,
)

from ..core import paths
from ..core.events import LEAD, USER
from ..core.faults import FAULTS
from ..core.paths import MAX_PATH
from ..hosts import all_practices, all_slips
from ..policy.practices import PRACTICES
from ..policy.slips import SLIPS
from ..rules import STYLES
from ..rules.base import Severity
from ..rules.ledger import Outcome
from ..schema import Many, Schema, one_of

YEAR = 365 * 24 * 3600


def _inside_workspace(given: str) -> str:
    if len(given) > MAX_PATH or "\0" in given:
        raise ValueError(f"a path has at most {MAX_PATH:,} characters, and no NUL")
    path = paths.relative(given.replace("\\", "/"))
    if path.startswith("/") or path == ".":
        raise ValueError(f"{given!r} should be a path inside the workspace, such as src/api")
    return path


def _not_a_pattern(scope: str) -> str:
    if "*" in scope:
        raise ValueError(f"{scope!r} should be a file or a folder, not a pattern")
    return scope


Text = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]
MemberName = Annotated[str, AfterValidator(lambda name: LEAD if name.lower() == LEAD else name)]
FilePath = Annotated[str, AfterValidator(_inside_workspace)]
Scope = Annotated[FilePath, AfterValidator(_not_a_pattern)]
Seconds = Annotated[float, Field(ge=0, le=YEAR)]
PracticeName = Annotated[str, one_of("practice", all_practices, PRACTICES)]
FaultName = Annotated[str, one_of("fault", FAULTS.keys)]
Level = Annotated[
    str,
    BeforeValidator(lambda level: "off" if level is False else level),
    one_of("level", lambda: map(str, Severity)),
]


def _as_chains(given: Any) -> Any:
    """`[a, b]`, `a before b`, or a list of either."""
    entries = given if isinstance(given, list | tuple) else [given]
    if all(isinstance(entry, str) and " before " not in entry for entry in entries):
        return [entries] if entries else []
    return [entry.split(" before ") if isinstance(entry, str) else entry for entry in entries]


def _has_two(chain: tuple[str, ...]) -> tuple[str, ...]:
    if len(chain) < 2:
        raise ValueError("an order needs two things or more, as in [yes, work]")
    return chain


Chain = Annotated[tuple[str, ...], AfterValidator(_has_two)]
Order = Annotated[tuple[Chain, ...], BeforeValidator(_as_chains)]


class JobEntry(Schema):
    """A job of `plan`. Any further keys are for the host."""

    model_config = ConfigDict(extra="allow")

    by: MemberName = ""  # required, but a misspelling of it is the better thing to report
    writes: Many[Scope] = ()
    after: Many[str] = ()
    reads: Many[Scope] = ()
    scratch: Many[Scope] = ()
    search: str | None = None
    takes: Seconds = 0
    fails: int = Field(default=0, ge=0)
    question: str | None = None
    amend: str | None = None
    backs_up: str | None = None


class Switches(Schema):
    """Practices to switch on and off."""

    on: Many[PracticeName] = Field(default=(), alias="with")
    off: Many[PracticeName] = Field(default=(), alias="without")


class MemberEntry(Switches):
    """A member of `team`. Any further keys are settings for the fake."""

    model_config = ConfigDict(extra="allow")

    fake: Any = None  # a name, a file or a generator function
    read_only: bool | None = None
    skill: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _lone_fake(cls, data: Any) -> Any:
        return {"fake": data} if isinstance(data, str) or callable(data) else data


class CommandEntry(Schema):
    """What a shell command does."""

    output: Text = ""
    exit: int = 0
    reads: Many[Scope] = ()
    writes: dict[FilePath, Text] = {}
    deletes: Many[Scope] = ()


class Step(Schema):
    """One exact move of `steps`."""

    by: str | None = None
    call: str | None = None
    args: dict[str, Any] = {}
    refused: bool | str = False
    result: Any = None
    say: str | None = None
    to: MemberName | None = None  # whom the user types to, if not the Lead
    ask: str | None = None
    fault: FaultName | None = None
    wait: Seconds | None = None
    wake: str | None = None
    note: str | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> "Step":
        given = self.model_fields_set
        if len(given & {"call", "say", "ask", "fault", "wait", "wake", "note"}) != 1:
            raise ValueError(
                "a step needs exactly one of call, say, ask, fault, wait, wake and note"
            )
        of_call = {"refused", "result"} if self.note else {"args", "refused", "result"}
        if self.call is None and (stray := sorted(given & of_call)):
            raise ValueError(f"only a call can have {stray[0]!r}")
        if self.to and (self.by != USER or self.say is None):
            raise ValueError("only what the user says can have 'to'")
        if self.wait is None and self.wake is None and self.by is None:
            raise ValueError("the key 'by' is missing")
        return self


class Faults(Schema):
    """What exploration may inject."""

    kinds: Many[FaultName]
    members: Many[MemberName] | None = None
    at_most: PositiveInt = 2

    @model_validator(mode="before")
    @classmethod
    def _kinds_alone(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"kinds": data}


class Expect(Schema):
    """What has to hold for the scenario to pass."""

    outcome: Annotated[str, one_of("outcome", lambda: map(str, Outcome))] | None = None
    findings: Many[str] = ()
    may: Many[str] = ()
    refusals: Many[str] = ()
    order: Order = ()
    unchanged: Many[Scope] = ()
    finished_by: dict[str, MemberName] = {}
    threshold: Annotated[float, Field(gt=0, le=1)] | None = None  # of a real model's trials


class ScenarioFile(Schema):
    """A scenario."""

    version: Literal[1] = 1
    title: str = ""
    host: Many[str] = ()
    limits: dict[str, PositiveInt] = {}
    budget: Annotated[int, Field(gt=0, le=10_000_000)] | None = None
    files: dict[FilePath, Text] = {}
    skills: dict[str, Text] = {}
    commands: dict[str, CommandEntry] = {}
    plan: dict[str, JobEntry] = {}
    jobs: dict[str, JobEntry] = {}  # for steps: what the rules are to take as the plan
    config: dict[str, Any] = {}  # checked by the host
    acceptance: str | None = None
    answers: Many[str] = ()
    solo: bool = False
    steps: Many[Step] = ()
    team: dict[MemberName, MemberEntry] = {}
    faults: Faults | None = None
    styles: Many[Annotated[str, one_of("style", STYLES.keys)]] = ()
    rules: dict[str, Level] = {}
    expect: Expect = Field(default_factory=Expect)


class FakeFile(Switches):
    """A fake: the reference behaviour, with practices switched and slips added."""

    version: Literal[1] = 1
    title: str = ""
    role: Annotated[str, one_of("role", lambda: ("lead", "teammate"))]
    slips: Many[Annotated[str, one_of("slip", all_slips, SLIPS)]] = ()
    settings: dict[str, Any] = {}
