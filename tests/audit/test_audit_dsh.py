import json
import shutil

import pytest
from log_writers import DshLog, dsh_team

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.core.events import TaskChanged
from pytest_agentteams.errors import InputError


def audited(log, **options):
    [audit] = audit_logs(log.save(), **options)
    return audit


def rules(audit):
    return [finding.rule for finding in audit.findings]


@pytest.mark.parametrize("zstd", [False, True])
def test_a_clean_team_passes_and_is_counted(tmp_path, zstd):
    [audit] = audit_logs(dsh_team(tmp_path).save(zstd))
    assert (audit.verdict, audit.outcome, audit.findings) == ("pass", "delivered", [])
    assert audit.members == {"lead": (3, 0, 2, 600, 35), "ada": (4, 0, 1, 600, 35)}


@pytest.mark.parametrize("cwd", ["/home/me/app", "/tmp/my app", "C:\\work\\app"])
def test_a_finding_cites_the_call_and_a_relative_path(tmp_path, cwd):
    log = dsh_team(tmp_path, stray=f"{cwd}/setup.cfg", cwd=cwd)
    audit = audited(log)
    [finding] = audit.findings
    assert finding.message == "ada wrote setup.cfg, outside its scope (src)"
    path, line = audit.place(finding)
    row = json.loads(log.lines["ada"][line - 1])
    assert (path, row["type"]) == (log.path("ada"), "tool/call")
    assert "setup.cfg" in row["data"]["arguments"]


@pytest.mark.parametrize("member", ["lead", "ada"])
def test_one_file_stands_for_its_team(tmp_path, monkeypatch, member):
    log = dsh_team(tmp_path)
    log.save()
    monkeypatch.chdir(log.path(member).parent)
    [audit] = audit_logs("session.v4.jsonl")
    assert audit.verdict == "pass"


def test_trees_with_the_same_ids_stay_apart_and_copies_count_once(tmp_path):
    dsh_team(tmp_path / "a").save()
    dsh_team(tmp_path / "a").save(zstd=True)
    dsh_team(tmp_path / "b", stray="setup.cfg").save()
    assert [audit.verdict for audit in audit_logs(tmp_path)] == ["pass", "fail"]


def test_the_history_of_a_fork_counts_once(tmp_path):
    log = DshLog(tmp_path)
    log.create("Parser")
    log.spawn("ada", fork=True)
    log.read("ada", "a.py")
    assert [usage.calls for usage in audited(log).members.values()] == [2, 1]


def test_of_two_claims_in_flight_the_owner_made_the_change(tmp_path):
    log = DshLog(tmp_path)
    task = log.create("Parser")
    log.spawn("ada")
    log.spawn("bob")
    lost, won = (log.begin_update(name, task, "claim") for name in ("ada", "bob"))
    log.store("bob", won, task, status="in_progress", ownerName="bob")
    log.end("ada", lost, code="TEAM_TASK_STALE_REVISION")
    changes = [event for event in audited(log).events if isinstance(event, TaskChanged)]
    assert [(one.actor, one.task.owner) for one in changes] == [("lead", None), ("bob", "bob")]


def test_a_failure_with_unread_mail_leaves_the_team_at_rest(tmp_path):
    log = DshLog(tmp_path)
    log.spawn("ada")
    log.update("ada", log.create("Parser"), "claim")
    log.send("lead", "ada", "Hurry.")
    log.stop("lead")
    log.stop("ada", kind="error")
    audit = audited(log)
    assert set(rules(audit)) == {"undelivered-message", "abandoned-task", "team-stalled"}
    assert "[turn ends: error]  <- " in audit.explain()


def test_a_turn_that_a_shutdown_cut_off_is_unfinished(tmp_path):
    log = DshLog(tmp_path)
    log.create("Parser")
    log.row("lead", "turn/end", reason={"kind": "aborted", "reason": {"kind": "disposed"}})
    assert audited(log).verdict == "inconclusive"


def test_waits_and_dropped_arguments(tmp_path):
    log = DshLog(tmp_path)
    log.spawn("ada")
    for _ in range(3):
        log.call("lead", "wait_agent", {"timedOut": True}, timeout=5)
    audit = audited(log, styles="end-turn")
    assert rules(audit).count("ignored-argument") == 3
    assert [finding.severity for finding in audit.found("polling")] == ["error"]


