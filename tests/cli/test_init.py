import json
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from ruamel.yaml import YAML

from pytest_agentteams.cli import main
from pytest_agentteams.project import workflow
from pytest_agentteams.project.settings import load_settings


def init(*args):
    return CliRunner().invoke(main, ["init", *args], catch_exceptions=False).stdout


def steps(repo):
    return YAML().load(repo.root / ".github/workflows/skills.yml")["jobs"]["check"]["steps"]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "[tool.agentteams]  # ours\r\nhost = 'dsh'\r\n",
        "# require-pins = []\n[tool.agentteams]\nrequire_pins = [\n  'skills/other',\n]",
    ],
)
def test_init_protects_the_pins_that_it_finds(repo, settings):
    skill = repo.pinned()
    repo.skill(name="other")
    repo.write("pyproject.toml", settings)
    assert "Added to require-pins: skills/lead\n" in init()
    assert skill.parent in load_settings(repo.root).require_pins
    assert "require-pins" not in init()
    skill.with_name("agentteams.pins.yaml").unlink()
    assert "[pins-missing]" in repo.run("skills/lead").stdout


def test_init_asks_where_it_cannot_edit_the_settings(repo):
    repo.pinned()
    path = repo.write("pyproject.toml", "tool.agentteams = {host = 'dsh'}")
    assert "Please add to require-pins: skills/lead\n" in init()
    assert path.read_text() == "tool.agentteams = {host = 'dsh'}"


def test_init_keeps_a_link_and_needs_no_scenario_to_be_sound(repo):
    repo.pinned(host="claude-code")
    repo.write("broken.scenario.yaml", "[")
    shared = repo.write("shared.toml", "")
    (repo.root / "pyproject.toml").symlink_to(shared)
    assert init().startswith("Host: claude-code, as the skills show")
    assert "claude-code" in shared.read_text()


def test_the_workflow_needs_nothing_that_a_fork_lacks_and_runs_pytest(repo):
    repo.write("pyproject.toml", "[project]\ndependencies = []\noptional-dependencies.test = []")
    init("--github", "--source=git+https://example.org/a.git")
    *_, install, check, tests = steps(repo)
    assert install["env"] == {"SOURCE": "git+https://example.org/a.git"}
    assert install["run"].endswith('-e ".[test]"')
    assert (check["run"], tests["run"]) == ("agentteams check --format github", "pytest")
    assert "vars." not in json.dumps(steps(repo))


@pytest.mark.parametrize(
    ("url", "source"),
    [
        ("https://me:token@example.org/a.git", "git+https://example.org/a.git@abc"),
        ("file:///home/me/a", ""),
    ],
)
def test_the_workflow_installs_from_where_the_user_did(repo, monkeypatch, url, source):
    origin = json.dumps({"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc"}})
    installed = SimpleNamespace(read_text=lambda name: origin)
    monkeypatch.setattr(workflow, "distribution", lambda name: installed)
    assert ("Set SOURCE" in init("--github")) == (not source)
    assert steps(repo)[2]["env"] == {"SOURCE": source}


def test_a_source_with_a_token_is_not_written_into_the_workflow(repo):
    source = "git+https://ada:swordfish@example.org/a.git"
    result = CliRunner().invoke(main, ["init", "--github", f"--source={source}"])
    assert result.exit_code == 2
    assert "swordfish" not in result.output
    assert not (repo.root / ".github").exists()


def test_a_source_for_a_workflow_that_is_kept_is_not_dropped_in_silence(repo):
    init("--github")
    assert "--source changed nothing" in init("--github", "--source=git+https://example.org/a.git")


def command_with_a_protocol(repo, host):
    repo.write(".claude-plugin/plugin.json", '{"name": "crew"}')
    repo.write("commands/go.md", "Spawn a teammate, who uses `TaskList` and `SendMessage`.\n")
    rule = "{when: ready, do: order owner, says: spawn a teammate}"
    text = f"skill: go.md\nhost: {host}\ntasks: {{a: {{by: dev}}}}\nlead: [{rule}]\nfaults: []\n"
    return repo.write("commands/go.protocol.yaml", text)


def test_init_knows_a_team_that_a_command_leads_and_protects_its_protocol(repo):
    protocol = command_with_a_protocol(repo, "claude-code")
    said = init()
    assert said.startswith("Host: claude-code, as the skills show")
    assert "Added to require-pins: commands/go.md\n" in said
    assert repo.run().exit_code == 0
    protocol.unlink()
    assert "[pins-missing]" in repo.run().stdout


def test_a_protocol_for_an_older_version_says_how_to_check_the_text_there(repo):
    command_with_a_protocol(repo, "claude-code@2.1.177")
    hint = 'check-hosts = ["claude-code@2.1.177"]'
    assert hint in repo.run().stdout
    repo.write("pyproject.toml", f"[tool.agentteams]\n{hint}\n")
    assert hint not in repo.run().stdout
