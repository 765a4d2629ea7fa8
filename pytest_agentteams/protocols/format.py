"""The shape of a protocol file. What its words mean together is checked by `loader`."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, PositiveInt, model_validator

from ..scenario.format import Faults, Level, MemberName, Order, Scope
from ..schema import Many, Schema

MAX_LIMIT = 100


class TaskEntry(Schema):
    """One task of the sample of work."""

    by: MemberName
    after: Many[str] = ()
    writes: Many[Scope] = ()


class CallEntry(Schema):
    """A call as the skill spells it, and the move that it stands for."""

    call: str
    args: dict[str, Any] = {}
    stands_for: str | None = Field(default=None, alias="as")


MoveEntries = Many[str | dict[str, Any]]


class RuleEntry(Schema):
    """What a role does when something happens, and where the skill says so."""

    when: Annotated[Many[str], Field(min_length=1)]
    do: Annotated[MoveEntries, Field(min_length=1)]
    says: str
    condition: str = Field(default="", alias="if")
    alternative: MoveEntries = Field(default=(), alias="or")
    limit: Annotated[int, Field(ge=1, le=MAX_LIMIT)] | None = Field(default=None, alias="max")
    then: MoveEntries = ()
    after: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_no_stray_comma(cls, data: Any) -> Any:
        """In braces, YAML takes whatever follows a comma for a key without a value."""
        for key, value in data.items() if isinstance(data, dict) else ():
            if value is None and str(key).lower() not in cls.known_keys():
                raise ValueError(
                    f"{key!r} follows a comma, so YAML reads it as a key; put a `says` that has "
                    "a comma in quotes, and several moves or events in [brackets]"
                )
        return data


class Expectations(Schema):
    """The author's own gates, and the findings that the author knows of."""

    order: Order = ()
    findings: Many[str] = ()
    may: Many[str] = ()


class ProtocolFile(Schema):
    """Any further key is a role, with its rules or the Python generator that plays it."""

    model_config = ConfigDict(extra="allow")

    version: Literal[1] = 1
    title: str = ""
    skill: Annotated[Many[str], Field(min_length=1)]
    host: Many[str] = ()
    team: Many[MemberName] = ()
    subagents: Many[MemberName] = ()  # the roles that are played so, and not by teammates
    tasks: Annotated[dict[str, TaskEntry], Field(min_length=1)]
    limits: dict[str, PositiveInt] = {}
    config: dict[str, Any] = {}  # checked by the host
    faults: Faults | None = None
    rules: dict[str, Level] = {}
    expect: Expectations = Field(default_factory=Expectations)
