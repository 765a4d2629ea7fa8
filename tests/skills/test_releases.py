"""Releases that are derived from a table of changes."""

from dataclasses import replace

import pytest

from pytest_agentteams.core.catalogue import Catalogue, Param, Tool
from pytest_agentteams.core.events import Intent
from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts.claude_code.catalogue import LEGACY_CATALOGUE
from pytest_agentteams.hosts.claude_code.skill_format import FORMATS
from pytest_agentteams.skills.changes import ArgumentRenamed, Releases, ToolRenamed

SPAWN = 'Agent(name="ada", description="Parser", prompt="Fix the parser."{})'


@pytest.mark.parametrize(
    ("call", "good", "bad"),
    [
        ('Teammate({operation: "spawnTeam", team_name: "crew"})', "2.1.32", "2.1.33"),
        ('TeamCreate(team_name="crew")', "2.1.33", "2.1.32"),
        ('TeamCreate(team_name="crew")', "2.1.177", "2.1.178"),
        (SPAWN.format(""), "2.1.63", "2.1.62"),
        ('SendMessage(type="message", recipient="team-lead", content="Hi")', "2.1.74", "2.1.75"),
        ('SendMessage(to="team-lead", message="Hi", summary="Hi")', "2.1.75", "2.1.74"),
        ('SendMessage(to="*", message="Stop", summary="Stop")', "2.1.112", "2.1.177"),
        (SPAWN.format(', resume="a1"'), "2.1.76", "2.1.77"),
        (SPAWN.format("") + '\nTaskStop(task_id="ada")', "2.1.198", "2.1.197"),
        (SPAWN.format(', mode="plan"'), "2.1.211", "2.1.212"),
        ('SendMessage(to="team-lead", message="Hi", notify_when_idle=true)', "2.1.236", "2.1.235"),
        ('TaskOutput(task_id="a1")', "2.1.270", "2.1.280"),
        (SPAWN.format(', effort="high"'), "2.1.292", "2.1.290"),
    ],
)
def test_each_side_of_a_change(repo, call, good, bad):
    def faults(version):
        found = repo.judge(f"```\n{call}\n```", "claude-code", hosts=[f"claude-code@{version}"])
        return [rule for rule in found if "tool" in rule or "argument" in rule or "value" in rule]

    assert faults(good) == []
    assert faults(bad) != []


def test_the_table_leads_back_to_the_older_release_that_was_observed():
    derived = FORMATS[1].catalogue
    assert derived.tools.keys() == LEGACY_CATALOGUE.tools.keys()
    # These were seen in the newest release, and nothing says when they came.
    undated = {"shell_id", "allow_large", "context", "-o", "dangerouslyDisableSandbox"}
    for name, tool in LEGACY_CATALOGUE.tools.items():
        assert derived.tools[name].params.keys() - undated == tool.params.keys() - undated


def test_a_version_that_was_not_observed_is_named_as_such_and_sorted_by_number(repo):
    repo.skill(host="claude-code")
    asked = ["2.1.400", "2.1.99", "2.1", "2.1.177", "2.1.100"]
    results = repo.results(hosts=[f"claude-code@{version}" for version in asked])
    assert [(result.host[12:], result.basis.partition(":")[0]) for result in results] == [
        ("2.1.99", "not observed"),
        ("2.1.100", "not observed"),
        ("2.1.177", "observed"),
        ("2.1.358", "observed"),
        ("2.1.400", "not observed"),
    ]


def test_there_are_no_teams_before_the_table(repo):
    repo.skill(host="claude-code")
    with pytest.raises(InputError, match="covers"):
        repo.results(hosts=["claude-code@2.1.31"])


def test_the_word_teammate_is_no_call_of_the_old_tool(repo):
    body = "1. Use Teammate names.\n\nTeammate(s) report back. Call `Teammate` A first."
    assert repo.judge(body, "claude-code") == []


def test_a_name_that_changed_twice_leads_to_its_newest():
    wait = Tool("wait_agent", Intent.WAIT, "", Param("targets"), subject="targets")
    newest = replace(FORMATS[0], version="0.4.0", catalogue=Catalogue.of(wait), removed={})
    changes = [
        ArgumentRenamed("0.2.0", "wait", "ids", "targets"),
        ToolRenamed("0.3.0", "wait", "wait_for"),
        ToolRenamed("0.4.0", "wait_for", "wait_agent"),
    ]
    releases = Releases(newest, changes, basis="read")
    assert releases.at("0.4.0").removed["wait"].successor == "wait_agent"
    assert releases.at("0.4.0").right_name(wait, "ids") == "targets"
    oldest = releases.at("0.1.0")
    assert oldest.catalogue.tools["wait"].subject == "ids"
    assert oldest.removed["wait_agent"].successor == "wait"


def test_pytest_says_which_version_it_played(pytester):
    pytester.makefile(".scenario.yaml", a="host: claude-code@2.1.50\nplan: {api: {by: ada}}")
    result = pytester.runpytest_inprocess()
    result.stdout.fnmatch_lines(["*claude-code@2.1.50 was not observed, so 2.1.177 was played*"])
