from pathlib import Path

import pytest

CREATE = 'team_task_create(subject="A", description="B")'


def update(action, revision="<rev>", task=1, more=""):
    return (
        f'team_task_update task_id="task-{task}" expected_revision={revision} action={action}{more}'
    )


def spawn(name):
    return f'spawn_teammate(name="{name}", description="Works.", prompt=<template>)'


def dependent(task):
    return f'team_task_create(subject="C", description="D", blocked_by=["task-{task}"])'


def example(*lines):
    return "\n".join(("```", *lines, "```", ""))


@pytest.mark.parametrize(
    ("lines", "index", "words"),
    [
        ([dependent(2), CREATE], 0, "not found"),
        ([f"{CREATE} → task-1", dependent(9)], 1, "not found"),
        ([CREATE, update("claim", 1), update("complete", 1)], 2, "stale"),
        ([CREATE, update("claim", 0)], 1, "stale"),
        ([CREATE, update("complete")], 1, "in_progress"),
        ([CREATE, update("claim"), update("complete"), update("release")], 3, "in_progress"),
        ([CREATE, dependent(1), spawn("ada"), update("claim", task=2)], 3, "not ready"),
        ([CREATE, dependent(1), update("delete")], 2, "depends"),
        ([f"{CREATE}  # task-7", update("complete", task=7)], 1, "in_progress"),
        ([CREATE, spawn("ada"), update("reassign", more=" owner=bob")], 2, "not found"),
        ([CREATE, spawn("ada"), spawn("ada")], 2, "already used"),
        ([CREATE, 'send_message(target="ada", message="Go")', spawn("ada")], 1, "not found"),
        ([CREATE, spawn("ada"), "ada: " + update("reassign", more=" owner=ada")], 2, "Lead"),
        ([spawn(f"worker-{number}") for number in range(9)], 8, "limit"),
    ],
)
def test_a_refused_call_is_reported(repo, lines, index, words):
    repo.skill(example(*lines))
    [finding] = repo.findings()
    assert (finding.rule, finding.line) == ("example-refused", 8 + index)
    assert words in finding.message


@pytest.mark.parametrize(
    "body",
    [
        example(CREATE, dependent(1), update("claim", 1), update("complete", 2)),
        example(update("complete", 7), update("release", 3, task=4)),
        example(CREATE, dependent(7)),
        example(CREATE) + "\n" + example(dependent(2), dependent(1)),
        example(CREATE) + "\n" + example(CREATE, update("complete", 4)),
        example(CREATE, "ada claims it and does the work", update("complete")),
        example(CREATE, dependent(1), "wait_agent()", update("claim", task=2)),
        example(CREATE, spawn("ada"), update("reopen", 3)),
        example(CREATE, update("reassign", more=" owner=ada"), update("complete")),
        example(CREATE, dependent(1), update("claim", task=2) + "  # refused: it is blocked"),
        example(CREATE, spawn("ada"), 'send_message(target="lead", message="Done")'),
        example(CREATE, update("<action>"), update("complete")),
    ],
)
def test_what_an_example_leaves_out_is_not_held_against_it(repo, body):
    assert repo.judge(body) == []


@pytest.mark.parametrize(("blocker", "rules"), [("1", []), ("5", ["example-refused"])])
def test_a_claude_code_example(repo, blocker, rules):
    creates = [f'TaskCreate({{subject: "A"}})  // #{number}' for number in (1, 2)]
    body = example(*creates, f'TaskUpdate({{taskId: "2", addBlockedBy: ["{blocker}"]}})')
    assert repo.judge(body, "claude-code") == rules


def test_a_skill_full_of_known_mistakes(repo):
    text = Path(__file__).with_name("mistaken-lead.md").read_text(encoding="utf-8")
    repo.write(".dsh/skills/mistaken-lead/SKILL.md", text)
    expected = {
        (number, line.rpartition("expect: ")[2].removesuffix(" -->"))
        for number, line in enumerate(text.splitlines(), 1)
        if "expect: " in line
    }
    assert {(one.line, one.rule.removesuffix("-refused")) for one in repo.findings()} == expected


def test_the_first_of_several_tasks_cannot_wait_for_one_that_is_not_made_yet(repo):
    assert repo.judge(example(dependent(1), CREATE)) == ["example-refused"]
