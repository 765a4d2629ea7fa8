import random

import pytest

from pytest_agentteams import run_scenario
from pytest_agentteams.core.events import Called
from pytest_agentteams.hosts import find_host
from pytest_agentteams.policy.practices import REFERENCE
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.library import library
from pytest_agentteams.scenario.loader import build, load
from pytest_agentteams.scenario.play import play
from pytest_agentteams.yamlfile import Document

NEWEST, LEGACY = find_host("claude-code"), find_host("claude-code@2.1.177")
PLANS = [one for one in (load(path, Settings()) for path in library()) if one.spec.plan]
MEANINGLESS = {"respect-caps", "reread-on-stale"}  # this host has no caps and no revisions


def at_random(seed):
    """Whoever moves tends to go on moving, which lets one member get far ahead."""
    dice, last = random.Random(seed), [None]

    def choose(options):
        if last[0] not in options or dice.random() < 0.3:
            last[0] = dice.choice(options)
        return options.index(last[0])

    return choose


@pytest.mark.parametrize("host", [NEWEST, LEGACY], ids=lambda host: host.version)
def test_the_library_holds_under_random_schedules(host):
    for scenario in (one for one in PLANS if one.on_host(host)):
        for seed in range(8):
            run = play(scenario, host, at_random(seed))
            # Any team can waste a turn or cross a message, if the schedule is unfair enough.
            found = {finding.rule for finding in run.findings} - {"empty-turns", "late-mail"}
            assert not run.broken, (scenario.name, seed)
            assert found <= {*scenario.expect.findings, *scenario.expect.may}, (scenario.name, seed)


@pytest.mark.parametrize("practice", sorted(REFERENCE - MEANINGLESS))
def test_some_scenario_fails_without_each_practice(practice):
    runs = (play(one.switched(off=[practice]), NEWEST) for one in PLANS if one.on_host(NEWEST))
    assert any(run.verdict == "fail" for run in runs)


def calls(run):
    return [event for event in run.events if isinstance(event, Called)]


def test_only_the_teammate_that_ignores_the_request_is_stopped():
    stops = [call for call in calls(run_scenario("ignored-shutdown")) if call.tool == "TaskStop"]
    assert [call.subject for call in stops] == ["impl"]


def test_a_legacy_team_is_created_first_and_deleted_last():
    first, *_, last = calls(run_scenario("clean-run", host=LEGACY.label))
    assert (first.tool, last.tool, last.ok) == ("TeamCreate", "TeamDelete", True)


def test_an_empty_done_is_filed_again_after_the_board_is_swept():
    files = {f"src/{number}.py": "" for number in range(9)}  # reading them outlasts the sweep
    plan = {"parser": {"by": "impl", "writes": ["src"]}}
    team = {"impl": {"fake": "false-done", "times": 1}}
    run = run_scenario(host="claude-code", files=files, plan=plan, team=team)
    assert (run.verdict, run.outcome) == ("pass", "delivered")
    assert [call.tool for call in calls(run)].count("TaskCreate") == 2


@pytest.mark.parametrize("host", ["dsh", "claude-code"])
def test_an_empty_done_gets_no_credit_for_the_leads_own_work(host):
    plan = {
        "draft": {"by": "lead", "writes": ["a.md"]},
        "polish": {"by": "ada", "writes": ["a.md"]},
    }
    assert run_scenario(host=host, plan=plan, team={"ada": "false-done"}).outcome == "delivered"


def test_a_member_that_a_peer_woke_counts_against_the_cap():
    plan = {
        "parser": {"by": "ada", "writes": ["a.py"]},
        "rename": {"by": "bo", "writes": ["b.py"], "backs_up": "parser", "after": ["parser"]},
        "docs": {"by": "ada", "writes": ["c.md"], "after": ["parser"]},
    }
    keys = {
        "host": "dsh",
        "plan": plan,
        "limits": {"active": 2},
        "team": {"ada": "dead-on-arrival"},
    }
    scenario = build("woken", Document(keys), Settings())
    for seed in range(60):
        assert play(scenario, scenario.hosts[0], at_random(seed)).verdict == "pass", seed


def test_a_failed_owner_is_stopped_before_its_task_is_taken_back():
    """Mail that was waiting wakes it again, and the notice of its failure does not say so."""
    run = run_scenario("lost-wake-avoided", host="claude-code", explore=200, seed=7)
    assert run.verdict == "pass"
