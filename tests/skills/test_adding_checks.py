import json
import os
import subprocess
import sys

import pytest

from pytest_agentteams.hosts.skill_formats import all_checks

ADDED = '''
from pytest_agentteams import CallCheck, Severity


class ShortPrompt(CallCheck):
    """A teammate is spawned with a prompt of one word.

    It sees nothing of the Lead's conversation.
    """

    name = "short-prompt"
    severity = Severity.WARNING
    fix = "say what to do, and whom to tell"

    def judge(self, call):
        prompt = call.values.get("prompt", "")
        if len(prompt.split()) == 1:
            yield self.finding(call.place("prompt"), f'the prompt is only "{prompt}"')


class Twin(ShortPrompt):
    name = "bad-value"
'''
SPAWN = 'Call `spawn_teammate({name: "ada", description: "Tests", prompt: "Go."})`.'


@pytest.fixture
def run_with(repo, tmp_path):
    """Runs the command line with a package installed whose entry point names an object."""

    def run(added, *args):
        info = tmp_path / "site/house_checks-1.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (info / "METADATA").write_text("Name: house-checks\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[agentteams.checks]\nours = house:{added}\n")
        (info.parent / "house.py").write_text(ADDED)
        env = os.environ | {"PYTHONPATH": str(info.parent)}
        command = [sys.executable, "-m", "pytest_agentteams", *args]
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    repo.skill(SPAWN)
    return run


@pytest.mark.parametrize("check", all_checks().values())
def test_a_check_explains_itself(check):
    assert len(check.paragraphs()) > 1
    assert check.fix


def test_an_added_check_runs_takes_a_level_and_is_described(repo, run_with):
    repo.write("pyproject.toml", '[tool.agentteams.checks]\nshort-prompt = "error"\n')
    [run] = json.loads(run_with("ShortPrompt", "check", "--format", "sarif").stdout)["runs"]
    [result] = run["results"]
    assert (result["ruleId"], result["level"]) == ("short-prompt", "error")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == "short-prompt"
    assert "Lead's conversation" in run_with("ShortPrompt", "explain", "short-prompt").stdout


@pytest.mark.parametrize(("added", "said"), [("Severity", "not a subclass"), ("Twin", "a second")])
def test_a_wrong_entry_point_is_refused_plainly(run_with, added, said):
    run = run_with(added, "check", "--format", "sarif")
    assert said in run.stderr
    assert "Traceback" not in run.stderr


def test_checking_text_loads_no_simulator(repo):
    repo.skill(SPAWN)
    command = [sys.executable, "-X", "importtime", "-m", "pytest_agentteams", "check"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    for heavy in ("pydantic", "agentteams.policy", "core.simulator", "dsh.host"):
        assert heavy not in imported
