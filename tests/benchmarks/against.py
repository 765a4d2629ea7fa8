"""The simulator, the search and the whole gate, here and in another version, in CPU time.

    python tests/benchmarks/against.py CHECKOUT_OR_REVISION [--runs N]

The two take turns, a scenario or a command at a time, so that a busy machine slows both alike.
Both play the plans of the other version's library, and check its pinned example skill. The protocol
is that of our own example, without its pins.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from cold_check import ROOT, checkout, cpu_time
from common import show

SCHEDULES = 100
WORKER = """
import sys, time
from pathlib import Path
from pytest_agentteams.explore.search import explore
from pytest_agentteams.scenario import loader
from pytest_agentteams.scenario.play import play

for line in sys.stdin:
    host, budget, path = line.rstrip().split(" ", 2)
    scenario = loader.load(Path(path), loader.Settings())
    profiles = [each for each in scenario.hosts if each.name == host and scenario.spec.plan]
    for profile in profiles:
        play(scenario, profile)
    start, done = time.process_time(), 0
    for profile in profiles:
        if int(budget):
            done += explore(scenario, profile, int(budget)).search.distinct
        else:
            done += sum(play(scenario, profile).call_count for _ in range(20))
    print(done, time.process_time() - start, flush=True)
"""


def rates(trees, host, budget):
    """For each version, distinct schedules a second, or calls a second if there is no budget."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    workers = [
        subprocess.Popen([sys.executable, "-c", WORKER], cwd=tree, **pipes) for tree in trees
    ]
    done, seconds = [0, 0], [0, 0]
    for path in sorted(trees[1].glob("scenarios/*/*.scenario.yaml")):
        for side, (tree, worker) in enumerate(zip(trees, workers, strict=True)):
            print(host, budget, tree / path.relative_to(trees[1]), file=worker.stdin, flush=True)
            count, spent = worker.stdout.readline().split()
            done[side] += int(count)
            seconds[side] += float(spent)
    for worker in workers:
        worker.communicate()
    return done[0] / seconds[0], done[1] / seconds[1]


def example(tree, folder, *left_out):
    shutil.copytree(tree / "docs/examples/dsh", folder, ignore=shutil.ignore_patterns(*left_out))
    (folder / ".git").mkdir()
    return folder / "team-lead"


def gates(trees, scratch, runs):
    pinned = example(trees[1], scratch / "pinned", "*.protocol.yaml")
    protocol = example(trees[0], scratch / "protocol", "*.pins.yaml")
    checks = (trees[1], pinned), (trees[0], pinned), (trees[0], protocol)
    rounds = [[cpu_time(*check, scratch, "Checked ") for check in checks] for _ in range(runs + 1)]
    theirs, *ours = map(median, zip(*rounds[1:], strict=True))  # the first compiles
    show("the other's pinned gate, from cold", f"{theirs:.2f} s")
    for what, seconds in zip(("pinned gate", "gate on a protocol"), ours, strict=True):
        show(f"our {what}: {seconds:.2f} s", f"{seconds / theirs:.2f} of that")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", help="another checkout, or a Git revision")
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        trees = ROOT.resolve(), checkout(args.other, scratch)
        for what, budget in (("calls", 0), ("distinct schedules", SCHEDULES)):
            for host in ("dsh", "claude-code"):
                here, other = rates(trees, host, budget)
                figures = f"{here:,.0f} {what} a second, against {other:,.0f}"
                show(f"{host}: {figures}", f"{here / other:.2f} times")
        gates(trees, scratch, args.runs)


if __name__ == "__main__":
    main()
