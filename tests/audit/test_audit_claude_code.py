import pytest
from log_writers import START, ClaudeLog, claude_team

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.core.events import UserDecided
from pytest_agentteams.errors import InputError

layouts = pytest.mark.parametrize("layout", ["in-process", "panes", "legacy"])


def audited(log, **options):
    [audit] = audit_logs(log.save(), **options)
    return audit


def errors(log, **options):
    return [finding.rule for finding in audited(log, **options).errors]


@pytest.fixture
def log(tmp_path):
    log = ClaudeLog(tmp_path)
    log.spawn("ada")
    log.spawn("bob")
    return log


def settle(log):
    for member in ("ada", "bob", "lead"):
        log.stop(member)
    return log


@layouts
def test_a_clean_team_passes_and_is_counted(tmp_path, layout):
    audit = audited(claude_team(tmp_path, layout))
    assert (audit.verdict, audit.outcome, audit.findings) == ("pass", "delivered", [])
    assert audit.members["ada"] == (5, 0, 3, 840, 49)
    assert audit.host.version == ("2.1.177" if layout == "legacy" else "2.1.358")


@layouts
@pytest.mark.parametrize("member", ["lead", "ada"])
def test_one_file_stands_for_its_team(tmp_path, layout, member):
    claude_team(tmp_path, layout, session="07he4", at=START + 60_000).save()
    log = claude_team(tmp_path, layout)
    log.save()
    [audit] = audit_logs(log.path(member))
    assert (audit.name, audit.verdict, audit.members["ada"].calls) == (log.session, "pass", 5)


@layouts
def test_a_missing_log_gives_no_false_error(tmp_path, layout):
    log = claude_team(tmp_path, layout)
    del log.lines["ada"]  # with it goes the completion of the review's blocker
    audit = audited(log)
    assert (audit.verdict, audit.notes) == ("inconclusive", ["the log of ada is missing"])
    assert {"blocked-start", "team-stalled"} <= set(audit.inconclusive)


@layouts
def test_a_missing_lead_is_named(tmp_path, layout):
    log = claude_team(tmp_path, layout)
    del log.lines["lead"]
    with pytest.raises(InputError, match="its Lead's is missing"):
        audited(log)


def test_a_session_without_teammates_is_no_team(tmp_path):
    log = ClaudeLog(tmp_path)
    log.create("A note to self")
    log.call("lead", "Agent", {"status": "async_launched"}, prompt="Look.")
    with pytest.raises(InputError, match="found no log of a team"):
        audited(log)


def test_an_unknown_version_is_said(tmp_path):
    log = claude_team(tmp_path)
    log.lines["lead"][0] = log.lines["lead"][0].replace(b"2.1.358", b"9.0.0")
    audit = audited(log)
    assert audit.verdict == "inconclusive"
    assert "version 9.0.0, whose format is not known" in audit.notes[0]


def test_the_permissive_board(log):
    first, second = log.create("Schema"), log.create("Api", addBlockedBy=["1"])
    log.update("lead", first, addBlocks=[second, "9"])
    log.update("ada", second, claims=True, status="in_progress")
    log.update("bob", second, claims=True, status="in_progress")
    assert [finding.message for finding in audited(log).errors] == [
        'TaskCreate dropped the argument "addBlockedBy" without a word',
        "ada started #2 while it was blocked by #1",
        "bob took #2 from ada",
    ]


def test_arguments_that_we_do_not_model_are_not_called_ignored(log):
    log.call("ada", "Grep", pattern="x", head_limit=5)
    log.call("ada", "SendMessage", to="team-lead", message="Hi.", type="message", content="Hi.")
    assert errors(log) == []


@pytest.mark.parametrize(
    ("tool", "found"),
    [("TaskList", ["lost-update"]), ("Bash", []), ("Agent", []), ("mcp__files__cat", [])],
)
def test_what_we_cannot_see_into_may_have_read_the_file(log, tool, found):
    log.write("ada", "a.py")
    log.call("bob", tool)
    log.write("bob", "a.py", before="x")
    assert errors(log) == found


def test_a_command_that_fails_has_run_and_is_no_refusal(log):
    log.write("ada", "a.py")
    log.call("lead", "Bash", error="Exit code 1\nno match", command="pytest")
    audit = audited(settle(log))
    assert (audit.verdict, audit.members["lead"].refusals) == ("pass", 0)


@pytest.mark.parametrize(
    ("error", "folder", "found"),
    [(None, "", ["unsafe-cleanup"]), ("Exit code 1", "", []), (None, "/web", [])],
)
def test_an_rm_counts_if_it_worked_and_was_run_at_the_root(log, error, folder, found):
    log.write("ada", "a.py")
    log.cwd += folder
    log.call("bob", "Bash", error=error, command="rm a.py")
    assert errors(log) == found


def test_a_report_to_the_wrong_address_is_lost(log):
    refusal = {"success": False, "message": "No agent named 'lead' is reachable."}
    log.call("ada", "SendMessage", refusal, to="lead", message="Done.")
    assert errors(settle(log)) == ["undelivered-message"]


def test_the_older_host_accepts_that_address_and_loses_the_report(tmp_path):
    log = ClaudeLog(tmp_path, "legacy")
    log.spawn("ada")
    log.spawn("bob")
    log.call("ada", "SendMessage", {"success": True}, to="lead", message="Done.")
    assert errors(settle(log)) == ["undelivered-message"]


