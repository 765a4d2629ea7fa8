"""What the gate has to say about one skill."""

import shlex
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from ..files import shown
from ..hosts.profile import Profile
from ..omissions import Omission
from ..report.data import Record
from ..report.terminal import headline
from ..rules.base import Severity
from ..scenario.run import Run
from ..skills.checks import CHECKS
from ..skills.files.repository import MAIN
from ..skills.findings import SkillFinding
from ..text import count
from .commands import accepting, accepting_moves, pin_command
from .gate import SCHEDULES, Gate
from .passages import Passage
from .skill import Break, PinnedSkill
from .stakes import SharedStakes, Stakes


class Standing:
    """A skill's pins on one host: which hold, which are broken, and which were never set."""

    def __init__(
        self, skill: PinnedSkill, profile: Profile, shared: SharedStakes, *, strict: bool = False
    ) -> None:
        self.skill = skill
        self.profile = profile
        self.gate = Gate([skill], profile)
        self._shared = shared
        self._strict = strict

    @cached_property
    def _stakes(self) -> Stakes:
        return self._shared.of(self.gate, self.skill.folder)

    @property
    def losses(self) -> dict[str, Run]:
        return self._stakes.losses

    @property
    def pinned(self) -> list[str]:
        """A pin earns credit only if some scenario is lost without its practice."""
        return [name for name in self.losses if name in self.skill.held]

    @property
    def gaps(self) -> list[str]:
        return [name for name in self.losses if name not in self.skill.pins]

    @property
    def summary(self) -> str:
        roles = " and ".join(sorted(self.gate.roles))
        return f"{len(self.pinned)} of {len(self.losses)} {roles} practices pinned"

    def record(self) -> Record:
        return {
            "summary": self.summary,
            "practices": len(self.losses),
            "pinned": self.pinned,
            "broken": list(self.skill.broken),
            "unpinned": self.gaps,
        }

    @cached_property
    def findings(self) -> list[SkillFinding]:
        """Those that need no more than the pins and a run for each."""
        broken = [self._broken(name, how) for name, how in self.skill.broken.items()]
        return broken + [self._gap(name) for name in self.gaps]

    def run_records(self) -> list[Record]:
        return self._stakes.played(self.gate).records

    @property
    def unplayed(self) -> dict[Path, Omission]:
        return self._stakes.unplayed

    def lost_scenarios(self) -> list[SkillFinding]:
        """What the pinned practices lose as they stand. A broken pin speaks for its own losses."""
        return [self._lost(run) for run in self._stakes.played(self.gate).lost]

    def _lost(self, run: Run) -> SkillFinding:
        known, held = self.profile.practices, self.skill.held
        departures = [name for name in known if name in held and not known[name].default]
        team = f"with {' and '.join(departures)}, the team" if departures else "the team"
        options = {
            "scenario": run.scenario.name,
            "host": self.profile.label,
            "skill": shown(self.skill.folder),
            "explore": SCHEDULES,
        }
        command = ["pytest", *(f"--agentteams-{key}={value}" for key, value in options.items())]
        return SkillFinding(
            "scenario-lost",
            Severity.ERROR,
            *self._place(held[departures[-1]] if departures else None),
            f"{team} loses the scenario {run.scenario.name}: {_reason(run)}",
            CHECKS["scenario-lost"].fix,
            details=(f"to see the run: {shlex.join(command)}",),
        )

    def _broken(self, practice: str, change: Break) -> SkillFinding:
        skill, (how, old, new) = self.skill, change
        details = [f"old: {old.text}", f"new: {new.text if new else '(nothing like it)'}"]
        if new is None or (new.file, new.under) != (old.file, old.under):
            details.append(f"was under: {_trail(old.file, old.under)}")
            details += [f"now under: {_trail(new.file, new.under)}"] if new else []
        if how == "moved":
            details.append(f"to accept every move: {accepting_moves(skill.folder)}")
        elif new:
            details.append(f"to accept: {accepting(skill.folder, practice, new, skill.passages)}")
        else:
            details.append(f"to pin another: {pin_command(skill.folder, practice, 'QUOTE')}")
        return SkillFinding(
            "pin-broken",
            Severity.ERROR,
            *self._place(new or skill.near(old)),
            f"the passage pinned to {practice} was {how}; {self._cost(practice)}",
            CHECKS["pin-broken"].fix,
            details=tuple(details),
        )

    def _gap(self, practice: str) -> SkillFinding:
        return SkillFinding(
            "practice-unpinned",
            Severity.ERROR if self._strict else Severity.WARNING,
            *self._place(None),
            f"no passage is pinned to {practice}; {self._cost(practice)}",
            CHECKS["practice-unpinned"].fix,
            details=(
                f"the practice: {self.profile.practices[practice].does}",
                f"to pin it: {pin_command(self.skill.folder, practice, 'QUOTE')}",
            ),
        )

    def _cost(self, practice: str) -> str:
        if run := self.losses.get(practice):
            return f"without it the scenario {run.scenario.name} fails: {_reason(run)}"
        return f"no scenario on {self.profile.label} fails without it"

    def _place(self, passage: Passage | None) -> tuple[Path, int]:
        file, line = (passage.file, passage.lines.start) if passage else (MAIN, 1)
        return self.skill.folder / file, line


def _reason(run: Run) -> str:
    if run.out_of_steps:
        return f"the team was still moving after {count(run.steps, 'step')}"
    return headline(run.errors[0]) if run.errors else run.unmet[0]


def _trail(file: str, headings: Sequence[str]) -> str:
    return " > ".join((file, *headings))
