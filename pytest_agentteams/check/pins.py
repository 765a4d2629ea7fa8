"""Adds the evidence `policy` to what `agentteams check` has found in a skill's text."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..hosts import find_host
from ..hosts.profile import Profile
from ..pins.pinfile import PinFile
from ..pins.result import PinResult
from ..pins.runs import RunCache
from ..pins.skill import PinnedSkill
from ..project.discovery import Discovery
from ..skills.skill import Skill
from .results import SkillResult


class PinChecker:
    """Plays pinned skills. Those that teach alike share their runs."""

    def __init__(self, discovery: Discovery) -> None:
        self._shared = RunCache(discovery)

    def add(self, skill: Skill, pins: PinFile, results: list[SkillResult]) -> None:
        """If none of the results' hosts can be simulated, the pins are held to their own host."""
        pinned = PinnedSkill.of(skill, pins)
        simulated = list(_simulated(results, pinned))
        if not simulated:
            own = find_host(pinned.host)
            results.append(SkillResult(skill.path, own.label, files=len(skill.pages)))
            simulated = [(results[-1], own)]
        for result, profile in simulated:
            pin_result = PinResult(pinned, profile, self._shared)
            result.evidence.append("policy")
            result.findings += [*pin_result.findings, *pin_result.lost_scenarios()]
            result.pins, result.runs = pin_result.record(), pin_result.run_records()
            result.unplayed = pin_result.unplayed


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
