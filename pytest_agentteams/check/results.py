"""What `agentteams check` finds."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..omissions import Omission
from ..skills.findings import ERROR, CounterExample, SkillFinding


@dataclass
class SkillResult:
    """One skill on one host version."""

    path: Path
    host: str | None = None
    evidence: list[str] = field(default_factory=list)
    findings: list[SkillFinding] = field(default_factory=list)
    suppressed: list[SkillFinding] = field(default_factory=list)
    skipped: str = ""  # why nothing was checked
    basis: str = ""  # how the host's facts are known
    calls: int = 0
    counter_examples: list[CounterExample] = field(default_factory=list)
    examples: int = 0
    files: int = 0
    upgrade_from: str | None = None
    older_findings: int = 0  # left out, as they were there before the change
    pins: dict[str, Any] | None = None  # with the evidence `policy`, as are the runs
    runs: list[dict[str, Any]] = field(default_factory=list)
    unplayed: dict[Path, Omission] = field(default_factory=dict)  # the project's scenarios, and why

    @property
    def failed(self) -> bool:
        return any(finding.severity is ERROR for finding in self.findings)
