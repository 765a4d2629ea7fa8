"""The end of a session: its account of omissions, its reports and its lines in the terminal."""

from __future__ import annotations

import sys
from collections.abc import Generator
from functools import cached_property
from io import TextIOWrapper
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pytest
from _pytest.junitxml import xml_key

from . import options
from .records import LEFT_OUT

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter

    from ..omissions import Omission
    from .outcomes import Outcome

ACCOUNT_TEST = "agentteams::left-out"
_ACCOUNT_PLACE = ("agentteams", None, "left-out")
_RAISING = ("strict", "surrogateescape")  # the error handlers with which a stream can fail


class Summary:
    """The pytest plugin that gathers results. Under xdist only the controller has one."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._tests: dict[str, Outcome] = {}
        self._collection = config.stash.setdefault(LEFT_OUT, [])
        self._is_whole = False
        self._problem: str | None = None
        self._runs_tests = not (config.option.collectonly or config.getoption("setuponly", False))

    @property
    def _outcomes(self) -> list[Outcome]:
        return [test for _, test in sorted(self._tests.items()) if test.is_over]

    @cached_property
    def _left_out(self) -> list[Omission]:
        if not (self._tests or self._collection or options.given(self._config)):
            return []
        from .account import account

        return account(self._config, self._outcomes, self._collection, self._is_whole)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and options.is_our_file(report.nodeid):
            self._start(report.nodeid).add(report)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "setup" and hasattr(report, "agentteams"):
            self._start(report.nodeid)  # afresh, if a plugin runs the test again
        if report.nodeid in self._tests or hasattr(report, "agentteams"):
            (self._tests.get(report.nodeid) or self._start(report.nodeid)).add(report)

    def _start(self, test: str) -> Outcome:
        from .outcomes import Outcome

        self._tests[test] = Outcome(test)
        return self._tests[test]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Under xdist it is the workers that collect."""
        self._collection += getattr(node, "workeroutput", {}).get("agentteams", ())

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        result = yield
        if self._runs_tests:
            self._is_whole = True
            strict = self._config.option.agentteams_strict
            if failing := [str(entry) for entry in self._left_out if entry.fails(strict=strict)]:
                self._fail(session, "\n".join(failing))
            elif last_failures := self._config.pluginmanager.get_plugin("lfplugin"):
                # Only `--lf` is told of a pass, or it would remember an earlier failure for ever.
                last_failures.pytest_runtest_logreport(report=_passing("call"))
        return result

    def _fail(self, session: pytest.Session, text: str) -> None:
        """Report one more test, so that the exit status, JUnit and other plugins all agree."""
        hook = self._config.hook
        session.testscollected += 1
        self._start(ACCOUNT_TEST)
        hook.pytest_runtest_logstart(nodeid=ACCOUNT_TEST, location=_ACCOUNT_PLACE)
        failure = _passing("call")
        failure.outcome, failure.longrepr = "failed", text
        for report in (_passing("setup"), failure, _passing("teardown")):
            hook.pytest_runtest_logreport(report=report)
        hook.pytest_runtest_logfinish(nodeid=ACCOUNT_TEST, location=_ACCOUNT_PLACE)

    @pytest.hookimpl(tryfirst=True)  # before JUnit is written
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not (self._tests or self._left_out or options.given(self._config)):
            return
        if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors in _RAISING:
            # Or for one character that a code page lacks, pytest would escape a whole story.
            sys.stdout.reconfigure(errors="backslashreplace")
        if junit := self._config.stash.get(xml_key, None):
            for omission in self._left_out:
                junit.add_global_property("agentteams-left-out", str(omission))
        if self._runs_tests:
            self._write_reports(session)

    def _write_reports(self, session: pytest.Session) -> None:
        from ..errors import InputError
        from ..report.destination import write_report
        from .reports import as_html, as_json

        paths = report_paths(self._config)
        runs = (run for test in self._outcomes for run in test.played)
        is_replayed = session.testsfailed or any(run.get("replayed") for run in runs)
        try:
            for name, render in (("json", as_json), ("html", as_html)):
                if name in paths:
                    write_report(paths[name], render(self._outcomes, self._left_out))
            if self._config.option.agentteams_replay and not is_replayed:
                raise InputError("the replay token is for none of these scenarios and hosts")
        except InputError as error:
            self._problem = str(error)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter) -> None:
        if self._problem:
            terminalreporter.line(f"ERROR: {self._problem}", red=True)
        if not (self._tests or self._left_out):
            return
        from .tally import tally

        is_verbose = self._config.option.verbose > 0
        if lines := list(tally(self._outcomes, self._left_out, in_full=is_verbose)):
            terminalreporter.section("agentteams")
            for line in lines:
                terminalreporter.line(line)


def _passing(phase: Literal["setup", "call", "teardown"]) -> pytest.TestReport:
    return pytest.TestReport(ACCOUNT_TEST, _ACCOUNT_PLACE, {}, "passed", None, phase)


def report_paths(config: pytest.Config) -> dict[str, Path]:
    """Where each report that was asked for goes, by its format."""
    from ..files import expand_home

    given = options.given(config)
    here = config.invocation_params.dir
    return {name: here / expand_home(given[name]) for name in ("json", "html") if name in given}


def check_report_paths(config: pytest.Config) -> None:
    """Refuse now, and not after the tests have run."""
    from ..errors import InputError
    from ..report.destination import check_destination

    paths = list(report_paths(config).values())
    for path in paths:
        check_destination(path)
    if junit := config.getoption("xmlpath", None):
        paths.append(config.invocation_params.dir / junit)
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("two reports would go to one file; give each its own", paths[0])
