import shutil

import pytest

TABLE = "[tool.agentteams]\n"
BAD = "`wait_agent(timeout_ms=5)`"
QUIET = TABLE + "checks = {practice-unpinned = 'off'}"
PINS = "agentteams.pins.yaml"


def test_a_change_of_settings_makes_its_findings_new(repo):
    repo.skill('`TeamCreate({team_name: "x"})`, `TaskGet({id: "1"})`', host="claude-code")
    repo.write("pyproject.toml", TABLE + "check-hosts = 'claude-code@2.1.177'")
    repo.commit()
    repo.write("pyproject.toml", TABLE + "check-hosts = 'claude-code@2.1.358'")
    assert repo.rules(since="HEAD") == ["removed-tool"]


def test_a_check_that_was_off_had_found_nothing(repo):
    repo.skill(BAD)
    repo.write("pyproject.toml", TABLE + "checks = {bad-value = 'off'}")
    repo.commit()
    repo.write("pyproject.toml", "")
    assert repo.rules(since="HEAD") == ["bad-value"]


@pytest.mark.parametrize("is_option", [True, False])
def test_a_change_of_catalogue_makes_its_findings_new(repo, is_option):
    repo.write("a/SKILL.md", "Run the team: `start_worker(job=1, x=1)`, then `list_workers()`.")
    catalogue = "host: relay\ntools: {start_worker: [%s], list_workers: []}"
    path = repo.write("relay.yaml", catalogue % "job")
    repo.write("pyproject.toml", "" if is_option else TABLE + "catalogues = 'relay.yaml'")
    options = {"since": "HEAD", "catalogues": [path] if is_option else []}
    repo.commit()
    assert repo.rules(**options) == []
    path.write_text(catalogue % "task")
    assert repo.rules(**options) == ["unknown-argument"]


def test_a_finding_is_not_excused_by_a_namesake(repo):
    repo.skill(BAD, folder="a")
    repo.skill(folder="b")
    repo.commit()
    repo.skill(folder="a")
    repo.skill(BAD, folder="b")
    assert repo.rules(since="HEAD") == ["bad-value"]


def test_a_finding_stays_old_when_its_skill_moves(repo):
    repo.skill(BAD, folder="a")
    repo.commit()
    (repo.root / "a").rename(repo.root / "b")
    assert repo.rules(since="HEAD") == []


def test_a_skill_that_was_skipped_already_is_only_named(repo):
    repo.skill()
    repo.write("a/SKILL.md", "Brief each teammate.")
    repo.commit()
    assert repo.run("--since=HEAD", "--strict").exit_code == 0
    repo.write("b/SKILL.md", "Brief each teammate.")
    assert repo.run("--since=HEAD", "--strict").exit_code == 1


def test_a_second_edit_of_a_reworded_pin_is_new(repo):
    skill = repo.pinned()
    skill.write_text(skill.read_text().replace("nobody", "no one"))
    repo.commit()
    assert repo.rules(since="HEAD") == []
    skill.write_text(skill.read_text().replace("so message", "so never message"))
    assert repo.rules(since="HEAD") == ["pin-broken"]


@pytest.mark.parametrize("moved_to", ["skills/lead", "other/lead", "skills/boss"])
def test_a_pin_that_is_gone_is_an_error(repo, moved_to):
    folder = repo.pinned().parent
    repo.commit()
    (folder / PINS).unlink()
    (repo.root / "other").mkdir()
    folder.rename(repo.root / moved_to)
    assert "pins-missing" in repo.rules(since="HEAD")


def test_one_pin_cannot_be_traded_for_another(repo):
    pins = repo.pinned().with_name(PINS)
    repo.write("pyproject.toml", QUIET)
    repo.commit()
    pins.write_text(pins.read_text().replace("wake-on-unblock", "clean-shutdown"))
    [finding] = repo.findings(since="HEAD")
    assert finding.message.endswith("now gone: wake-on-unblock")


def test_a_deleted_pinned_skill_fails_strict(repo):
    repo.skill(name="other")
    folder = repo.pinned().parent
    repo.commit()
    shutil.rmtree(folder)
    assert repo.run("--since=HEAD").exit_code == 0
    assert repo.run("--since=HEAD", "--strict").exit_code == 1
    assert repo.run("--since=HEAD", "--strict", "skills/other").exit_code == 0
