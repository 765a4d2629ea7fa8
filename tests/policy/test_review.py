from random import Random

import pytest

from pytest_agentteams import Call, Say, run_scenario
from pytest_agentteams.core.events import Asked, Reviewed, Spawned, UserDecided
from pytest_agentteams.hosts import find_host
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.scenario.play import play
from pytest_agentteams.yamlfile import Document

MAILBOX = ["dsh", "claude-code", "claude-code@2.1.177"]
on_each_host = pytest.mark.parametrize("host", [*MAILBOX, "captain"])
RULES = ("spawn-before-approval", "self-review", "review-ignored", "unbounded-repair")
GATES = dict.fromkeys(RULES, "error")
ONCE = ["needs_revision", "pass"]


def reviewed(verdicts, by="cy"):
    return {
        "cart": {"by": "ada", "writes": "a.py"},
        "review": {"by": by, "after": "cart", "verdicts": verdicts},
        "release": {"by": "bo", "writes": "b.py", "after": "review"},
    }


def events(run, kind):
    return [event for event in run.events if isinstance(event, kind)]


def run_gated(host, plan, **keys):
    return run_scenario(host=host, plan=plan, rules=GATES, **keys)


@on_each_host
@pytest.mark.parametrize("reviewer", ["cy", "ada", "lead"])
@pytest.mark.parametrize(
    ("verdicts", "answers", "outcome", "versions"),
    [
        (["pass"], [], "delivered", 1),
        (ONCE, [], "delivered", 2),
        (["needs_revision"], [], "escalated", 3),
        (["needs_revision"], ["No."], "escalated", 3),
        (["needs_revision"] * 3 + ["pass"], ["Go on."], "delivered", 4),
        (["reject", "pass"], [], "escalated", 1),
        (["reject", "pass"], ["Stop.", "Repair it."], "delivered", 2),
    ],
)
def test_verdicts_mean_the_same_on_each_host(host, reviewer, verdicts, answers, outcome, versions):
    run = run_gated(host, reviewed(verdicts, reviewer), answers=answers)
    assert (run.outcome, run.errors) == (outcome, [])
    assert run.files["a.py"].count("\n") == versions
    assert ("b.py" in run.files) == (outcome == "delivered")


@on_each_host
def test_only_the_job_that_wrote_the_faulty_file_is_done_again(host):
    review = {"by": "cy", "after": ["a", "b"], "verdicts": ONCE, "findings": {"file": "b.py"}}
    plan = {
        "a": {"by": "ada", "writes": "a.py"},
        "b": {"by": "bo", "writes": "b.py"},
        "review": review,
    }
    run = run_gated(host, plan)
    assert [run.files[path].count("\n") for path in ("a.py", "b.py")] == [1, 2]


@on_each_host
@pytest.mark.parametrize(
    "keys",
    [
        {"styles": ["quality-gates"], "rules": {"model-not-inherited": "off"}},
        {"config": {"approval": "Yes."}},
        {"team": {"lead": {"with": "approve-before-spawn"}}},
    ],
)
def test_the_plan_is_shown_before_any_spawn(host, keys):
    run = run_scenario(host=host, plan=reviewed(["pass"]), **keys)
    assert run.outcome == "delivered"
    first, second, *_ = events(run, (Asked, UserDecided, Spawned))
    assert isinstance(first, Asked)
    assert second.approved


@pytest.mark.parametrize("host", MAILBOX)
def test_a_plan_that_speaks_of_no_approval_or_review_has_neither(host):
    plan = {"cart": {"by": "ada", "writes": "a.py"}, "look": {"by": "cy", "after": "cart"}}
    assert events(run_scenario(host=host, plan=plan), (Asked, Reviewed)) == []


@on_each_host
def test_approval_uses_up_none_of_the_answers(host):
    plan = {"cart": {"by": "ada", "writes": "a.py", "question": "Keep the old API?"}}
    assert run_gated(host, plan).outcome == "escalated"
    assert run_gated(host, plan, answers=["No."]).outcome == "delivered"


@pytest.mark.parametrize("host", ["dsh", "claude-code", "captain"])
def test_the_reference_team_keeps_the_whole_style(host):
    run = run_scenario(host=host, plan=reviewed(ONCE), styles=["quality-gates"])
    assert (run.outcome, run.findings) == ("delivered", [])


def test_an_author_is_not_reused_as_reviewer_when_the_seats_are_full():
    run = run_gated("dsh", reviewed(ONCE), limits={"members": 1})
    assert (run.outcome, run.errors) == ("delivered", [])
    assert {event.actor for event in events(run, Reviewed)} == {"lead"}


def test_the_human_is_asked_if_only_authors_are_left_to_review():
    plan = reviewed(["pass"])
    plan["cart"]["after"] = "draft"
    plan["draft"] = {"by": "lead", "writes": "c.py"}
    run = run_gated("dsh", plan, limits={"members": 1})
    assert (run.outcome, run.errors, events(run, Reviewed)) == ("escalated", [], [])


def test_a_reviewer_counts_rounds_itself_under_a_lead_of_the_users_own():
    reports = []

    def lead(me):
        yield Call("team_task_create", subject="review", description="Review it.")
        yield Call("spawn_teammate", name="cy", description="Reviews.", prompt="Take task-1.")
        for _ in range(2):
            while not any(mail.text.startswith("task-1") for mail in me.new_mail()):
                yield Say("Waiting.")
            if not reports:
                yield Call("send_message", target="cy", message="Take task-1.")
            reports[:] = [mail.text for mail in me.mail if mail.text.startswith("task-1")]

    run_scenario(host="dsh", plan=reviewed(ONCE), lead=lead)
    assert reports == ["task-1: NEEDS_REVISION\nFinding: a.py", "task-1: DONE"]


def test_rework_is_no_second_writer_beside_a_task_that_was_filed_late_and_is_done():
    plan = {
        "draft": {"by": "ada", "writes": "a.py"},
        "review": {"by": "cy", "after": "draft", "verdicts": ONCE, "takes": 300},
        "other": {"by": "di", "writes": "b.py", "takes": 60},
        "polish": {"by": "bo", "writes": "a.py"},
    }
    run = run_gated("dsh", plan, limits={"tasks": 3})
    assert run.files["a.py"].split()[::4] == ["draft", "polish", "draft"]
    assert (run.outcome, run.errors) == ("delivered", [])


def random_plan(random):
    plan = {}
    for number in range(random.randint(2, 8)):
        job = {"by": random.choice(["ada", "bo", "cy", "lead"]), "takes": random.choice([0, 30])}
        job["after"] = random.sample(list(plan), min(len(plan), random.randint(0, 2)))
        if job["after"] and random.random() < 0.5:
            job["verdicts"] = random.choice([ONCE, ["reject", *ONCE], ["pass"]])
        else:
            job["writes"] = random.choice(["src", "src/a.py", f"own/{number}.py"])
        plan[f"job{number}"] = job
    plan["job0"]["writes"] = "src/a.py"
    return plan


@pytest.mark.parametrize("host", MAILBOX)
@pytest.mark.parametrize("seed", range(25))
def test_any_plan_with_reviews_is_delivered_in_any_order(host, seed):
    random = Random(seed)
    keys = {
        "host": host,
        "plan": random_plan(random),
        "files": {"src/a.py": ""},
        "rules": GATES,
        "answers": ["Go on."] * 20,
        "limits": {"tasks": random.choice([5, 100])},
    }
    scenario = build("random", Document(keys), Settings())
    for _ in range(3):
        run = play(scenario, find_host(host), lambda options: random.randrange(len(options)))
        assert (run.outcome, run.errors) == ("delivered", [])
