"""Exploration against Hypothesis, its memory, and what a second worker adds."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from common import cold, show
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from planted_bugs import BUGS, scenario

from pytest_agentteams.explore.search import explore
from pytest_agentteams.scenario.play import play

SEEDS = 20
QUIET = {"database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
MEMORY = """
import resource, sys
from pytest_agentteams import run_scenario
run = run_scenario("lost-wake-avoided", explore=int(sys.argv[1]))
assert run.search.schedules == int(sys.argv[1])
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000)
"""


def timed(work, *args, **keys):
    start = time.process_time()
    return work(*args, **keys), time.process_time() - start


def hypothesis_finds(made, profile, number):
    """Hypothesis draws each choice of the same run, up to 200 times, and does not shrink."""
    failures = []

    @seed(number)
    @settings(max_examples=200, phases=[Phase.generate], **QUIET)
    @given(st.data())
    def search(data):
        def choose(options):
            return data.draw(st.integers(0, len(options) - 1)) if len(options) > 1 else 0

        if play(made, profile, choose, with_faults=True).errors:
            failures.append(number)
            raise KeyboardInterrupt  # stops at once, without Hypothesis replaying the example

    with suppress(KeyboardInterrupt):
        search()
    return bool(failures)


def planted():
    for name in BUGS:
        made = scenario(name)
        ours = [timed(explore, *made, 200, n, shrinks=False) for n in range(SEEDS)]
        theirs = [timed(hypothesis_finds, *made, n) for n in range(SEEDS)]
        found, also = sum(bool(run.errors) for run, _ in ours), sum(hit for hit, _ in theirs)
        share = sum(spent for _, spent in ours) / sum(spent for _, spent in theirs)
        show(
            f"{name}: {found} of {SEEDS} seeds (Hypothesis {also})",
            f"{share:.2f} of its CPU",
            "19; 0.5",
        )


class BareBoard(RuleBasedStateMachine):
    calls = 0

    def __init__(self):
        super().__init__()
        self.tasks = []

    @rule()
    def create(self):
        BareBoard.calls += 1
        self.tasks.append({"revision": 1, "owner": None})

    @rule(index=st.integers(0, 9), revision=st.integers(1, 3), owner=st.sampled_from(["a", None]))
    def update(self, index, revision, owner):
        BareBoard.calls += 1
        if index < len(self.tasks) and self.tasks[index]["revision"] == revision:
            self.tasks[index] = {"revision": revision + 1, "owner": owner}

    @invariant()
    def revisions_are_positive(self):
        assert all(task["revision"] > 0 for task in self.tasks)


def library():
    _, spent = timed(
        run_state_machine_as_test, BareBoard, settings=settings(max_examples=200, **QUIET)
    )
    with tempfile.TemporaryDirectory() as folder:
        search = ["-m", "pytest", "--agentteams-scenario", "--agentteams-explore=200"]
        alone, cpu = cold(*search, "--agentteams-json=out.json", cwd=folder, rounds=1)
        calls = sum(
            run["calls"] for run in json.loads(Path(folder, "out.json").read_text())["runs"]
        )
    show("a Hypothesis machine on a bare board", f"{BareBoard.calls / spent:,.0f} calls/s")
    show("exploring the library, whole process", f"{calls / cpu:,.0f} calls/s")
    show(
        "  against the machine",
        f"{calls / cpu / (BareBoard.calls / spent):.1f} times",
        "at least 5",
    )
    show(
        "  on two workers", f"{alone / cold(*search, '-n2', rounds=1)[0]:.2f} times", "at least 1.7"
    )


def memory():
    for schedules in (1000, 100_000):
        peak = subprocess.check_output([sys.executable, "-c", MEMORY, str(schedules)])
        show(f"peak memory after {schedules:,} schedules", f"{float(peak):.0f} MB", "flat")


def main():
    memory()  # first, since a child's peak starts from its parent's
    planted()
    library()


if __name__ == "__main__":
    main()