@pytest.mark.parametrize(("tool", "found"), [("bash", []), ("todo_write", ["false-done"])])
def test_a_shell_may_have_done_the_writing(tmp_path, tool, found):
    log = DshLog(tmp_path)
    task = log.create("Parser", ["src"])
    log.spawn("ada")
    log.update("ada", task, "claim")
    log.call("ada", tool)
    log.send("ada", "lead", "Done.")
    log.update("ada", task, "complete")
    log.stop("ada")
    log.stop("lead")
    assert rules(audited(log)) == found


@pytest.mark.parametrize(
    ("by", "args", "found"),
    [
        ("ada", {"command": "rm -r out unseen.txt"}, []),
        ("lead", {"command": "rm -r out unseen.txt"}, ["unsafe-cleanup"]),
        ("lead", {"command": "rm /home/me/app/out/run.log", "workdir": "."}, ["unsafe-cleanup"]),
        ("lead", {"command": "rm -r /home/me/app/out", "workdir": "web"}, ["unsafe-cleanup"]),
        ("lead", {"command": "rm -r out", "workdir": "web"}, []),
        ("lead", {"command": "rm old.txt\nls out"}, []),
        ("lead", {"command": "rm old.txt # but keep out"}, []),
    ],
)
def test_a_plain_rm_of_a_new_file_is_seen(tmp_path, by, args, found):
    log = DshLog(tmp_path)
    log.spawn("ada")
    write = log.begin("ada", "write", file_path="out/run.log", content="ok")
    log.end("ada", write, meta={"operation": "create"})
    log.call(by, "bash", description="Tidy.", **args)
    log.send("ada", "lead", "Done.")
    log.stop("ada")
    log.stop("lead")
    assert rules(audited(log, rules={"unverified-done": "off"})) == found


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("The parser is on hold.\n\nPostgres or SQLite? Either would do.", "inconclusive"),
        ("用哪个数据库\uff1f", "inconclusive"),
        ("Is it done?\n\nI will wait.", "fail"),
        ("See https://example.com/?task=1", "fail"),
    ],
)
def test_open_work_after_a_question_is_not_called_a_stall(tmp_path, reply, verdict):
    log = DshLog(tmp_path)
    log.create("Api", after=[log.create("Parser")])
    log.stop("lead", reply)
    audit = audited(log)
    assert audit.verdict == verdict
    assert (rules(audit) or audit.inconclusive) == ["stranded-dependent", "team-stalled"]
    assert any("seems to ask the user" in note for note in audit.notes) == (verdict != "fail")


def test_a_question_that_was_answered_excuses_no_stall(tmp_path):
    log = DshLog(tmp_path)
    log.create("Parser")
    log.stop("lead", "Shall I go on?")
    log.mail("lead", {"kind": "user"}, "Yes.")
    log.stop("lead", kind="error")
    assert rules(audited(log)) == ["team-stalled"]


def test_a_closing_question_hides_nothing_once_the_work_is_done(tmp_path):
    log = DshLog(tmp_path)
    log.spawn("ada")
    log.write("ada", "a.py")
    log.send("ada", "lead", "Done.")
    log.stop("ada")
    log.stop("lead", "Anything else?")
    assert rules(audited(log)) == ["unverified-done"]


def test_a_missing_log_is_named(tmp_path):
    log = dsh_team(tmp_path)
    shutil.rmtree(log.save() and log.path("ada").parent)
    [audit] = audit_logs(tmp_path)
    assert (audit.verdict, audit.notes) == ("inconclusive", ["the log of ada is missing"])
    assert not audit.findings


def test_a_missing_lead_is_named(tmp_path):
    log = dsh_team(tmp_path)
    del log.lines["lead"]
    with pytest.raises(InputError, match="its Lead, session s-lead, is missing"):
        audited(log)


def test_an_unknown_version_is_refused(tmp_path):
    with pytest.raises(InputError, match=r":1: the DSH log has format version 5; only 4"):
        audited(dsh_team(tmp_path, version=5))
