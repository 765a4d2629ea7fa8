"""Plays one scenario for one test, in the way that the session's options ask for."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial

import pytest

from ..errors import InputError
from ..hosts.profile import Profile
from ..models.evidence import ModelRun
from ..models.report import explain_trials, trials_record
from ..report.data import run_record
from ..report.terminal import explain_run
from ..scenario.library import in_library
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..scenario.run import Run
from ..text import printable
from .project import RECORDS, project_of
from .trials import conduct_trials, wants_model

PROGRESS_EVERY = 5  # seconds of CPU time, which is the one clock that users' Python leaves running


def conduct(
    item: pytest.Item,
    scenario: Scenario,
    profile: Profile,
    explore: int | None = None,
    seed: int | None = None,
) -> Run:
    """`explore` and `seed` are the test's own, which the command line overrides."""
    if wants_model(item):
        return conduct_trials(item, scenario, profile, scenario.expect.threshold)
    project, option = project_of(item.config), item.config.option
    token = project.token if project.token and project.token.is_for(scenario, profile) else None
    budget = explore if option.agentteams_explore is None else option.agentteams_explore
    profile = project.on_runtime(item, scenario, profile, with_faults=bool(token or budget))
    if token:
        from ..explore.search import replay

        return replay(scenario, profile, token)
    if budget is not None:
        from ..explore import search

        seed = seed if option.agentteams_seed is None else option.agentteams_seed
        return search.explore(scenario, profile, budget, seed or 0, _progress(item, budget))
    return play(scenario, profile)


def publish(item: pytest.Item, runs: Sequence[Run]) -> None:
    """Hand the runs to the session's reports."""
    for run in runs:
        record = run_record(run) | trials_record(run)
        if item.config.option.agentteams_html:
            from ..report.html import timeline_data

            record["timeline"] = timeline_data(
                run.scenario.name,
                run.profile.title,
                run.verdict,
                run.events,
                run.profile.catalogue,
                run.findings,
                run.unmet,
            )
        item.stash.setdefault(RECORDS, []).append(record)


def failure_text(item: pytest.Item, run: Run) -> str:
    if isinstance(run, ModelRun):
        return explain_trials(run)
    return explain_run(run, partial(_replay_lines, item))


def _replay_lines(item: pytest.Item, run: Run, token: str) -> Iterator[str]:
    command = ["pytest", _selector(item), *_setting(item, run), f"--agentteams-replay={token}"]
    yield printable(f"Replay: {shlex.join(command)}")
    if folder := item.config.option.agentteams_save:
        yield printable(_save(item, run, folder))


def _setting(item: pytest.Item, run: Run) -> Iterator[str]:
    """The options without which a replay would be of another team or host."""
    option = item.config.option
    if option.agentteams_host:
        yield f"--agentteams-host={option.agentteams_host}"
    yield from (f"--agentteams-skill={path}" for path in option.agentteams_skill or ())
    if run.profile.is_real:
        yield "--agentteams-runtime=real"
        yield from (f"--agentteams-patch={path}" for path in option.agentteams_patch or ())


def _selector(item: pytest.Item) -> str:
    if in_library(item.path):
        return f"--agentteams-scenario={item.name.partition('[')[0]}"
    path = os.path.relpath(item.path, item.config.invocation_params.dir)
    return (
        f"{path}::{item.nodeid.partition('::')[2]}" if isinstance(item, pytest.Function) else path
    )


def _save(item: pytest.Item, run: Run, folder: str) -> str:
    from ..explore.saving import save_as_steps

    config = item.config
    try:
        path = save_as_steps(
            run, config.invocation_params.dir / folder, project_of(config).settings
        )
    except InputError as error:
        return f"Not saved: {error}"
    return f"Saved: {path}"


def _progress(item: pytest.Item, budget: int) -> Callable[[int], None]:
    capture = item.config.pluginmanager.get_plugin("capturemanager")
    due = time.process_time() + PROGRESS_EVERY

    def show(done: int) -> None:
        nonlocal due
        if time.process_time() >= due:
            due += PROGRESS_EVERY
            with capture.global_and_fixture_disabled() if capture else nullcontext():
                print(printable(f"{item.name}: {done:,} of {budget:,} schedules"), file=sys.stderr)

    return show
