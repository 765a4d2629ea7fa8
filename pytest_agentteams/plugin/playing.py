"""Plays one scenario for one test, in the way that the session's options ask for."""

import os
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pytest

from ..errors import InputError
from ..explore.tokens import Token
from ..files import shown
from ..hosts.profile import Profile
from ..models.evidence import ModelRun
from ..models.report import explain_trials, trials_record
from ..omissions import Weight
from ..protocols.gate import verify
from ..protocols.loader import ProtocolScenario
from ..protocols.search import SCHEDULES
from ..report.data import run_record
from ..report.terminal import explain_run
from ..rules.base import Finding
from ..scenario.library import in_library
from ..scenario.loader import Scenario
from ..scenario.play import play
from ..scenario.run import Run
from ..scenario.verdict import Verdict
from ..text import count, printable
from .context import context_of, show_now
from .records import RUNS, Record, leave_out, leave_out_of_test
from .runtimes import note_unobserved, on_runtime
from .trials import play_trials, wants_model

PROGRESS_EVERY = 5  # seconds of CPU time, which is the one clock that users' Python leaves running


def play_for(
    item: pytest.Item,
    scenario: Scenario,
    profile: Profile,
    explore: int | None = None,
    seed: int | None = None,
) -> Run:
    """Play, search or replay. The command line overrides the test's own `explore` and `seed`."""
    option = item.config.option
    budget = explore if option.agentteams_explore is None else option.agentteams_explore
    note_unobserved(item, profile)
    if wants_model(item):
        if budget is not None:
            why = "a real model plays trials, so no schedules were explored"
            leave_out_of_test(item, "schedules", why, Weight.WARNING)
        return play_trials(item, scenario, profile, scenario.expect.threshold)
    token = context_of(item.config).token
    if token and not token.is_for(scenario, profile):
        token = None
    profile = on_runtime(item, scenario, profile, with_faults=bool(token or budget))
    seed = seed if option.agentteams_seed is None else option.agentteams_seed
    if isinstance(scenario, ProtocolScenario):
        return _verify(item, scenario, profile, budget, seed or 0, token)
    if token:
        from ..explore.search import replay

        return replay(scenario, profile, token)
    if budget is not None:
        from ..explore import search

        return search.explore(scenario, profile, budget, seed or 0, _progress(item, budget))
    if seed is not None and option.agentteams_seed is None:
        leave_out_of_test(item, "option", "`seed` has no effect without `explore`", Weight.WARNING)
    return play(scenario, profile)


def _verify(
    item: pytest.Item,
    scenario: ProtocolScenario,
    profile: Profile,
    budget: int | None,
    seed: int,
    token: Token | None,
) -> Run:
    """A protocol is searched unasked. A real runtime is slow, so there it is played just once."""
    if budget is None:
        budget = 1 if profile.is_real else SCHEDULES
    if "coverage" in sys.modules:
        from ..pins import coverage  # which imports coverage.py

        if coverage.is_measuring():
            coverage.record(scenario.cited.covered_lines())
    return verify(scenario, profile, budget, seed, _progress(item, budget), token)


def publish(item: pytest.Item, runs: Sequence[Run]) -> None:
    """Hand the runs to the session's reports."""
    for run in runs:
        record = run_record(run)
        if isinstance(run.scenario, ProtocolScenario):
            record |= {"evidence": "protocol", **run.scenario.cited.record()}
        record |= trials_record(run)
        record["why_inconclusive"] = _why_inconclusive(run)
        if item.config.option.agentteams_html:
            record["timelines"] = list(_timelines(item, run))
        item.stash.setdefault(RUNS, []).append(record)
        _note_omissions(item, run, record["idle_faults"])


def _timelines(item: pytest.Item, run: Run) -> Iterator[Record]:
    """The run's own, and one for each other failure that its search found."""
    from ..report.html import timeline_data  # most sessions write no page

    failures = run.search.failures if run.search else []
    tokens = {run: run.search.token if run.search else None}
    tokens |= {failure.run: failure.token for failure in failures}
    path = run.scenario.document.path
    parts = {}
    for number, failure in enumerate(failures, 1):
        # A protocol's search also tells the stories of findings that fail nothing.
        kind = "failure" if failure.run.errors or failure.run.broken else "finding"
        parts[failure.run] = f"{kind} {number} of {len(failures)}"
    for story, token in tokens.items():
        yield timeline_data(
            run.scenario.name,
            run.profile.title,
            run.verdict,
            story.events,
            run.profile.catalogue,
            story.findings,
            _timeline_notes(run, story),
            title=run.scenario.spec.title,
            part=parts.get(story, "") if len(tokens) > 1 else "",
            file=shown(path or item.path),
            replay="" if isinstance(run, ModelRun) else _replay_command(item, run, token),
        )


