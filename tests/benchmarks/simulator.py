"""Tool calls per CPU second with every rule on, the memory of a run, and a cold start."""

import tracemalloc

from common import cold, per_cpu_second, scenarios, show
from plan_shapes import SHAPES, generated

from pytest_agentteams.hosts import host_names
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


def main():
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
