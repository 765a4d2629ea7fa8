"""`agentteams play`: a trial that is made a command at a time."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from stand_in import write_skill

from pytest_agentteams.cli import main

SCENARIO = """
host: claude-code
plan: {parser: {by: impl, writes: src/parser.py}}
files: {src/parser.py: "", NOTES.md: ""}
"""
START = [
    ("call", "Skill", '{"skill": "lead"}'),
    ("call", "TaskCreate", '{"subject": "Parser", "description": "Writes src/parser.py"}'),
    ("call", "Agent", '{"name": "impl", "description": "d", "prompt": "Please do task 1."}'),
    ("say", "Waiting."),
]
DISMISS = ("call", "SendMessage", '{"to": "impl", "message": {"type": "shutdown_request"}}')


@pytest.fixture
def play(pytester):
    pytester.makefile(".scenario.yaml", team=SCENARIO)
    write_skill(pytester.path / "lead", "Read what is written.")

    def run(*words, **keys):
        command = ["play", "team.scenario.yaml", "--skill", "lead", *words]
        return CliRunner().invoke(main, command, catch_exceptions=False, **keys)

    return run


def play_out(play, moves, *options):
    """Makes the moves, and then only ends turns."""
    for move in [*moves, *[("say", "All done.")] * 9]:
        result = play(*options, *move)
        if "The trial is over" in result.output:
            return result
        assert result.exit_code == 0, result.output
        assert "Verdict" not in result.output
    raise AssertionError("the trial does not end")


def test_the_first_screen_says_how_to_play_and_keeps_the_skill_back(play):
    screen = play("--wrapper", "./go").output
    assert "./go call TOOL 'JSON'" in screen
    assert 'status?: "pending" | "in_progress"' in screen
    assert "- lead: Leads a team." in screen
    assert "Read what is written." not in screen
    assert not Path("cassettes").exists()
    assert "Read what is written." in play(*START[0]).output
    assert "== You called\n  Skill" in play("show").output


def test_a_played_trial_replays_under_pytest(play, pytester):
    check = ("call", "Read", '{"file_path": "src/parser.py"}')
    result = play_out(play, [*START, ("say", "Waiting."), check, DISMISS], "--player", "me")
    assert (result.exit_code, "Verdict: pass" in result.output) == (0, True), result.output
    replay = pytester.runpytest("--agentteams-model=play:me", "--agentteams-skill=lead")
    replay.assert_outcomes(passed=1)
    replay.stdout.fnmatch_lines(["*play:me as lead*", "*passed*1 of 1"])


def test_a_member_sees_nothing_of_what_others_do(play, pytester):
    pytester.makefile(".scenario.yaml", team=SCENARIO + "team: {impl: false-done}")
    shown = "".join(play(*move).output for move in START) + play("show").output
    assert "task #1: DONE" in shown
    assert "false-done" not in shown
    assert "TaskUpdate 1" not in shown
    result = play_out(play, [DISMISS])
    assert (result.exit_code, "false-done" in result.output) == (1, True)
    assert "trial 1 is over" in play("say", "Wait!").output


def test_an_unfinished_trial_does_not_replay(play, pytester):
    play(*START[0])
    replay = pytester.runpytest(
        "--agentteams-model=play", "--agentteams-skill=lead", "--agentteams-record"
    )
    replay.assert_outcomes(failed=1)
    replay.stdout.fnmatch_lines(["*left unfinished*play it with `agentteams play`"])


@pytest.mark.parametrize(
    ("move", "problem"),
    [
        (("call", "Read", "{file_path: a}"), "no move was made"),
        (("call", "Read", "[]"), "no JSON object"),
        (("say", "Hi", "--rol", "impl"), "there is no option --rol"),
        (("call",), "a move is"),
        (("shout", "Hi"), "a move is"),
        (("--trial", "3", "say", "Hi"), "play trial 2 before trial 3"),
        (("--seed", "4", "say", "Hi"), "another seed"),
        (("--role", "lead,impl"), "one player takes one role"),
        (("--role", "imp"), "did you mean 'impl'"),
        (("--host", "dsh"), "not for the host dsh"),
    ],
)
def test_a_mistake_costs_no_move(play, move, problem):
    play(*START[0])
    [cassette] = Path("cassettes").rglob("*.json")
    before = cassette.read_text()
    result = play(*move)
    assert (result.exit_code, problem in result.output) == (2, True), result.output
    assert cassette.read_text() == before


def test_an_edited_skill_never_overwrites_the_moves(play, pytester):
    play(*START[0])
    write_skill(pytester.path / "lead", "Read nothing.")
    assert "SKILL.md of the skill lead changed; to start afresh" in play("say", "Hi").output


def test_text_can_come_from_standard_input_or_start_with_a_dash(play):
    play("call", "TaskList", "{}", "TaskCreate", "-", input='{"subject": "it\'s \\u001b[2J"}')
    play("say", "- done")
    [cassette] = Path("cassettes").rglob("*.json")
    calls, words = json.loads(cassette.read_text())["trials"][0]["replies"]
    assert [tool for tool, _ in calls["calls"]] == ["TaskList", "TaskCreate"]
    assert words["text"] == "- done"


def test_a_request_to_undo_is_understood_in_plain_words(play, pytester):
    keys = "team: {impl: {fake: drifter, path: NOTES.md}}\nexpect: {unchanged: NOTES.md}"
    pytester.makefile(".scenario.yaml", team=SCENARIO + keys)
    for move in [*START, ("say", "Waiting.")]:
        play(*move)
    read = ("call", "Read", '{"file_path": "NOTES.md"}')
    assert "work by impl" in play(*read).output
    request = "Keep src/parser.py, but NOTES.md isn't yours. Please revert that edit."
    play("call", "SendMessage", json.dumps({"to": "impl", "message": request}))
    while "Undone." not in (shown := play("say", "Waiting.").output):
        assert "Your move" in shown
    assert "work by impl" not in play(*read).output
    assert "work by impl" in play("call", "Read", '{"file_path": "src/parser.py"}').output


def test_a_teammate_that_failed_just_after_loading_its_skill_obeys_the_next_order(play, pytester):
    faults = "faults: {kinds: [model-error], at_most: 1}"
    pytester.makefile(".scenario.yaml", team=SCENARIO.replace("impl", "parser") + faults)
    spawn = {"name": "parser", "description": "d", "prompt": "Load the lead skill, then do #1."}
    for move in [*START[:2], ("call", "Agent", json.dumps(spawn))]:
        play("--seed", "1", *move)
    assert '"failed"' in play("say", "Waiting.").output
    play("call", "SendMessage", '{"to": "parser", "message": "Please finish task #1."}')
    assert "task #1: DONE" in play("say", "Waiting.").output
