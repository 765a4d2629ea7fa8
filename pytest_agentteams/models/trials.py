"""Plays a scenario with a real model in one role: from its cassette, or live in order to record."""

from dataclasses import replace
from pathlib import Path

from ..core.agent import Agent, Script
from ..core.chooser import Chooser
from ..core.events import SkillLoaded
from ..core.host import Host, Setup
from ..errors import InputError
from ..hosts.profile import Profile
from ..policy.cast import Part
from ..policy.plan import Plan
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..scenario.run import Run
from .cassette import Cassette, StaleError
from .client import in_real_time, live, offline
from .evidence import ModelRun, Series, Trial
from .options import HaltError, ProviderError, TrialOptions
from .player import Player
from .prepared import PreparedScenario, prepare
from .skill import read_skill


def run_trials(
    scenario: Scenario,
    profile: Profile,
    options: TrialOptions,
    cassette: Path,
    *,
    record: bool = False,
) -> ModelRun:
    """Only `record` lets the model be called, and then only for trials that the cassette lacks."""
    if options.baseline and not options.skill:
        raise InputError("a baseline needs a skill to be compared with")
    skills = [read_skill(path) for path in options.skill]
    prepared, old_prepared = prepare(scenario, profile, options.role, skills), None
    if options.baseline:  # some hosts name a skill by its folder, and only the text should differ
        baseline = replace(read_skill(options.baseline), folder=skills[0].folder)
        old_prepared = prepare(scenario, profile, options.role, [baseline, *skills[1:]])
    series = _series(prepared, options, cassette, record)
    old_cassette = cassette.with_suffix(".baseline.json")
    old = _series(old_prepared, options, old_cassette, record) if old_prepared else None
    return ModelRun(options.model, options.role, series, old)


def _series(prepared: PreparedScenario, options: TrialOptions, path: Path, record: bool) -> Series:
    cassette = Cassette(path, options, prepared)
    trials = []
    for index in range(options.trials):
        try:
            trials.append(_replay(prepared, options, cassette, index))
            continue
        except StaleError:
            if not record:
                raise
        with live(options) as complete:
            is_frozen = any(part.model for part in prepared.scenario.parts.values())
            player = Player(prepared, options, in_real_time(complete) if is_frozen else complete)
            trial, halt = _play(prepared, player)
        trials.append(replace(trial, is_live=True))
        if isinstance(halt, ProviderError):
            break
        cassette.save(index, player.exchanges)
    return Series(prepared.skill, trials, options.trials, options.threshold or 1)


def _replay(
    prepared: PreparedScenario, options: TrialOptions, cassette: Cassette, index: int
) -> Trial:
    recorded = cassette.recording_of(index)
    with offline(options, recorded) as complete:
        trial, _ = _play(prepared, Player(prepared, options, complete))
    recorded.check(is_over=trial.halt is None)
    return trial


def _play(prepared: PreparedScenario, player: Player) -> tuple[Trial, HaltError | None]:
    """The model stands in for the reference part. As a Python fake it would get a frozen clock."""
    scenario, profile = prepared.scenario, prepared.profile
    hosts: list[Host] = []

    def build(setup: Setup, choose: Chooser) -> Host:
        hosts.append(profile.build(setup, choose))
        return hosts[-1]

    def part_of(plan: Plan, part: Part, me: Agent) -> Script[None]:
        return player.play(me) if me.name == prepared.role else profile.reference(plan, part, me)

    try:
        run, halt = play(scenario, replace(profile, build=build, reference=part_of)), None
    except HaltError as error:
        run, halt = Run(scenario, profile, hosts[-1], out_of_steps=True), error
    if halt is None and run.out_of_steps:
        halt = HaltError(f"the team was still moving after {run.steps:,} steps")
    if halt is None and not player.exchanges:
        raise InputError(f"{prepared.role} never gets a turn in {scenario.name}")
    run.profile = profile
    loaded = ((event.actor, event.name) for event in run.events if isinstance(event, SkillLoaded))
    if prepared.skill_to_load and (prepared.role, prepared.skill_to_load) not in loaded:
        run.broken.append(f"{prepared.role} never loaded the skill {prepared.skill}")
    reason = str(halt) if halt else None
    return Trial(run, hosts[-1], len(player.exchanges), player.usage, reason), halt
