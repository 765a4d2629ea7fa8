import json
import subprocess
import sys

import pytest

TABLE = "[tool.agentteams]\n"
BAD = "`wait_agent(timeout_ms=5)`"
LOST = "plan: {a: {by: impl, writes: [src]}}\nexpect: {outcome: stalled}\n"


def left_out(repo, *args):
    report = json.loads(repo.run("--format=json", *args).stdout)
    return [(row["path"], row["line"], row["severity"]) for row in report["left_out"]]


@pytest.mark.parametrize(
    "text",
    [
        "Brief each teammate.",
        "Call `spawn_agent`.",
        "Form a team: spawn three agents, and share a task list.",
    ],
)
def test_a_skipped_skill_that_speaks_of_a_team_fails_strict_or_when_named(repo, text):
    repo.skill()
    repo.write("skills/a/SKILL.md", text)
    assert left_out(repo) == [("skills/a/SKILL.md", None, "warning")]
    assert (repo.run().exit_code, repo.run("--strict").exit_code) == (0, 1)
    assert repo.run("skills/a", "skills/lead").exit_code == 1
    repo.write("pyproject.toml", TABLE + "exclude = 'skills/a'")
    assert left_out(repo) == [("pyproject.toml", 2, "note")]
    assert repo.run("--strict").exit_code == 0


def test_a_skill_about_something_else_fails_nothing(repo):
    repo.skill()
    repo.write("skills/a/SKILL.md", "Bake bread for your team.")
    assert repo.run("--strict", "skills/a", "skills/lead").exit_code == 0


@pytest.mark.parametrize("host", ["dsh", "claude-code"])
def test_one_word_about_another_host_skips_no_skill(repo, host):
    repo.skill("On Codex the same step is `spawn_agent`.", host=host)
    assert repo.results()[0].host.startswith(host)


def test_a_named_path_with_no_skill_fails(repo):
    repo.skill()
    repo.write("agents/README.md", "")
    assert left_out(repo, "skills", "agents") == [("agents", None, "error")]
    assert repo.run("skills", "agents").exit_code == 1
    assert repo.run("skills", "agents/README.md").exit_code == 1


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_every_format_names_what_was_left_out(repo, form):
    repo.skill(f"Never call {BAD}.")
    repo.write("skills/a/SKILL.md", "Brief each teammate.")
    repo.write("a.scenario.yaml", LOST)
    repo.write("pyproject.toml", TABLE + "checks.hidden-code = 'off'\nrules.polling = false")
    said = repo.run("--format", form).stdout
    for words in ("counter-example", "speaks of a team", "not played", "code is off", "polling is"):
        assert words in said


def test_what_is_off_is_named_with_its_line_and_fails_nothing(repo):
    repo.skill(f"Never call {BAD}.")
    text = "tools = ['bad-value']\n[tool.agentteams.checks]\n# bad-value = 1\nBad_Value = 'off'"
    repo.write("pyproject.toml", TABLE + text)
    assert left_out(repo) == [("pyproject.toml", 5, "note"), ("skills/lead/SKILL.md", 7, "note")]
    assert repo.run("--strict").exit_code == 0


def test_a_scenario_with_no_host_is_played_on_the_skills(repo):
    repo.pinned(host="claude-code", folder=".claude/skills")
    repo.write(".claude/skills/lead/ours.scenario.yaml", LOST)
    assert "scenario-lost" in repo.rules()


def test_a_pinned_skill_accounts_for_its_projects_scenarios(repo):
    repo.pinned()
    repo.write("a.scenario.yaml", LOST + "rules:\n  polling: off")
    repo.write("b.scenario.yaml", LOST + "host: claude-code")
    repo.write("c.scenario.yaml", LOST + "team: {impl: 'fake.py:impl'}")
    assert left_out(repo, "skills") == [
        ("a.scenario.yaml", 4, "note"),
        ("b.scenario.yaml", None, "note"),
        ("c.scenario.yaml", None, "warning"),
    ]


def test_a_skill_has_one_verdict_from_anywhere(repo, monkeypatch):
    skill = repo.skill('`TeamCreate({team_name: "x"})`', host="claude-code", folder="a/skills")
    repo.skill('`TeamCreate({team_name: "x"})`', host="claude-code", folder="b/skills")
    repo.write("a/pyproject.toml", TABLE + "check-hosts = 'claude-code@2.1.177'")
    repo.write("a/skills/pyproject.toml", "[project]\nname = 'a'")
    assert [result.failed for result in repo.results()] == [False, True]
    monkeypatch.chdir(skill.parent)
    assert repo.run().exit_code == 0


def test_a_teammates_skill_is_known_as_one_when_checked_alone(repo):
    repo.skill('Spawn prompt:\n\n```\nskill {name: "mate"}\n```')
    repo.skill("For help, call `spawn_teammate`.", name="mate")
    assert "[role-mismatch]" in repo.run("skills/mate").stdout


def test_an_inner_project_does_not_lift_required_pins(repo):
    repo.skill(folder="a/skills")
    repo.write("pyproject.toml", TABLE + "require-pins = 'a'")
    repo.write("a/pyproject.toml", TABLE)
    assert "[pins-missing]" in repo.run("a").stdout


def test_excluded_settings_are_not_read(repo):
    repo.skill()
    repo.write("template/pyproject.toml", TABLE + "host = {{ host }}")
    repo.skill(BAD, folder="template")
    assert repo.run().exit_code == 2
    repo.write("pyproject.toml", TABLE + "exclude = 'template'")
    assert repo.run().exit_code == 0


def test_the_github_log_has_each_place_and_obeys_no_text_of_a_skill(repo):
    repo.skill("\n\n".join([f"{BAD} ##[error]x"] * 12), folder="::warning::")
    lines = repo.run("--format=github").stdout.splitlines()
    commands = [line for line in lines if line.lstrip().startswith("::")]
    assert len(commands) == 12
    assert all(line.startswith("::error file=") for line in commands)
    assert "/lead/SKILL.md:7: [bad-value]" in commands[0]
    assert sum(": error [bad-value]" in line for line in lines) == 12
    assert not any("##[" in line for line in lines)


def test_sarif_doubles_braces(repo):
    repo.skill(f"{BAD} <!-- agentteams: ignore bad-value -- see {{0}} -->")
    assert "see {{0}}" in repo.run("--format=sarif").stdout


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_check_of_text_loads_no_pydantic_and_no_scenario(repo, form):
    repo.skill()
    repo.write("pyproject.toml", TABLE + "host = 'dsh'\nchecks = {hidden-code = 'off'}")
    command = [sys.executable, "-Ximporttime", "-mpytest_agentteams", "check", "--format", form]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "pydantic" not in imported
    assert "pytest_agentteams.scenario" not in imported
