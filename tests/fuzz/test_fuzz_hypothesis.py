from collections import Counter

import lax_board
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule, run_state_machine_as_test
from planted import planted
from sheet_board import Board

from pytest_agentteams import (
    CaptainMachine,
    ClaudeCodeMachine,
    DshMachine,
    FlowStateMachine,
    InputError,
    SynapseMachine,
    run_scenario,
)
from pytest_agentteams.fuzz import strategies
from pytest_agentteams.fuzz.runner import replay_calls
from pytest_agentteams.fuzzkit.graphs import is_diamond, upstream
from pytest_agentteams.hosts import find_host

HOSTS = ["dsh", "claude-code"]
QUICK = settings(
    max_examples=30,
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.too_slow],
    report_multiple_bugs=False,
)


def examples(strategy, count):
    drawn = []

    @settings(QUICK, max_examples=count)
    @given(strategy)
    def collect(example):
        drawn.append(example)

    collect()
    return drawn


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("valid", [True, False])
def test_calls_fit_the_schema_or_miss_it_by_one_argument(host, valid):
    tools = find_host(host).catalogue.tools
    calls = examples(strategies.calls(host, valid=valid), 150)
    assert {len(list(tools[call.tool].problems(call.args))) for call in calls} == {int(not valid)}
    assert len({call.tool for call in calls}) >= 10


def test_calls_can_be_kept_to_some_tools():
    assert {call.tool for call in examples(strategies.calls("dsh", "read"), 10)} == {"read"}
    with pytest.raises(InputError, match="did you mean 'read'"):
        strategies.calls("dsh", "reed")
    with pytest.raises(InputError, match="no arguments can break"):
        strategies.calls("dsh", "list_agents", valid=False)


def test_call_sequences_are_mostly_accepted():
    outcomes = Counter()
    for members, limits, calls in examples(strategies.call_sequences("dsh", max_calls=30), 20):
        replay_calls("dsh", Board, members=members, limits=limits, calls=calls)
        board = Board(members, limits)
        outcomes.update(board.call(*call)["ok"] for call in calls)
    assert outcomes[True] > outcomes[False] > 0


def test_a_lone_fault_stands_for_a_list():
    [plan] = examples(strategies.plans("dsh", faults="model-error"), 1)
    assert plan["faults"] == ["model-error"]


def test_a_sequence_needs_a_call():
    with pytest.raises(InputError, match="at least one call"):
        strategies.call_sequences("dsh", max_calls=0)


def test_task_graphs_are_in_order_and_have_diamonds_and_chains():
    graphs = examples(strategies.task_graphs(), 100)
    for graph in graphs:
        assert 1 <= len(graph) <= 8
        assert all({*graph[name]} <= {*list(graph)[:at]} for at, name in enumerate(graph))
    assert sum(any(is_diamond(graph, one) for one in graph.values()) for graph in graphs) >= 10
    assert max(max(upstream(graph, list(graph)[-1:]).values()) for graph in graphs) >= 4


@pytest.mark.parametrize("host", HOSTS)
@QUICK
@given(data=st.data())
def test_the_reference_team_delivers_plans(host, data):
    run = run_scenario(**data.draw(strategies.plans(host)))
    assert (run.outcome, run.errors) == ("delivered", [])


@pytest.mark.parametrize(
    ("machine", "board"), [(DshMachine, Board), (ClaudeCodeMachine, lax_board.Board)]
)
def test_a_machine_accepts_a_right_board_in_deep_states(machine, board):
    reached = Counter()

    class Mine(machine):
        factory = board

        @invariant()
        def note_deep_states(self):
            reached.update(self.session.model.reached)

    run_state_machine_as_test(Mine, settings=QUICK)
    assert len(reached) >= 3


@pytest.mark.parametrize("machine", [CaptainMachine, FlowStateMachine, SynapseMachine])
def test_our_board_passes_its_machine(machine):
    run_state_machine_as_test(machine, settings=settings(QUICK, max_examples=10))


def test_a_factory_that_raises_fails_a_machine():
    class Mine(DshMachine):
        factory = staticmethod(lambda members, limits: limits["seats"])

    with pytest.raises(AssertionError, match="exception: KeyError at "):
        run_state_machine_as_test(Mine, settings=QUICK)


def test_a_machine_catches_a_bug_and_prints_steps_that_repeat_it():
    class Mine(DshMachine):
        factory = planted("dsh", "delete-drops-owner")

    with pytest.raises(AssertionError, match="ownerName is absent") as caught:
        run_state_machine_as_test(Mine, settings=QUICK)
    notes = caught.value.__notes__
    steps = "\n".join(note for note in notes if note.startswith("state"))
    with pytest.raises(AssertionError, match="ownerName is absent"):
        exec(steps, {"Mine": Mine})


def test_a_subclass_adds_rules_and_invariants():
    class Mine(DshMachine):
        @rule()
        def add_a_review(self):
            self.call(self.members[-1], "team_task_create", {"subject": "R", "description": "R"})

        @invariant()
        def reviews_are_never_started(self):
            reviews = [task for task in self.tasks.values() if task.subject == "R"]
            assert all(task.status != "in_progress" for task in reviews), "a review began"

    with pytest.raises(AssertionError, match="a review began"):
        run_state_machine_as_test(Mine, settings=QUICK)
