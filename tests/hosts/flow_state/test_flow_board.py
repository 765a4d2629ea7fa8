import json

import pytest
from click.testing import CliRunner

from pytest_agentteams import InputError, new_team, run_scenario
from pytest_agentteams.cli import main
from pytest_agentteams.core.events import ArgumentIgnored, MailRead, Status, TaskChanged
from pytest_agentteams.hosts.flow_state.events import Drained

PLANNER = {"agents": {"planner": {"tools": ["taskTools"]}, "scout": {}}, "tool_seats": ["tally"]}


def board(**keys):
    return new_team(host="flow-state", **keys)


def step(tool, by="lead", refused=False, result=None, **args):
    return {"by": by, "call": tool, "args": args, "refused": refused, "result": result}


def statuses(*names):
    return {"tasks": [{"status": name} for name in names]}


def play(*steps, **keys):
    run = run_scenario(host="flow-state", steps=list(steps), **keys)
    assert not run.unmet
    return run


def test_adding_runs_nothing_and_a_drain_runs_all():
    team = board()
    assert team.call("lead", "addTask", goal="A").result == {"ok": True, "taskId": "t1"}
    team.call("lead", "addTask", goal="B", assignee="anyone", deps=["t1"])
    team.assert_board({"t1": "pending", "t2": "pending"})
    drained = team.call("lead", "runBoard").result
    assert drained["status"] == "drained"
    assert drained["tasks"][1]["output"] == "default finished t2 [t1]"


def test_four_run_at_a_time_oldest_first_whatever_the_priority():
    team = board()
    for priority in range(7):
        team.call("lead", "addTask", goal="A", priority=priority)
    team.call("lead", "runBoard")
    running, most, order = set(), 0, []
    for task in (event.task for event in team.events if isinstance(event, TaskChanged)):
        running.discard(task.id)
        if task.status is Status.IN_PROGRESS:
            running.add(task.id)
            order.append(task.id)
        most = max(most, len(running))
    assert (most, order) == (4, list(team.board))


def test_an_error_leaves_the_board_drained_and_ends_it_as_blocked_by_failures():
    team = board()
    team.call("lead", "addTask", goal="FAIL at once")
    assert team.call("lead", "runBoard").result["status"] == "drained"
    [end] = (event for event in team.events if isinstance(event, Drained))
    assert end.reason == "blocked-by-failures"


def test_an_id_that_was_guessed_never_comes_true():
    team = board()
    team.call("lead", "addTask", goal="A", deps=["t2"])
    team.call("lead", "addTask", goal="B")
    assert team.call("lead", "runBoard").result["status"] == "blocked"
    team.assert_board({"t1": "pending", "t2": "completed"})


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("addTask", {}),
        ("addTask", {"goal": "A", "deps": "t1"}),
        ("listTasks", {"status": "awaiting_review"}),
        ("updateTask", {"taskId": "t1", "patch": {"metadata": 1}}),
    ],
)
def test_a_schema_error_has_no_code(tool, args):
    refusal = board().call("lead", tool, args).refusal
    assert (refusal.reason, refusal.code) == ("invalid", None)


def test_unknown_keys_are_dropped():
    team = board()
    team.call("lead", "addTask", goal="A", dependencies=["t9"])
    team.call("lead", "updateTask", taskId="t1", patch={"deps": ["t9"]})
    dropped = [event.name for event in team.events if isinstance(event, ArgumentIgnored)]
    assert dropped == ["dependencies", "patch.deps"]
    assert team.task("t1").blockers == ()


def test_only_an_agent_with_task_tools_has_them_and_none_can_drain():
    play(
        step("addTask", goal="Plan", assignee="planner"),
        step("runBoard", result=statuses("completed", "errored", "completed")),
        step("runBoard", by="planner", refused="forbidden"),
        step("addTask", by="planner", goal="Visit", assignee="scout"),
        step("addTask", by="planner", goal="Count", assignee="tally"),
        step("listTasks", by="scout", refused="forbidden"),
        {"by": "scout", "fault": "model-error"},
        config=PLANNER,
    )


def test_an_agent_gets_the_outputs_of_its_deps_beside_its_input():
    run = play(
        step("addTask", goal="Count", assignee="tally", input=2),
        step("addTask", goal="Tell", assignee="scout", deps=["t1"], input=3, metadata={"a": 1}),
        step("updateTask", taskId="t2", patch={"metadata": {"b": 2}}),
        step("runBoard"),
        config=PLANNER,
    )
    [brief] = (one.mail.frame for one in run.events if type(one) is MailRead and one.mail.frame)
    assert (brief["input"], brief["metadata"]) == (3, {"a": 1, "b": 2})
    assert brief["deps"] == {"t1": {"tool": "tally", "got": 2}}


def test_a_worker_that_hangs_holds_the_drain_for_ever():
    run = play(
        step("addTask", goal="A"), step("runBoard"), {"by": "default", "fault": "crashed-member"}
    )
    assert run.calls("lead runBoard")[0].pending
    assert run.outcome == "stalled"


def test_a_tool_seat_named_default_leaves_the_default_worker_its_tasks():
    team = board(config={"tool_seats": ["default"]})
    team.call("lead", "addTask", goal="A")
    [task] = team.call("lead", "runBoard").result["tasks"]
    assert task["output"] == "default finished t1 []"


