"""Plays a series of trials: from its cassette, or live in order to record."""

from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..hosts.profile import Profile
from ..scenario.loader import Scenario
from .cassette import Cassette, MisfitError, Recording, StaleError
from .client import in_real_time, live
from .evidence import ModelRun, Series, Trial
from .options import PLAY, CutOffError, ProviderError, TrialOptions
from .prepared import PreparedScenario, prepare
from .replies import Replies
from .skill import read_skill
from .trial import play_trial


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
    record = record and options.provider != PLAY
    skills = [read_skill(path) for path in options.skill]
    prepared, old_prepared = prepare(scenario, profile, options.role, skills), None
    if options.baseline:  # some hosts name a skill by its folder, and only the text should differ
        baseline = replace(read_skill(options.baseline), folder=skills[0].folder)
        old_prepared = prepare(scenario, profile, options.role, [baseline, *skills[1:]])
    series = _series(prepared, options, cassette, record)
    old_cassette = cassette.with_suffix(".baseline.json")
    old = _series(old_prepared, options, old_cassette, record) if old_prepared else None
    return ModelRun(options.model, " and ".join(options.role), series, old)


def _series(prepared: PreparedScenario, options: TrialOptions, path: Path, record: bool) -> Series:
    cassette = Cassette(path, options, prepared)
    trials = []
    for index in range(options.trials):
        try:
            trials.append(_replay(prepared, options, cassette, index, record))
            continue
        except StaleError:
            if not record:
                raise
        recording = Recording(seed=(options.seed or 0) + index)
        with live(options) as model:
            is_frozen = any(part.model for part in prepared.scenario.parts.values())
            replies = Replies(options, live=in_real_time(model) if is_frozen else model)
            trial, halt = play_trial(prepared, recording, replies)
        trials.append(replace(trial, is_live=True))
        if isinstance(halt, ProviderError):
            break
        recording.replies = replies.exchanges
        cassette.save(index, recording)
    return Series(prepared.skill, trials, options.trials, options.threshold or 1)


def _replay(
    prepared: PreparedScenario, options: TrialOptions, cassette: Cassette, index: int, record: bool
) -> Trial:
    recording = cassette.recording_of(index)
    if options.seed is not None and recording.seed != options.seed + index:
        raise cassette.stale(f"trial {index + 1} was recorded with another seed")
    try:
        trial, halt = play_trial(prepared, recording, Replies(options, recording.replies))
    except MisfitError as error:
        cause = "it was left unfinished, or a budget, a fake or the simulated host has changed"
        raise cassette.stale(f"in trial {index + 1}, {error}: {cause}") from None
    if record and isinstance(halt, CutOffError):  # format 1 kept such trials
        raise cassette.stale(str(halt))
    return trial
