import pytest
from hypothesis import HealthCheck, given, settings

from pytest_agentteams import run_scenario
from pytest_agentteams.core.events import Mail, MailKind
from pytest_agentteams.fuzz import strategies
from pytest_agentteams.fuzz.runner import fuzz_board
from pytest_agentteams.hosts.flow_state import board, roster
from pytest_agentteams.hosts.flow_state.invariants import INVARIANTS
from pytest_agentteams.hosts.flow_state.prompting import FlowStatePrompting

QUICK = settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def play(plan, **keys):
    return run_scenario(host="flow-state", plan=plan, **keys)


@QUICK
@given(strategies.plans("flow-state", faults=["model-error", "slow-member", "compaction"]))
def test_any_plan_is_delivered_whatever_the_schedule(plan):
    run = run_scenario(explore=15, **plan)
    assert (run.verdict, run.all_findings) == ("pass", [])


@pytest.mark.parametrize(("jobs", "outcome"), [(500, "delivered"), (501, "escalated")])
def test_a_plan_runs_in_waves_up_to_the_lifetime_cap(jobs, outcome):
    run = play({f"job-{n}": {"by": "clerk", "writes": [f"out/{n}.md"]} for n in range(jobs)})
    assert (run.outcome, run.findings, len(run.calls("lead runBoard"))) == (outcome, [], 5)


def test_the_leads_own_job_is_done_between_drains():
    run = play(
        {
            "notes": {"by": "scout", "writes": ["notes.md"]},
            "outline": {"by": "lead", "writes": ["outline.md"], "after": ["notes"]},
            "draft": {"by": "writer", "writes": ["draft.md"], "after": ["outline"]},
        }
    )
    assert (run.outcome, run.findings) == ("delivered", [])
    run.assert_order("scout write", "lead write", "lead addTask draft")


def test_the_lead_adds_the_backup_that_an_agent_without_task_tools_cannot():
    run = play({"find": {"by": "scout"}, "visit": {"by": "scout", "backs_up": "find"}})
    assert run.outcome == "delivered"
    run.assert_refused("scout addTask", "forbidden")


@pytest.mark.parametrize(("answers", "outcome"), [([], "escalated"), (["Go on."], "delivered")])
def test_the_human_is_asked_after_three_failures(answers, outcome):
    assert play({"dig": {"by": "scout", "fails": 3}}, answers=answers).outcome == outcome


def test_a_brief_survives_being_shown_to_a_model():
    brief = Mail(MailKind.PROMPT, "lead", "scout", "Dig", frame={"taskId": "t1", "input": "a\n\nb"})
    [read] = FlowStatePrompting().read_mail(FlowStatePrompting().show_mail(brief), "scout", 0)
    assert (read.text, read.frame) == (brief.text, brief.frame)


def test_our_board_keeps_the_invariants_in_every_deep_state():
    assert all(fuzz_board("flow-state", calls=4000).reached.values())


def after(method, change):
    def planted(self, *args):
        return change(self, method(self, *args))

    return board.Board, method.__name__, planted


BUGS = {
    "caps_hold": after(board.Board.add, lambda self, made: vars(self).update(_pending=0) or made),
    "assignees_are_on_the_roster": (roster.Roster, "check", lambda self, name: None),
    "only_a_drain_runs_tasks": after(
        board.Board.listing,
        lambda _, page: {"tasks": [row | {"status": "in_progress"} for row in page["tasks"]]},
    ),
    "a_drain_lists_every_task": after(
        board.Board.report, lambda _, end: (end[0] | {"tasks": end[0]["tasks"][1:]}, end[1])
    ),
    "a_drain_runs_just_what_is_ready": (board.Board, "start_next", lambda self: None),
    "drained_means_nothing_is_open": after(
        board.Board.report, lambda _, end: (end[0] | {"status": "drained"}, end[1])
    ),
    "statuses_go_one_way": (board.Board, "_check_open", staticmethod(lambda task: None)),
}


@pytest.mark.parametrize("name", [invariant.__name__ for invariant in INVARIANTS])
def test_each_invariant_catches_a_planted_bug(monkeypatch, name):
    monkeypatch.setattr(*BUGS[name])
    failure = fuzz_board("flow-state", calls=4000, shrinks=50, check=False).failure
    assert failure.kind == name.replace("_", "-")
