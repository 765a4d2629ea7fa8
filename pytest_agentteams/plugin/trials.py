"""Real models under pytest: who plays which role, and where the cassettes are."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ..errors import InputError
from ..hosts.profile import Profile
from ..scenario.loader import Scenario
from ..scenario.run import Run
from ..yamlfile import Document
from . import options
from .options import MODEL_MARKER
from .records import skip

if TYPE_CHECKING:
    from ..models.options import TrialOptions

_RUNS = pytest.StashKey[Iterator[int]]()


def check_model_options(config: pytest.Config) -> None:
    if config.option.agentteams_explore or config.option.agentteams_replay:
        raise InputError("a real model plays trials; it cannot explore or replay schedules")
    _trial_options(config, {}, config.rootpath)


def wants_model(item: pytest.Item) -> bool:
    return bool(item.config.option.agentteams_model or item.get_closest_marker(MODEL_MARKER))


def play_trials(
    item: pytest.Item, scenario: Scenario, profile: Profile, threshold: float | None = None
) -> Run:
    """`threshold` is the scenario's own. A marker overrides it, and the command line a marker."""
    from ..models.prepared import is_scripted, why_not
    from ..models.series import run_trials

    keys: dict[str, Any] = {"threshold": threshold}
    marks = list(item.iter_markers(MODEL_MARKER))
    for mark in reversed(marks):  # so that the nearest wins
        if len(mark.args) > 1:
            raise InputError(f"{MODEL_MARKER} takes one model, and then keywords such as skill=")
        keys |= dict(zip(["model"], mark.args, strict=False)) | dict(mark.kwargs)
    trial_options = _trial_options(item.config, keys, item.path.parent)
    if not marks:  # the option is for whichever scenarios suit it
        for role in trial_options.role:
            problem = why_not(scenario, role)
            if problem:
                skip(item, problem)
            if is_scripted(scenario, role):
                skip(item, f"the scenario scripts the part of {role}")
    cassette = _cassette_path(item, profile, trial_options)
    record = item.config.option.agentteams_record
    return run_trials(scenario, profile, trial_options, cassette, record=record)


def _trial_options(config: pytest.Config, keys: Mapping[str, Any], base: Path) -> "TrialOptions":
    """Paths among the `keys` are relative to `base`."""
    from ..models.options import TrialOptions

    names = ("skill", "seed", *options.TRIALS)
    given = {name: value for name, value in options.given(config).items() if name in names}
    trial_options = TrialOptions.parse(Document({**keys, **given}))

    def placed(key: str, path: Path) -> Path:
        return (config.invocation_params.dir if key in given else base) / path

    skill = tuple(placed("skill", path) for path in trial_options.skill)
    baseline = trial_options.baseline and placed("baseline", trial_options.baseline)
    return trial_options.model_copy(update={"skill": skill, "baseline": baseline})


def _cassette_path(item: pytest.Item, profile: Profile, trial_options: "TrialOptions") -> Path:
    """The cassettes of a test's runs after its first are numbered."""
    from ..models.cassette import cassette_path

    config = item.config
    given = config.option.agentteams_cassettes
    root = config.invocation_params.dir / given if given else config.rootpath / "cassettes"
    file, _, test = item.nodeid.partition("::")
    test = test.removesuffix(f"[{profile.label}]")
    number = next(item.stash.setdefault(_RUNS, count(1)))
    suffix = f".{number}" if number > 1 else ""
    return cassette_path(root, file, test, profile.label, trial_options, suffix)
