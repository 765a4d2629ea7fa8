"""Whatever a user's board does, the fuzzer reports it and does not crash."""

import asyncio
import json
import sys
from copy import deepcopy
from random import Random
from types import SimpleNamespace as Namespace

import pytest
from click.testing import CliRunner
from hypothesis import settings
from hypothesis.stateful import run_state_machine_as_test
from planted import failure_of

from pytest_agentteams import BoardFailure, BoardMachine, InputError, fuzz_board, replay_calls
from pytest_agentteams.cli import main
from pytest_agentteams.fuzz.session import Target
from pytest_agentteams.fuzzkit.model import Opening

HOSTS = ["dsh", "claude-code", "captain", "flow-state", "synapse"]
ODD_VALUES = (None, 1, True, "", "ghost", [], ["ghost"], [[]], {})


class UnprintableError(Exception):
    def __repr__(self):
        raise ValueError

    __str__ = __repr__


class Proxy:
    def __getattr__(self, name):
        raise KeyError(name)


async def later(*args): ...


def throw(error):
    raise error


def answering(change, host="dsh"):
    """Our board, with each answer passed through `change`."""
    target = Target.of(host)

    def factory(members, limits):
        board = target.model(target.profile, Opening(members, limits)).our_board()
        return Namespace(call=lambda *call: change(deepcopy(board.call(*call))))

    return factory


@pytest.mark.parametrize(
    ("board", "kind", "words"),
    [
        (answering(lambda answer: 1 / 0), "exception", "ZeroDivisionError at "),
        (answering(lambda answer: sys.exit(0)), "exception", "SystemExit"),
        (lambda members, limits: limits["seats"], "exception", "KeyError"),
        (answering(lambda answer: json.loads("")), "exception", f"JSONDecodeError at {__file__}:"),
        (answering(lambda answer: throw(asyncio.CancelledError())), "exception", "CancelledError"),
        (answering(lambda answer: throw(UnprintableError())), "exception", "UnprintableError at "),
        (lambda members, limits: Proxy(), "exception", "KeyError"),
        (lambda members, limits: Namespace(call=lambda: 1), "exception", "TypeError: "),
        (lambda members, limits: Namespace(call=later), "malformed-answer", "later() is async"),
        (later, "malformed-answer", "later() is async"),
        (answering(lambda answer: UnprintableError()), "malformed-answer", "got <UnprintableError"),
        (answering(lambda answer: [0] * 10**5), "malformed-answer", "0, ...]"),
        (lambda members, limits: None, "malformed-answer", "no call()"),
        (answering(lambda answer: None), "malformed-answer", "and got None"),
        (answering(lambda answer: {"ok": True}), "malformed-answer", "expected"),
        (answering(lambda answer: answer | {"ok": 1}), "malformed-answer", "expected"),
        (answering(lambda answer: {"ok": True, "result": {1}}), "malformed-answer", "not JSON"),
        (answering(lambda answer: {"ok": True, "result": []}), "difference", "result is []"),
        (answering(lambda answer: {"ok": False}), "difference", "refuses a call that ours accepts"),
    ],
)
def test_a_board_that_misbehaves_is_reported(board, kind, words):
    assert len(failure_of("dsh", board).calls) <= 1
    call = ("lead", "team_task_list", {})
    with pytest.raises(BoardFailure) as caught:
        replay_calls("dsh", board, members=["lead"], limits={}, calls=[call])
    assert caught.value.kind == kind
    assert words in caught.value.message


@pytest.mark.parametrize("host", ["dsh", "claude-code", "captain", "flow-state"])
def test_a_result_of_the_wrong_shape_is_reported_without_our_board(host):
    class Shapeless:
        def __init__(self, members, limits): ...

        def call(self, actor, tool, args):
            return {"ok": True, "result": {"id": 1}}

    assert failure_of(host, Shapeless, compare=False).kind == "malformed-answer"


def test_a_boards_text_cannot_act_on_the_terminal():
    failure = failure_of("dsh", answering(lambda answer: getattr(answer, "\x1b[2J")))
    assert "\\x1b[2J" in str(failure)
    assert "\x1b" not in str(failure)


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize("host", HOSTS)
def test_an_odd_value_anywhere_in_an_answer_crashes_no_invariant(host):
    random = Random(0)

    def garble(answer):
        if random.random() < 0.1:
            holder, key = random.choice(list(places_in(answer)))
            holder[key] = random.choice(ODD_VALUES)
        return answer

    options = {"calls": 200, "shrinks": 0, "compare": False, "check": False}
    reports = [fuzz_board(host, answering(garble, host), seed=n, **options) for n in range(40)]
    assert len({report.failure.kind for report in reports if report.failure}) > 1


