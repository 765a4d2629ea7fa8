"""Scenarios of three sizes through each way of running them, and many scenario files."""

import json
import tempfile
from pathlib import Path

from common import cold, per_cpu_second, show
from plan_shapes import generated

from pytest_agentteams import run_scenario

PYTEST = ("-m", "pytest", "-q", "-p", "no:cacheprovider")
FILE = "team.scenario.yaml"
TEST = f"def test(team_run): team_run({FILE!r})"
SMALL = """\
title: Number {number}
plan:
  parser: {{by: ada, writes: [src/part{number}]}}
  review: {{by: bo, after: [parser]}}
expect: {{outcome: delivered}}
"""
WAYS = {
    "a scenario file": (FILE,),
    "the team_run fixture": ("test_team.py",),
    "with JSON and HTML reports": (FILE, "--agentteams-json=j", "--agentteams-html=h"),
    "10 schedules": (FILE, "--agentteams-explore=10"),
}


def chain_of(jobs):
    data = generated(jobs, 16, "in a chain")[0].document.data
    seconds = 1 / per_cpu_second(lambda: run_scenario(**data).verdict == "pass", rounds=3)
    show(f"a chain of {jobs:,} jobs: run_scenario", f"{seconds * 1000:,.1f} ms")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, FILE).write_text(json.dumps(data, indent=1))
        Path(folder, "test_team.py").write_text(TEST)
        for way, args in WAYS.items():
            _, seconds = cold(*PYTEST, *args, cwd=folder, rounds=3 if jobs < 1000 else 1)
            show(f"  pytest from cold: {way}", f"{seconds:.2f} s")


def main():
    for jobs in (3, 256, 2560):
        chain_of(jobs)
    for files in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(files):
                Path(folder, f"s{number}.scenario.yaml").write_text(SMALL.format(number=number))
            _, seconds = cold(*PYTEST, cwd=folder, rounds=1)
            show(f"pytest on {files:,} scenario files", f"{seconds:.1f} s")


if __name__ == "__main__":
    main()
