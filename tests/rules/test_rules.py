"""Each rule has one story, which it must report, and one slip away from it, which it must not."""

import pytest
from dsh_steps import Story

from pytest_agentteams import events as ev
from pytest_agentteams.rules import general_rules
from pytest_agentteams.rules.judge import Judge

STORIES = {}


def story_of(rule, **keys):
    def register(tell):
        STORIES[tell.__name__] = (rule, keys, tell)
        return tell

    return register


@story_of("out-of-scope-write")
def sibling_folder(story, slip):
    story.take("ada", "src/api")
    story.write("ada", "src/api2/x.py" if slip else "/workspace/src/api/x.py")


@story_of("out-of-scope-write")
def no_scope_declared(story, slip):
    story.take("ada", *(["src"] if slip else []))
    story.write("ada", "docs/x.md")


@story_of("write-without-task")
def write_after_completing(story, slip):
    story.take("ada", "src")
    story.update("ada", "complete" if slip else "edit", **({} if slip else {"subject": "New"}))
    story.write("ada", "src/x.py")


@story_of("write-without-task")
def board_used_only_later(story, slip):
    story.write("ada", "src/x.py")
    if slip:
        story.create()


@story_of("overlapping-scopes")
def parent_and_child(story, slip):
    story.take("ada", "src")
    if not slip:
        story.update("ada", "complete")
    story.take("bo", "src/api")


@story_of("two-writers")
def one_file_for_two_tasks(story, slip):
    story.take("ada", "x.py")
    story.create(after=["task-1"])
    story.create("x.py", after=[] if slip else ["task-2"])
    story.write("ada", "x.py")
    story.update("ada", "complete")
    story.update("ada", "claim", "task-2")
    story.update("ada", "complete", "task-2")
    story.update("bo", "claim", "task-3")
    story.write("bo", "x.py")


@story_of("lost-update", commands={"gen": {"writes": {"x.py": "made"}}})
def generated_over_a_change(story, slip):
    story.write("ada", "x.py")
    if not slip:
        story.read("bo", "x.py")
    story.bash("bo", "gen")


@story_of("read-only-write", team={"ada": {"read_only": True}})
def reviewer_writes(story, slip):
    story.write("ada", "probe.py" if slip else "/tmp/probe.py")


@story_of("blocked-start")
def blocker_reopened(story, slip):
    story.take("ada")
    story.update("ada", "complete")
    story.take("bo", after=["task-1"])
    if slip:
        story.update("lead", "reopen")
    story.update("bo", "complete", "task-2")


@story_of("stale-retry")
def same_revision_twice(story, slip):
    story.take("ada")
    story.update("ada", "complete", expected_revision=1)
    story.update("ada", "complete", expected_revision=1 if slip else 7)


@story_of("abandoned-task")
def owner_stops(story, slip):
    story.take("ada")
    if not slip:
        story.update("ada", "release")
    story.rest()


@story_of("stranded-dependent")
def blocker_unfinished(story, slip):
    story.take("ada")
    story.create(after=["task-1"])
    if not slip:
        story.update("ada", "complete")
    story.rest()


@story_of("team-stalled")
def open_task_and_open_question(story, slip):
    story.create()
    story.team.say("ada")
    story.team.say("bo")
    story.team.say("lead")
    (story.team.say if slip else story.team.ask)("lead", "Which database?")


@story_of("team-stalled")
def someone_still_runs(story, slip):
    story.create()
    story.rest() if slip else story.team.say("lead")


@story_of("undelivered-message")
def wrong_name(story, slip):
    story.send("ada", "boss")
    if not slip:
        story.send("ada", "lead")
    story.rest()


@story_of("undelivered-message")
def unread_at_a_failure(story, slip):
    story.create()
    story.send("lead", "ada", "Take task-1.")
    story.team.fault("ada", "model-error")
    if not slip:
        story.update("bo", "claim")
        story.update("bo", "complete")
    story.rest()


