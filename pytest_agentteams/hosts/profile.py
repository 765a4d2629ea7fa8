"""What it takes to play a scenario on one version of one host."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..core.agent import Agent, Script
from ..core.catalogue import Catalogue
from ..core.chooser import Chooser
from ..core.host import Host, Setup
from ..errors import InputError
from ..policy.cast import Part
from ..policy.moves import Moves
from ..policy.plan import Plan
from ..policy.practices import PRACTICES, Practice
from ..policy.slips import SLIPS
from ..schema import Schema


def _no_reference_team(plan: Plan, part: Part, me: Agent) -> Script[None]:
    remedy = "give it a fake, or write exact steps or a protocol"
    raise InputError(f"this host has no reference team, so nobody plays {me.name}; {remedy}")


@dataclass(frozen=True, kw_only=True)
class Profile:
    """One version of one host: its tools and limits, its simulator and its reference team."""

    name: str
    version: str
    doc: str
    covers: Callable[[str], bool]  # whether it also stands for another version of the runtime
    catalogue: Catalogue
    limits: Mapping[str, int]  # the defaults of those that a scenario can set
    build: Callable[[Setup, Chooser], Host]
    reference: Callable[[Plan, Part, Agent], Script[None]] = _no_reference_team  # a member's script
    name_problem: Callable[[str], str | None]  # why a teammate could not have this name
    moves: type[Moves] | None = None  # plain moves, on a host with mailboxes
    practices: Mapping[str, Practice] = field(default_factory=lambda: PRACTICES)
    slips: Mapping[str, type] = field(default_factory=lambda: SLIPS)
    config: type[Schema] = Schema  # the shape of a scenario's `config`
    job_keys: type[Schema] = Schema  # what a job can say besides the usual
    package: str = ""  # the package that adds it, if it is not one of ours
    is_real: bool = False  # it runs the real runtime, and not our model of it
    stands_for: str = field(default="", compare=False)  # the version asked for, if it is another

    @property
    def has_reference(self) -> bool:
        return self.reference is not _no_reference_team

    @property
    def title(self) -> str:
        return f"the real {self.label}" if self.is_real else self.label

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"