@pytest.mark.parametrize(
    ("host", "status", "invention", "kind"),
    [
        ("captain", "claimed", {"dependencies": ["ghost"]}, "dependencies-form-a-dag"),
        ("dsh", "in_progress", {"ownerName": "ghost"}, "owner-follows-status"),
    ],
)
def test_a_name_that_nobody_gave_breaks_an_invariant(host, status, invention, kind):
    def haunt(answer):
        if answer["ok"] and answer["result"].get("status") == status:
            answer["result"] |= invention
        return answer

    assert failure_of(host, answering(haunt, host), compare=False, shrinks=0).kind == kind


@pytest.mark.parametrize("host", HOSTS[:4])  # Synapse's invariants demand a grant
def test_a_board_that_refuses_everything_does_not_pass(host):
    board = answering(lambda answer: {"ok": False}, host)
    with pytest.raises(InputError, match="took no task"):
        fuzz_board(host, board, compare=False, calls=100)


def refusing(host, is_refused):
    """Our board, except that it turns some calls away."""
    ours = answering(lambda answer: answer, host)

    def factory(members, limits):
        board = ours(members, limits)

        def call(actor, tool, args):
            return {"ok": False} if is_refused(tool, args) else board.call(actor, tool, args)

        return Namespace(call=call)

    return factory


def listing_nothing(answer):
    is_list = "tasks" in answer.get("result", ())
    return answer | {"result": {"tasks": []}} if is_list else answer


never_updates = refusing("dsh", lambda tool, args: tool == "team_task_update")
IDLE_BOARDS = [
    ("dsh", never_updates, "no call to team_task_update did its work, and no task became"),
    ("dsh", refusing("dsh", lambda tool, args: args.get("action") == "complete"), "completed"),
    (
        "dsh",
        answering(lambda a: a | {"result": {"tasks": []}} if "'tasks'" in str(a) else a),
        "list",
    ),
    ("claude-code", refusing("claude-code", lambda tool, args: tool == "TaskGet"), "TaskGet"),
    ("captain", refusing("captain", lambda tool, args: tool == "update_task"), "update_task"),
    ("flow-state", refusing("flow-state", lambda tool, args: tool == "runBoard"), "runBoard"),
    ("flow-state", refusing("flow-state", lambda tool, args: tool == "updateTask"), "updateTask"),
]


@pytest.mark.parametrize(("host", "board", "words"), IDLE_BOARDS)
def test_a_board_that_keeps_the_invariants_by_refusing_fails(host, board, words):
    failure = failure_of(host, board, compare=False, calls=400)
    assert failure.kind == "not-exercised"
    assert words in failure.message
    with pytest.raises(BoardFailure, match=words):
        exec(failure.script, {"factory": board})


@pytest.mark.parametrize("host", HOSTS)
def test_a_right_board_does_enough_for_the_invariants(host):
    assert fuzz_board(host, compare=False, calls=1000).failure is None


@pytest.mark.parametrize("compare", [True, False])
def test_a_board_that_refuses_every_update_fails_the_command_and_a_machine(compare):
    words = "difference" if compare else "not-exercised"
    command = ["fuzz", "--host=dsh", "--calls=300", f"--board={__file__}:never_updates"]
    result = CliRunner().invoke(main, command if compare else [*command, "--invariants-only"])
    assert (result.exit_code, words in result.output) == (1, True)

    attributes = {"host": "dsh", "factory": never_updates, "compare": compare}
    quick = settings(derandomize=True, deadline=None, database=None, phases=["generate"])
    with pytest.raises(AssertionError, match=words):
        run_state_machine_as_test(type("Mine", (BoardMachine,), attributes), settings=quick)


def test_a_board_can_skip_its_test():
    with pytest.raises(pytest.skip.Exception):
        fuzz_board("dsh", lambda members, limits: pytest.skip("no server"))


def test_another_hosts_limit_is_called_that():
    with pytest.raises(InputError, match="flow-state"):
        replay_calls("dsh", members=["lead"], limits={"enqueued": 3}, calls=[])
