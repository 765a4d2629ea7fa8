import subprocess
import sys
from collections import Counter

import pytest

from pytest_agentteams import run_scenario
from pytest_agentteams.hosts import all_practices, find_host, host_names
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.fakes import fake_files
from pytest_agentteams.scenario.library import library, name_of
from pytest_agentteams.scenario.loader import load
from pytest_agentteams.scenario.play import play

SCENARIOS = [load(path, Settings()) for path in library()]
PLAYS = [(scenario, host) for scenario in SCENARIOS for host in scenario.hosts]


def result(scenario, host):
    run = play(scenario, host)
    return run.verdict, run.outcome, {finding.rule for finding in run.findings}


@pytest.mark.parametrize(("scenario", "host"), PLAYS, ids=lambda part: part.name)
def test_a_scenario_passes_and_accounts_for_every_finding(scenario, host):
    verdict, _, rules = result(scenario, host)
    assert verdict == "pass"
    assert rules <= {*scenario.expect.findings, *scenario.expect.may}
    assert scenario.spec.title


@pytest.mark.parametrize("practice", all_practices().values(), ids=lambda practice: practice.name)
def test_switching_a_practice_changes_some_result(practice):
    switch = {"off" if practice.default else "on": [practice.name]}
    changed = (
        after
        for scenario, host in PLAYS
        if scenario.spec.plan
        and practice.name in host.practices
        and (after := result(scenario.switched(**switch), host)) != result(scenario, host)
    )
    assert any(verdict == "fail" for verdict, _, _ in changed)


def test_the_core_families_are_filled_and_names_are_unique():
    sizes = Counter(path.parent.name for path in library())
    core = ["scope-drift", "stale-revisions", "blocked-tasks", "stranded-dependents", "cap-limits"]
    assert min(sizes[family] for family in core) >= 4
    assert len(set(map(name_of, library()))) == len(library())


def test_every_fake_plays_in_some_scenario():
    cast = {entry.fake for scenario in SCENARIOS for entry in scenario.spec.team.values()}
    assert set(fake_files()) <= cast


def test_reports_do_not_depend_on_the_hash_seed(tmp_path, monkeypatch):
    for seed in ("1", "2", "3"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        options = ["--agentteams-scenario", f"--agentteams-json={seed}.json"]
        subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, check=True)
    assert len({path.read_text() for path in tmp_path.glob("*.json")}) == 1


@pytest.mark.parametrize("host", [name for name in host_names() if find_host(name).has_reference])
@pytest.mark.parametrize(
    "plan",
    [
        {"decide": {"by": "lead"}},
        {"sum up": {"by": "ada", "writes": "walkthrough.md"}},
        {
            "API: routes": {"by": "ada", "writes": ["café/é.py", "docs/read me.md"]},
            "fix #3": {"by": "lead", "writes": "-x.py", "after": "API: routes"},
            "task-1": {"by": "bo", "after": "fix #3"},
        },
    ],
)
def test_the_reference_delivers_plans_as_people_name_them(host, plan):
    run = run_scenario(host=host, plan=plan)
    assert (run.outcome, run.errors) == ("delivered", [])
