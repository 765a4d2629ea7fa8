import json
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ruamel.yaml import YAML

from pytest_agentteams.skills.files.repository import PIN_FILE

SKILL = "--agentteams-skill=skills/team-lead"


@pytest.fixture
def project(pytester):
    pytester.makepyprojecttoml("")
    return pytester.path


@pytest.fixture
def lead(example):
    return example("dsh/team-lead") / "SKILL.md"


def reword(path):
    path.write_text(path.read_text().replace("share a path", "share nothing"))


def test_the_option_plays_the_skill_on_its_host(pytester, lead):
    result = pytester.runpytest("--agentteams-scenario=scope-drift", SKILL, "--agentteams-json=r")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*12 of 12 lead practices pinned, played in * runs*"])
    report = json.loads(Path("r").read_text())
    assert {run["host"] for run in report["runs"]} == {report["skills"][0]["host"]}
    assert report["skills"][0]["runs"] == len(report["runs"])


def test_with_nothing_else_to_play_the_skill_plays_the_library(pytester, lead):
    pytester.makepyfile("def test_other(): pass")
    pytester.runpytest(SKILL, "-k", "clean-run").assert_outcomes(passed=1)
    pytester.makefile(".scenario.yaml", own="plan: {a: {by: impl}}")
    pytester.runpytest(SKILL).assert_outcomes(passed=3)


def test_a_broken_pin_fails_its_scenario_and_any_selection(pytester, lead):
    reword(lead)
    options = (SKILL, "--agentteams-scenario=clean-run")
    pytester.runpytest(*options).assert_outcomes(passed=1, failed=1)
    result = pytester.runpytest(*options, "--agentteams-scenario=shared-path-serialised")
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(["*to accept: agentteams pin*", "*overlapping-scopes:*"])


def test_a_gap_fails_only_when_strict(pytester, agentteams, lead):
    agentteams("pin", lead, "correct-drift", "--remove")
    options = (SKILL, "--agentteams-scenario=clean-run")
    pytester.runpytest(*options).assert_outcomes(passed=2)
    pytester.runpytest(*options, "--agentteams-strict").assert_outcomes(passed=1, failed=1)


def test_a_skill_without_pins_is_a_usage_error(pytester, lead):
    lead.with_name(PIN_FILE).unlink()
    result = pytester.runpytest("--agentteams-scenario", SKILL)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*has no pins*"])


def test_the_marker_takes_a_skill(pytester, lead):
    pytester.makepyfile("""
        import pytest

        pytestmark = pytest.mark.agentteams(skill="skills/team-lead")

        @pytest.mark.agentteams("clean-run")
        def test_alone(): ...

        def test_own_plan(team_run):
            assert team_run(plan={"docs": {"by": "ada", "writes": ["docs"]}}).outcome == "delivered"

        def test_scripted_lead(team_run):
            team_run("polling-lead")
    """)
    result = pytester.runpytest()
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*the skill has no part in polling-lead*"])
    reword(lead)
    pytester.runpytest().assert_outcomes(failed=3)


@pytest.mark.parametrize(
    "command",
    [
        ["coverage", "run", "-m", "pytest"],
        ["pytest", "--cov=skills", "--cov-branch", "-n2"],
    ],
    ids=["coverage", "pytest-cov-xdist"],
)
def test_coverage_shows_the_passages_that_were_exercised(pytester, lead, command, own_coverage):
    pytester.makepyprojecttoml("[tool.coverage.run]\nplugins = ['pytest_agentteams.pins.coverage']")
    scenarios = ["--agentteams-scenario=clean-run", "--agentteams-scenario=drift-undone"]
    assert pytester.run(sys.executable, "-m", *command, *scenarios, SKILL).ret == 0
    assert pytester.run(sys.executable, "-m", "coverage", "xml", "--include=*.md").ret == 0
    text = lead.read_text().split("\n")
    hits = {
        text[int(line.get("number")) - 1][:16]: line.get("hits")
        for line in ElementTree.parse("coverage.xml").iter("line")
    }
    assert hits["If a report list"] == hits["Leave searching "] == "1"
    assert hits["When a task fail"] == hits["You plan, hand o"] == "0"
    assert "## Plan" not in hits


def test_init_starts_a_project_that_passes_and_overwrites_nothing(pytester, example, agentteams):
    for pins in example("claude-code/team-lead").parent.rglob(PIN_FILE):
        pins.unlink()
    Path("pyproject.toml").write_bytes(b"[project]\r\nname = 'ours'")
    assert "agentteams protocol skills/team-lead" in agentteams("init", "--github").stdout
    assert tomllib.loads(Path("pyproject.toml").read_text()) == {
        "project": {"name": "ours"},
        "tool": {"agentteams": {"host": "claude-code"}},
    }
    pytester.runpytest().assert_outcomes(passed=1)
    assert "Wrote" not in agentteams("init", "--github", "--host=dsh").stdout


def test_init_offers_a_protocol_for_a_skill_of_one_file(agentteams):
    Path(".dsh/skills").mkdir(parents=True)
    Path(".dsh/skills/lead.md").write_text("Form the team with `spawn_teammate`.")
    assert "  agentteams protocol .dsh/skills/lead.md\n" in agentteams("init").stdout


def test_init_refuses_a_loop_of_links(agentteams):
    Path("loop").symlink_to("loop")
    assert agentteams("init", "loop").exit_code == 2


def test_init_says_which_host_it_chose_and_why(agentteams):
    assert agentteams("init", "a").stdout.startswith("Host: dsh, the default, as no skill shows")
    assert agentteams("init", "b", "--host=synapse").stdout.startswith("Host: synapse, as given.")
    assert agentteams("init", "b").stdout.startswith("Host: synapse, as in the settings.")


def test_init_in_a_subfolder_writes_the_workflow_where_github_runs_it(
    project, agentteams, monkeypatch
):
    Path(".git").mkdir()
    Path("apps/my team").mkdir(parents=True)
    monkeypatch.chdir("apps/my team")
    agentteams("init", "--github")
    workflow = YAML().load(project / ".github/workflows/skills-apps-my team.yml")
    assert workflow["jobs"]["check"]["defaults"]["run"]["working-directory"] == "apps/my team"
    assert not Path(".github").exists()
