"""The simulator against each real runtime, on the same scenarios in one run, by the clock.

Claude Code is the copy that AGENTTEAMS_TEST_CLAUDE names. Run this under .ci/loopback-only.
"""

import os
from time import perf_counter

from common import scenarios, show

from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts import real_runtime_of
from pytest_agentteams.hosts.real_runtime import RealOptions
from pytest_agentteams.scenario.play import play

NAMES = {
    "dsh": ("lost-wake", "drift-undone", "early-start", "clean-run", "task-cap-cleared"),
    "claude-code": ("never-woken", "question-parked"),
}
ROUNDS = 200


def on_the_real_runtime(scenario, profile, options):
    """The calls, the seconds in all, and the seconds from the first model request to the end."""
    began = perf_counter()
    with real_runtime_of(profile).runtime(profile, options) as real_profile:
        marks = []

        def choose(options):
            marks.append(perf_counter())
            return 0

        run = play(scenario, real_profile, choose)
        ended = perf_counter()
    assert run.verdict == "pass"
    return run.call_count, perf_counter() - began, ended - marks[0]


def measure(host, options):
    plays = [pair for pair in scenarios(host) if pair[0].name in NAMES[host]]
    try:
        release = real_runtime_of(plays[0][1]).release(options)
    except InputError:
        show(f"the real {host}", "not measured", "it is not installed")
        return
    timings = [on_the_real_runtime(scenario, profile, options) for scenario, profile in plays]
    calls, whole, moving = zip(*timings, strict=True)
    began = perf_counter()
    simulated = sum(play(*pair).call_count for pair in plays * ROUNDS) / (perf_counter() - began)
    show(f"the simulated {host}, on {len(plays)} scenarios", f"{simulated:,.0f} calls/s")
    for what, seconds in (("with its start and its end", whole), ("once it has started", moving)):
        rate = sum(calls) / sum(seconds)
        show(f"the real {host} {release}, {what}", f"{rate:,.1f} calls/s")
        show("  the simulator is faster by", f"{simulated / rate:,.0f} times", "at least 500")
    longest, size = max(zip(whole, calls, strict=True))
    target = "under 5" if host == "dsh" else ""
    show(f"the slowest real scenario, of {size} calls", f"{longest:.1f} s", target)


def main():
    measure("dsh", RealOptions())
    measure("claude-code", RealOptions.of(os.environ.get("AGENTTEAMS_TEST_CLAUDE")))


if __name__ == "__main__":
    main()
