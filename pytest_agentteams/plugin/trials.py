"""Real models under pytest: who plays which role, and where the cassettes are."""

from collections.abc import Iterator, Mapping, Sequence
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
from .context import context_of, show_now
from .options import MODEL_MARKER
from .records import skip

if TYPE_CHECKING:
    from ..models.options import TrialOptions

_RUNS = pytest.StashKey[Iterator[int]]()


def check_model_options(config: pytest.Config) -> None:
    if config.option.agentteams_explore:
        raise InputError("a real model plays trials, and cannot explore schedules")
    _trial_options(config, {}, config.rootpath)


def cost_of_session(config: pytest.Config, items: Sequence[pytest.Item]) -> list[str]:
    """The most that recording can take, if no cassette fits and each test plays one scenario."""
    from ..models.series import cost_of

    trial_options = _trial_options(config, {}, config.rootpath)
    fixtures = [getattr(item, "fixturenames", None) for item in items]
    tests = sum(names is None or "team_run" in names for names in fixtures)
    trials = tests * trial_options.trials * (2 if trial_options.baseline else 1)
    return [f"agentteams may record {cost_of(trials, trial_options)}"] if trials else []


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
        if mark.args:
            keys["model"] = mark.args[0]
        keys |= mark.kwargs
    trial_options = _trial_options(item.config, keys, item.path.parent)
    token = context_of(item.config).token
    if token and not token.is_for(scenario, profile):
        trial_options = trial_options.model_copy(update={"replay": None})
    if not marks:  # the option is for whichever scenarios suit it
        for role in trial_options.role:
            problem = why_not(scenario, role)
            if problem:
                skip(item, problem)
            if is_scripted(scenario, role) and not trial_options.replay:
                skip(item, f"the scenario scripts the part of {role}")
    cassette = _cassette_path(item, profile, trial_options)
    record = item.config.option.agentteams_record

    def announce(cost: str) -> None:
        show_now(item.config, f"{item.name}: {cost}")

    return run_trials(scenario, profile, trial_options, cassette, record=record, announce=announce)


def _trial_options(config: pytest.Config, keys: Mapping[str, Any], base: Path) -> "TrialOptions":
    """Paths among the `keys` are relative to `base`."""
    from ..models.options import TrialOptions

    names = ("skill", "seed", "replay", "program", *options.TRIALS)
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
