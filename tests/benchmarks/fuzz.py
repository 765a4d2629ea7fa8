"""How surely and how soon the fuzzer catches planted bugs. The argument is how many seeds."""

import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

sys.path.insert(0, str(Path(__file__).parents[1] / "fuzz"))

import lax_board
import sheet_board
from hypothesis import settings
from hypothesis.stateful import invariant, run_state_machine_as_test
from planted import BUGS, planted

import pytest_agentteams
from pytest_agentteams import DshMachine
from pytest_agentteams.fuzz.runner import BUDGETS, fuzz_board
from pytest_agentteams.hosts.dsh.fuzzing import DshModel


def timed(host, board, seed):
    start = process_time()
    return fuzz_board(host, board, seed=seed, check=False), process_time() - start


def measure(host, right, seeds):
    reports, seconds = zip(*(timed(host, right, seed) for seed in seeds), strict=True)
    passed = sum(report.failure is None for report in reports)
    print(f"{host}: right board accepted for {passed} of {len(seeds)} seeds (target: all)")
    print(f"{host}: CPU time to accept it, at most {max(seconds):.1f} s (target: under 10 s)")
    share = sum(report.accepted for report in reports) / sum(report.calls for report in reports)
    print(f"{host}: calls accepted, {share:.0%} (target: over 40%)")
    for state in reports[0].reached:
        least = min(report.reached[state] for report in reports)
        print(f"{host}: {state}, at least {least} times a seed (target: 20)")

    bugs = [bug for its_host, bug in BUGS if its_host == host]
    trials = [(bug, *timed(host, planted(host, bug), seed)) for bug in bugs for seed in seeds]
    caught = [report for _, report, _ in trials if report.failure]
    print(f"{host}: {len(bugs)} bugs caught in {len(caught)} of {len(trials)} trials (target: all)")
    bug, report, _ = max(trials, key=lambda trial: trial[1].calls)
    budget = BUDGETS["simulated"].calls
    print(f"{host}: most calls needed, {report.calls:,} for {bug} (target: {budget:,})")
    bug, _, slowest = max(trials, key=lambda trial: trial[2])
    print(f"{host}: CPU time to catch and shrink, at most {slowest:.1f} s for {bug} (target: 10 s)")
    length = median(len(report.failure.calls) for report in caught)
    print(f"{host}: median length when shrunk, {length:g} calls (target: under 10)")


def run_machine(machine):
    defaults = settings(machine.TestCase.settings, derandomize=True, database=None)
    run_state_machine_as_test(machine, settings=defaults)


def measure_machine():
    reached = Counter()

    class Counting(DshMachine):
        @invariant()
        def note_deep_states(self):
            reached.update(self.session.model.reached)
            self.session.model.reached.clear()

    run_machine(Counting)
    for state in DshModel.deep_states[:4]:
        print(f"DshMachine: {state}, {reached[state]} times in 100 examples (target: 1)")


def measure_hosts():
    for name in ("Dsh", "ClaudeCode", "Captain", "FlowState", "Synapse"):
        machine = getattr(pytest_agentteams, f"{name}Machine")
        _, seconds = timed(machine.host, None, 0)
        print(f"{machine.host}: CPU time to fuzz our board, {seconds:.1f} s (target: under 10 s)")
        start = process_time()
        run_machine(machine)
        print(f"{name}Machine: CPU time for 100 examples, {process_time() - start:.1f} s")


def main():
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 3)
    measure("dsh", sheet_board.Board, seeds)
    measure("claude-code", lax_board.Board, seeds)
    measure_machine()
    measure_hosts()


if __name__ == "__main__":
    main()
