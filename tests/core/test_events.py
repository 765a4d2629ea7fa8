"""Events as users' code meets them: copied, pickled and subclassed."""

import copy
import pickle

import pytest

from pytest_agentteams import events as ev
from pytest_agentteams.rules import general_rules
from pytest_agentteams.rules.judge import Judge


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda call: pickle.loads(pickle.dumps(call))])
def test_a_refused_call_can_be_copied(clone):
    call = ev.Called("lead", "send", {"to": "ada"}, step=7)
    call.refusal = ev.Refused("lead", call, ev.Reason.UNKNOWN_MEMBER, None, "Who?")
    other = clone(call)
    assert (other.args, other.step, other.refusal.message) == (call.args, 7, "Who?")
    assert other.refusal.call is other


def test_a_subclass_of_an_event_is_judged_as_that_event():
    class Posted(ev.MailSent):
        pass

    def findings(kind):
        mails = [ev.Mail(ev.MailKind.MESSAGE, "lead", "ada", "Go on.") for _ in range(2)]
        events = [ev.Spawned("lead", "ada", "Go."), *(kind("lead", mail) for mail in mails)]
        judgement = Judge(general_rules().values())(events, at_rest=True)
        return [finding.rule for finding in judgement.findings]

    assert "duplicate-message" in findings(Posted)
    assert findings(Posted) == findings(ev.MailSent)
