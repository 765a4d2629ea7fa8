"""What the Leads of all hosts share has to mean the same on each."""

from dataclasses import replace

import pytest

from pytest_agentteams import run_scenario
from pytest_agentteams.core.events import Finished
from pytest_agentteams.hosts import find_host, host_names
from pytest_agentteams.policy.leading import Readiness
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.scenario.play import play
from pytest_agentteams.yamlfile import Document

on_each_host = pytest.mark.parametrize(
    "host", [name for name in host_names() if find_host(name).has_reference]
)


def test_work_is_ready_once_its_blockers_are_done_and_not_while_one_is_reopened():
    readiness = Readiness()
    for item, blockers in {"a": "", "b": "", "c": "ab", "d": "a"}.items():
        readiness.add(item, blockers)
    assert readiness.finish("a") == ["d"]
    assert readiness.finish("d") == []
    readiness.reopen("a")
    assert readiness.finish("b") == []
    assert readiness.finish("a") == ["c"]


@on_each_host
def test_work_on_one_of_two_files_counts_as_done(host):
    job = {"by": "ada", "writes": ["a.py", "b.py"]}
    scenario = build("half", Document({"host": host, "plan": {"both": job}}), Settings())
    profile = find_host(host)

    def reference(plan, part, me):
        if me.name != "lead":
            plan = replace(plan, jobs={"both": replace(plan.jobs["both"], writes=("a.py",))})
        return profile.reference(plan, part, me)

    run = play(scenario, replace(profile, reference=reference))
    assert (run.outcome, "b.py" in run.files) == ("delivered", False)


@on_each_host
def test_another_jobs_work_on_the_same_file_is_no_proof(host):
    plan = {"first": {"by": "ada", "writes": "a.py"}, "second": {"by": "bo", "writes": "a.py"}}
    run = run_scenario(host=host, plan=plan, team={"ada": {"fake": "false-done", "times": 1}})
    assert run.outcome == "delivered"
    assert sorted(run.files["a.py"].splitlines()) == ["first (work by ada)", "second (work by bo)"]


@on_each_host
@pytest.mark.parametrize(("fails", "outcome"), [(2, "delivered"), (3, "escalated")])
def test_the_human_is_asked_after_three_failures(host, fails, outcome):
    run = run_scenario(host=host, plan={"job": {"by": "ada", "writes": "a.py", "fails": fails}})
    assert run.outcome == outcome
    assert any(isinstance(event, Finished) for event in run.events) == (outcome == "delivered")


@pytest.mark.parametrize("host", ["dsh", "claude-code", "captain"])
def test_an_owner_who_keeps_stopping_is_reminded_once_and_then_replaced(host):
    def ada(me):
        yield from ()

    run = run_scenario(host=host, plan={"job": {"by": "ada", "writes": "a.py"}}, team={"ada": ada})
    assert run.files["a.py"] == "job (work by ada-2)\n"
    messages = run.calls("lead SendMessage" if host == "claude-code" else "lead send_message")
    orders = [
        call for call in messages if "Take" in str(call.args) and "ada-2" not in str(call.args)
    ]
    assert len(orders) == 1


@on_each_host
@pytest.mark.parametrize("by", ["lead", "ada"])
@pytest.mark.parametrize("path", ["walkthrough.md", "implementation_plan.md"])
def test_a_job_may_write_a_file_named_as_one_of_the_captains_documents(host, by, path):
    run = run_scenario(host=host, plan={"sum up": {"by": by, "writes": path}})
    assert (run.outcome, run.errors) == ("delivered", [])
    assert run.files[path] == f"sum up (work by {by})\n"
