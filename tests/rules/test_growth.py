"""Judging takes time in proportion to the events, whatever piles up in them."""

import pytest
from work_done import lines_run_by

from pytest_agentteams import events as ev
from pytest_agentteams.rules import STYLES, general_rules
from pytest_agentteams.rules.judge import Judge


def hold(number, scope, owner="ada", blockers=()):
    task = ev.Task(str(number), "Item", ev.Status.IN_PROGRESS, owner, blockers, (scope,))
    return ev.TaskChanged(owner, None, task)


def message(sender, to):
    return ev.Mail(ev.MailKind.MESSAGE, sender, to, "News.")


def own_scopes(number):
    return [hold(number, f"src/{number}"), ev.FileWritten("ada", f"src/{number}/a.py")]


def one_scope(number):
    return [hold(number, "src"), ev.FileWritten("ada", f"src/{number}.py")]


def own_commands(number):
    return [ev.FileWritten("ada", f"{number}.py"), ev.CommandRan("ada", "Bash", opaque=True)]


def deletions(number):
    path = f"src/{number}.log"
    made = ev.FileWritten("ada", path, created=True)
    return [hold(number, "src"), made, ev.FileDeleted("ada", path)]


def resets_that_spare_new_files(number):
    made = ev.FileWritten("ada", f"src/{number}.py", created=True)
    return [made, ev.GitRan("bo", "reset", ev.GitAction.DISCARD, (".",))]


def commits_of_one_folder(number):
    made = ev.FileWritten("ada", f"src/{number}.py", created=True)
    return [made, ev.GitRan("ada", "commit", ev.GitAction.COMMIT, ("src",))]


def unread_mail(number):
    read = message("lead", "bo")
    unread = ev.MailSent("lead", message("lead", "ada"))
    return [unread, ev.MailSent("lead", read), ev.MailRead("bo", read)]


def stale_revisions(number):
    call = ev.Called("ada", "update", {}, subject="1", revision=number)
    return [ev.Refused("ada", call, ev.Reason.STALE, None, "")]


def oversized_messages(number):
    call = ev.Called("lead", "send", {}, ev.Intent.SEND, f"m{number}", reply=number)
    call.refusal = ev.Refused("lead", call, ev.Reason.SIZE_CAP, None, "")
    return [call, call.refusal]


def many_members(number):
    name = f"m{number}"
    call = ev.Called("lead", "spawn", {}, ev.Intent.SPAWN, name)
    return [
        call,
        ev.Spawned("lead", name, "Go."),
        hold(number, f"src/{number}", name),
        ev.Left(name),
    ]


def chain_on_one_file(number):
    owner = ("ada", "bo")[number % 2]
    start = hold(number, "a.py", owner, (str(number - 1),))
    done = start.task._replace(status=ev.Status.COMPLETED)
    return [start, ev.FileWritten(owner, "a.py"), ev.TaskChanged(owner, start.task, done)]


def two_chains_on_one_file(number):
    """Each task is filed two turns ahead, so that nothing orders the chains."""
    owner = ("ada", "bo")[number % 2]
    filed = ev.TaskChanged("lead", None, ev.Task(str(number + 2), "Item"))
    start = hold(number, "a.py", owner, (str(number - 2),))
    done = start.task._replace(status=ev.Status.COMPLETED)
    return [filed, start, ev.FileWritten(owner, "a.py"), ev.TaskChanged(owner, start.task, done)]


def lines_run(shape, size):
    events = [event for number in range(size) for event in shape(number)] + [ev.TurnEnded("lead")]
    for step, event in enumerate(events):
        event.step = step
    judge = Judge(general_rules().values(), styles=STYLES)
    return lines_run_by(lambda: judge(events, at_rest=True))


@pytest.mark.parametrize(
    "shape",
    [
        own_scopes,
        one_scope,
        own_commands,
        deletions,
        resets_that_spare_new_files,
        commits_of_one_folder,
        unread_mail,
        stale_revisions,
        oversized_messages,
        many_members,
        chain_on_one_file,
        two_chains_on_one_file,
    ],
)
def test_four_times_the_events_take_four_times_the_work(shape):
    lines_run(shape, 2)  # fills the caches
    assert lines_run(shape, 400) < 4.6 * lines_run(shape, 100)
