"""What the benchmarks share. None is a test: they print figures beside their targets."""

import resource
import subprocess
import sys
import tempfile
import time
from statistics import median

from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.library import library
from pytest_agentteams.scenario.loader import load


def show(what, figure, target=""):
    print(f"{what:68}{figure:>16}   {target}".rstrip(), flush=True)


def scenarios(host):
    """The library's scenarios for one host, each with its profile."""
    loaded = (load(path, Settings()) for path in library())
    return [(one, profile) for one in loaded for profile in one.hosts if profile.name == host]


def per_cpu_second(work, seconds=0.4, rounds=5):
    """The median rate of `work`, which returns how many things it did."""
    rates = []
    for _ in range(rounds):
        start, done = time.process_time(), 0
        while (spent := time.process_time() - start) < seconds:
            done += work()
        rates.append(done / spent)
    return median(rates)


def cold(*args, python=sys.executable, cwd=None, env=None, rounds=5, statuses=(0,)):
    """The median wall and CPU seconds of a fresh `python ARGS`, by default in an empty folder."""
    samples = []
    with tempfile.TemporaryDirectory() as empty:
        for _ in range(rounds):
            before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            command = [python, *args]
            run = subprocess.run(command, cwd=cwd or empty, env=env, capture_output=True, text=True)
            assert run.returncode in statuses, run.stdout + run.stderr
            wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
            samples.append((wall, sum(after[:2]) - sum(before[:2])))
    return tuple(map(median, zip(*samples, strict=True)))
