import lax_board
import pytest
from planted import BUGS, failure_of, planted
from sheet_board import Board

from pytest_agentteams import InputError
from pytest_agentteams.fuzz.failure import BoardFailure
from pytest_agentteams.fuzz.runner import fuzz_board, replay_calls
from pytest_agentteams.fuzz.session import Target, describe
from pytest_agentteams.fuzzkit.graphs import cycle_length, is_diamond
from pytest_agentteams.jsondiff import mismatches

RIGHT = {"dsh": Board, "claude-code": lax_board.Board}
CAUGHT_BY = {
    "dsh": {
        "ids-are-not-reused": "ids-reused",
        "revisions-rise-by-one": "no-op-keeps-revision",
        "stale-updates-are-refused": "future-revision-taken",
        "refusals-change-nothing": "refused-edit-keeps-subject",
        "deletion-is-final": "tombstones-editable",
        "cap-holds": "one-over-the-cap",
        "only-owner-or-lead-mutates": "anyone-edits-unowned",
        "graph-has-no-cycle": "cycles-up-to-2",
        "blockers-exist": "completed-dependents-ignored",
        "blocked-tasks-do-not-start": "reassign-ignores-blockers",
        "ready-means-unblocked": "any-blocker-readies",
        "owner-follows-status": "reopen-keeps-owner",
    },
    "claude-code": {
        "ids-count-up": "ids-reused",
        "nothing-is-enforced": "blocked-start-refused",
        "only-deletion-removes": "completed-unlisted",
        "refusals-change-nothing": "description-unchanged",
        "owner-is-named-or-started-it": "lead-claims",
        "open-blockers-are-listed": "finished-blockers-shown",
        "edges-have-two-ends": "self-edge-has-one-end",
    },
}


@pytest.mark.parametrize("host", RIGHT)
def test_a_right_board_is_accepted_in_deep_states(host):
    report = fuzz_board(host, RIGHT[host], calls=7000)
    assert report.calls >= 7000
    assert report.accepted > 0.4 * report.calls
    assert list(report.reached) == list(Target.of(host).model.deep_states)
    assert min(report.reached.values()) >= 5, report


@pytest.mark.parametrize("host", ["dsh", "claude-code", "claude-code@2.1.177"])
def test_our_board_keeps_the_invariants(host):
    assert fuzz_board(host, calls=3200, seed=1).accepted > 1000


@pytest.mark.parametrize(("host", "bug"), BUGS[::4])  # the benchmark tries them all
def test_a_planted_bug_is_caught(host, bug):
    assert failure_of(host, planted(host, bug), shrinks=0).kind == "difference"


@pytest.mark.parametrize(
    ("host", "name"),
    [
        (host, holds.__name__.replace("_", "-"))
        for host in RIGHT
        for holds in Target.of(host).model.invariants
    ],
)
def test_each_invariant_catches_a_bug_without_our_board(host, name):
    board = planted(host, CAUGHT_BY[host][name])
    assert failure_of(host, board, compare=False, shrinks=0).kind == name


@pytest.mark.parametrize(
    ("bug", "length"),
    [
        ("code-points", 1),
        ("tombstones-count", 3),
        ("reopen-keeps-owner", 4),
        ("cycles-up-to-8", 10),
    ],
)
def test_a_failure_is_shrunk_to_a_script_that_repeats_it(bug, length):
    failure = failure_of("dsh", planted("dsh", bug))
    assert len(failure.calls) == length
    assert failure.script in str(failure)
    assert failure.script.isascii()
    script = failure.script.removeprefix("from pytest_agentteams import replay_calls")
    with pytest.raises(BoardFailure) as again:
        exec(script, {"replay_calls": replay_calls, "Board": planted("dsh", bug)})
    assert (again.value.calls, again.value.message) == (failure.calls, failure.message)
    exec(script, {"replay_calls": replay_calls, "Board": Board})


def test_a_seed_decides_the_run():
    first, again, other = (fuzz_board("dsh", calls=300, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert (first.accepted, first.reached) != (other.accepted, other.reached)


def test_a_board_gets_only_task_tools_from_its_members_and_is_closed():
    boards, tools = [], set()

    class Watchful(Board):
        closed = False

        def __init__(self, members, limits):
            assert members[0] == "lead"
            assert limits.keys() == {"members", "tasks"}
            super().__init__(members, limits)
            boards.append(self)

        def call(self, actor, tool, args):
            assert actor in self.members
            tools.add(tool)
            answer = super().call(actor, tool, args)
            args.clear()
            return answer | {"message": "in its own words"}

        def close(self):
            self.closed = True

    assert fuzz_board("dsh", Watchful, calls=1000).runs == len(boards)
    assert all(board.closed for board in boards)
    assert tools == {f"team_task_{verb}" for verb in ("create", "get", "list", "update")}


def test_shrinking_starts_no_more_boards_than_allowed():
    started = []

    def factory(members, limits):
        started.append(members)
        return planted("dsh", "reopen-keeps-owner")(members, limits)

    failure_of("dsh", factory, shrinks=0)
    to_find = len(started)
    failure_of("dsh", factory, shrinks=5)
    assert len(started) == 2 * to_find + 5


@pytest.mark.parametrize(
    ("members", "call", "words"),
    [
        (["lead"], ("ada", "team_task_list", {}), "unknown member 'ada'"),
        (["lead"], ("lead", "bash", {}), "unknown task tool 'bash'"),
        (["lead"], ("lead", "TaskList", {}), "does not apply on dsh; it belongs to claude-code"),
        (["ada"], ("ada", "team_task_list", {}), "first member"),
        (["lead", "Ada"], ("lead", "team_task_list", {}), "cannot seat"),
    ],
)
def test_a_replay_that_cannot_be_made_is_refused(members, call, words):
    with pytest.raises(InputError, match=words):
        replay_calls("dsh", members=members, limits={}, calls=[call])


def test_a_replay_refuses_a_misspelt_limit():
    with pytest.raises(InputError, match="did you mean 'tasks'"):
        replay_calls("dsh", members=["lead"], limits={"task": 1}, calls=[])


def differences(ours, yours):
    return map(describe, mismatches(ours, yours))


def test_values_differ_as_they_do_in_json():
    assert not list(differences({"n": [1]}, {"n": [1.0]}))
    assert list(differences({"n": [True]}, {"n": [1]})) == ["n[0] is 1, where ours is true"]
    assert list(differences({}, {"n": None})) == ["n is null, where ours is absent"]
    [long] = differences({"n": "x" * 999 + "a"}, {"n": "x" * 999 + "b"})
    assert 'xb", where' in long
    assert len(long) < 200


def test_graph_questions():
    graph = {"top": [], "left": ["top"], "right": ["top"], "low": ["left"]}
    assert is_diamond(graph, ["low", "right"])
    assert not is_diamond(graph, ["low", "left"])
    assert cycle_length(graph, "top", ["low"]) == 3
    assert cycle_length(graph, "right", ["low"]) == 0