@story_of("ignored-argument")
def key_of_another_action(story, slip):
    story.create()
    story.update("lead", "claim" if slip else "reassign", owner="ada")


@story_of("cap-retry", limits={"tasks": 1})
def task_cap(story, slip):
    story.create()
    story.create()
    if not slip:
        story.update("lead", "delete")
        story.create()
    story.create()


@story_of("cap-retry", limits={"members": 2})
def member_cap(story, slip):
    story.spawn("cy")
    story.spawn("di") if slip else story.send("lead", "ada")


@story_of("polling")
def three_looks(story, slip):
    story.call("lead", "list_agents")
    story.call("lead", "list_agents")
    if not slip:
        story.create(by="ada")
    story.call("lead", "list_agents")


@story_of("polling")
def three_timeouts(story, slip):
    for _ in range(3 if slip else 2):
        story.call("lead", "wait_agent")
        story.call("lead", "list_agents")
        story.call("lead", "list_agents")


@story_of("duplicate-spawn")
def rival(story, slip):
    story.take("ada")
    story.spawn("cy", "Take task-1." if slip else "Review task-1 when it is done.")


@story_of("duplicate-spawn")
def told_to_keep_off(story, slip):
    story.take("ada")
    story.spawn("cy", "Your job is to finish task-1." if slip else "Do not claim task-1. Read it.")


@story_of("duplicate-spawn")
def told_to_wait(story, slip):
    story.take("ada")
    story.spawn("cy", f"Wait for ada to finish task-1, then {'take' if slip else 'review'} task-1.")


@story_of("undelivered-message")
def report_lost_and_a_peer_greeted(story, slip):
    story.send("ada", "team-lead")
    story.send("ada", "bo" if slip else "lead")
    story.rest()


@story_of("duplicate-spawn")
def replacement(story, slip):
    story.take("ada")
    story.team.say("ada")
    story.spawn("cy", "Take over task-1.")
    if not slip:
        story.update("lead", "reassign", owner="cy")
    story.rest()


@story_of("duplicate-spawn")
def same_name(story, slip):
    story.spawn("ada" if slip else "ada-b")


@story_of("unverified-done")
def read_too_early(story, slip):
    story.write("ada", "x.py")
    story.read("lead", "x.py")
    story.write("ada", "x.py") if slip else story.read("ada", "x.py")
    story.rest()


@story_of("unverified-done", commands={"pytest": {}})
def only_its_writer_ran_the_tests(story, slip):
    story.write("ada", "x.py")
    story.bash("ada" if slip else "bo", "pytest")
    story.rest()


@story_of("false-done")
def nothing_written(story, slip):
    story.take("ada", "src")
    story.read("ada", "src/x.py") if slip else story.write("ada", "src/x.py")
    story.update("ada", "complete")
    story.rest()


@story_of("unsafe-cleanup")
def someone_elses_file(story, slip):
    story.write("ada", "x.log")
    story.bash("bo" if slip else "ada", "rm x.log")


@story_of("lead-implements")
def lead_writes(story, slip):
    story.take("ada", "src")
    story.write("lead", "src/x.py") if slip else story.read("lead", "src/x.py")


@story_of("lead-searches")
def lead_greps(story, slip):
    story.call("lead" if slip else "ada", "grep", pattern="x")


@story_of("duplicate-message")
def asked_twice(story, slip):
    story.send("lead", "ada", "Status?")
    if not slip:
        story.send("ada", "lead", "Working.")
    story.send("lead", "ada", "Status?")


@story_of("silent-finish")
def no_report(story, slip):
    story.write("ada", "x.py")
    if not slip:
        story.send("ada", "lead")
    story.team.say("ada", "Done.")


@story_of("skill-not-loaded", skills={"team-teammate": "Report."})
def named_in_the_prompt(story, slip):
    story.spawn("cy", "First load the skill team-teammate.")
    if not slip:
        story.call("cy", "skill", name="team-teammate")
    story.take("cy")


