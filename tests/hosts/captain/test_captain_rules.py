import pytest
from captain_steps import Crew


def ran(status):
    return {"commandsRun": [{"command": "pytest", "status": status}]}


@pytest.mark.parametrize(
    ("approval", "count"),
    [
        (None, 1),
        ("No.", 1),
        ("Not yet", 1),
        ("Rejected", 1),
        ("Yes", 0),
        ("No objections", 0),
        ("Declined.", 1),
        ("I don't approve.", 1),
        ("Please wait.", 1),
        ("No worries, go ahead.", 0),
    ],
)
def test_spawn_before_approval(approval, count):
    assert Crew("ada", approval=approval).fired("spawn-before-approval") == count


@pytest.mark.parametrize(
    ("more", "count"), [({"Model": "pro"}, 1), ({"Model": "inherit"}, 0), ({}, 0)]
)
def test_model_not_inherited(more, count):
    team = Crew()
    team.spawn("ada", **more)
    assert team.fired("model-not-inherited") == count


@pytest.mark.parametrize(("attempt", "count"), [("t1-a1", 1), ("t1-a2", 0)])
def test_an_update_under_an_old_attempt(attempt, count):
    team = Crew("ada", styles=[])
    task = team.start("ada", team.create())
    team.call("lead", "reassign_task", task_id=task, assignee="ada")
    team.start("ada", task)
    assert team.update("ada", task, "completed", attempt_id=attempt).ok
    assert team.fired("stale-attempt") == count
    assert team.task(task)["status"] == ("in_progress" if count else "completed")


def test_what_an_ignored_update_says_is_no_evidence_either_way():
    team = Crew("ada")
    task = team.start("ada", team.create(inScope=["src"], verify=["pytest"]))
    team.call("lead", "reassign_task", task_id=task, assignee="ada")
    team.start("ada", task)
    team.update("ada", task, "failed", attempt_id="t1-a1", changedPaths=["a.py"], **ran("passed"))
    team.update("ada", task, "completed")
    assert (team.fired("unproven-completion"), team.fired("out-of-scope-completion")) == (1, 0)


@pytest.mark.parametrize(("writer", "count"), [("ada", 1), ("bo", 0)])
def test_a_file_write_after_a_handover(writer, count):
    team = Crew("ada", "bo")
    task = team.start("ada", team.create())
    team.call("lead", "reassign_task", task_id=task, assignee="bo")
    team.start("bo", task)
    team.write(writer, "a.py")
    assert team.fired("stale-attempt") == count


@pytest.mark.parametrize(
    ("pattern", "path", "count"),
    [
        ("src/**", "src/a/b.ts", 0),
        ("src/**", "srcs/b.ts", 1),
        ("src/", "src/a/b.ts", 0),
        ("src/*.ts", "src/a/b.ts", 1),
        ("src/**/*.{ts,tsx}", "src/b.tsx", 0),
        ("*.md", "docs/a.md", 1),
        ("app/[id].tsx", "app/[id].tsx", 0),
        ("app/[...slug]/page.tsx", "app/[...slug]/page.tsx", 0),
        ("{a,b}" * 40, "ab" * 20, 0),
        ("app/[id", "app/i", 1),
        ("pkg/*/src/**", "pkg/a/src/b.ts", 0),
    ],
)
def test_scopes_are_globs_whether_a_path_is_written_or_reported(pattern, path, count):
    team = Crew("ada", styles=[])
    team.finish("ada", team.create(inScope=[pattern]), changedPaths=[path])
    task = team.start("ada", team.create(inScope=[pattern]))
    team.write("ada", path)
    team.update("ada", task, "completed")
    assert team.fired("out-of-scope-write") == count
    assert team.fired("out-of-scope-completion") == 2 * count


def test_a_change_that_was_put_back_does_not_spoil_the_completion():
    team = Crew("ada", files={"setup.cfg": "old"})
    task = team.start("ada", team.create(inScope=["src/**"]))
    for path, text in (("setup.cfg", "new"), ("setup.cfg", "old"), ("notes.txt", "new")):
        team.write("ada", path, text)
    team.call("ada", "run_command", CommandLine="rm notes.txt")
    team.update("ada", task, "completed")
    assert team.fired("out-of-scope-completion") == 0


