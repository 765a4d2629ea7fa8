import os

import pytest

from pytest_agentteams.errors import InputError
from pytest_agentteams.project.discovery import Discovery
from pytest_agentteams.project.settings import load_settings

TABLE = "[tool.agentteams]\n"


def names(repo, paths):
    return [path.relative_to(repo.root).as_posix() for path in paths]


def left_out(repo, contents):
    return {
        omission.path.relative_to(repo.root).as_posix(): omission.weight
        for omission in contents.left_out
    }


def test_one_walk_lists_every_kind_of_file_in_any_folder(repo):
    files = [".claude/skills/a/x.scenario.yaml", "build/y.Scenario.YML"]
    for path in (*files, "a.protocol.yml", "a/SKILL.md", "node_modules/a/SKILL.md"):
        repo.write(path, "")
    repo.write("env/pyvenv.cfg", "")
    repo.write("env/share/SKILL.md", "")
    found = Discovery().contents(repo.root)
    assert names(repo, found.scenarios) == files
    assert names(repo, found.protocols + found.skills) == ["a.protocol.yml", "a/SKILL.md"]
    assert found.left_out == []


def test_what_git_ignores_is_left_out_unless_it_is_tracked_or_named(repo):
    repo.skill(folder="out", name="tracked")
    repo.commit()
    repo.write(".gitignore", "out\nlocal\ncache\n")
    repo.skill(folder="out", name="built")
    repo.skill(folder="local/skills")
    repo.write("cache/a.md", "")
    found = Discovery().contents(repo.root)
    assert names(repo, found.skills) == ["out/tracked/SKILL.md"]
    assert left_out(repo, found) == {"local": "note", "out/built": "note"}
    for named in ("local", "local/skills", "local/skills/lead"):
        assert len(Discovery().contents(repo.root / named).skills) == 1


def test_another_worktree_is_left_out_though_git_does_not_ignore_it(repo):
    repo.skill()
    repo.commit()
    repo.git("worktree", "add", ".claude/worktrees/feature")
    found = Discovery().contents(repo.root)
    assert names(repo, found.skills) == ["skills/lead/SKILL.md"]
    assert left_out(repo, found) == {".claude/worktrees/feature": "note"}


def test_a_link_is_followed_once_or_accounted_for(repo, tmp_path):
    repo.skill()
    repo.skill(folder="node_modules/kit", name="installed")
    (tmp_path / "elsewhere").mkdir()
    links = {
        "alias": "skills",
        "skills/up": "..",
        "skills/installed": "../node_modules/kit/installed",
        "skills/moved": "../gone",
        "team": tmp_path / "elsewhere",
    }
    for link, target in links.items():
        (repo.root / link).symlink_to(target)
    found = Discovery().contents(repo.root)
    assert names(repo, found.skills) == ["skills/installed/SKILL.md", "skills/lead/SKILL.md"]
    assert left_out(repo, found) == {"skills/moved": "warning", "team": "warning"}


def test_a_folder_that_cannot_be_read_is_accounted_for(repo, monkeypatch):
    locked, scandir = repo.skill().parent, os.scandir

    def refuse(path):  # modes do not stop root
        if path == str(locked):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert left_out(repo, Discovery().contents(repo.root)) == {"skills/lead": "warning"}


@pytest.mark.parametrize("other", ["[project]\nname = 'a'", "name = {{ template }}", b"\xff"])
def test_only_our_table_starts_a_project(repo, other):
    repo.write("pyproject.toml", TABLE + "host = 'claude-code'")
    repo.write("plain/pyproject.toml", other)
    repo.write("inner/pyproject.toml", TABLE)
    for folder in ("plain", "inner"):
        repo.write(f"{folder}/a.scenario.yaml", "")
    discovery = Discovery()
    outer, inner = (discovery.project(repo.root / folder) for folder in ("plain", "inner"))
    assert (outer.root, outer.settings.host) == (repo.root, "claude-code")
    assert names(repo, outer.contents.scenarios) == ["plain/a.scenario.yaml"]
    assert (inner.root, inner.settings.host) == (repo.root / "inner", "dsh")


def test_settings_outside_the_repository_do_not_count(repo):
    (repo.root.parent / "pyproject.toml").write_text(TABLE + "host = 'synapse'")
    assert not load_settings(repo.root).names_host


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hots = 'dsh'", "did you mean 'host'"),
        ("host = ['dsh']", "one name"),
        ("host = 'dsh@9'", "no profile covers"),
        ("tools = [1]", "list of strings"),
        ("checks = 3", "mapping"),
        ("checks = {bad-value = 'of'}", "did you mean 'off'"),
        ("checks = {bad-value = 'off', bad_value = 'error'}", "spellings"),
        ("limits = {members = 0}", "greater than 0"),
        ("names_host = true", "unknown key"),
    ],
)
def test_a_wrong_setting_is_refused_at_its_line(repo, text, cause):
    repo.write("pyproject.toml", f"[tool.other]\nhost = 1\n\n{TABLE}# host = 'a'\n{text}")
    with pytest.raises(InputError, match=cause) as refusal:
        load_settings(repo.root)
    assert refusal.value.line == 6


def test_our_table_in_utf_16_is_not_passed_over(repo):
    repo.write("pyproject.toml", TABLE.encode("utf-16"))
    with pytest.raises(InputError, match="UTF"):
        load_settings(repo.root)
