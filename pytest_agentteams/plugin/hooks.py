"""Hooks and fixtures. They load in every pytest run, so they import the rest only on demand."""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from . import options, records
from .summary import Summary, check_report_paths

if TYPE_CHECKING:
    from ..audit import Audit
    from ..models.fake import FakeModel
    from ..scenario.run import Run
    from ..scenario.team import Team
    from .case import Case

_FOLDERS_AT_A_GLANCE = 100
_CASE: pytest.StashKey[Case] = pytest.StashKey()
# Called when a test's body ends, so that a failure is the test's own and not its teardown's.
_VERIFY: pytest.StashKey[Callable[[], None]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("agentteams", "agent-team scenarios")
    for name, declaration in options.OPTIONS.items():
        group.addoption(options.spelt(name), **declaration)


def pytest_configure(config: pytest.Config) -> None:
    for name, usage in options.MARKERS.items():
        config.addinivalue_line("markers", name + usage)
    if hasattr(config, "workerinput"):  # xdist sends a worker's output to the controller at the end
        vars(config)["workeroutput"]["agentteams"] = config.stash.setdefault(records.LEFT_OUT, [])
    else:
        config.pluginmanager.register(Summary(config), "agentteams-summary")
    if options.given(config):  # here, so that a bad option is reported before any worker starts
        from .context import as_usage_error, context_of

        options.refuse_repeats(config)
        with as_usage_error():
            check_report_paths(config)
            context_of(config).settings_for(config.rootpath)
        _start_selecting(config)


def _start_selecting(config: pytest.Config) -> None:
    from .selection import selection_of

    selection_of(config)


@pytest.hookimpl(tryfirst=True)
def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> None:
    """pytest enters no hidden folder, but skills live in them, with scenarios beside them."""
    name = collection_path.name
    if not name.startswith(".") or name in (".git", ".tox") or not collection_path.is_dir():
        return
    here = config.invocation_params.dir
    searched = (os.path.normpath(here / argument) for argument in config.args)
    if not any(map(collection_path.is_relative_to, searched)):  # it only lies on the way to one
        return
    if any(os.path.lexists(collection_path / mark) for mark in ("pyvenv.cfg", "CACHEDIR.TAG")):
        return
    if _is_plainly_without_ours(collection_path):
        return
    from ..skills.files.walk import walk

    if any(options.is_our_file(path.name) for path in walk(collection_path, collection_path).files):
        _start_selecting(config)


def _is_plainly_without_ours(folder: Path) -> bool:
    """Most hidden folders are small, and a glance is cheaper than importing the proper walk."""
    for number, (_, _, names) in enumerate(os.walk(folder)):
        if number > _FOLDERS_AT_A_GLANCE or any(map(options.is_our_file, names)):
            return False
    return True


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not options.is_our_file(file_path.name):
        return None
    from .collect import ScenarioFile

    _start_selecting(parent.config)
    return ScenarioFile.from_parent(parent, path=file_path)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A test for each host that a marker lists. `team` is one host, so the option can list too."""
    if "agentteams_host" not in metafunc.fixturenames:
        return
    marks = list(metafunc.definition.iter_markers("agentteams"))
    labels = next((mark.kwargs["host"] for mark in marks if mark.kwargs.get("host")), None)
    chosen = list(dict.fromkeys(metafunc.config.option.agentteams_host or ()))
    has_scenario = any(mark.args or "scenario" in mark.kwargs for mark in marks)
    if not labels and not has_scenario and len(chosen) > 1 and "team" in metafunc.fixturenames:
        labels = chosen
    if isinstance(labels, list | tuple):
        metafunc.parametrize("agentteams_host", labels)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Judge a Python test's teams when its body ends."""
    __tracebackhide__ = True
    try:
        yield
    except BaseException:
        if _CASE in item.stash:
            item.stash[_CASE].abandon()
        raise
    finally:
        if _VERIFY in item.stash:
            item.stash[_VERIFY]()
    is_marked = any(mark.name in options.TEAM_MARKERS for mark in item.iter_markers())
    if _CASE in item.stash or (is_marked and isinstance(item, pytest.Function)):
        _case(item, None).conclude()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if _is_ours(item):
        vars(report)["agentteams"] = records.take(item)
    return report


def _is_ours(item: pytest.Item) -> bool:
    """`team` and `fake_model` count only once made: a project may have its own by those names."""
    if records.RUNS in item.stash or _CASE in item.stash or _VERIFY in item.stash:
        return True
    if not {"team_run", "team_audit"}.isdisjoint(getattr(item, "fixturenames", ())):
        return True
    return any(mark.name in options.MARKERS for mark in item.iter_markers())


def _case(item: pytest.Item, host: str | None) -> Case:
    from .case import Case

    if _CASE not in item.stash:
        item.stash[_CASE] = Case(item, host)
        item.addfinalizer(lambda: item.stash.__delitem__(_CASE))  # or the session keeps every run
    return item.stash[_CASE]


@pytest.fixture
def agentteams_host() -> str | None:
    """The host that this test was parametrised with, if it was."""
    return None


@pytest.fixture
def team(request: pytest.FixtureRequest, agentteams_host: str | None) -> Team:
    """A host to drive by hand. The rules judge it when the test ends."""
    return _case(request.node, agentteams_host).new_team()


@pytest.fixture
def team_run(request: pytest.FixtureRequest, agentteams_host: str | None) -> Callable[..., Run]:
    """Plays a scenario: `team_run(name, lead=..., limits=...)`. The test fails if the run does."""
    return _case(request.node, agentteams_host).run


@pytest.fixture
def team_audit(request: pytest.FixtureRequest) -> Callable[..., list[Audit]]:
    """Audits saved logs: `team_audit(path, styles=...)`. The test fails if a team does."""
    return _case(request.node, None).audit


@pytest.fixture
def fake_model(
    request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> Iterator[FakeModel]:
    """Answers the OpenAI and Anthropic SDKs from scripts. A request that none matches fails."""
    if not find_spec("respx"):
        pytest.fail("fake_model needs respx: pip install respx", pytrace=False)
    from .wire_fake import fake_for, verify

    with fake_for(request.node) as fake:
        request.node.stash[_VERIFY] = lambda: verify(fake)
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake
    verify(fake)
    for number in fake.unused_scripts:
        message = f"script {number} of fake_model answered no request"
        records.leave_out_of_test(request.node, "script", message, "warning")
    if request.config.option.agentteams_explore:
        message = "a test with fake_model runs once, and is not explored"
        records.leave_out_of_test(request.node, "schedules", message, "note")
