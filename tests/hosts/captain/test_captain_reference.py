from random import Random

import pytest
from captain_steps import scenario_of

from pytest_agentteams import Call, Say, run_scenario
from pytest_agentteams.hosts import find_host
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.library import library
from pytest_agentteams.scenario.loader import load
from pytest_agentteams.scenario.play import play

CAPTAIN = find_host("captain")
SCENARIOS = [load(path, Settings()) for path in library() if path.parent.name == "captain"]


@pytest.mark.parametrize("practice", CAPTAIN.practices)
def test_each_practice_is_needed_on_this_host(practice):
    plans = (one.switched(off=[practice]) for one in SCENARIOS if one.spec.plan)
    assert any(play(one, CAPTAIN).verdict == "fail" for one in plans)


def random_plan(random):
    plan = {}
    for number in range(random.randint(1, 9)):
        job = {"by": random.choice(["ada", "bo", "cy", "di", "lead"])}
        job["after"] = random.sample(list(plan), min(len(plan), random.randint(0, 2)))
        if random.random() < 0.7:
            job["writes"] = [random.choice(["src", "src/a.py", "docs", f"own/{number}.py"])]
        plan[f"job{number}"] = job | {"takes": random.choice([0, 30])}
    return plan


@pytest.mark.parametrize("seed", range(60))
def test_a_plain_plan_is_delivered_in_any_order(seed):
    random = Random(seed)
    scenario = scenario_of(
        plan=random_plan(random),
        files={"src/a.py": "", "docs/a.md": ""},
        limits={"members": random.choice([1, 2, 8])},
        faults=["model-error", "slow-member", "failed-spawn"],
    )
    for _ in range(5):
        run = play(scenario, CAPTAIN, lambda some: random.randrange(len(some)), with_faults=True)
        assert (run.outcome, run.findings) == ("delivered", [])


def test_a_repair_goes_to_the_author_of_the_faulty_file():
    review = {"by": "cy", "after": ["a", "b"], "verdicts": ["needs_revision", "pass"]}
    plan = {
        "a": {"by": "ada", "writes": "a.py"},
        "b": {"by": "bo", "writes": "b.py"},
        "review": review | {"findings": {"file": "b.py", "line": 3}},
    }
    run = play(scenario_of(plan=plan), CAPTAIN)
    assert run.outcome == "delivered"
    assert [run.files[path].count("\n") for path in ("a.py", "b.py")] == [1, 2]


@pytest.mark.parametrize("after", ["draft", "review"])
def test_a_repair_is_ordered_with_later_work_on_its_paths(after):
    plan = {
        "draft": {"by": "ada", "writes": "a.py"},
        "review": {"by": "cy", "after": "draft", "verdicts": ["needs_revision", "pass"]},
        "polish": {"by": "bo", "writes": "a.py", "after": after, "takes": 60},
    }
    run = run_scenario(host="captain", styles=["quality-gates"], plan=plan, explore=20)
    assert (run.outcome, run.all_findings) == ("delivered", [])


@pytest.mark.parametrize(("answers", "outcome"), [([], "escalated"), (["No."], "delivered")])
def test_a_job_waits_for_the_answer_to_its_question(answers, outcome):
    plan = {"a": {"by": "ada", "writes": "a.py", "question": "Keep the old API?"}}
    assert play(scenario_of(plan=plan, answers=answers), CAPTAIN).outcome == outcome


def test_solo_work_needs_no_team():
    plan = {"a": {"by": "ada", "writes": "a.py", "scratch": "tmp.txt"}}
    run = play(scenario_of(plan=plan, solo=True), CAPTAIN)
    assert (run.outcome, run.findings) == ("delivered", [])


def test_a_captain_that_loses_its_memory_asks_and_starts_no_second_team():
    plan = {"a": {"by": "ada", "writes": "a.py"}, "b": {"by": "bo", "after": "a"}}
    scenario, random = scenario_of(plan=plan, faults=["compaction"]), Random(0)

    def choose(options):
        return random.randrange(len(options)) if random.random() < 0.2 else 0

    runs = [play(scenario, CAPTAIN, choose, with_faults=True) for _ in range(40)]
    assert {run.outcome for run in runs} == {"delivered", "escalated"}
    assert not any(run.errors for run in runs)


@pytest.mark.parametrize("prompt", ["Take t1.", "Please do task t1, and report."])
@pytest.mark.parametrize(
    ("terms", "status"),
    [
        ({"subject": "Write the parser"}, "completed"),
        ({"subject": "parser", "kind": "review", "description": "Undo: nothing"}, "completed"),
        ({"subject": "Something else"}, "failed"),
    ],
)
def test_a_reference_worker_serves_a_captain_of_the_users_own(prompt, terms, status):
    seen = []

    def lead(me):
        yield Call("create_task", terms)
        yield Call("invoke_subagent", TypeName="self", Role="ada", Prompt=prompt)
        while len(me.mail) < 2:
            yield Say("Waiting.")
        seen.extend((yield Call("status")).value["tasks"])

    run = run_scenario(host="captain", plan={"parser": {"by": "ada", "writes": "a.py"}}, lead=lead)
    assert [task["status"] for task in seen] == [status]
    assert ("a.py" in run.files) == (status == "completed")


def test_the_captain_takes_no_absolute_or_temporary_path_for_a_stray_one():
    def ada(me):
        attempt = {"task_id": "t1", "attempt_id": "t1-a1"}
        yield Call("claim_task", task_id="t1")
        yield Call("update_task", attempt, status="in_progress")
        yield Call("write_to_file", TargetFile="a.py", CodeContent="parser (work by ada)")
        changed = ["/workspace/a.py", "./a.py", "/tmp/notes"]
        yield Call("update_task", attempt, status="completed", changedPaths=changed)

    plan = {"parser": {"by": "ada", "writes": "a.py"}}
    run = run_scenario(host="captain", plan=plan, team={"ada": ada})
    assert (run.outcome, len(run.calls("lead create_task"))) == ("delivered", 1)
