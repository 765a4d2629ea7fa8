import json
import weakref

import pytest
from click.testing import CliRunner
from log_writers import ClaudeLog, claude_team, dsh_team

from pytest_agentteams.audit import Audit
from pytest_agentteams.cli import audit as command
from pytest_agentteams.cli import main


@pytest.fixture
def audit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: CliRunner().invoke(
        main, ["audit", *map(str, args)], catch_exceptions=False
    )


def test_exit_statuses(tmp_path, audit):
    dsh_team(tmp_path / "clean").save()
    dsh_team(tmp_path / "broken", stray="setup.cfg").save()
    live = claude_team(tmp_path / "live")
    live.lines["lead"].pop()
    live.lines["lead"].pop()
    live.save()
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty" / "other.jsonl").write_text('{"type": "session"}\n')
    statuses = {"clean": 0, "broken": 1, "empty": 2, "live": 3, "live broken": 1, "clean empty": 2}
    assert {paths: audit(*paths.split()).exit_code for paths in statuses} == statuses
    assert "3 teams: 1 pass, 1 fail, 1 inconclusive." in audit(".").stdout
    assert "empty: error: left out: found no log of a team" in audit("empty").stderr


def test_text_and_json_cite_the_file_and_line(tmp_path, audit):
    log = dsh_team(tmp_path, stray="setup.cfg")
    log.save()
    [run] = json.loads(audit(".", "--format", "json").stdout)["runs"]
    assert (run["host"], run["verdict"], run["calls"]) == ("dsh@0.2.1", "fail", 9)
    path = str(log.path("ada").relative_to(tmp_path))
    [finding] = run["findings"]
    assert (finding["actor"], finding["path"], finding["line"]) == ("ada", path, 17)
    text = audit(".").stdout
    assert f"{path}:17: error: out-of-scope-write: ada wrote setup.cfg" in text
    assert "write setup.cfg  <- out-of-scope-write" in text


def test_settings_set_the_levels(tmp_path, audit):
    dsh_team(tmp_path, stray="setup.cfg").save()
    (tmp_path / "pyproject.toml").write_text(
        '[tool.agentteams.rules]\nout-of-scope-write="warning"'
    )
    result = audit(".")
    assert (result.exit_code, ": warning: out-of-scope-write" in result.stdout) == (0, True)


def test_styles_are_opted_into(tmp_path, audit):
    log = ClaudeLog(tmp_path)
    log.spawn("ada")
    log.spawn("bob")
    log.send("ada", "bob", "Psst.")
    log.save()
    assert "peer-message: ada" not in audit(".").stdout
    assert "peer-message: ada" in audit(".", "--style", "hub-and-spoke").stdout
    assert "did you mean 'hub-and-spoke'" in audit(".", "--style", "hub-spoke").stderr


def test_text_stays_text_and_contents_stay_out(tmp_path, audit):
    marked_up = "</script>\x1b[2J[bold]"
    log = ClaudeLog(tmp_path)
    log.create(marked_up)
    log.spawn("ada", prompt=marked_up)
    log.send("ada", "team-lead", "word " * 100 + "SECRET")
    log.call("ada", "Bash", command="cat > a.py <<END\nSECRET\nEND")
    log.call("ada", "Edit", error="Not found.\nString: SECRET", file_path="a", old_string="SECRET")
    log.read("ada", "a.md", "SECRET")
    log.write("ada", f"{marked_up}.md", "SECRET", before="SECRET")
    log.save()
    text = audit(".", "--html", "out/page.html").stdout
    page = (tmp_path / "out/page.html").read_text()
    assert "\\x1b[2J[bold].md with no task" in text
    assert "write-without-task" in page
    assert "</script>\\" not in page
    for report in (text, page, audit(".", "--format", "json").stdout):
        assert "SECRET" not in report
        assert "\x1b" not in report


def test_the_logs_are_left_as_they_were(tmp_path, audit):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "logs").rglob("*")}

    log = claude_team(tmp_path / "logs")
    log.save()
    before = snapshot()
    assert audit("logs", "--html", "page.html").exit_code == 0
    assert audit("logs", "--html", log.path("lead")).exit_code == 2
    assert snapshot() == before


def test_a_team_is_let_go_once_it_is_reported(tmp_path, audit, monkeypatch):
    for number in range(5):
        claude_team(tmp_path, session=f"session{number}").save()
    alive, counts, explain = weakref.WeakSet(), [], Audit.explain

    def count_and_explain(self):
        alive.add(self)
        counts.append(len(alive))
        return explain(self)

    monkeypatch.setattr(Audit, "explain", count_and_explain)
    assert audit(".").exit_code == 0
    assert counts == [1] * 5


def test_progress_goes_to_standard_error(tmp_path, audit, monkeypatch):
    dsh_team(tmp_path).save()
    monkeypatch.setattr(command, "PROGRESS_INTERVAL", 0)
    result = audit(".", "--format", "json")
    assert "MB read" in result.stderr
    assert json.loads(result.stdout)["version"] == 1
