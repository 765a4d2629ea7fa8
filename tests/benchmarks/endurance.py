"""The reference team under a long search: the library, and generated plans with faults."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from common import show
from plan_shapes import SURVIVED

from pytest_agentteams import run_scenario
from pytest_agentteams.fuzz.plans import draw_plan
from pytest_agentteams.fuzzkit.draw import Draw
from pytest_agentteams.hosts import find_host

PLANS, SCHEDULES = 1000, 6


def main():
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "--agentteams-scenario",
            "--agentteams-explore=1000",
            "--agentteams-json=out.json",
        ]
        subprocess.run([sys.executable, "-m", "pytest", *options], cwd=folder, capture_output=True)
        runs = json.loads(Path(folder, "out.json").read_text())["runs"]
    lost = [f"{run['name']}[{run['host']}]" for run in runs if run["verdict"] != "pass"]
    schedules = sum(run["schedules"] for run in runs)
    show(
        f"the library: {len(runs)} runs, {schedules:,} schedules",
        f"{len(lost)} lost",
        " ".join(lost) or "none",
    )
    for host, faults in SURVIVED.items():
        lost = []
        for seed in range(PLANS):
            plan = draw_plan(Draw.seeded(seed), [find_host(host)], 8, 4) | {"faults": faults}
            if run_scenario(host=host, **plan, explore=SCHEDULES, seed=seed).verdict != "pass":
                lost.append(str(seed))
        what = f"{host}: {PLANS:,} generated plans, {SCHEDULES} schedules each"
        show(what, f"{len(lost)} lost", " ".join(lost) or "none")


if __name__ == "__main__":
    main()
