import json
import re
import shlex

import pytest
from page_support import of_events, of_run

from pytest_agentteams import run_scenario
from pytest_agentteams.core import events as ev
from pytest_agentteams.report.html import render_page
from pytest_agentteams.report.html.wording import MAX_BODY
from pytest_agentteams.rules.base import Finding, Severity

SECRET = "hunter2"


def lead_calls(tool, **args):
    return {"by": "lead", "call": tool, "args": args}


def test_a_timeline_is_plain_json():
    timeline = of_run(run_scenario("drift-into-a-peers-file"))
    assert repr(json.loads(json.dumps(timeline))) == repr(timeline)


def test_a_run_gives_the_same_page_each_time():
    first, second = (render_page([of_run(run_scenario("clean-run"))]) for _ in range(2))
    assert first == second


def test_mail_runs_from_its_sending_to_its_reading():
    read, unread, unsent = (ev.Mail(ev.MailKind.MESSAGE, "ada", "lead", "hi") for _ in range(3))
    events = [ev.MailSent("ada", read), ev.MailSent("ada", unread)]
    events += [ev.MailRead("lead", read), ev.MailRead("lead", unsent)]
    arrows = [(mail["sent"], mail["read"]) for mail in of_events(events)["mail"]]
    assert arrows == [(0, 2), (1, None), (None, 3)]


def test_turns_end_as_the_events_say():
    events = [ev.TurnEnded("ada"), ev.TurnStarted("ada"), ev.TurnEnded("ada", ev.Stop.ERROR)]
    events += [ev.TurnStarted("ada"), ev.TurnStarted("ada")]
    turns = [(span["start"], span["end"], span["stop"]) for span in of_events(events)["spans"]]
    assert turns == [(1, 2, "error"), (3, 4, ""), (4, None, "")]


def test_a_cited_step_without_events_gets_a_row_and_its_source():
    finding = Finding("team-stalled", Severity.ERROR, "lead", 9, "owed", ((5, "here"),))
    timeline = of_events([ev.Said("lead", "Bye.")], [finding], sources={9: "lead.jsonl:40"})
    assert [step["step"] for step in timeline["steps"]] == [1, 5, 9]
    assert timeline["steps"][timeline["findings"][0]["row"]]["source"] == "lead.jsonl:40"


def test_file_contents_stay_out():
    skill = f"---\nname: notes\ndescription: Notes.\n---\n{SECRET}\n"
    run = run_scenario(
        host="dsh",
        files={"a.txt": f"key {SECRET}", ".dsh/skills/notes/SKILL.md": skill},
        commands={"cat a.txt": {"output": SECRET}},
        steps=[
            lead_calls("read", file_path="a.txt"),
            lead_calls("grep", pattern="key"),
            lead_calls("bash", description="Show it.", command="cat a.txt"),
            lead_calls("skill", name="notes"),
            lead_calls("edit", file_path="a.txt", old_string=SECRET, new_string=SECRET * 2),
            lead_calls("write", file_path="b.txt", content=SECRET),
        ],
    )
    calls = [event for event in run.events if isinstance(event, ev.Called)]
    assert [SECRET in repr((call.args, call.result)) for call in calls] == [True] * 6
    page = render_page([of_run(run)])
    assert "cat a.txt" in page
    assert "b.txt" in page
    assert SECRET not in page


@pytest.mark.parametrize("intent", ["write", "read", "search", "command", "skill", "other"])
def test_a_refusal_that_may_quote_a_file_stays_out(intent):
    call = ev.Called("ada", "Tool", {"body": SECRET}, ev.Intent(intent), result=SECRET)
    call.refusal = ev.Refused("ada", call, ev.Reason.INVALID, None, f"not found: {SECRET}")
    data = json.dumps(of_events([call, call.refusal]))
    assert "refused" in data
    assert SECRET not in data


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("pytest -q tests/api", "pytest -q tests/api"),
        (f"echo {SECRET} > .env", "echo ..."),
        (f"cat > .env <<EOF\n{SECRET}\nEOF", "cat ..."),
        (f"sed -i s/old/{SECRET}/ .env", "sed ..."),
        (f"perl -pi -e s/old/{SECRET}/ .env", "perl ..."),
        (f"python -c 'save(\"{SECRET}\")'", "python ..."),
        (f"KEY={SECRET} deploy", "..."),
    ],
)
def test_a_command_that_may_carry_a_file_is_cut_to_its_program(command, shown):
    call = ev.Called("ada", "sh", {"command": command}, ev.Intent.COMMAND, command, command)
    timeline = of_events([call, ev.CommandRan("ada", command)])
    assert timeline["steps"][0]["label"] == f"sh {shown}"
    assert SECRET not in json.dumps(timeline)


def test_bodies_are_shortened_wherever_they_appear():
    body = "Start\n\n" + "x" * MAX_BODY + SECRET
    mail = ev.Mail(ev.MailKind.PROMPT, ev.USER, ev.LEAD, body)
    timeline = of_events(
        [
            ev.MailSent(ev.USER, mail),
            ev.Called("lead", "send", {"message": body}, ev.Intent.SEND, "ada", body),
            ev.Spawned("lead", "ada", body),
            ev.Said("ada", body),
            ev.Asked("lead", body),
            ev.TaskChanged("lead", None, ev.Task("1", body, description=body)),
        ]
    )
    assert timeline["mail"][0]["text"] == f"Start {'x' * (MAX_BODY - 9)}..."
    assert SECRET not in json.dumps(timeline)


def test_a_new_kind_of_event_is_named_without_its_fields():
    class PlanApproved(ev.Event):
        plan = SECRET

    assert of_events([PlanApproved("lead")])["steps"][0]["label"] == "plan approved"


def test_the_host_is_named_when_it_clears_the_board():
    run = run_scenario("drift-undone", host="claude-code")
    timeline = of_run(run)
    assert timeline["members"][-2:] == ["checker", "(host)"]
    assert timeline["changes"][-1]["by"] == "(host)"


def test_each_failure_of_a_search_has_a_command_that_replays_it(pytester):
    def page_of(*args):
        pytester.runpytest(*args, "--agentteams-html=report.html")
        page = (pytester.path / "report.html").read_text()
        return json.loads(re.search(r'id="report".*?>(.*?)</script>', page)[1])["runs"]

    (pytester.path / "my team.scenario.yaml").write_text(
        "title: Mail goes missing\n"
        "plan: {parser: {by: impl, writes: [src]}}\n"
        "faults: [dropped-message, lost-wake, crashed-member]\n"
        "rules: {polling: error, duplicate-message: error}\n"
    )
    failures = page_of("--agentteams-explore=100")
    assert len(failures) > 1
    for failure in failures:
        assert (failure["title"], failure["file"]) == ("Mail goes missing", "my team.scenario.yaml")
        assert failure["faults"]
        [replayed] = page_of(*shlex.split(failure["replay"])[1:])
        assert (replayed["key"], replayed["findings"]) == (failure["key"], failure["findings"])


def test_mail_to_a_member_without_a_log_is_not_called_unread():
    letters = [ev.Mail(ev.MailKind.MESSAGE, "lead", name, "hi") for name in ("ada", "bo")]
    events = [*(ev.MailSent("lead", mail) for mail in letters), ev.Unlogged("ada")]
    assert [mail["unread"] for mail in of_events(events)["mail"]] == [False, True]
