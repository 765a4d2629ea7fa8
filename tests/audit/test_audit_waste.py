"""The bill, the findings that cost tokens, and what `--save` and `--protocol` make of a run."""

import json

import pytest
from click.testing import CliRunner
from log_writers import ClaudeLog, claude_team, dsh_team
from work_done import lines_run_by

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.cli import main
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import load
from pytest_agentteams.scenario.play import play

KEY = "ghp_" + "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xY2zA4"
PRIVATE = "zebra"
REPLY = 127  # tokens
STORIES = {}


def story_of(rule):
    """Each story has the mistake if `slip` is set, and is otherwise free of it."""
    return lambda tell: STORIES.setdefault(tell.__name__, (rule, tell))


def team(root):
    log = ClaudeLog(root, "legacy")
    log.call("lead", "TeamCreate", {"team_name": "crew", "lead_agent_id": "x"}, team_name=PRIVATE)
    log.spawn("ada", prompt=PRIVATE)
    log.spawn("bob", prompt=PRIVATE)
    return log


def start(log, member):
    task = log.create(f"{PRIVATE} {KEY}")
    log.update(member, task, claims=True, status="in_progress")
    return task


@story_of("stolen-task")
def taken_without_a_word(log, slip):
    log.update("lead", start(log, "ada"), owner="bob")
    if not slip:
        log.send("lead", "ada", f"Leave the {PRIVATE}.")
    log.stop("lead")


@story_of("double-work")
def both_go_on(log, slip):
    task = start(log, "ada")
    log.update("lead", task, owner="bob")
    log.read("bob", f"{PRIVATE}.py")
    if slip:
        log.update("ada", task, status="completed")


@story_of("double-work")
def reopened_blindly(log, slip):
    task = start(log, "ada")
    log.update("ada", task, status="completed")
    if not slip:
        log.call("lead", "TaskList")
    log.update("lead", task, owner="bob", status="in_progress")
    log.read("bob", f"{PRIVATE}.py")


@story_of("two-writers")
def no_claims(log, slip):
    log.write("ada", f"{PRIVATE}.py")
    if not slip:
        log.stop("ada")
        log.stop("bob")
        log.send("lead", "bob", "Your turn.")
        log.wake("bob")
    log.read("bob", f"{PRIVATE}.py")
    log.write("bob", f"{PRIVATE}.py", before="x")


@story_of("lost-update")
def reset_over_an_edit(log, slip):
    log.read("ada", f"{PRIVATE}.py")
    log.write("ada", f"{PRIVATE}.py", before="x")
    if not slip:
        log.call("ada", "Bash", command="git commit -am done")
    log.call("bob", "Bash", command=f"TOKEN={KEY} git reset --hard")


@story_of("lost-update")
def only_clean_takes_a_new_file(log, slip):
    log.write("ada", f"{PRIVATE}.py")
    log.call("bob", "Bash", command="git clean -fd" if slip else "git checkout .")


@story_of("lost-update")
def a_stash_that_stays(log, slip):
    log.write("ada", f"{PRIVATE}.py")
    log.call("bob", "Bash", command="git stash -u")
    if not slip:
        log.call("bob", "Bash", command="git stash pop")


@story_of("silent-finish")
def findings_that_reach_nobody(log, slip):
    log.stop("lead")
    log.read("ada", f"{PRIVATE}.py")
    if not slip:
        log.send("ada", "team-lead", PRIVATE)
    log.stop("ada", PRIVATE)
    log.wake("lead")
    log.send("lead", "ada", "And?")


@story_of("late-mail")
def a_halt_lies_unread(log, slip):
    log.send("lead", "ada", f"Halt, {PRIVATE}.")
    log.wait(600 if slip else 60)
    log.write("ada", f"{PRIVATE}.py")
    log.stop("ada")


@story_of("late-mail")
def an_order_crosses_the_report(log, slip):
    log.send("lead", "ada", f"Do the {PRIVATE}.")
    log.write("ada", f"{PRIVATE}.py")
    if slip:
        log.send("ada", "team-lead", "It is done.")
    log.stop("ada")


@story_of("empty-turns")
def rounds_of_thanks(log, slip):
    log.stop("ada")
    log.stop("lead")
    for _ in range(3):
        log.row("lead", "user", {"content": "Go on."})
        log.send("lead", "ada", PRIVATE)
        log.stop("lead")
        log.wake("ada")
        if not slip:
            log.read("ada", "a.py")
        log.stop("ada")


@story_of("refused-cleanup")
def deleting_too_soon(log, slip):
    log.call("lead", "TeamDelete", {"success": not slip, "message": "2 active members"})


