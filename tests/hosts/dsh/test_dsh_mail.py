import pytest
from dsh_steps import Story


def texts(story, member):
    return [mail.text for mail in story.team.mail(member)][1:]


def test_mail_wakes_an_idle_member_and_waits_for_a_running_ones_next_step():
    story = Story("ada")
    story.team.say("lead")
    story.send("ada", "lead", "one")
    story.send("ada", "lead", "two")
    assert (story.team.running, texts(story, "lead")) == (["lead", "ada"], ["one"])
    story.team.say("lead")
    assert (story.team.running, texts(story, "lead")) == (["lead", "ada"], ["one", "two"])


def test_the_board_wakes_nobody():
    story = Story("ada")
    story.team.say("ada")
    story.create()
    assert story.update("lead", "reassign", owner=" ada ").result["ownerName"] == "ada"
    assert story.team.running == ["lead"]


@pytest.mark.parametrize(("has_unread_mail", "running"), [(False, ["lead"]), (True, [])])
def test_a_failure_wakes_the_lead_unless_mail_was_unread(has_unread_mail, running):
    story = Story("ada")
    if has_unread_mail:
        story.send("lead", "ada")
    story.team.say("lead")
    story.team.fault("ada", "model-error")
    assert story.team.running == running


def test_a_teammate_that_failed_with_unread_mail_keeps_its_slot():
    story = Story("ada", limits={"active": 1})
    story.send("lead", "ada", "first")
    story.team.fault("ada", "model-error")
    assert story.spawn("bo").code == "ACTIVATION_LIMIT_REACHED"
    assert story.send("lead", "ada", "second").ok
    assert texts(story, "ada") == ["first", "second"]


def test_a_failed_spawn_burns_its_name_and_seat_and_a_refused_one_does_not():
    story = Story("ada", limits={"active": 1, "members": 2})
    codes = [story.spawn(name).code for name in ("Bo", "bo", "bo", "cy")]
    assert codes == [
        "TEAM_INVALID_MEMBER_NAME",
        "ACTIVATION_LIMIT_REACHED",
        "TEAM_MEMBER_NAME_TAKEN",
        "TEAM_MEMBER_LIMIT",
    ]
    rows = story.call("ada", "list_agents").result
    assert [row["status"] for row in rows] == ["running", "running", "failed"]
    assert story.send("lead", "bo").code == "TEAM_MEMBER_NOT_FOUND"


def test_a_wait_ends_on_a_write_but_not_on_a_read_or_refusal():
    story = Story("ada")
    wait = story.call("lead", "wait_agent")
    story.call("ada", "team_task_list")
    story.send("ada", "nobody")
    assert wait.pending
    story.create(by="ada")
    assert wait.result == {"timedOut": False}


def test_a_wait_times_out_on_the_simulated_clock():
    story = Story("ada")
    wait = story.call("lead", "wait_agent", timeout_ms=60_000)
    story.team.wait(59.999)
    assert wait.pending
    story.team.wait(0.001)
    assert (wait.result, story.team.now) == ({"timedOut": True}, 60_000)


def test_a_wait_returns_at_once_if_nobody_else_runs():
    story = Story()
    assert story.call("lead", "wait_agent", timeout_ms=9_999).code == "TEAM_INVALID_TIMEOUT"
    assert story.call("lead", "wait_agent").result["noProgress"]["reason"] == "no-active-peer"


def test_an_interrupt_aborts_a_wait_keeps_the_task_and_sends_a_late_notice():
    story = Story("ada")
    story.take("ada")
    wait = story.call("ada", "wait_agent")
    assert story.call("lead", "interrupt_agent", target="ada").result["previousStatus"] == "running"
    assert (wait.code, texts(story, "lead")) == ("TEAM_WAIT_ABORTED", [])
    assert story.call("lead", "team_task_get", task_id="task-1").result["ownerName"] == "ada"
    assert story.team.mail("lead")[-1].stop == "aborted"


def test_a_prompt_to_a_running_lead_gets_a_turn_of_its_own():
    story = Story()
    story.team.prompt("And another thing.")
    story.call("lead", "list_agents")
    assert texts(story, "lead") == []
    story.team.say("lead")
    assert (story.team.running, texts(story, "lead")) == (["lead"], ["And another thing."])


@pytest.mark.parametrize(
    ("text", "fits"), [("x" * 24, True), ("x" * 25, False), ("\n" * 13, False)]
)
def test_the_size_cap_counts_the_envelope_and_json_escapes(text, fits):
    assert Story("ada", limits={"message_bytes": 100}).send("lead", "ada", text).ok == fits
