"""Whatever an audit does not judge is named, in every format."""

import json
import os

import pytest
from click.testing import CliRunner
from log_writers import START, ClaudeLog, claude_team, dsh_team

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.cli import main


@pytest.fixture
def audit(tmp_path, monkeypatch):
    """Gives the exit status and what was left out, having seen that in all three formats."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        text = CliRunner().invoke(main, ["audit", *args, "--html", "page.html"])
        data = CliRunner().invoke(main, ["audit", *args, "--format", "json"])
        left_out = json.loads(data.stdout)["left_out"]
        for entry in left_out:
            assert entry["message"] in text.output
            assert entry["message"][-15:] in (tmp_path / "page.html").read_text()
        assert text.exit_code == data.exit_code
        return text.exit_code, [(entry["kind"], entry["severity"]) for entry in left_out]

    return run


@pytest.mark.parametrize("team", [dsh_team, claude_team, lambda root: claude_team(root, "panes")])
def test_a_team_whose_lead_has_no_log_is_not_lent_another_runs(tmp_path, audit, team):
    team(tmp_path / "a").save()
    broken = team(tmp_path / "b")
    broken.lines["lead"].clear()
    broken.save()
    status, left_out = audit(".")
    assert status == 2
    assert ("team", "error") in left_out


def test_a_pane_is_not_lent_the_lead_of_an_old_team_of_the_same_name(tmp_path, audit):
    claude_team(tmp_path, "panes", session="old", at=START - 10**8).save()
    broken = claude_team(tmp_path, "panes")
    del broken.lines["lead"]
    broken.save()
    assert audit(".") == (2, [("team", "error")])


def test_a_linked_folder_is_followed_once(tmp_path, audit):
    claude_team(tmp_path / "home/own").save()
    dsh_team(tmp_path / "elsewhere", stray="setup.cfg").save()
    for link, target in {"more": "../elsewhere", "again": "own", "own/loop": ".."}.items():
        (tmp_path / "home" / link).symlink_to(target)
    assert audit("home") == (1, [])
    assert len(audit_logs("home")) == 2


@pytest.mark.parametrize("target", ["unmounted", ".."])
def test_a_link_that_is_not_followed_fails_strict(tmp_path, audit, target):
    dsh_team(tmp_path / "home").save()
    (tmp_path / "home/more").symlink_to(target)
    assert audit("home") == (0, [("folder", "warning")])
    assert audit("home", "--strict")[0] == 1
    assert [omission.path.name for omission in audit_logs("home")[0].left_out] == ["more"]


def test_an_unreadable_folder(tmp_path, audit, monkeypatch):
    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):  # a mode would not keep out root
            raise PermissionError(13, "Permission denied")
        return real(path)

    dsh_team(tmp_path / "home").save()
    (tmp_path / "home/locked").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    assert audit("home") == (0, [("folder", "warning")])


def test_a_session_without_a_header(tmp_path, audit):
    dsh_team(tmp_path / "home").save()
    (tmp_path / "home/session.v4.jsonl").touch()
    assert audit("home") == (0, [("file", "warning")])


def test_a_named_path_with_no_team(tmp_path, audit):
    (tmp_path / "empty").mkdir()
    assert audit("empty") == (2, [("path", "error")])


def test_a_rule_that_is_off_is_only_named(tmp_path, audit):
    dsh_team(tmp_path).save()
    (tmp_path / "pyproject.toml").write_text('[tool.agentteams.rules]\npolling = "off"')
    assert audit(".", "--strict") == (0, [("rule", "note")])


def test_strict_fails_on_a_finding_that_is_a_warning(tmp_path, audit):
    dsh_team(tmp_path, stray="setup.cfg").save()
    (tmp_path / "pyproject.toml").write_text(
        '[tool.agentteams.rules]\nout-of-scope-write = "warning"'
    )
    assert (audit(".")[0], audit(".", "--strict")[0]) == (0, 1)


def test_rules_that_a_gap_kept_from_being_judged(tmp_path, audit):
    log = dsh_team(tmp_path)
    del log.lines["ada"]
    log.save()
    assert audit(".") == (3, [("rule", "warning")])


def solo_writer(root, check, cwd="/app", written="a.py"):
    """`ada` writes a file, and the Lead checks it with the call `check`."""
    log = ClaudeLog(root, cwd=cwd)
    log.spawn("ada")
    log.stop("lead")
    log.call("ada", "Write", {"type": "create"}, file_path=written, content="x")
    log.send("ada", "team-lead", "Done.")
    log.stop("ada")
    log.wake("lead")
    log.call("lead", **check)
    log.dismiss("ada")
    log.stop("lead")
    return log.save()


def test_a_rule_that_an_opaque_command_kept_from_being_judged(tmp_path, audit):
    solo_writer(tmp_path, {"tool": "Bash", "command": "make"})
    assert audit(".") == (0, [("rule", "warning")])
    [omission] = audit_logs(tmp_path)[0].left_out
    assert "unverified-done" in omission.message
    assert '"make"' in omission.path.read_text().splitlines()[omission.line - 1]


@pytest.mark.parametrize(
    "written", [r"c:\App\src\a.py", r"C:\app\SRC\A.py", "c:/App/src/a.py", r"\\?\C:\App\src\a.py"]
)
def test_windows_paths_ignore_case(tmp_path, written):
    check = {"tool": "Read", "file_path": r"C:\App\src\a.py"}
    [audit] = audit_logs(solo_writer(tmp_path, check, r"C:\App", written))
    assert audit.found("unverified-done") == []
    assert "unverified-done" in audit.exercised
