"""Real models under pytest: who plays which role, and where the cassettes are."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from itertools import count
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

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

MAX_NAME = 150  # characters of a cassette's name, which a file system has to take
_RUNS = pytest.StashKey[Iterator[int]]()


def check_model_options(config: pytest.Config) -> None:
    from ..models.client import sdk_of

    if config.option.agentteams_explore or config.option.agentteams_replay:
        raise InputError("a real model plays trials; it cannot explore or replay schedules")
    sdk_of(_trial_options(config, {}, config.rootpath).provider)


def wants_model(item: pytest.Item) -> bool:
    return bool(item.config.option.agentteams_model or item.get_closest_marker(MODEL_MARKER))


def play_trials(
    item: pytest.Item, scenario: Scenario, profile: Profile, threshold: float | None = None
) -> Run:
    """`threshold` is the scenario's own. A marker overrides it, and the command line a marker."""
    from ..models.prepared import is_scripted, why_not
    from ..models.trials import run_trials

    keys: dict[str, Any] = {"threshold": threshold}
    marks = list(item.iter_markers(MODEL_MARKER))
    for mark in reversed(marks):  # so that the nearest wins
        if len(mark.args) > 1:
            raise InputError(f"{MODEL_MARKER} takes one model, and then keywords such as skill=")
        keys |= dict(zip(["model"], mark.args, strict=False)) | dict(mark.kwargs)
    trial_options = _trial_options(item.config, keys, item.path.parent)
    if not marks:  # the option is for whichever scenarios suit it
        if problem := why_not(scenario, trial_options.role):
            skip(item, problem)
        if is_scripted(scenario, trial_options.role):
            skip(item, f"the scenario scripts the part of {trial_options.role}")
    cassette = _cassette_path(item, profile, trial_options)
    record = item.config.option.agentteams_record
    return run_trials(scenario, profile, trial_options, cassette, record=record)


def _trial_options(config: pytest.Config, keys: Mapping[str, Any], base: Path) -> "TrialOptions":
    """Paths among the `keys` are relative to `base`."""
    from ..models.options import TrialOptions

    names = ("skill", *options.TRIALS)
    given = {name: value for name, value in options.given(config).items() if name in names}
    trial_options = TrialOptions.parse(Document({**keys, **given}))

    def placed(key: str, path: Path) -> Path:
        return (config.invocation_params.dir if key in given else base) / path

    skill = tuple(placed("skill", path) for path in trial_options.skill)
    baseline = trial_options.baseline and placed("baseline", trial_options.baseline)
    return trial_options.model_copy(update={"skill": skill, "baseline": baseline})


def _cassette_path(item: pytest.Item, profile: Profile, trial_options: "TrialOptions") -> Path:
    """MODEL/the test's file/the test's name.HOST.ROLE.json, numbered after a test's first run."""
    config = item.config
    given = config.option.agentteams_cassettes
    root = config.invocation_params.dir / given if given else config.rootpath / "cassettes"
    file, _, test = item.nodeid.partition("::")
    folders = [part for part in PurePath(file).parts if part not in ("/", "..")]
    number = next(item.stash.setdefault(_RUNS, count(1)))
    name = f"{test.removesuffix(f'[{profile.label}]')}.{profile.label}.{trial_options.role}"
    name += f".{number}" if number > 1 else ""
    model = trial_options.model.replace(":", "-", 1)
    return root.joinpath(*map(_file_name, [model, *folders]), f"{_file_name(name)}.json")


def _file_name(text: str) -> str:
    name = quote(text, safe="[]@=,")
    if len(name) <= MAX_NAME:
        return name
    return f"{name[:MAX_NAME]}-{sha256(name.encode()).hexdigest()[:12]}"
