"""The CPU time of a cold `agentteams check` of one skill, here and in another version.

    python tests/benchmarks/cold_check.py CHECKOUT_OR_REVISION [SKILL] [--runs N]

The two take turns, each in a new process, with their bytecode already compiled.
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
SKILL = """\
---
name: lead
description: Leads a team.
---
Start up to 4 teammates with `spawn_teammate`, and then read the board with `team_task_list`.
Tell each what to do: `send_message({target: "tester", message: "Claim task-1."})`.
"""


def checkout(given, scratch):
    if Path(given, "pytest_agentteams").is_dir():
        return Path(given).resolve()
    command = ["git", "archive", given, "pytest_agentteams", "scenarios", "docs/examples"]
    archive = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    (scratch / "other").mkdir()
    subprocess.run(["tar", "-x"], cwd=scratch / "other", input=archive, check=True)
    return scratch / "other"


def cpu_time(tree, skill, scratch, summary="Checked 1 skill"):
    env = os.environ | {"PYTHONPATH": str(tree), "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    command = [sys.executable, "-m", "pytest_agentteams", "check", str(skill)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(command, cwd=scratch, env=env, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if summary not in run.stdout:
        sys.exit(f"{tree} did not finish its check:\n{run.stdout}{run.stderr}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("other", help="another checkout, or a Git revision")
    parser.add_argument("skill", nargs="?", type=Path, help="by default, a short one for DSH")
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "lead").mkdir()
        (scratch / "lead/SKILL.md").write_text(SKILL)
        skill = (args.skill or scratch / "lead").resolve()
        trees = ROOT.resolve(), checkout(args.other, scratch)
        pairs = [[cpu_time(tree, skill, scratch) for tree in trees] for _ in range(args.runs + 1)]
    here, other = map(statistics.median, zip(*pairs[1:], strict=True))  # the first compiles
    print(f"here {here * 1000:.0f} ms, {args.other} {other * 1000:.0f} ms: {here / other:.0%}")


if __name__ == "__main__":
    main()
