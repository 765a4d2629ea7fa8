"""The review and approval rules, on events that any host can have."""

import pytest
from dsh_steps import Story

from pytest_agentteams import events as ev
from pytest_agentteams.rules import general_rules
from pytest_agentteams.rules.judge import Judge

PLAN = [ev.JobPlanned("ada", "api", ("src/api",)), ev.JobPlanned("cy", "ui", ("src/ui",))]


def count(rule, *events, answer="All done."):
    events = [*events, ev.Said("lead", answer), ev.TurnEnded("lead")]
    for step, event in enumerate(events):
        event.step = step
    judge = Judge([general_rules()[rule]], styles=["quality-gates"])
    return len(judge(events, at_rest=True).findings)


def work(member, task_id, subject):
    held = ev.Task(task_id, subject, ev.Status.IN_PROGRESS, member)
    return [
        ev.TaskChanged(member, None, held),
        ev.FileWritten(member, f"src/{subject}/x.py"),
        ev.TaskChanged(member, held, held._replace(status=ev.Status.COMPLETED)),
    ]


def user():
    return ev.MailSent("user", ev.Mail(ev.MailKind.PROMPT, "user", "lead", "Go on."))


@pytest.mark.parametrize("judged", ["1", "api"])
@pytest.mark.parametrize(("reviewer", "found"), [("ada", 1), ("cy", 0), ("bo", 0)])
def test_self_review_by_task_id_or_job_name(judged, reviewer, found):
    done = [*PLAN, *work("ada", "1", "api"), *work("cy", "2", "ui")]
    assert count("self-review", *done, ev.Reviewed(reviewer, judged, True)) == found


def test_self_review_needs_no_board():
    write = ev.FileWritten("ada", "src/api/x.py")
    assert count("self-review", *PLAN, write, ev.Reviewed("ada", "api", True)) == 1


@pytest.mark.parametrize(
    ("later", "answer", "found"),
    [
        ([], "All done.", 1),
        ([], "Done: #1 and #2.", 1),
        ([], "The review of #1 failed.", 0),
        ([ev.Reviewed("bo", "ui", True)], "All done.", 1),
        ([ev.Reviewed("bo", "api", True)], "All done.", 0),
        ([*work("ada", "3", "api"), ev.Reviewed("bo", "3", True)], "All done.", 0),
        ([*work("ada", "3", "fixes"), ev.Reviewed("bo", "3", True)], "All done.", 0),
        ([user()], "All done.", 0),
        ([ev.GaveUp("lead")], "Over to you.", 0),
    ],
)
def test_review_ignored_follows_each_piece_of_work(later, answer, found):
    done = [*PLAN, *work("ada", "1", "api"), *work("cy", "2", "ui")]
    rejection = ev.Reviewed("bo", "1", False)
    assert count("review-ignored", *done, rejection, *later, answer=answer) == found


@pytest.mark.parametrize(
    ("moves", "found"),
    [
        ("write no write no write no", 0),
        ("write no write no write no write", 1),
        ("write no write write write no write write", 0),
        ("write no no no no write", 0),
        ("write no write no write no user write", 0),
        ("write yes write yes write yes write", 0),
        ("no no no", 0),
        ("no no no yes", 1),
    ],
)
def test_unbounded_repair_counts_rework(moves, found):
    make = {
        "write": lambda: ev.FileWritten("ada", "src/api/x.py"),
        "no": lambda: ev.Reviewed("bo", "api", False),
        "yes": lambda: ev.Reviewed("bo", "api", True),
        "user": user,
    }
    assert count("unbounded-repair", *PLAN, *(make[move]() for move in moves.split())) == found


@pytest.mark.parametrize(("answer", "approved"), [("Yes.", True), ("Not yet.", False)])
def test_the_answer_to_a_question_is_a_decision_on_dsh(answer, approved):
    story = Story(styles=["quality-gates"])
    team = story.team
    team.ask("lead", "May the team start?")
    team.prompt(answer)
    team.call("lead", "spawn_teammate", name="ada", description="Works.", prompt="Go.")
    team.prompt("No question is open now.")
    decisions = [event.approved for event in team.events if isinstance(event, ev.UserDecided)]
    assert decisions == [approved]
    assert bool(team.judge().found("spawn-before-approval")) != approved