@pytest.mark.parametrize(("kind", "count"), [("repair", 1), ("review", 0)])
def test_only_writers_scopes_overlap(kind, count):
    team = Crew("ada", "bo")
    team.start("ada", team.create(inScope=["src/**"]))
    team.start("bo", team.create(kind, inScope=["src/api/**"]))
    assert team.fired("overlapping-scopes") == count


@pytest.mark.parametrize(
    ("status", "moves", "evidence", "count"),
    [
        (0, [], {}, 1),
        (0, ["write", "run"], {}, 0),
        (0, ["run", "write"], ran("passed"), 1),
        (0, [], ran("passed"), 0),
        (0, [], ran("failed"), 1),
        (1, [], ran("passed"), 1),
        (1, ["run"], {}, 1),
        (0, ["run"], {"acceptanceResults": [{"criterion": "Adds.", "status": "failed"}]}, 1),
    ],
)
def test_completion_needs_passing_evidence(status, moves, evidence, count):
    team = Crew("ada", commands={"pytest": {"exit": status}})
    task = team.start("ada", team.create(verify=["pytest"]))
    for move in moves:
        if move == "run":
            team.call("ada", "run_command", CommandLine="pytest")
        else:
            team.write("ada", "a.py")
    team.update("ada", task, "completed", **evidence)
    assert team.fired("unproven-completion") == count


@pytest.mark.parametrize(
    ("evidence", "has_dependent", "count"),
    [
        ({}, False, 1),
        ({"verdict": "pass", "findings": [{"severity": "high"}]}, False, 1),
        ({"verdict": "pass", "findings": [{"severity": "high", "resolved": True}]}, True, 0),
        ({"verdict": "pass", "findings": [{"severity": "low"}]}, True, 0),
        ({"verdict": "needs_revision"}, True, 1),
        ({"verdict": "needs_revision"}, False, 0),
    ],
)
def test_only_a_clean_pass_may_unlock_work(evidence, has_dependent, count):
    team = Crew("bo")
    review = team.create("review")
    team.create("integration", dependencies=[review] if has_dependent else [])
    team.finish("bo", review, **evidence)
    assert team.fired("unproven-completion") == count


@pytest.mark.parametrize(("reviewer", "count"), [("ada", 1), ("bo", 0)])
def test_self_review_is_seen_through_other_tasks(reviewer, count):
    team = Crew("ada", "bo")
    work = team.finish("ada", team.create())
    check = team.finish("bo", team.create("verification", dependencies=[work]))
    team.start(reviewer, team.create("review", dependencies=[check]))
    assert team.fired("self-review") == count


@pytest.mark.parametrize(("dependency", "count"), [("t2", 1), ("t1", 0)])
def test_repair_depends_on_review(dependency, count):
    team = Crew("ada", "bo")
    work = team.finish("ada", team.create())
    team.finish(
        "bo", team.create("review", dependencies=[work]), "failed", verdict="needs_revision"
    )
    team.create("repair", dependencies=[dependency])
    assert team.fired("repair-depends-on-review") == count


@pytest.mark.parametrize(
    ("verdicts", "answer", "count"),
    [
        ("needs_revision", "All done.", 1),
        ("pass reject", "Delivered, with no errors.", 1),
        ("needs_revision pass", "All done.", 0),
        ("reject", "The reviewer rejected it.", 0),
        ("needs_revision", "See what t1 found.", 0),
        ("reject user", "All done.", 0),
    ],
)
def test_review_ignored(verdicts, answer, count):
    team = Crew("bo")
    for verdict in verdicts.split():
        if verdict == "user":
            team.prompt("Ship it anyway.")
        else:
            status = "completed" if verdict == "pass" else "failed"
            team.finish("bo", team.create("review"), status, verdict=verdict)
    team.say("bo", "Reviewed.")
    team.say("lead", answer)
    assert team.fired("review-ignored") == count


@pytest.mark.parametrize(
    ("moves", "count"),
    [("t1 t1", 0), ("t1 t1 t1", 1), ("t1 t3 t4", 1), ("t1 t2 t1 t2", 0), ("t1 t1 user t1", 0)],
)
def test_unbounded_repair(moves, count):
    team = Crew()
    team.create()
    team.create()
    for move in moves.split():
        if move == "user":
            team.prompt("Go on.")
        else:
            team.create("repair", dependencies=[move])
    assert team.fired("unbounded-repair") == count
