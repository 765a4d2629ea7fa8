"""Which events the judge hands to which rules."""

import pytest

from pytest_agentteams.core import events as ev
from pytest_agentteams.rules.base import MESSAGE_READ, MESSAGE_SENT, TASK_COMPLETED, on
from pytest_agentteams.rules.judge import Judge
from pytest_agentteams.rules.rule import Rule

MESSAGE = ev.Mail(ev.MailKind.MESSAGE, "ada", "lead", "Done.")
NOTICE = ev.Mail(ev.MailKind.NOTICE, "ada", "lead", "Stopped.")
EVENTS = [
    ev.MailSent("ada", MESSAGE, step=1),
    ev.MailSent("ada", NOTICE, step=2),
    ev.MailRead("lead", MESSAGE, step=3),
    ev.TaskChanged("lead", None, ev.Task("1", "Parse"), step=4),
    ev.TaskChanged("lead", None, ev.Task("2", "Test", ev.Status.COMPLETED), step=5),
    ev.Called("lead", "read", {}, ev.Intent.READ, step=6),
]


class Reread(ev.FileRead):
    """A host's own kind of a general event."""


def watching(*topics, needs=ev.Event):
    class Watcher(Rule):
        name = "watcher"
        needs_event = needs

        @on(*topics)
        def seen(self, event):
            self.fire(event, "seen")

    return Judge([Watcher])


@pytest.mark.parametrize(
    ("topics", "steps"),
    [
        ([MESSAGE_SENT], [1]),
        ([MESSAGE_READ], [3]),
        ([TASK_COMPLETED, ev.Intent.READ], [5, 6]),
        ([ev.MailSent, MESSAGE_SENT], [1, 2]),
        ([ev.Event], [1, 2, 3, 4, 5, 6]),
    ],
)
def test_a_handler_gets_each_event_of_its_topics_once(topics, steps):
    findings = watching(*topics)(EVENTS, at_rest=False).findings
    assert [finding.step for finding in findings] == steps


def test_a_rule_watches_all_of_a_run_that_has_the_event_it_needs_and_none_of_another():
    judge = watching(MESSAGE_SENT, needs=ev.FileRead)
    without = judge(EVENTS, at_rest=False)
    assert (without.findings, without.unexercised) == ([], ["watcher"])
    with_one = judge([*EVENTS, Reread("ada", "a.py")], at_rest=False)
    assert [finding.step for finding in with_one.findings] == [1]


def test_an_event_is_printed_without_the_text_of_a_file():
    printed = repr(ev.FileWritten("ada", "a.py", old="before", new="after"))
    assert printed.startswith("FileWritten(actor='ada', path='a.py'")
    assert "before" not in printed
    assert "after" not in printed
