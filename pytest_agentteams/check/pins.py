"""Adds the evidence `policy` to what `agentteams check` has found in a skill's text."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..hosts import find_host
from ..hosts.profile import Profile
from ..pins.pinfile import PinFile
from ..pins.skill import PinnedSkill
from ..pins.stakes import SharedStakes
from ..pins.verdict import Standing
from ..skills.skill import Skill
from .results import SkillResult


class Policy:
    def __init__(self) -> None:
        self._shared = SharedStakes()

    def add(self, skill: Skill, pins: PinFile, results: list[SkillResult]) -> None:
        """If none of the results' hosts can be simulated, the pins are held to their own host."""
        pinned = PinnedSkill.of(skill, pins)
        simulated = list(_simulated(results, pinned))
        if not simulated:
            own = find_host(pinned.host)
            results.append(SkillResult(skill.path, own.label, files=len(skill.pages)))
            simulated = [(results[-1], own)]
        for result, profile in simulated:
            standing = Standing(pinned, profile, self._shared)
            result.evidence.append("policy")
            result.findings += [*standing.findings, *standing.lost_scenarios()]
            result.pins, result.runs = standing.record(), standing.run_records()
            result.unplayed = standing.unplayed


def _simulated(
    results: Sequence[SkillResult], skill: PinnedSkill
) -> Iterator[tuple[SkillResult, Profile]]:
    for result in results:
        try:
            profile = find_host(result.host or "")
        except InputError:  # there is a catalogue for it, and no more
            continue
        if profile.practices.keys() & skill.pins.keys():
            yield result, profile
