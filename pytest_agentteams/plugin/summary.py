"""Gathers the runs of a session, from any worker, and says what they did and did not test."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

from . import options

if TYPE_CHECKING:
    from _pytest.terminal import TerminalReporter


class Summary:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._by_test: dict[str, list[dict[str, Any]]] = {}
        self._skills: dict[tuple[str, str], dict[str, Any]] = {}  # by path and host
        self._problem: str | None = None

    @property
    def _runs(self) -> list[dict[str, Any]]:
        return [run for _, runs in sorted(self._by_test.items()) for run in runs]

    @property
    def _gated(self) -> list[dict[str, Any]]:
        return [skill for _, skill in sorted(self._skills.items())]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        skills = getattr(report, "agentteams_skills", ())
        for skill in skills:
            gathered = self._skills.setdefault((skill["path"], skill["host"]), skill | {"runs": 0})
            gathered["runs"] += skill["runs"]
        if runs := getattr(report, "agentteams", None):
            self._by_test[report.nodeid] = [run | {"test": report.nodeid} for run in runs]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        option = self._config.option
        is_asked = option.agentteams_json or option.agentteams_html or option.agentteams_replay
        if not is_asked or option.collectonly or hasattr(self._config, "workerinput"):
            return
        from ..errors import InputError

        try:
            self._write_reports()
            is_replayed = session.testsfailed or any(run.get("replayed") for run in self._runs)
            if option.agentteams_replay and not is_replayed:
                raise InputError("the replay token is for none of these scenarios and hosts")
        except InputError as error:
            self._problem = str(error)
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def _write_reports(self) -> None:
        from ..files import write_text

        option, here = self._config.option, self._config.invocation_params.dir
        timelines = [run.pop("timeline") for run in self._runs if "timeline" in run]
        if option.agentteams_json:
            from ..report.data import as_json

            write_text(here / option.agentteams_json, as_json(self._runs, self._gated))
        if option.agentteams_html:
            from ..report.html import render_page

            write_text(here / option.agentteams_html, render_page(timelines))

    def pytest_terminal_summary(self, terminalreporter: TerminalReporter, exitstatus: int) -> None:
        if self._problem:
            terminalreporter.line(f"ERROR: {self._problem}", red=True)
        if self._runs or self._skills:
            from .tally import tally

            terminalreporter.section("agentteams")
            for line in tally(self._runs, self._gated):
                terminalreporter.line(line)
        if exitstatus == pytest.ExitCode.OK and not self._config.option.collectonly:
            for line in self._idle_options():
                terminalreporter.line(line, yellow=True)

    def _idle_options(self) -> Iterator[str]:
        """Markers can put any of them to use, so that is known only at the end."""
        given, runs = options.given(self._config), self._runs
        for names, was_used, why in (
            (options.SEARCH, any(run.get("explored") for run in runs), "nothing was explored"),
            (options.MODEL, any("model" in run for run in runs), "no real model played"),
            (["strict"], self._skills, "no pinned skill played"),
        ):
            if not was_used and (idle := [options.spelt(one) for one in names if one in given]):
                yield f"{' and '.join(idle)} had no effect: {why}."