@story_of("lead-searches")
def searching_with_a_team(log, slip):
    if not slip:
        log.dismiss("ada", "bob")
    log.call("lead", "Grep", pattern=PRIVATE)


def run(*args):
    return CliRunner().invoke(main, ["audit", *map(str, args)], catch_exceptions=False)


@pytest.mark.parametrize("slip", [True, False])
@pytest.mark.parametrize("story", STORIES)
def test_a_story(tmp_path, story, slip):
    rule, tell = STORIES[story]
    log = team(tmp_path)
    tell(log, slip)
    [audit] = audit_logs(log.save())
    assert len(audit.found(rule)) == slip


@pytest.mark.parametrize("story", STORIES)
def test_a_saved_finding_is_short_passes_and_has_no_text_of_the_logs(tmp_path, story):
    rule, tell = STORIES[story]
    log = team(tmp_path / "logs")
    tell(log, True)
    output = run(log.save(), "--save", tmp_path / "saved", "--show-text").stdout
    path = tmp_path / "saved" / f"{rule}.scenario.yaml"
    scenario = load(path, Settings())
    played = play(scenario, scenario.hosts[0])
    assert (played.verdict, bool(played.found(rule))) == ("pass", True)
    assert len(scenario.spec.steps) < 15
    assert not any(word in path.read_text() for word in (PRIVATE, KEY, "ada", "bob"))
    assert KEY not in output


def test_saving_replaces_no_file_and_repeats_none(tmp_path):
    logs, saved = dsh_team(tmp_path / "logs", stray="setup.cfg").save(), tmp_path / "saved"
    saved.mkdir()
    (saved / "out-of-scope-write.scenario.yaml").write_text("mine")
    for _ in range(2):
        run(logs, "--save", saved)
    assert (saved / "out-of-scope-write.scenario.yaml").read_text() == "mine"
    assert len(list(saved.iterdir())) == 2


def test_a_teammate_whose_type_was_not_found(tmp_path):
    log = ClaudeLog(tmp_path)
    log.spawn("ada", subagent_type="reviewer")
    meta = log.save().joinpath(log.path("ada")).with_suffix(".meta.json")
    meta.write_text('{"name": "ada", "spawnedAgentType": "reviewer"}')
    assert "saved unknown-agent-type" in run(tmp_path, "--save", tmp_path / "saved").stdout
    meta.write_text(
        '{"name": "ada", "spawnedAgentType": "reviewer", "customAgentType": "reviewer"}'
    )
    assert audit_logs(tmp_path)[0].findings == []


def test_the_bill_comes_first_and_the_costliest_finding_next(tmp_path):
    log = team(tmp_path)
    for story in ("taken_without_a_word", "deleting_too_soon"):
        STORIES[story][1](log, True)
    call = log.begin("ada", "Bash", command="make")
    log.wait(300)
    log.row("ada", "user", {"content": [{"type": "tool_result", "tool_use_id": call}]})
    [audit] = audit_logs(log.save())
    assert audit.bill.tokens == (
        100 * len(audit.replies),
        0,
        20 * len(audit.replies),
        7 * len(audit.replies),
    )
    assert audit.wasted(*audit.found("refused-cleanup")).total == REPLY
    report = audit.explain()
    marks = [
        "not finished: 0 of 1 task",
        "cache-read",
        "ada sat in 1 slow call",
        "refused-cleanup:",
        "stolen-task:",
    ]
    assert sorted(marks, key=report.index) == marks


def test_the_bill_has_subagents_and_masks_what_it_names(tmp_path):
    log = claude_team(tmp_path)
    log.row("helper", "user", {"content": "Look."})
    log.stop("helper")
    log.lines["helper"] = [
        line.replace(b"claude-opus-4-8", KEY.encode()) for line in log.lines["helper"]
    ]
    [audit] = audit_logs(log.save())
    assert audit.bill.by_member["(subagents)", "[masked-1]"].total == REPLY
    assert KEY not in audit.explain() + json.dumps(audit.record()) + repr(audit.replies)


def test_many_teams_end_with_their_causes_and_a_fork_is_paid_for_once(tmp_path):
    log = team(tmp_path)
    STORIES["deleting_too_soon"][1](log, True)
    log.save()
    one = json.loads(run(tmp_path, "--format", "json").stdout)["summary"]
    fork = log.path("lead").read_bytes().replace(b'"sessionId":"5e551011"', b'"sessionId":"fork"')
    log.path("lead").with_name("fork.jsonl").write_bytes(fork)
    two = json.loads(run(tmp_path, "--format", "json").stdout)["summary"]
    assert (two["teams"], two["tokens"]) == (2, one["tokens"])
    assert two["causes"] == [
        {"rule": "refused-cleanup", "teams": 2, "findings": 2, "wasted_tokens": 2 * REPLY}
    ]
    assert "commonest causes" in run(tmp_path).stdout


