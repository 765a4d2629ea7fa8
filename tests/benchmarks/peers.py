"""One 30-call episode here and under Inspect AI, which is installed for this run alone.

Inspect does more for each episode: it builds a transcript and writes a log.
"""

import inspect
import json
import subprocess
import tempfile
import venv
from pathlib import Path

from common import cold, per_cpu_second, show

from pytest_agentteams import Call, run_scenario
from pytest_agentteams.api import compose
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.play import play
from pytest_agentteams.scenario.usercode import SimulatedTime

HERE = Path(__file__).parent


def lead(me):
    for number in range(10):
        task = yield Call("team_task_create", subject=f"job-{number}", description="Do it.")
        for action in ("claim", "complete"):
            state = {"task_id": task.value["id"], "expected_revision": task.value["revision"]}
            task = yield Call("team_task_update", state, action=action)


def ours():
    plan = {f"job-{number}": {"by": "lead"} for number in range(10)}
    scenario = compose(None, {"plan": plan, "lead": lead}, Path(__file__), HERE, Settings())
    with SimulatedTime() as time:

        def episode():
            run = play(scenario, scenario.hosts[0], time=time)
            assert (run.call_count, run.verdict) == (30, "pass")
            return 1

        in_a_batch = 1 / per_cpu_second(episode)
    alone = 1 / per_cpu_second(lambda: run_scenario(plan=plan, lead=lead).verdict == "pass")
    return in_a_batch, alone, plan


def alone_with(package, folder):
    """The Python of a new environment, so that no other pytest plugin counts in a cold start."""
    venv.create(folder, with_pip=True)
    python = f"{folder}/bin/python"
    subprocess.run([python, "-m", "pip", "-qq", "install", package], check=True)
    return python


def main():
    warm, alone, plan = ours()
    with tempfile.TemporaryDirectory() as folder:
        python, script = alone_with("inspect-ai", f"{folder}/theirs"), HERE / "_inspect_episode.py"
        our_python = alone_with(HERE.parents[1], f"{folder}/ours")
        home = {"HOME": folder}
        theirs = float(subprocess.check_output([python, script, "20"], env=home, cwd=folder))
        _, their_start = cold(script, "1", python=python, env=home, rounds=3)
        story = {"plan": plan, "team": {"lead": "episode.py:lead"}}
        Path(folder, "one.scenario.yaml").write_text(json.dumps(story))
        source = f"from pytest_agentteams import Call\n{inspect.getsource(lead)}"
        Path(folder, "episode.py").write_text(source)
        _, our_start = cold("-m", "pytest", "one.scenario.yaml", python=our_python, cwd=folder)
    show(
        f"an episode: {warm * 1000:.2f} ms, Inspect {theirs * 1000:.0f} ms",
        f"{theirs / warm:.0f} times",
        "at least 200",
    )
    show(
        f"  with its own loading and freezing of the clock: {alone * 1000:.2f} ms",
        f"{theirs / alone:.0f} times",
    )
    show(
        f"from cold: {our_start:.2f} s, Inspect {their_start:.2f} s",
        f"{their_start / our_start:.1f} times",
        "at least 4",
    )


if __name__ == "__main__":
    main()
