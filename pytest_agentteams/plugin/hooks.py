"""Hooks and fixtures. They load in every pytest run, so they import the rest only on demand."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from . import options
from .summary import Summary

if TYPE_CHECKING:
    from ..audit import Audit
    from ..models.fake import FakeModel
    from ..scenario.run import Run
    from ..scenario.team import Team
    from .case import Case

CASE: pytest.StashKey[Case] = pytest.StashKey()
# Called when a test's body ends, so that a failure is the test's own and not its teardown's.
VERIFY: pytest.StashKey[Callable[[], None]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("agentteams", "agent-team scenarios")
    for name, declaration in options.OPTIONS.items():
        group.addoption(options.spelt(name), **declaration)


def pytest_configure(config: pytest.Config) -> None:
    for name, usage in options.MARKERS.items():
        config.addinivalue_line("markers", name + usage)
    config.pluginmanager.register(Summary(config), "agentteams-summary")
    if options.given(config):
        from .project import project_of

        project_of(config)  # here, so that a bad option is reported before any worker starts


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith((".scenario.yaml", ".scenario.yml")):
        return None
    from .collect import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "agentteams_host" in metafunc.fixturenames:
        hosts = (mark.kwargs.get("host") for mark in metafunc.definition.iter_markers("agentteams"))
        if isinstance(labels := next(filter(None, hosts), None), list | tuple):
            metafunc.parametrize("agentteams_host", labels)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """Judge a Python test's teams when its body ends."""
    __tracebackhide__ = True
    try:
        yield
    except BaseException:
        if CASE in item.stash:
            item.stash[CASE].abandon()
        raise
    finally:
        if VERIFY in item.stash:
            item.stash[VERIFY]()
    is_marked = any(mark.name in options.TEAM_MARKERS for mark in item.iter_markers())
    if CASE in item.stash or (is_marked and isinstance(item, pytest.Function)):
        _case(item, None).conclude()


def _case(item: pytest.Item, host: str | None) -> Case:
    from .case import Case

    if CASE not in item.stash:
        item.stash[CASE] = Case(item, host)
        item.addfinalizer(lambda: item.stash.__delitem__(CASE))  # or the session keeps every run
    return item.stash[CASE]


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
    from .wire_fake import fake_for

    yield from fake_for(request, monkeypatch)
