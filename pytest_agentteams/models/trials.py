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
from ..wire.skill import SkillFolder
from .cassette import Cassette, StaleError
from .casting import Casting, HaltError, ProviderError
from .client import in_real_time, live, offline
from .evidence import ModelRun, Series, Trial
from .player import Player
from .stage import Stage, prepare


def run_trials(
    scenario: Scenario, profile: Profile, casting: Casting, cassette: Path, *, record: bool = False
) -> ModelRun:
    """Only `record` lets the model be called, and then only for trials that the cassette lacks."""
    if casting.baseline and not casting.skill:
        raise InputError("a baseline needs a skill to be compared with")
    skills = [SkillFolder.read(path) for path in casting.skill]
    stage, old_stage = prepare(scenario, profile, casting.role, skills), None
    if casting.baseline:  # some hosts name a skill by its folder, and only the text should differ
        baseline = replace(SkillFolder.read(casting.baseline), folder=skills[0].folder)
        old_stage = prepare(scenario, profile, casting.role, [baseline, *skills[1:]])
    series = _series(stage, casting, cassette, record)
    old_cassette = cassette.with_suffix(".baseline.json")
    old = _series(old_stage, casting, old_cassette, record) if old_stage else None
    return ModelRun(casting.model, casting.role, series, old)


def _series(stage: Stage, casting: Casting, path: Path, record: bool) -> Series:
    cassette = Cassette(path, casting, stage)
    trials = []
    for index in range(casting.trials):
        try:
            trials.append(_replay(stage, casting, cassette, index))
            continue
        except StaleError:
            if not record:
                raise
        with live(casting) as complete:
            is_frozen = any(part.model for part in stage.scenario.parts.values())
            player = Player(stage, casting, in_real_time(complete) if is_frozen else complete)
            trial, halt = _play(stage, player)
        trials.append(replace(trial, is_live=True))
        if isinstance(halt, ProviderError):
            break
        cassette.save(index, player.exchanges)
    return Series(stage.skill, trials, casting.trials, casting.threshold or 1)


def _replay(stage: Stage, casting: Casting, cassette: Cassette, index: int) -> Trial:
    tape = cassette.tape(index)
    with offline(casting, tape) as complete:
        trial, _ = _play(stage, Player(stage, casting, complete))
    tape.check(is_over=trial.halt is None)
    return trial


def _play(stage: Stage, player: Player) -> tuple[Trial, HaltError | None]:
    """The model stands in for the reference part. As a Python fake it would get a frozen clock."""
    scenario, profile = stage.scenario, stage.profile
    hosts: list[Host] = []

    def build(setup: Setup, choose: Chooser) -> Host:
        hosts.append(profile.build(setup, choose))
        return hosts[-1]

    def part_of(plan: Plan, part: Part, me: Agent) -> Script[None]:
        return player.play(me) if me.name == stage.role else profile.reference(plan, part, me)

    try:
        run, halt = play(scenario, replace(profile, build=build, reference=part_of)), None
    except HaltError as error:
        run, halt = Run(scenario, profile, hosts[-1], out_of_steps=True), error
    if halt is None and run.out_of_steps:
        halt = HaltError(f"the team was still moving after {run.steps:,} steps")
    if halt is None and not player.exchanges:
        raise InputError(f"{stage.role} never gets a turn in {scenario.name}")
    run.profile = profile
    loaded = ((one.actor, one.name) for one in run.events if isinstance(one, SkillLoaded))
    if stage.skill_to_load and (stage.role, stage.skill_to_load) not in loaded:
        run.broken.append(f"{stage.role} never loaded the skill {stage.skill}")
    reason = str(halt) if halt else None
    return Trial(run, hosts[-1], len(player.exchanges), player.usage, reason), halt
