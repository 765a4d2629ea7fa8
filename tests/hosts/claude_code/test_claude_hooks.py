"""Hooks: when they run, what their answers do, and the rules that watch them."""

import json

import pytest
from claude_steps import Crew

from pytest_agentteams import new_team
from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.claude_code.config import EVENTS
from pytest_agentteams.hosts.claude_code.events import HookRan
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.scenario.play import play
from pytest_agentteams.yamlfile import Document

HALT = {"stdout": {"continue": False, "stopReason": "Enough."}}


def hook(event, *answers, **more):
    return {"event": event, "answers": list(answers), **more}


def crew_with(*hooks, files=None, **config):
    return Crew("ada", config={"hooks": list(hooks), **config}, files=files)


def ran(crew):
    return [event for event in crew.team.events if isinstance(event, HookRan)]


def found(crew):
    return [finding.rule for finding in crew.team.judge().findings]


def test_a_refused_completion_applies_none_of_the_calls_fields():
    crew = crew_with(hook("TaskCompleted", {"refuse": "Tests fail."}, "pass"))
    crew.create()
    refused = crew.update("ada", status="completed", subject="Renamed")
    assert refused.result["updatedFields"] == []
    assert refused.refusal.is_for("hook")
    assert "Tests fail." in refused.result["error"]
    assert crew.tasks()[0]["subject"] == "Item"
    assert ran(crew)[0].stdin["task_subject"] == "Renamed"
    for status in ("completed", "completed", "deleted"):
        assert crew.update("ada", status=status).ok
    assert len(ran(crew)) == 2


@pytest.mark.parametrize(
    ("refuser", "expected"),
    [
        ("SubagentStop", ["SubagentStop"]),
        ("TaskCompleted", ["SubagentStop", "TaskCompleted", "TaskCompleted", "TeammateIdle"]),
    ],
)
def test_the_order_of_hooks_at_the_end_of_a_turn(refuser, expected):
    events = ("TeammateIdle", "TaskCompleted", "SubagentStop")
    crew = crew_with(*(hook(event, "refuse" if event == refuser else "pass") for event in events))
    crew.create(3)
    crew.update("ada", "1", status="in_progress")
    crew.update("ada", "2", status="in_progress")
    crew.update("ada", "3", owner="ada")
    crew.team.say("ada")
    assert [run.event for run in ran(crew)] == expected
    assert "ada" in crew.team.running


@pytest.mark.parametrize(("event", "member"), [("Stop", "lead"), ("SubagentStop", "ada")])
def test_the_refusal_after_the_cap_is_overridden(event, member):
    crew = crew_with(hook(event, "refuse"), max_refusals=2)
    for is_running in (True, True, False):
        crew.team.say(member)
        assert (member in crew.team.running) == is_running
    assert [run.stdin["stop_hook_active"] for run in ran(crew)] == [False, True, True]


def test_continue_false_ends_the_turn_whatever_another_hook_says():
    crew = crew_with(hook("TeammateIdle", "refuse"), hook("TeammateIdle", HALT))
    crew.team.say("ada")
    assert "ada" not in crew.team.running


def test_a_teammate_is_not_idle_until_its_hook_times_out():
    crew = crew_with(hook("TeammateIdle", {"exit": 2, "sleep": 60}, timeout=10))
    crew.team.say("ada")
    crew.team.wait(9)
    assert "ada" in crew.team.running
    crew.team.wait(1)
    assert "ada" not in crew.team.running
    assert found(crew) == ["hook-failed-open"]


def test_no_hook_keeps_a_teammate_that_is_stopped():
    crew = crew_with(hook("SubagentStop", "refuse"), hook("TeammateIdle", "refuse"))
    crew.call("lead", "TaskStop", task_id="ada")
    assert [run.event for run in ran(crew)] == ["SubagentStop"]
    assert crew.team.running == ["lead"]


def test_input_that_a_hook_has_broken_is_refused():
    crew = crew_with(
        hook(
            "PreToolUse", {"stdout": {"hookSpecificOutput": {"updatedInput": {}}}}, matcher="Write"
        )
    )
    assert crew.write("ada", "text").refusal.is_for("invalid")


