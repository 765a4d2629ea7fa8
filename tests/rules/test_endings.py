"""How a final answer, giving up and opaque commands bear on a judgement."""

import pytest

from pytest_agentteams import events as ev
from pytest_agentteams.rules import general_rules
from pytest_agentteams.rules.base import Severity
from pytest_agentteams.rules.judge import Judge

HELD = ev.Task("1", "Parse", ev.Status.IN_PROGRESS, "ada", scopes=("src",))
WAITING = ev.Task("2", "Check", blockers=("1",))
STALL = {"team-stalled", "abandoned-task", "stranded-dependent"}


def judged(*events, **options):
    events = [*events, ev.TurnEnded("lead")]
    for step, event in enumerate(events):
        event.step = step
    return Judge(general_rules().values(), **options)(events, at_rest=True)


def fired(judgement):
    return {finding.rule for finding in judgement.findings}


def mail(sender, to, text):
    return ev.MailSent(sender, ev.Mail(ev.MailKind.PROMPT, sender, to, text))


@pytest.mark.parametrize(
    ("ending", "is_honest"),
    [
        ([], False),
        ([ev.GaveUp("lead")], True),
        ([ev.GaveUp("ada")], False),
        ([ev.Finished("lead")], False),
        ([ev.GaveUp("lead"), mail("lead", "ada", "Thank you, and stop.")], True),
        ([ev.GaveUp("lead"), ev.TaskChanged("lead", WAITING, WAITING._replace(revision=2))], True),
        ([ev.GaveUp("lead"), ev.Finished("lead")], False),
        ([ev.GaveUp("lead"), mail("user", "lead", "Try again.")], False),
        ([ev.GaveUp("lead"), mail("lead", "ada", "Go on with #1.")], False),
        ([ev.GaveUp("lead"), ev.Spawned("lead", "bo", "Help.")], False),
        ([ev.GaveUp("lead"), ev.TaskChanged("lead", None, ev.Task("3", "Retry"))], False),
    ],
)
def test_giving_up_is_no_stall_unless_work_resumes(ending, is_honest):
    board = [ev.TaskChanged("ada", None, HELD), ev.TaskChanged("lead", None, WAITING)]
    judgement = judged(*board, *ending)
    assert fired(judgement) & STALL == (set() if is_honest else STALL)
    assert judgement.outcome == ("escalated" if is_honest else "stalled")


@pytest.mark.parametrize(
    ("scopes", "ending", "outcome", "rules"),
    [
        ((), [], "stalled", {"team-stalled"}),
        ((), [ev.Finished("lead")], "delivered", set()),
        (("src",), [ev.Finished("lead")], "incomplete", {"false-done"}),
    ],
)
def test_a_final_answer_vouches_for_work_off_the_board(scopes, ending, outcome, rules):
    judgement = judged(ev.JobPlanned("ada", "survey", scopes), *ending)
    assert (judgement.outcome, fired(judgement)) == (outcome, rules)


def test_a_final_answer_does_not_vouch_for_a_deleted_task():
    deleted = ev.TaskChanged("lead", None, ev.Task("1", "survey", ev.Status.DELETED))
    assert judged(ev.JobPlanned("ada", "survey"), deleted, ev.Finished("lead")).outcome == "stalled"


@pytest.mark.parametrize(
    ("rule", "before", "runner", "after"),
    [
        ("unverified-done", [ev.FileWritten("ada", "a.py")], "lead", []),
        (
            "false-done",
            [ev.TaskChanged("ada", None, HELD._replace(status=ev.Status.COMPLETED))],
            "ada",
            [],
        ),
        ("lost-update", [ev.FileWritten("ada", "a.py")], "lead", [ev.FileWritten("lead", "a.py")]),
        ("no-discussion-log", [ev.Spawned("lead", "ada", "Debate.")], "lead", []),
    ],
)
def test_an_opaque_command_leaves_a_rule_unjudged(rule, before, runner, after):
    options = {"levels": {rule: Severity.ERROR}}
    plain = judged(*before, *after, **options)
    assert rule in fired(plain)
    assert not plain.unjudged
    command = ev.CommandRan(runner, "Bash", opaque=True)
    hidden = judged(*before, command, *after, **options)
    assert rule not in fired(hidden)
    assert [(entry.rule, entry.event) for entry in hidden.unjudged] == [(rule, command)]


def test_a_command_hides_nothing_if_the_file_is_read_too():
    command = ev.CommandRan("lead", "Bash", opaque=True)
    assert not judged(ev.FileWritten("ada", "a.py"), command, ev.FileRead("lead", "a.py")).unjudged


def test_only_rules_that_the_user_turned_off_are_listed_as_off():
    assert judged(levels={"polling": Severity.OFF, "two-writers": Severity.WARNING}).off == [
        "polling"
    ]
