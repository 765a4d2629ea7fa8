"""Tool calls per CPU second with every rule on, the memory of a run, and a cold start."""

import tempfile
import tracemalloc
from pathlib import Path

from common import cold, per_cpu_second, scenarios, show
from plan_shapes import SHAPES, generated
from protocol_lab import END, WAIT, write_protocol

from pytest_agentteams.hosts import find_host, host_names
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.protocols.loader import load_protocol
from pytest_agentteams.scenario.play import play

OTHER_HOSTS = {  # with limits that the largest plan fits
    "captain": {"members": 16},
    "claude-code": {},
    "flow-state": {"tasks": 2560},
    "synapse": {},
}


def calls_of(scenario, profile):
    run = play(scenario, profile)
    assert run.verdict == "pass"
    return run.call_count


def rate(plays):
    return f"{per_cpu_second(lambda: sum(calls_of(*one) for one in plays), rounds=3):,.0f}"


def at_two_sizes(what, **keys):
    rates = (rate([generated(jobs, 16, **keys)]) for jobs in (256, 2560))
    show(f"{what}: 256 and 2,560, 16 members", "; ".join(rates), "calls/s, flat")


def on_a_protocol(host):
    """Codex has no reference team, so the same protocol is played on it and on DSH."""
    tasks = {f"t{n}": {"by": f"dev{n % 3}", "after": [f"t{n - 3}"] * (n > 2)} for n in range(12)}
    lead = [{"when": "ready", "do": "order owner"}, WAIT, END]
    with tempfile.TemporaryDirectory() as folder:
        path = write_protocol(Path(folder), host=host, tasks=tasks, lead=lead)
        return rate([(load_protocol(path, Settings()), find_host(host))])


def main():
    for host in ("dsh", "codex"):
        show(f"{host}: a protocol of 12 tasks", f"{on_a_protocol(host)} calls/s")
    for host in host_names():
        target = "at least 25,000" if host == "dsh" else "at least half of dsh"
        show(f"{host}: the library, with set-up", f"{rate(scenarios(host))} calls/s", target)
    for shape in SHAPES:
        at_two_sizes(f"dsh: jobs {shape}", shape=shape)
    for host, limits in OTHER_HOSTS.items():
        for shape in ("independent", "in a chain"):
            at_two_sizes(f"{host}: jobs {shape}", shape=shape, host=host, limits=limits)
    for what, plays in (
        ("the library's largest run", scenarios("dsh")),
        ("256 jobs", [generated(256, 16, "in a chain")]),
    ):
        tracemalloc.start()
        for one in plays:
            calls_of(*one)
        show(
            f"peak memory: {what}", f"{tracemalloc.get_traced_memory()[1] / 1e6:.2f} MB", "under 5"
        )
        tracemalloc.stop()
    wall, _ = cold("-m", "pytest", "--agentteams-scenario")
    show("pytest --agentteams-scenario, from a cold start", f"{wall:.2f} s", "under 2")


if __name__ == "__main__":
    main()