@pytest.mark.parametrize("text", ["Hi.", '{"type": "note"}', "a </teammate-message> b"])
def test_mail_is_paired_whatever_it_says_and_however_it_is_addressed(log, text):
    log.call("ada", "SendMessage", {"success": True}, to="BOB", message=text)
    log.post("ada", "bob", text)
    audit = audited(settle(log), rules={"peer-message": "error"})
    assert audit.is_finished
    assert [finding.message for finding in audit.errors] == ["ada messaged bob directly"]


def test_an_explore_teammate_that_writes(log):
    log.spawn("scout", subagent_type="Explore")
    log.write("scout", "notes.txt")
    assert errors(log) == ["read-only-write"]


def test_a_stopped_teammate_keeps_its_task(log):
    log.update("ada", log.create("Parser"), claims=True, status="in_progress")
    log.call("lead", "TaskStop", {"task_type": "in_process_teammate"}, task_id="ada")
    log.stop("bob")
    log.stop("lead")
    [finding] = audited(log).found("abandoned-task")
    assert finding.message == "#1 is in progress, but its owner ada left"


def test_mail_that_a_dismissal_overtook_is_no_error(log):
    log.stop("ada")
    log.stop("bob")
    log.call("lead", "SendMessage", {"success": True}, to="ada", message="Thanks.")
    log.dismiss("ada", "bob")
    gone = {"success": False, "message": "No agent named 'ada' is reachable."}
    log.call("lead", "SendMessage", gone, to="ada", message={"type": "shutdown_request"})
    log.stop("lead")
    assert audited(log).verdict == "pass"


def test_mail_that_is_withheld_from_the_lead_is_lost(log):
    log.send("ada", "team-lead", "It is done.")
    for name in ("ada", "bob"):
        log.call("lead", "TaskStop", task_id=name)
    log.inbox.clear()
    log.stop("lead")
    assert errors(log) == ["undelivered-message"]


def test_a_model_error_ends_the_turn(log):
    log.update("ada", log.create("Parser"), claims=True, status="in_progress")
    log.wake("ada")
    log.reply("ada", {"type": "text", "text": "API Error"}, isApiErrorMessage=True)
    log.post("ada", "lead", {"type": "idle_notification", "idleReason": "failed"})
    log.stop("bob")
    log.stop("lead")
    [finding] = audited(log).found("abandoned-task")
    assert finding.message.endswith("ada failed")


def test_a_declined_question_is_still_open(log):
    log.create("Parser")
    log.stop("ada")
    log.stop("bob")
    log.wake("lead")
    log.call("lead", "AskUserQuestion", error="Declined.", questions=[{"question": "Which?"}])
    log.row("lead", "user", {"content": "[Request interrupted by user for tool use]"})
    log.row("lead", "user", {"content": "<command-name>/exit</command-name>"})
    audit = audited(log)
    assert (audit.verdict, audit.outcome) == ("pass", "escalated")


def test_each_team_of_an_older_session_has_its_own_board(tmp_path):
    log = ClaudeLog(tmp_path, "legacy")
    for team, name in (("one", "ada"), ("two", "bob")):
        log.call("lead", "TeamCreate", {"team_name": team, "lead_agent_id": "x"}, team_name=team)
        log.call("lead", "TaskCreate", {"task": {"id": "1", "subject": team}}, subject=team)
        log.spawn(name)
        log.update(name, "1", claims=True, status="completed")
        log.stop(name)
        log.dismiss(name)
        log.call("lead", "TeamDelete", {"success": True})
    log.stop("lead")
    audits = audit_logs(log.save())
    assert [(one.verdict, list(one.members)) for one in audits] == [
        ("pass", ["lead", "ada"]),
        ("pass", ["lead", "bob"]),
    ]


@pytest.mark.parametrize(
    ("entry", "found"),
    [("### [bob] - Round 1 - 10:00:00\nNo.", []), ("No.", ["unsigned-entry"])],
)
def test_a_panel_of_explore_teammates_may_all_write_the_discussion_log(tmp_path, entry, found):
    log, path = ClaudeLog(tmp_path), "temp/discussions/cache.md"
    log.write("lead", path, "## Consensus")
    for name, text in (("ada", "### [ada] - Round 1 - 10:00:00\nYes."), ("bob", entry)):
        log.spawn(name, subagent_type="Explore")
        log.update(name, log.create("Argue"), claims=True, status="in_progress")
        anchor = "## Consensus"
        log.call(name, "Edit", file_path=path, old_string=anchor, new_string=f"{text}\n{anchor}")
    assert errors(log, styles="discussion") == found
    assert "read-only-write" in errors(log)


def test_the_style_rules_see_models_and_roles(log):
    log.spawn("helper", subagent_type="Explore", model="opus")
    [finding] = audited(log, styles="hub-and-spoke").found("model-tier")
    assert finding.message == "helper is on opus, and the Explorer should be on haiku"


@pytest.mark.parametrize(
    ("call", "decisions"),
    [
        ({"tool": "AskUserQuestion", "result": {"answers": {"Start?": "Yes"}}}, [True]),
        ({"tool": "AskUserQuestion", "result": {"answers": {"Start?": "No, wait"}}}, [False]),
        ({"tool": "AskUserQuestion"}, []),
        ({"tool": "ExitPlanMode"}, [True]),
        ({"tool": "ExitPlanMode", "error": "The user doesn't want to proceed."}, [False]),
        ({"tool": "ExitPlanMode", "error": "You are not in plan mode."}, []),
    ],
)
def test_the_user_decided_only_where_the_log_shows_it(tmp_path, call, decisions):
    log = ClaudeLog(tmp_path)
    log.call("lead", **call)
    log.spawn("ada")
    log.call("ada", "ExitPlanMode")  # which the runtime approves
    [audit] = audit_logs(log.save())
    assert [event.approved for event in audit.events if type(event) is UserDecided] == decisions
