"""The reference team, with the practices that some skills' pins give it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace

from ..core.chooser import first
from ..core.events import LEAD
from ..core.faults import NO_FAULTS
from ..errors import InputError
from ..explore.schedule import Runner
from ..explore.search import explore
from ..extensions import extensions
from ..hosts.profile import Profile
from ..policy.cast import Part
from ..policy.practices import switch
from ..rules.base import Finding, Severity
from ..scenario.library import in_library
from ..scenario.loader import Scenario
from ..scenario.run import Run
from ..scenario.usercode import SimulatedTime
from ..scenario.verdict import Verdict
from .skill import PinnedSkill

SCHEDULES = 10  # of each scenario
SCHEDULES_WITH_FAULTS = 40  # see `PinnedTeam.schedules`
FAULT_NOT_SURVIVED = "fault-not-survived"


class PinnedTeam:
    """The reference team, plus the alternatives that are pinned, minus each broken pin's practice.

    A practice with no pin stays on. Several skills make one team, and every pin has to hold.
    """

    def __init__(self, skills: Sequence[PinnedSkill], profile: Profile) -> None:
        self.skills = skills
        self.profile = profile
        self._known = known = profile.practices
        self.pinned = frozenset(name for skill in skills for name in skill.pins if name in known)
        if not self.pinned:
            raise InputError(f"none of its pins is a practice on {profile.label}", skills[0].folder)
        self.broken = self.pinned & {name for skill in skills for name in skill.broken}
        self.roles = frozenset(known[name].role for name in self.pinned)
        self._reference = frozenset(name for name, practice in known.items() if practice.default)
        self.intended = self.practices(without=())  # what it plays while every pin holds

    @property
    def key(self) -> Hashable:
        """Equal for teams that play alike, and are asked for the same pins."""
        replaced = {self._known[name].replaces for name in self.pinned}
        optional = frozenset(name for name in self.pinned if self._known[name].optional)
        return self.profile.label, self.roles, self.intended, self.pinned & replaced, optional

    def practices(self, without: Iterable[str]) -> frozenset[str]:
        """A lost alternative brings back what it replaced only if that is pinned too."""
        lost = set(without)
        untaught = {self._known[name].replaces or name for name in lost} - self.pinned
        alternatives = self.pinned - self._reference - lost
        return switch(self._reference, alternatives, lost | untaught, self._known)

    def plays_in(self, scenario: Scenario) -> bool:
        members = {LEAD, *(job.by for job in scenario.plan.jobs.values())}
        return bool(scenario.spec.plan) and any(self._plays(scenario, name) for name in members)

    def _plays(self, scenario: Scenario, member: str) -> bool:
        """A member stays as written if the scenario has it do what the skill does not teach."""
        if ("lead" if member == LEAD else "teammate") not in self.roles:
            return False
        part = scenario.parts.get(member, scenario.default_part)
        entry = scenario.spec.team.get(member)
        usual = scenario.default_part.practices
        added = (part.practices - usual).union(entry.on if entry else ())
        dropped = usual - part.practices
        is_at_fault = part.slips and scenario.expect.findings  # a slip that it does not get over
        return not (part.model or is_at_fault or added - self.intended or dropped & self.intended)

    def cast(self, scenario: Scenario, without: Iterable[str] | None = None) -> Scenario:
        """The scenario with this team in it, by default without the practices of broken pins."""
        practices = self.practices(self.broken if without is None else without)

        def recast(member: str, part: Part) -> Part:
            return replace(part, practices=practices) if self._plays(scenario, member) else part

        parts = {LEAD: scenario.default_part, **scenario.parts}
        expect = scenario.expect
        if practices != self._reference and _is_from_library(scenario):
            # Another team may never meet the trouble that the reference does, and that is no loss.
            relaxed = {"findings": (), "refusals": (), "may": expect.findings + expect.may}
            expect = expect.model_copy(update=relaxed)
        return replace(
            scenario,
            parts={name: recast(name, part) for name, part in parts.items()},
            default_part=recast("", scenario.default_part),
            expect=expect,
        )

    def schedules(self, scenario: Scenario) -> int:
        """The library has been searched with the reference team, and with no other.

        A search of it can then tell nothing about a skill, unless the project adds to the run.
        """
        if self.intended != self._reference or not _is_from_library(scenario):
            return SCHEDULES_WITH_FAULTS if scenario.faults.kinds else SCHEDULES
        has_own_levels = scenario.judge.levels.keys() - scenario.spec.rules.keys()
        is_added_to = has_own_levels or scenario.setup.plugins or extensions("rules")
        return SCHEDULES if is_added_to or self.profile.package else 1

    def play(
        self,
        scenario: Scenario,
        search: Callable[[Scenario], Run] | None = None,
        without: Iterable[str] | None = None,
    ) -> Run:
        """A scenario of the library that is lost only to an injected fault gives a warning.

        Hosts have defects that no wording survives, and a skill is not to blame for those.
        """
        search = search or (lambda cast: explore(cast, self.profile, self.schedules(cast)))
        cast = self.cast(scenario, without)
        run = search(cast)
        if run.verdict is not Verdict.FAIL or not cast.faults.kinds or not _is_from_library(cast):
            return run
        faultless = search(replace(cast, faults=NO_FAULTS))
        if faultless.verdict is not Verdict.PASS or not faultless.search or not run.errors:
            return run
        faults = " or ".join(fault.name for fault in cast.faults.kinds)
        error = run.errors[0]
        message = f"an injected {faults} can end in {error.rule}: {error.message}"
        warning = Finding(FAULT_NOT_SURVIVED, Severity.WARNING, error.actor, error.step, message)
        faultless.search.findings.append(warning)
        return faultless

    def exercised_by(self, scenario: Scenario, among: Iterable[str]) -> set[str]:
        """The practices without which the team would have done something else here."""
        usual = self.story(self.cast(scenario))
        return {
            name for name in among if self.story(self.cast(scenario, self.broken | {name})) != usual
        }

    def story(self, scenario: Scenario) -> object:
        """What the members do in the first schedule, to compare with another cast's."""
        with SimulatedTime() as time:
            return Runner(scenario, self.profile, time).play(first).story


def _is_from_library(scenario: Scenario) -> bool:
    return scenario.document.path is not None and in_library(scenario.document.path)
