"""Edits to a skill change what is played: harmful ones go red, and harmless ones do not."""

import pytest
from protocol_lab import REVIEWED, found, play, the

SKILL = """\
---
name: team
description: Leads a team.
---

## Start

1. Show the plan to the user.
2. Once they agree, put the tasks on the board.
3. Spawn one teammate for each role.

## Run

The board wakes nobody, so message the owner of a task that becomes ready.

Retry failed work twice, and then tell the user.

Teammates mark their own tasks as completed.

## Review

The checker reviews the work. Send a rejection back to its author, at most twice.
Have the fix checked again.

## End

Give your summary, and shut the team down.
"""
BOUND = {"max": 2, "then": "give-up"}
RULES = {
    "host": "claude-code",
    "tasks": REVIEWED,
    "expect": {"order": [["yes", "spawn"]]},
    "lead": [
        {"when": "start", "do": "ask", "says": "Show the plan to the user"},
        {"when": "yes", "do": "file", "says": "put the tasks on the board"},
        {"when": "yes", "do": "spawn all", "says": "Spawn one teammate for each role"},
        {"when": "ready", "after": "yes", "if": "idle", "do": "order owner",
         "says": "message the owner of a task"},
        {"when": ["FAILED", "error"], "if": "owed", "do": "order sender", **BOUND,
         "says": "Retry failed work twice"},
        {"when": "REJECTED", "do": ["reopen impl", "order impl"], **BOUND,
         "says": "Send a rejection back to its author"},
        {"when": "DONE from impl", "after": "REJECTED", "do": "order checker",
         "says": "Have the fix checked again"},
        {"when": "all done", "do": "finish", "says": "Give your summary"},
        {"when": "all done", "do": "dismiss all", "says": "shut the team down"},
    ],
    "teammate": [
        {"when": "done", "do": ["complete", "tell lead DONE"], "says": "mark their own tasks"}
    ],
    "checker": [{"when": "ready", "do": ["claim", "review"], "says": "The checker reviews"}],
}  # fmt: skip


def after_edit(tmp_path, old, new):
    assert old in SKILL
    (tmp_path / "SKILL.md").write_text(SKILL.replace(old, new))
    return play(tmp_path, 200, **RULES)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("so message the owner of", "so **message** the\nOwner, of"),
        ("## Run", "## While it runs\n\nNever guess."),
        ("Retry failed work", "Retry any failed work"),
    ],
)
def test_wording_and_layout_change_nothing(tmp_path, old, new):
    assert found(after_edit(tmp_path, old, new)) == []


@pytest.mark.parametrize(
    ("old", "new", "cost"),
    [
        (", so message the owner of a task that becomes ready", "", "no passage answers `ready`"),
        ("Retry failed work twice, and then tell the user.", "", "team-stalled"),
        ("Retry failed work twice", "<!-- Retry failed work twice -->", "team-stalled"),
        ("Teammates mark", "Teammates must never mark", "team-stalled"),
        (SKILL[SKILL.index("## Review") : SKILL.index("## End")], "", "nobody has reviewed parser"),
        (", and shut the team down", "", "impl is left running"),
        ("1. Show the plan to the user.\n", "", "`spawn` comes before any `yes`"),
    ],
)
def test_a_harmful_edit_is_an_error_with_a_story(tmp_path, old, new, cost):
    run = after_edit(tmp_path, old, new)
    assert (run.verdict, run.errors[0].rule) == ("fail", "pin-broken")
    assert cost in run.errors[0].message
    assert run.search.failures[0].findings == run.errors[:1]


def test_a_passage_that_only_repeats_a_habit_can_go(tmp_path):
    run = after_edit(tmp_path, "Teammates mark their own tasks as completed.", "")
    assert (run.verdict, found(run)) == ("pass", ["warning pin-broken"])


def test_a_rewording_shows_its_diff_and_how_to_accept_it(tmp_path):
    error = the(after_edit(tmp_path, "message the owner", "nudge the owner"), "pin-broken")
    assert error.place.line == 14
    assert any("[-message-]" in line and "{+nudge+}" in line for line in error.details)
    assert error.details[-1].endswith("team.protocol.yaml --accept lead.4")


def test_steps_for_one_event_play_in_the_skills_order(tmp_path):
    steps = "2. Once they agree, put the tasks on the board.\n3. Spawn one teammate for each role."
    swapped = "2. Spawn one teammate for each role.\n3. Then put the tasks on the board."
    after_edit(tmp_path, steps, swapped).assert_order("lead Agent", "lead TaskCreate")
    after_edit(tmp_path, steps, steps).assert_order("lead TaskCreate", "lead Agent")


def test_a_gate_that_moves_behind_what_it_guards_is_out_of_order(tmp_path):
    steps = SKILL[SKILL.index("1. Show") : SKILL.index("## Run")]
    moved = "1. Spawn one teammate for each role.\n2. Show the plan to the user.\n"
    run = after_edit(tmp_path, steps, f"{moved}3. Then put the tasks on the board.\n\n")
    assert [(error.rule, error.place.line) for error in run.errors] == [("out-of-order", 8)]