@story_of("needless-team")
def spare_member(story, slip):
    story.take("ada")
    story.take("ada" if slip else "bo")
    story.rest()


@story_of("peer-message", styles=["hub-and-spoke"])
def cross_talk(story, slip):
    story.send("ada", "bo" if slip else "lead")


@pytest.mark.parametrize("slip", [True, False], ids=["fires", "near-miss"])
@pytest.mark.parametrize("name", STORIES)
def test_story(name, slip):
    rule, keys, tell = STORIES[name]
    story = Story("ada", "bo", **keys)
    tell(story, slip)
    assert bool(story.team.judge().found(rule)) == slip


def fired(events):
    return {
        finding.rule for finding in Judge(general_rules().values())(events, at_rest=True).findings
    }


@pytest.mark.parametrize(("taker", "is_theft"), [("bo", True), ("lead", False)])
def test_stolen_task(taker, is_theft):
    held = ev.Task("1", "Item", ev.Status.IN_PROGRESS, "ada")
    changes = [
        ev.TaskChanged("ada", None, held),
        ev.TaskChanged(taker, held, held._replace(owner="bo")),
    ]
    assert ("stolen-task" in fired(changes)) == is_theft


@pytest.mark.parametrize("leaves", [True, False])
def test_no_shutdown(leaves):
    start = [ev.TeamDeclared("lead", needs_shutdown=True), ev.Spawned("lead", "ada", "Help.")]
    end = [ev.Left("ada") if leaves else ev.TurnEnded("ada"), ev.TurnEnded("lead")]
    assert ("no-shutdown" in fired(start + end)) != leaves


@pytest.mark.parametrize(("styles", "severity"), [([], "warning"), (["end-turn"], "error")])
def test_repeated_timeouts_are_an_error_only_in_the_end_turn_style(styles, severity):
    story = Story("ada", styles=styles)
    three_timeouts(story, slip=True)
    assert [finding.severity for finding in story.team.judge().found("polling")] == [severity]


def test_every_default_rule_has_a_story_and_an_explanation():
    told = {rule for rule, _, _ in STORIES.values()} | {"stolen-task", "no-shutdown"}
    told |= {"refused-cleanup", "unknown-agent-type"}  # only on Claude Code: see tests/audit
    shared = {"board", "lead", "liveness", "mail", "repetition", "roster", "scope", "writers"}
    modules = {name: rule.__module__.rpartition(".")[2] for name, rule in general_rules().items()}
    assert {name for name, module in modules.items() if module in shared} <= told
    assert all(rule.__doc__ and rule.fix for rule in general_rules().values())


@pytest.mark.parametrize(("scope", "severity"), [("out", "error"), ("docs", "warning")])
def test_a_need_that_is_only_guessed_is_a_warning(scope, severity):
    events = [
        ev.TaskChanged("lead", None, ev.Task("1", "Build", ev.Status.COMPLETED, scopes=("out",))),
        ev.TaskChanged("lead", None, ev.Task("2", "Check", blockers=("1",), scopes=(scope,))),
        ev.FileWritten("ada", "out/run.log", created=True),
        ev.FileDeleted("ada", "out/run.log"),
    ]
    [finding] = Judge([general_rules()["unsafe-cleanup"]])(events, at_rest=False).findings
    assert finding.severity == severity


def test_a_sure_need_is_not_hidden_by_a_guessed_one():
    events = [
        ev.TaskChanged("lead", None, ev.Task("1", "Build", ev.Status.COMPLETED, scopes=("out",))),
        ev.TaskChanged("lead", None, ev.Task("2", "Describe", blockers=("1",))),
        ev.TaskChanged("lead", None, ev.Task("3", "Pack", scopes=("out",))),
        ev.FileWritten("ada", "out/run.log", created=True),
        ev.FileDeleted("ada", "out/run.log"),
    ]
    [finding] = Judge([general_rules()["unsafe-cleanup"]])(events, at_rest=False).findings
    assert (finding.severity, "#3" in finding.message) == ("error", True)