@pytest.mark.parametrize(
    ("calls", "is_stopped", "expected"), [(1, 0, ["held-by-hook"]), (0, 0, []), (1, 1, [])]
)
def test_a_hold_is_a_finding_only_if_nothing_will_end_it(calls, is_stopped, expected):
    crew = crew_with(hook("TeammateIdle", "refuse"))
    crew.ask_to_leave("ada")
    for round in range(4):
        if calls:
            crew.call("ada", "Glob", pattern=f"*.{round}")
        crew.team.say("ada")
    if is_stopped:
        crew.call("lead", "TaskStop", task_id="ada")
    assert found(crew) == expected


def declared(event, command):
    return {event: [{"hooks": [{"type": "command", "command": command}]}]}


def test_answers_go_to_the_declared_hook_that_they_name():
    table = {"TaskCreated": [{"hooks": [{"command": "gate 1"}, {"command": "gate 12"}]}]}
    files = {".claude/settings.json": json.dumps({"hooks": table})}
    crew = crew_with(hook("TaskCreated", "refuse", command="gate 1"), files=files)
    crew.create()
    assert [(run.command, run.verdict) for run in ran(crew)] == [
        ("gate 1", "refused"),
        ("gate 12", "passed"),
    ]
    [note] = crew.team.judge().notes
    assert "`gate 12` was taken to pass" in note


def test_a_hook_in_an_agent_file_runs_for_a_subagent_and_not_for_a_teammate():
    keys = (
        f"name: tester\ndescription: Tests.\nhooks: {json.dumps(declared('PreToolUse', 'guard'))}"
    )
    crew = crew_with(files={".claude/agents/tester.md": f"---\n{keys}\n---\n"})
    crew.spawn("bo", subagent_type="tester")
    crew.call("lead", "Agent", description="cy", prompt="Test.", subagent_type="tester")
    for member in ("ada", "bo", "cy"):
        crew.read(member)
    assert [run.actor for run in ran(crew)] == ["cy"]
    assert "hook-misses-teammate" in found(crew)


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ({"hooks": [{"event": "TeamateIdle"}]}, "TeammateIdle"),
        ({"hooks": [hook("Stop", "refuze")]}, "refuse"),
        ({"hooks": [hook("Stop", {"exitt": 2})]}, "exit"),
        ({"plugins": ["nowhere"]}, "is no plugin"),
    ],
)
def test_a_mistake_in_the_config_is_named(config, words):
    with pytest.raises(InputError, match=words):
        new_team(host="claude-code", config=config)


@pytest.mark.parametrize("host", ["claude-code", "claude-code@2.1.177"])
@pytest.mark.parametrize("event", EVENTS)
def test_the_reference_team_gets_past_a_refusal(event, host):
    plan = {
        "api": {"by": "ada", "writes": ["api"]},
        "ui": {"by": "bo", "writes": ["ui"], "after": ["api"]},
    }
    always = event in ("TeammateIdle", "SubagentStop", "Stop")
    answers = ["refuse"] if always else ["refuse", "refuse", *["pass"] * 5] * 20
    data = {"host": host, "plan": plan, "config": {"hooks": [hook(event, *answers)]}}
    run = play(build("gated", Document(data, None, ""), Settings()), find_host(host))
    assert (run.verdict, run.outcome, run.findings) == ("pass", "delivered", [])


def test_the_option_loads_a_real_plugin_and_starts_none_of_its_commands(pytester):
    plugin = pytester.mkdir("crew")
    (plugin / "hooks").mkdir()
    table = declared("TaskCreated", f"touch {plugin}/ran") | declared("Stop", "tidy.sh")
    (plugin / "hooks/hooks.json").write_text(json.dumps({"hooks": table}))
    (plugin / "commands").mkdir()
    (plugin / "commands/go.md").write_text("Go.")
    steps = [
        {"by": "lead", "call": "Skill", "args": {"skill": "crew:go"}},
        {"by": "lead", "call": "TaskCreate", "args": {"subject": "Item"}},
    ]
    pytester.makefile(".scenario.yaml", json.dumps({"host": "claude-code", "steps": steps}))
    result = pytester.runpytest_inprocess("--agentteams-plugin=crew")
    result.assert_outcomes(passed=1)
    assert "was taken to pass" in result.stdout.str()
    assert not (plugin / "ran").exists()
    assert (
        pytester.runpytest_inprocess("--agentteams-plugin=crow").ret == pytest.ExitCode.USAGE_ERROR
    )
