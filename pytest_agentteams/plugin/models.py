"""Options, the marker and the fixture for models on the wire. It imports only on demand."""

from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from itertools import count
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import pytest

if TYPE_CHECKING:
    from ..hosts.profile import Profile
    from ..models.casting import Casting
    from ..models.fake import FakeModel
    from ..scenario.loader import Scenario
    from ..scenario.run import Run

MARKER = "agentteams_model"
MAX_NAME = 150  # characters of a cassette's name, which a file system has to take
_FAKE = pytest.StashKey["FakeModel"]()
_RUNS = pytest.StashKey[Iterator[int]]()
_OPTIONS = {
    "model": ("M", "give a role to openai:NAME or anthropic:NAME, replayed from its cassettes"),
    "role": ("NAME", "the member that the model plays (default lead)"),
    "baseline": ("DIR", "another version of the first --agentteams-skill, to compare it with"),
    "trials": ("N", "play each scenario N times with the model (default 1)"),
    "threshold": ("SHARE", "the share of trials that must pass, such as 0.8 (default 1)"),
    "base_url": ("URL", "the server of the model, if it is not the provider's own"),
    "max_calls": ("N", "the budget of model calls for a trial (default 100)"),
    "max_tokens": ("N", "the budget of tokens for a trial (default 500000)"),
    "reply_tokens": ("N", "the most tokens that one reply may have (default 8192)"),
}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("agentteams").addoption
    for name, (metavar, help) in _OPTIONS.items():
        add(f"--agentteams-{name.replace('_', '-')}", metavar=metavar, help=help)
    add(
        "--agentteams-record",
        action="store_true",
        help="call the model for trials that are missing from cassettes or out of date",
    )
    add(
        "--agentteams-cassettes",
        metavar="DIR",
        help="where cassettes are kept (default: cassettes, in the root directory)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        f"{MARKER}(model, **keys): give a role in this test's runs to a real model. "
        f"Keywords are skill, {', '.join(list(_OPTIONS)[1:])}.",
    )
    if config.option.agentteams_model is None:
        return
    from ..errors import InputError
    from ..models.client import sdk_of
    from ..report.text import printable

    if config.option.agentteams_explore or config.option.agentteams_replay:
        raise pytest.UsageError("a real model plays trials; it cannot explore or replay schedules")
    try:
        sdk_of(_casting(config, {}, config.rootpath).dialect)
    except InputError as error:
        raise pytest.UsageError(printable(error)) from None


def wants_model(item: pytest.Item) -> bool:
    return bool(item.config.option.agentteams_model or item.get_closest_marker(MARKER))


def conduct_trials(
    item: pytest.Item, scenario: "Scenario", profile: "Profile", threshold: float | None = None
) -> "Run":
    """`threshold` is the scenario's own. A marker overrides it, and the command line a marker."""
    from ..errors import InputError
    from ..models.stage import is_scripted, why_not
    from ..models.trials import run_trials

    keys: dict[str, Any] = {"threshold": threshold}
    marks = list(item.iter_markers(MARKER))
    for mark in reversed(marks):  # so that the nearest wins
        if len(mark.args) > 1:
            raise InputError(f"{MARKER} takes one model, and then keywords such as skill=")
        keys |= dict(zip(["model"], mark.args, strict=False)) | dict(mark.kwargs)
    casting = _casting(item.config, keys, item.path.parent)
    if not marks:  # the option is for whichever scenarios suit it
        if problem := why_not(scenario, casting.role):
            pytest.skip(problem)
        if is_scripted(scenario, casting.role):
            pytest.skip(f"the scenario scripts the part of {casting.role}")
    cassette = _cassette_path(item, profile, casting)
    record = item.config.option.agentteams_record
    return run_trials(scenario, profile, casting, cassette, record=record)


def _casting(config: pytest.Config, keys: Mapping[str, Any], base: Path) -> "Casting":
    """Paths among the `keys` are relative to `base`."""
    from ..models.casting import Casting
    from ..yamlfile import Document

    options = {name: config.getoption(f"agentteams_{name}") for name in ("skill", *_OPTIONS)}
    given = {name: value for name, value in options.items() if value not in (None, [])}
    casting = Casting.parse(Document({**keys, **given}))

    def placed(key: str, path: Path) -> Path:
        return (config.invocation_params.dir if key in given else base) / path

    skill = tuple(placed("skill", path) for path in casting.skill)
    baseline = casting.baseline and placed("baseline", casting.baseline)
    return casting.model_copy(update={"skill": skill, "baseline": baseline})


def _cassette_path(item: pytest.Item, profile: "Profile", casting: "Casting") -> Path:
    """MODEL/the test's file/the test's name.HOST.ROLE.json, numbered after a test's first run."""
    config = item.config
    given = config.option.agentteams_cassettes
    root = config.invocation_params.dir / given if given else config.rootpath / "cassettes"
    file, _, test = item.nodeid.partition("::")
    folders = [part for part in PurePath(file).parts if part not in ("/", "..")]
    number = next(item.stash.setdefault(_RUNS, count(1)))
    name = f"{test.removesuffix(f'[{profile.label}]')}.{profile.label}.{casting.role}"
    name += f".{number}" if number > 1 else ""
    model = casting.model.replace(":", "-", 1)
    return root.joinpath(*map(_file_name, [model, *folders]), f"{_file_name(name)}.json")


def _file_name(text: str) -> str:
    from hashlib import sha256

    name = quote(text, safe="[]@=,")
    if len(name) <= MAX_NAME:
        return name
    return f"{name[:MAX_NAME]}-{sha256(name.encode()).hexdigest()[:12]}"


@pytest.fixture
def fake_model(
    request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> Iterator["FakeModel"]:
    """Answers the OpenAI and Anthropic SDKs from scripts. A request that none matches fails."""
    if not find_spec("respx"):
        pytest.fail("fake_model needs respx: pip install respx", pytrace=False)
    from ..api import compose
    from ..models.fake import FakeModel
    from .project import project_of

    config = request.config

    def scenario_of(source: str | None, keys: Mapping[str, Any]) -> "Scenario":
        return compose(source, keys, request.path, config.rootpath, project_of(config).settings)

    with FakeModel(scenario_of) as fake:
        request.node.stash[_FAKE] = fake
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake
    _verify(fake)


def verify_fake(item: pytest.Item) -> None:
    """At the end of a test's body, so that a request that nothing matched fails the test itself."""
    if _FAKE in item.stash:
        _verify(item.stash[_FAKE])


def _verify(fake: "FakeModel") -> None:
    from ..errors import InputError
    from ..report.text import printable

    try:
        fake.verify()
    except InputError as error:
        raise pytest.fail.Exception(printable(f"fake_model: {error}"), pytrace=False) from None
