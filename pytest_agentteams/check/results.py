"""What `agentteams check` is asked, and what it finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..omissions import Omission, Weight
from ..rules.base import Severity
from ..skills.bundle import Kind
from ..skills.findings import CounterExample, SkillFinding

if TYPE_CHECKING:
    from ..protocols.loader import ProtocolScenario


@dataclass(frozen=True, eq=False)
class Options:
    """What the command line adds to each project's settings."""

    hosts: Sequence[str] = ()  # every skill is held to one of these
    catalogues: Sequence[Path] = ()
    strict: bool = False
    drafts: Mapping[Path, str] = field(default_factory=dict)  # read in place of these real paths
    plays_protocols: bool = True  # pytest plays each as a test of its own


@dataclass
class SkillResult:
    """One skill, or other file of a plugin or project, on one host version."""

    path: Path
    host: str | None = None
    evidence: list[str] = field(default_factory=list)
    findings: list[SkillFinding] = field(default_factory=list)
    suppressed: list[SkillFinding] = field(default_factory=list)
    kind: Kind = Kind.SKILL
    # Its findings in files that it shares, which another result reports. They still fail it.
    elsewhere: list[SkillFinding] = field(default_factory=list)
    has_unplayed_protocol: bool = False  # one with Python roles, which only pytest plays
    skipped: str = ""  # why nothing was checked
    is_unrecognised: bool = False  # it was skipped, though it speaks of a team
    basis: str = ""  # how the host's facts are known
    calls: int = 0
    counter_examples: list[CounterExample] = field(default_factory=list)
    examples: int = 0
    files: int = 0
    upgrade_from: str | None = None
    older_findings: int = 0  # left out, as they were there before the change
    pins: dict[str, Any] | None = None  # with the evidence `policy`
    runs: list[dict[str, Any]] = field(default_factory=list)  # of pins, and of protocols
    protocols: "list[ProtocolScenario]" = field(default_factory=list)
    unplayed: dict[Path, Omission] = field(default_factory=dict)  # its project's scenarios

    @property
    def failed(self) -> bool:
        return any(
            finding.severity is Severity.ERROR for finding in (*self.findings, *self.elsewhere)
        )


@dataclass
class Report:
    """A result for each skill and host version, oldest version first, and all that was left out."""

    results: list[SkillResult]
    left_out: list[Omission]

    @property
    def failed(self) -> bool:
        is_incomplete = any(omission.weight is Weight.ERROR for omission in self.left_out)
        return is_incomplete or any(result.failed for result in self.results)

    @property
    def checked(self) -> set[Path]:
        """The skills for which there is some evidence."""
        return {result.path for result in self.results if result.evidence}

    def require_a_verdict(self) -> None:
        """Checking nothing is no pass. A skill that does not even load is a plain failure."""
        if not self.checked and not any(result.failed for result in self.results):
            why = "every skill was skipped" if self.results else "no SKILL.md was found"
            raise InputError(f"nothing could be checked: {why}")
