import sys
import time
from datetime import UTC, datetime
from types import ModuleType

import pytest

from pytest_agentteams import Call, Crash, InputError, Rule, Say, Think, events, on, run_scenario

PLAN = {"parser": {"by": "ada", "writes": ["src"]}}


def spawn(name, prompt="Take task-1."):
    return Call("spawn_teammate", name=name, description="Helps.", prompt=prompt)


def create(subject="parser"):
    return Call("team_task_create", subject=subject, description="Do it.", write_scopes=["src"])


def test_a_lead_in_python_works_with_the_reference_teammate():
    def lead(me):
        yield create()
        yield spawn("ada")
        while not any("DONE" in mail.text for mail in me.mail):
            yield Say("Waiting.")
        yield Call("read", file_path="src/work.txt")

    run = run_scenario(plan=PLAN, lead=lead)
    assert (run.verdict, run.outcome) == ("pass", "delivered")
    run.assert_board({"parser": {"status": "completed", "owner": "ada"}})


def test_a_teammate_in_python_works_with_the_reference_lead():
    def ada(me, path):
        claim = yield Call(
            "team_task_update", task_id="task-1", expected_revision=1, action="claim"
        )
        yield Call("write", file_path=path, content="done\n")
        revision = claim.value["revision"]
        yield Call(
            "team_task_update", task_id="task-1", expected_revision=revision, action="complete"
        )
        yield Call("send_message", target="lead", message="Finished, in my own words.")

    run = run_scenario(
        plan=PLAN, files={"src/a.py": ""}, team={"ada": {"fake": ada, "path": "src/a.py"}}
    )
    assert (run.verdict, run.outcome, run.errors) == ("pass", "delivered", [])


def test_a_lead_that_does_nothing_does_not_pass():
    def lead(me):
        yield Say("All done!")

    run = run_scenario(plan=PLAN, lead=lead)
    assert (run.verdict, [finding.rule for finding in run.findings]) == ("fail", ["team-stalled"])


def test_a_model_gets_the_sentence_and_the_trace_gets_the_code():
    seen = []

    def lead(me):
        seen.append((yield Call("team_task_get", task_id="task-9")))

    [call] = run_scenario(plan=PLAN, lead=lead).calls("lead team_task_get")
    assert call.code == "TEAM_TASK_NOT_FOUND"
    assert "task-9" in seen[0].error
    assert "TEAM_" not in repr(seen)


def test_others_move_between_the_calls_of_one_reply_and_mail_waits_for_its_end():
    mail_seen = []

    def lead(me):
        yield spawn("ada")
        results = yield [Call("list_agents"), create(), Call("nonsense"), create("other")]
        mail_seen.append((len(me.mail), [result.ok for result in results]))

    def ada(me):
        yield Call("send_message", target="lead", message="Hello.")
        yield Call("list_agents")

    run = run_scenario(plan=PLAN, lead=lead, team={"ada": ada})
    assert [call.actor for call in run.calls()][:5] == ["lead", "ada", "lead", "ada", "lead"]
    read = next(e for e in run.events if isinstance(e, events.MailRead) and e.mail.text == "Hello.")
    assert read.step == run.calls("lead team_task_create other")[0].step
    assert mail_seen[0][1] == [True, True, False, True]


def test_a_spent_budget_is_inconclusive():
    def lead(me):
        while True:
            yield Think(1)

    run = run_scenario(plan=PLAN, lead=lead, budget=50)
    assert (run.verdict, run.outcome, run.steps) == ("inconclusive", "running", 50)


def test_users_python_sees_the_simulated_time_and_only_during_the_run():
    seen = []

    def lead(me):
        for seconds in (0, 3600):
            yield Think(seconds)
            seen.append(
                (datetime.now(UTC).timestamp(), time.time(), time.monotonic(), me.now / 1000)
            )

    run_scenario(plan=PLAN, lead=lead)
    assert {late - early for early, late in zip(*seen, strict=True)} == {3601}
    assert abs(time.time() - seen[1][1]) > 1


def test_a_module_that_is_named_like_a_library_sees_it_too(monkeypatch):
    reviewer, seen = ModuleType("reviewer"), []  # `re` is a prefix of it
    reviewer.now = time.time
    monkeypatch.setitem(sys.modules, "reviewer", reviewer)

    def lead(me):
        seen.append(reviewer.now() - time.time())
        yield Say()

    run_scenario(plan=PLAN, lead=lead)
    assert (seen, reviewer.now) == ([0], time.time)


def test_a_script_goes_on_from_its_crash_when_it_is_woken():
    turns = []

    def ada(me):
        yield Crash()
        turns.append((me.turn, me.mail[-1].sender))

    run_scenario(plan=PLAN, team={"ada": ada})
    assert turns == [(2, "lead")]


@pytest.mark.parametrize(
    "lead", [lambda me: None, lambda me: (yield "hello"), lambda me: (yield [])]
)
def test_a_script_that_yields_no_action_is_refused(lead):
    with pytest.raises(InputError, match="yield"):
        run_scenario(plan=PLAN, lead=lead)


def test_a_rule_of_ones_own():
    class NoText(Rule):
        name = "no-text"

        @on(events.FileWritten)
        def written(self, event):
            if event.path.endswith(".txt"):
                self.fire(event, "text")

    assert run_scenario(plan=PLAN, add_rules=[NoText]).verdict == "fail"
    assert (
        run_scenario(plan=PLAN, add_rules=[NoText], rules={"no-text": "warning"}).verdict == "pass"
    )


def test_assertions_fail_when_they_should():
    run = run_scenario("amended-task-reread")
    run.assert_order("lead team_task_create", "lead spawn_teammate", "impl team_task_update claim")
    run.assert_refused("impl team_task_update complete", "TEAM_TASK_STALE_REVISION")
    run.assert_board({"task-1": "completed", "parser": {"scopes": ["src/parser"]}})
    for wrong, why in [
        (lambda: run.assert_order("lead spawn_teammate", "lead team_task_create"), "not after"),
        (lambda: run.assert_order("lead interrupt_agent"), "no accepted call"),
        (lambda: run.assert_refused("lead"), "no call"),
        (lambda: run.assert_refused("impl", "blocked"), "not blocked"),
        (lambda: run.assert_board({"parser": "pending"}), "is completed, not pending"),
        (lambda: run.assert_board({"parsre": "pending"}), "did you mean 'parser'"),
    ]:
        with pytest.raises(AssertionError, match=why):
            wrong()
    with pytest.raises(InputError, match="did you mean 'wait_agent'"):
        run.calls("lead wait_agnet")