def _timeline_notes(run: Run, story: Run) -> Iterator[str]:
    if why := _why_inconclusive(story):
        yield f"Inconclusive: {why}."
    else:
        # What is missing from one schedule is owed by the search, and the first speaks for that.
        yield from story.unmet if story is run else story.broken
    search = run.search
    if search and not search.is_replay and all(told.run is not story for told in search.failures):
        yield f"The search played {count(search.schedules, 'schedule')}, and this is one of them."
    if search and not search.failures:  # or else each has a timeline of its own
        for finding in search.findings:
            yield f"In another schedule: {finding.severity}: {finding.rule}: {finding.message}"


def _why_inconclusive(run: Run) -> str | None:
    if run.verdict is not Verdict.INCONCLUSIVE:
        return None
    if isinstance(run, ModelRun):
        return run.trial.halt
    return f"the team was still moving after {count(run.steps, 'step')}, the end of its `budget`"


def _note_omissions(item: pytest.Item, run: Run, idle_faults: Sequence[str]) -> None:
    """The rules that were off in a run, and what else a pass might wrongly be taken to cover."""
    scenario = run.scenario
    is_from_library = scenario.is_from_library or in_library(item.path)
    for name in run.rules_off:
        if name in scenario.spec.rules:
            leave_out_of_test(item, "rule", f"the rule {name} is off", Weight.NOTE)
    leave_out(item, *context_of(item.config).settings_for(item.path).turned_off("rule"))
    if run.verdict is not Verdict.PASS:  # its story has the notes, and it claims nothing
        return
    weight = Weight.NOTE if is_from_library else Weight.WARNING
    for note in run.notes:
        leave_out_of_test(item, "check", note, weight)
    for unjudged in run.unjudged:
        leave_out_of_test(item, "rule", unjudged.message, weight)
    if not idle_faults or (run.search and run.search.is_replay):
        return
    which = "some faults" if in_library(item.path) else " and ".join(idle_faults)
    if run.search:
        why = f"{which} never struck in the schedules that were searched"
    else:
        why = f"{which} never struck, since only --agentteams-explore injects faults"
    leave_out_of_test(item, "fault", why, weight)


def failure_text(item: pytest.Item, run: Run) -> str:
    if isinstance(run, ModelRun):
        return explain_trials(run)
    return explain_run(run, partial(_replay_lines, item))


def _replay_command(item: pytest.Item, run: Run, token: str | None) -> str:
    """Without a token, the test is played or searched again as it was."""
    option = item.config.option
    if token:
        how = {"replay": token}
    else:
        how = {"explore": option.agentteams_explore, "seed": option.agentteams_seed}
    last = [f"--agentteams-{name}={value}" for name, value in how.items() if value is not None]
    return shlex.join(["pytest", _selector(item), *_replay_options(item, run), *last])


def _replay_lines(
    item: pytest.Item, run: Run, token: str, findings: Sequence[Finding]
) -> Iterator[str]:
    yield printable(f"Replay: {_replay_command(item, run, token)}")
    if folder := item.config.option.agentteams_save:
        yield printable(_save(item, run, findings, folder))


def _replay_options(item: pytest.Item, run: Run) -> Iterator[str]:
    """The options without which a replay would be of another team or host."""
    option = item.config.option
    yield from (f"--agentteams-host={label}" for label in option.agentteams_host or ())
    yield from (f"--agentteams-skill={path}" for path in option.agentteams_skill or ())
    yield from (f"--agentteams-plugin={path}" for path in option.agentteams_plugin or ())
    if run.profile.is_real:
        yield "--agentteams-runtime=real"
        if option.agentteams_program:
            yield f"--agentteams-program={option.agentteams_program}"
        yield from (f"--agentteams-patch={path}" for path in option.agentteams_patch or ())


def _selector(item: pytest.Item) -> str:
    if in_library(item.path):
        return f"--agentteams-scenario={item.name.partition('[')[0]}"
    path = os.path.relpath(item.path, item.config.invocation_params.dir)
    test = item.nodeid.partition("::")[2]
    return f"{path}::{test}" if isinstance(item, pytest.Function) else path


def _save(item: pytest.Item, run: Run, findings: Sequence[Finding], folder: str) -> str:
    from ..explore.saving import save_as_steps

    config = item.config
    try:
        path = save_as_steps(
            run,
            findings,
            config.invocation_params.dir / folder,
            context_of(config).settings_for(item.path),
        )
    except InputError as error:
        return f"Not saved: {error}"
    return f"Saved: {path}"


def _progress(item: pytest.Item, budget: int) -> Callable[[int], None]:
    due = time.process_time() + PROGRESS_EVERY

    def show(done: int) -> None:
        nonlocal due
        if time.process_time() >= due:
            due += PROGRESS_EVERY
            show_now(item.config, f"{item.name}: {done:,} of {budget:,} schedules")

    return show
