"""Replays cassettes of 30, 300 and 3,000 model calls."""

import tempfile
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from unittest.mock import patch

from common import show
from plan_shapes import generated

from pytest_agentteams import Call
from pytest_agentteams.models.options import TrialOptions
from pytest_agentteams.models.scripted import listed
from pytest_agentteams.models.series import run_trials

ROUNDS = {30: 11, 300: 3, 3000: 1}  # by the number of calls
SKILL = "---\nname: lead\ndescription: Leads.\n---\n" + "Keep the board up to date.\n" * 400


def replies(calls):
    yield Call("skill", name="lead")
    for number in range(calls - 2):
        yield Call("team_task_create", subject=f"Task {number}", description="Do it well. " * 20)
    yield "The board is ready."


def replay(calls, folder):
    """The median wall and CPU seconds, from reading the skill to the verdict, and the bytes."""
    scenario, profile = generated(1, 1, budget=10 * calls)
    cassette = folder / f"{calls}.json"
    casting = TrialOptions(model="openai:any", skill=folder, max_calls=calls, max_tokens=10**9)
    # A live recording sends the whole conversation at each call, which would take minutes.
    answer = listed(replies(calls))
    model = nullcontext(lambda member, request: answer(request))
    with patch("pytest_agentteams.models.series.live", return_value=model):
        run_trials(scenario, profile, casting, cassette, record=True)
    samples = []
    for _ in range(ROUNDS[calls]):
        wall, cpu = time.perf_counter(), time.process_time()
        run = run_trials(scenario, profile, casting, cassette)
        samples.append((time.perf_counter() - wall, time.process_time() - cpu))
        assert run.trial.calls == calls
    return *map(median, zip(*samples, strict=True)), cassette.stat().st_size


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "SKILL.md").write_text(SKILL)
        for calls in ROUNDS:
            wall, cpu, size = replay(calls, Path(folder))
            what = f"{calls:,}-call cassette"
            if calls == 30:
                show(f"{what}: wall", f"{wall * 1000:.0f} ms", "under 150 ms")
            show(f"{what}: CPU a call", f"{cpu / calls * 1000:.2f} ms", "flat")
            show(f"{what}: size a call", f"{size / calls:.0f} bytes", "flat")


if __name__ == "__main__":
    main()