SKILL = """---
name: crew
description: Lead a team.
---
File the work and start the team.

Chase an owner who stops early.

Dismiss the team at the end.

Report when you are done.

Own up if it fails.
"""
PROTOCOL = """skill: SKILL.md
host: claude-code
tasks: {parser: {by: impl}, check: {by: reviewer, after: parser}}
lead:
  - {when: start, do: [file, spawn impl], says: File the work}
  - {when: idle from impl, if: holding, do: order owner, says: Chase an owner}
  - {when: all done, do: [dismiss all, finish], says: Dismiss the team}
impl:
  - {when: done, do: [complete, tell lead DONE], says: Report when}
  - {when: failed, do: tell lead BLOCKED, says: Own up}
"""


@pytest.fixture
def uses(tmp_path):
    (tmp_path / "SKILL.md").write_text(SKILL)
    (tmp_path / "crew.protocol.yaml").write_text(PROTOCOL)

    def compare(log):
        args = log.save(), "--protocol", tmp_path / "crew.protocol.yaml"
        output = run(*args, "--format", "json").stdout
        assert KEY not in output + run(*args).stdout
        return json.loads(output)["runs"][0]["protocol"]

    return compare


def worker(root, *, obeys):
    log = ClaudeLog(root)
    task = log.create("Parser")
    log.spawn(KEY, subagent_type="crew:implementer")
    log.stop("lead")
    log.update(KEY, task, claims=True, status="in_progress")
    log.stop(KEY)
    log.wake("lead")
    if obeys:
        log.send("lead", KEY, "Go on.")
    log.stop("lead")
    if not obeys:
        log.row(KEY, "user", {"content": "Go on."})
    else:
        log.wake(KEY)
    log.update(KEY, task, status="completed")
    if obeys:
        log.send(KEY, "team-lead", "The parser works.")
    log.stop(KEY)
    log.wake("lead")
    if obeys:
        log.dismiss(KEY)
    log.stop("lead")
    return log


def test_a_run_that_keeps_the_protocol(tmp_path, uses):
    found = uses(worker(tmp_path, obeys=True))
    assert list(found["roles"].values()) == ["impl"]
    assert [rule["status"] for rule in found["rules"]] == ["used"] * 4 + ["cannot be shown"]


def test_a_run_that_leaves_it_is_cited(tmp_path, uses):
    log = worker(tmp_path, obeys=False)
    rules = uses(log)["rules"]
    assert [rule["status"] for rule in rules[:4]] == ["used", *["not followed"] * 3]
    [departure] = rules[3]["departures"]
    assert departure["message"].endswith("met `done`, and did not `tell lead DONE`")
    assert b'"completed"' in log.lines[KEY][departure["line"] - 1]


def assigned_at_once(log, size):
    tasks = [log.create("Parser") for _ in range(size)]
    for task in tasks:
        log.update("lead", task, owner="impl")
    return tasks


def filed_one_by_one(log, size):
    return (log.create("Parser") for _ in range(size))


@pytest.mark.parametrize("tasks", [assigned_at_once, filed_one_by_one])
def test_four_times_the_tasks_take_four_times_the_work(tmp_path, uses, tasks):
    def work_for(size):
        log = ClaudeLog(tmp_path / str(size))
        log.spawn("impl")
        for task in tasks(log, size):
            log.update("impl", task, claims=True, status="in_progress")
            if tasks is filed_one_by_one:
                log.update("impl", task, status="completed")
            log.stop("impl")
            log.wake("lead")
            log.send("lead", "impl", f"Go on from {task}.")
            log.stop("lead")
            log.wake("impl")
        args = log.save(), "--protocol", tmp_path / "crew.protocol.yaml"
        return lines_run_by(lambda: run(*args))

    work_for(1)  # fills the caches
    fixed = work_for(2)
    assert work_for(202) - fixed < 4.15 * (work_for(52) - fixed)


def test_a_missing_log_proves_no_departure(tmp_path, uses):
    log = worker(tmp_path, obeys=False)
    del log.lines[KEY]
    assert [rule["status"] for rule in uses(log)["rules"]] == ["used", *["cannot be shown"] * 4]