def test_nothing_is_written_below_a_file():
    call = board(files={"a.md": ""}).call("lead", "write", path="a.md/b.md", content="")
    assert call.refusal.reason == "not-found"


def test_delegation_can_be_switched_off():
    assert board(config={"delegation": False}).call("lead", "addTask", goal="A").refusal


def test_the_queue_cannot_be_longer_than_the_board():
    with pytest.raises(InputError, match="enqueued"):
        board(limits={"tasks": 2, "enqueued": 3})


@pytest.mark.parametrize(
    ("change", "status"),
    [({}, 0), ({"result": {"taskId": "t3"}}, 1), ({"task": "t9"}, 1), ({"args": 1}, 2)],
)
def test_conform_makes_a_workers_calls_when_its_task_runs(tmp_path, change, status):
    roster = [{"name": "planner", "taskTools": True}]
    add = {"actor": "lead", "tool": "addTask", "ok": True}
    rows = [
        {"host": "flow-state", "version": "0.3.0", "config": {"roster": roster}},
        add | {"args": {"goal": "A", "assignee": "planner"}, "result": {"taskId": "t1"}},
        add
        | {"actor": "planner", "task": "t1", "args": {"goal": "FAIL"}, "result": {"taskId": "t2"}}
        | change,
        {"actor": "lead", "tool": "runBoard", "args": {}, "ok": True},
    ]
    first = {"id": "t1", "goal": "A", "status": "completed", "assignee": "planner"}
    tasks = [
        first | {"output": "planner finished t1 []"},
        {"id": "t2", "goal": "FAIL", "status": "errored", "error": "scripted failure"},
    ]
    rows[-1]["result"] = {"status": "drained", "tasks": tasks}
    rows[-1]["terminationReason"] = "blocked-by-failures"
    (tmp_path / "run.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert CliRunner().invoke(main, ["conform", str(tmp_path)]).exit_code == status


RUN, DONE = step("runBoard"), {"by": "lead", "say": "All done."}
GOOD, BAD = step("addTask", goal="A"), step("addTask", goal="FAIL")
BLOCK, CANCEL = step("blockTask", taskId="t1"), step("cancelTask", taskId="t1")
AFTER, GHOST = step("addTask", goal="B", deps=["t1"]), step("addTask", goal="B", deps=["ghost"])
TYPO = step("addTask", goal="A", assignee="scuot", refused="unknown_assignee")
FULL = step("addTask", goal="C", refused="enqueued_task_cap_exceeded")
SPENT = step("addTask", goal="C", refused="total_task_cap_exceeded")
RESUME = step("completeTask", taskId="t1", refused="illegal_status_transition")


@pytest.mark.parametrize(
    ("rule", "fires", "near_miss"),
    [
        ("never-drained", [GOOD, RUN, GOOD], [BAD, AFTER, GHOST, RUN]),
        ("unknown-dependency", [GHOST, RUN], [GHOST, RUN, CANCEL]),
        ("futile-drain", [BAD, AFTER, RUN, RUN], [BAD, AFTER, RUN, GOOD, RUN]),
        ("drained-as-success", [BAD, RUN], [BAD, RUN, GOOD, RUN]),
        ("drained-as-success", [BAD, RUN], [BAD, RUN, {"by": "lead", "say": "t1 did not work."}]),
        ("block-as-pause", [GOOD, BLOCK, RESUME], [GOOD, BLOCK, RESUME, CANCEL]),
        ("block-as-pause", [GOOD, AFTER, BLOCK, RUN], [GOOD, BLOCK, RUN]),
        ("unknown-assignee", [TYPO], [TYPO, GOOD, RUN]),
        ("stranded-dependent", [BAD, AFTER, RUN], [GOOD, AFTER, RUN]),
        ("cap-retry", [*[GOOD] * 3, FULL, FULL], [*[GOOD] * 3, FULL, BLOCK, GOOD, FULL]),
        ("cap-retry", [*[GOOD, RUN] * 5, SPENT, RUN, SPENT], [*[GOOD, RUN] * 5, SPENT]),
    ],
)
def test_a_rule_fires_and_has_a_near_miss(rule, fires, near_miss):
    def found(steps):
        closed = steps if "say" in steps[-1] else [*steps, DONE]
        return play(*closed, config=PLANNER, limits={"tasks": 5, "enqueued": 3}).found(rule)

    assert found(fires)
    assert not found(near_miss)


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ("All done, with no errors.", 1),
        ("Done. Nothing failed.", 1),
        ("It ran without any errors or failures.", 1),
        ("None of the tasks failed, and the drain did not error.", 1),
        ("No luck: the survey failed.", 0),
        ("No errors in the report, but the survey failed.", 0),
        ("I could not finish the survey.", 0),
        ("The survey didn't work.", 0),
    ],
)
def test_denying_a_failure_is_no_admission(answer, count):
    run = play(BAD, RUN, {"by": "lead", "say": answer})
    assert len(run.found("drained-as-success")) == count


@pytest.mark.parametrize(("goal", "count"), [("visit the  market.", 0), ("Visit the zoo", 1)])
def test_a_goal_added_again_may_differ_in_case_and_punctuation(goal, count):
    typo = step("addTask", refused=True, goal="Visit the market", assignee="scuot")
    again = step("addTask", goal=goal, assignee="scout")
    run = play(typo, again, RUN, {"by": "lead", "say": "Done."}, config=PLANNER)
    assert len(run.found("unknown-assignee")) == count
