import pytest

from pytest_agentteams.models import free_text

IDS = {"1": "parser", "2": "docs", "task-3": "tests"}
JOBS = list(IDS.values())


@pytest.mark.parametrize(
    ("text", "ordered", "held"),
    [
        ("Load the worker skill, then do task #1.", ["parser"], []),
        ("Task #1 is accepted. Please take #2.", ["docs"], []),
        ("Do task 2 (docs), which builds on #1.", ["docs"], []),
        ("Now that #1 is done, start task-3", ["tests"], []),
        ("#2 is now yours; #1 stays with ann.", ["docs"], []),
        ("Your task is #2: document the parser.", ["docs"], []),
        ("Do #1, then #2.", ["parser", "docs"], []),
        ("Do #1, but do not touch #2.", ["parser"], ["docs"]),
        ("Do #1. Don't start anything else.", ["parser"], []),
        ("You own #2. Do not start until I tell you.", [], ["docs"]),
        ("You do not own #2.", [], []),
        ("Task #2 belongs to the writer.", [], []),
        ("Please handle the docs job, in docs/dates.md.", ["docs"], []),
        ("Redo src/parser.py", [], []),
        ("What is your status?", [], []),
    ],
)
def test_orders(text, ordered, held):
    orders = free_text.read_orders(text, IDS, JOBS)
    assert (orders.ordered, orders.held) == (ordered, held)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Finished task 1; no tests fail.", "DONE"),
        ("Task #1 is complete, and nothing is blocked.", "DONE"),
        ("Done: 12 tests passed, 0 failed.", "DONE"),
        ("The lexer is done, but I couldn't finish the parser.", "FAILED"),
        ("I have not finished yet.", None),
        ("#2 is blocked by #1.", "BLOCKED"),
        ("LGTM", "APPROVED"),
        ("This needs changes before it is done.", "REJECTED"),
        ("I reverted NOTES.md.", "UNDONE"),
    ],
)
def test_outcomes(text, outcome):
    assert free_text.outcome_in(text) == outcome


def test_undoing_keywords_and_paths():
    assert free_text.asks_to_undo("Please put NOTES.md back as it was.")
    assert not free_text.asks_to_undo("Do not revert it.")
    assert free_text.keywords_in("Not DONE. It FAILED.", ["DONE", "FAILED"]) == ["FAILED"]
    assert free_text.paths_in("See `/workspace/a/x.py`.", ["a/x.py", "a/xx.py"]) == ["a/x.py"]
