"""A long plan costs no more for each tool call than a short one. Work is counted, not timed."""

import gc

import pytest
from plan_shapes import SHAPES, generated
from work_done import lines_run_by

from pytest_agentteams import run_scenario
from pytest_agentteams.scenario.play import play


def lines_per_call(scenario, profile):
    runs = []
    lines = lines_run_by(lambda: runs.append(play(scenario, profile)))
    [run] = runs
    assert run.verdict == "pass"
    return lines / run.call_count


@pytest.mark.parametrize(
    "keys",
    [*({"shape": shape} for shape in SHAPES), {"solo": True}, {"limits": {"tasks": 8}}],
    ids=str,
)
def test_work_grows_no_faster_than_the_plan(keys):
    play(*generated(8, 4, **keys))  # fills the caches
    short, long = (lines_per_call(*generated(jobs, 4, **keys)) for jobs in (40, 320))
    assert long < 1.15 * short


@pytest.mark.parametrize("is_on", [True, False])
def test_a_run_that_raises_leaves_the_collector_as_it_was(is_on):
    def lead(me):
        yield 1 / 0

    (gc.enable if is_on else gc.disable)()
    thresholds = gc.get_threshold()
    try:
        with pytest.raises(ZeroDivisionError):
            run_scenario(plan={"a": {"by": "lead"}}, lead=lead)
        assert (gc.isenabled(), gc.get_threshold()) == (is_on, thresholds)
    finally:
        gc.enable()


def test_the_lead_does_all_its_own_jobs_before_it_waits():
    plan = {"slow": {"by": "ada", "takes": 900}} | {f"own-{n}": {"by": "lead"} for n in range(30)}
    run = run_scenario(plan=plan)
    assert run.calls("lead team_task_update complete")[29].step < run.calls("* wait_agent")[0].step
