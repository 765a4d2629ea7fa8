"""What is refused before any runtime starts. These tests do not need the extra."""

import sys
from datetime import date

import pytest
from click.testing import CliRunner

from pytest_agentteams.cli import main
from pytest_agentteams.hosts.dsh import real
from pytest_agentteams.plugin import runtimes


@pytest.mark.parametrize(
    ("path", "is_staged"),
    [
        *((path, True) for path in ("a", "", ".", "a/../b", "/workspace", "/workspace/a", "..a")),
        *((path, False) for path in ("..", "a/../../b", "/", "/tmp/a", "/workspace2/a")),
        *((path, False) for path in ("/workspace/..", "../workspace/a", "//workspace/a")),
    ],
)
def test_only_paths_inside_the_workspace_are_staged(scenario_of, path, is_staged):
    for tool, key in (("read", "file_path"), ("grep", "path")):
        why = why_not_stageable(
            scenario_of(steps=[{"by": "lead", "call": tool, "args": {key: path}}])
        )
        assert why is None if is_staged else "outside its workspace" in why


def test_arguments_have_to_be_json(scenario_of):
    step = {"by": "lead", "call": "team_task_get", "args": {"task_id": date(2030, 1, 1)}}
    assert "not JSON" in why_not_stageable(scenario_of(steps=[step]))


def test_a_plans_faults_matter_only_where_they_can_strike(scenario_of):
    scenario = scenario_of(plan={"job": {"by": "ada"}}, faults=["model-error", "dropped-message"])
    assert why_not_stageable(scenario) is None
    assert "dropped-message" in why_not_stageable(scenario, with_faults=True)
    steps = [{"by": "lead", "fault": "failed-spawn"}]
    assert "failed-spawn" in why_not_stageable(scenario_of(steps=steps))


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("--host dsh --runtime real", "pip install 'pytest-agentteams[dsh]'"),
        ("--host captain --runtime real", "no real runtime"),
        ("--host claude-code --runtime real", "never looked for"),
        ("--host dsh --patch a.yml", "for the real runtime"),
        ("--host dsh --runtime real --board operator:add", "not both"),
    ],
)
def test_nothing_falls_back_to_the_simulator(monkeypatch, args, words):
    monkeypatch.setitem(sys.modules, "deepseek_harness_runtime", None)
    monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)
    monkeypatch.setattr(sys, "path", list(sys.path))
    result = CliRunner().invoke(main, ["fuzz", *args.split()])
    assert result.exit_code == 2
    assert words in result.stderr


def why_not_stageable(scenario, with_faults=False):
    return runtimes.why_not_stageable(scenario, real, with_faults)
