import pytest
from claude_steps import Crew

from pytest_agentteams import events as ev
from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts import find_host

IDLE = "idle_notification"


def test_mail_waits_for_the_next_turn_and_a_shutdown_request_goes_first_alone():
    crew = Crew("ada")
    crew.create()
    crew.send("lead", "ADA", "One.")
    crew.update("ada", status="in_progress")
    crew.ask_to_leave("ada")
    assert crew.next_turn("ada") == ["shutdown_request"]
    assert crew.next_turn("ada") == ["One.", "task_assignment"]


def test_a_finished_blocker_wakes_nobody():
    crew = Crew("ada")
    crew.create(2)
    crew.update("lead", "2", addBlockedBy=["1"], owner="ada")
    crew.next_turn("ada")
    crew.team.say("ada", "Blocked.")
    crew.update("lead", status="completed")
    with pytest.raises(InputError, match="nothing has woken it"):
        crew.call("ada", "TaskList")


def test_an_idle_notice_has_no_reason_while_mail_waits():
    crew = Crew("ada", "bo")
    crew.send("ada", "bo")
    crew.team.say("ada", "x" * 5000)
    crew.team.say("bo", "Busy.")
    ada, bo = (
        one.mail.frame for one in crew.team.events if type(one) is ev.MailSent and one.mail.stop
    )
    assert (ada["idleReason"], ada["summary"], len(ada["result"])) == (
        "available",
        "[to bo] note",
        4000,
    )
    assert "idleReason" not in bo


def test_only_main_reaches_the_lead_in_its_turn():
    crew = Crew("ada")
    crew.send("ada", "team-lead", "Later.")
    crew.send("ada", "main", "Now.")
    crew.tasks()
    assert [one.mail.text for one in crew.team.events if type(one) is ev.MailRead][-1] == "Now."
    assert crew.next_turn("lead") == ["Later."]


@pytest.mark.parametrize(
    ("to", "message"),
    [
        ("*", "All."),
        ("ada@crew", "Hello."),
        ("ada", " "),
        ("ada", 7),
        ("ada", {"type": ["x"]}),
        ("ada", '{"type": "shutdown_request"}'),
        ("ada", {"type": "shutdown_response", "request_id": "x", "approve": True}),
        ("team-lead", {"type": "shutdown_response", "request_id": "x", "approve": False}),
    ],
)
def test_a_malformed_message_is_an_error(to, message):
    call = Crew("ada").send("ada", to, message)
    assert (call.refusal.reason, call.result) == ("invalid", None)


def test_approval_releases_unfinished_tasks_and_text_brings_the_teammate_back():
    crew = Crew("ada", "bo")
    crew.create(2)
    crew.update("lead", owner="ada", status="completed")
    crew.update("ada", "2", status="in_progress")
    assert not crew.approve("ada", "made-up").ok
    assert crew.approve("ada", crew.ask_to_leave("ada")).ok
    assert [(one["status"], one.get("owner")) for one in crew.tasks()] == [
        ("completed", "ada"),
        ("pending", None),
    ]
    assert not crew.send("lead", "ada", {"type": "shutdown_request"}).ok
    assert "pin" in crew.send("lead", "ada").result
    assert crew.call("ada", "TaskList").ok


def test_withheld_mail_comes_once_there_is_a_teammate_again():
    crew = Crew("ada")
    crew.send("ada", "team-lead", "Report.")
    crew.call("lead", "TaskStop", task_id="ada")
    crew.team.say("lead", "Waiting.")
    with pytest.raises(InputError, match="nothing has woken it"):
        crew.tasks()
    crew.team.prompt("Go on.")
    crew.spawn("bo")
    assert crew.next_turn("lead") == ["Report."]


def test_names_clash_in_any_case_until_their_holder_has_gone():
    crew = Crew("ada")
    assert [crew.spawn(name).result["name"] for name in ("ada", "ADA")] == ["ada-2", "ADA-3"]
    crew.call("lead", "TaskStop", task_id="ada")
    assert crew.spawn("ada").result["name"] == "ada"
    assert not any(crew.spawn(name).ok for name in ("Main", "two words", ""))
    assert not crew.call("ada", "Task", name="kid", description="x", prompt="x").ok


def test_no_teammate_takes_the_name_that_events_give_the_lead_or_the_user():
    crew = Crew(host="claude-code@2.1.177")
    assert [crew.spawn(name).result["name"] for name in ("lead", "user")] == ["lead-2", "user-2"]


@pytest.mark.parametrize(
    ("asked", "found"),
    [("2.1.178", "2.1.358"), ("2.1", "2.1.358"), ("2.1.177", "2.1.177"), ("2.1.40", "2.1.177")],
)
def test_a_version_picks_its_profile(asked, found):
    assert find_host(f"claude-code@{asked}").version == found


def test_an_idle_lead_reads_an_approval_first_and_never_learns_that_the_last_has_gone():
    crew = Crew("ada", "bo")
    requests = {name: crew.ask_to_leave(name) for name in ("ada", "bo")}
    for name, request in requests.items():
        crew.team.say("lead", "Waiting.")
        crew.approve(name, request)
        start = len(crew.team.events)
        crew.tasks()
        [read] = [event for event in crew.team.events[start:] if isinstance(event, ev.MailRead)]
        assert read.mail.frame["type"] == "shutdown_approved"
        if name == "ada":
            assert crew.next_turn("lead") == ["teammate_terminated"]
    crew.team.say("lead", "Waiting.")
    with pytest.raises(InputError, match="nothing has woken it"):
        crew.tasks()


def test_a_teammate_of_2_1_177_claims_only_what_was_filed_before_the_team():
    crew = Crew(host="claude-code@2.1.177")
    crew.call("lead", "TeamDelete")
    crew.create(3)
    crew.update("lead", "3", addBlockedBy=["2"])
    crew.call("lead", "TeamCreate", team_name="crew")
    crew.create()
    crew.spawn("ada")
    assert crew.next_turn("ada") == ["task-list"]
    crew.team.say("ada", "Done.")
    with pytest.raises(InputError, match="nothing has woken it"):
        crew.call("ada", "TaskList")
    assert [task.get("owner") for task in crew.tasks()] == [None]


def test_a_failure_is_told_as_one_even_with_mail_waiting():
    crew = Crew("ada")
    crew.send("lead", "ada")
    crew.team.fault("ada", "model-error")
    notice = [event.mail for event in crew.team.events if isinstance(event, ev.MailSent)][-1]
    assert notice.frame["idleReason"] == "failed"
