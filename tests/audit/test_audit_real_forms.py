"""The forms that logs take when real models and older releases write them."""

import json

import pytest
from log_writers import START, ClaudeLog, DshLog, claude_team

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.errors import InputError


def audited(log):
    [audit] = audit_logs(log.save())
    return audit


def rules(log):
    return [finding.rule for finding in audited(log).findings]


def rewrite(log, old, new):
    for member, lines in log.lines.items():
        log.lines[member] = [line.replace(old, new) for line in lines]


@pytest.fixture
def log(tmp_path):
    log = ClaudeLog(tmp_path, "legacy")
    log.call("lead", "TeamCreate", {"team_name": "crew", "lead_agent_id": "x"}, team_name="crew")
    log.spawn("ada")
    return log


def test_null_stop_reasons_change_nothing(tmp_path):
    log = claude_team(tmp_path, "panes")
    clean = audited(log).record()
    rewrite(log, b'"end_turn"', b"null")
    rewrite(log, b'"stop_reason":"tool_use"', b'"stop_reason":null')
    assert audited(log).record() == clean


def test_the_version_is_the_logs_own(log):
    rewrite(log, b"2.1.177", b"2.1.42")
    assert audited(log).host.label == "claude-code@2.1.42"


@pytest.mark.parametrize(("second", "found"), [("Now this.", []), ("This.", ["duplicate-message"])])
def test_the_old_arguments_of_a_message(log, second, found):
    for text in ("This.", second):
        log.call("lead", "SendMessage", type="message", recipient="ada", content=text)
    assert rules(log) == found


def test_a_broadcast_reaches_every_teammate(log):
    log.spawn("bob")
    log.call("lead", "SendMessage", type="broadcast", content="Hello.")
    sent = [event.mail for event in audited(log).events if type(event).__name__ == "MailSent"]
    assert [mail.to for mail in sent if mail.kind == "message"] == ["ada", "bob"]


def test_hook_feedback_keeps_the_turn_going(log):
    log.write("ada", "a.py")
    log.reply("ada", {"type": "text", "text": "Finished."}, stop_reason="end_turn")
    log.row("ada", "user", {"content": "TeammateIdle hook feedback:\nReport."}, isMeta=True)
    log.send("ada", "team-lead", "It is done.")
    log.stop("ada")
    audit = audited(log)
    assert (audit.findings, audit.members["ada"].turns) == ([], 1)


def finish(log):
    log.stop("lead")
    log.read("ada", "a.py")
    log.send("ada", "team-lead", "It has three faults.")
    log.stop("ada")
    log.wake("lead")
    log.dismiss("ada")
    log.call("lead", "TeamDelete", {"success": True})


def test_with_only_the_leads_log_a_team_still_ends(log):
    log.spawn("bob")
    finish(log)
    log.stop("lead")
    del log.lines["ada"], log.lines["bob"]
    audit = audited(log)
    assert (audit.outcome, audit.findings) == ("ended", [])
    assert audit.notes == ["the logs of 2 teammates are missing: ada, bob"]
    assert "overlapping-scopes" not in audit.inconclusive + audit.unexercised


def test_what_the_lead_does_after_the_team_is_not_judged(log):
    finish(log)
    log.stop("lead")
    log.row("lead", "user", {"content": "Now something else."})
    log.create("A note to self")
    log.call("lead", "Grep", pattern="x")
    log.write("lead", "b.py")
    audit = audited(log)
    assert (audit.verdict, audit.outcome, audit.findings) == ("pass", "delivered", [])


@pytest.mark.parametrize(
    ("result", "found"),
    [("Sent to its inbox.", ["undelivered-message"]), ("It was resumed in the background.", [])],
)
def test_mail_for_a_subagent_that_has_ended(tmp_path, result, found):
    log = ClaudeLog(tmp_path, "legacy")
    log.call("lead", "Agent", {"status": "completed"}, name="ada", prompt="Go.")
    log.call("lead", "SendMessage", {"success": True, "message": result}, to="ada", message="More.")
    log.stop("lead")
    assert rules(log) == found


def test_a_stream_is_read_and_its_output_is_taken_from_the_result(log, tmp_path):
    log.call("lead", "TeamDelete", {"success": False, "message": "1 active member"})
    log.stop("lead")
    rows = [{"type": "system", "subtype": "init", "claude_code_version": "2.1.112", "cwd": "/app"}]
    for row in map(json.loads, log.lines["lead"][1:]):
        kept = {key: row[key] for key in ("type", "message", "uuid")}
        rows.append(kept | {"tool_use_result": row.get("toolUseResult")})
    usage = {"input_tokens": 5, "output_tokens": 1}
    message = {"id": "sub", "model": "haiku", "content": [], "usage": usage}
    rows.append({"type": "assistant", "message": message, "parent_tool_use_id": "t1"})
    rows.append({"type": "result", "subtype": "success", "usage": {"output_tokens": 900}})
    path = tmp_path / "run.jsonl"
    path.write_text("".join(json.dumps(row | {"session_id": "s"}) + "\n" for row in rows))
    [audit] = audit_logs(path)
    assert (audit.host.label, list(audit.members)) == ("claude-code@2.1.112", ["lead", "ada"])
    assert [finding.rule for finding in audit.findings] == ["refused-cleanup"]
    assert (audit.members["lead"].tokens_out, audit.bill.tokens.output) == (900, 901)


def test_a_session_without_a_team_is_no_error_beside_one_with(tmp_path):
    team, solo = claude_team(tmp_path), ClaudeLog(tmp_path, session="solo", at=START + 10**6)
    team.save()
    solo.save()
    [audit] = audit_logs(team.path("lead"), solo.path("lead"))
    assert [omission.weight for omission in audit.left_out] == ["note"]


def test_old_sessions_without_a_team_are_one_line(tmp_path):
    for name in "abc":
        DshLog(tmp_path / name, version=0).save()
    with pytest.raises(InputError, match="3 sessions had none"):
        audit_logs(tmp_path)
