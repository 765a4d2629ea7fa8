import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_agentteams.cli import main

RIGHT = Path(__file__).with_name("sheet_board.py").read_text()
WRONG = RIGHT.replace("text.strip(SPACE)", "text.strip()")


@pytest.fixture
def fuzz(pytester):
    """Runs the command in an empty folder. `pytester` undoes its imports afterwards."""
    return lambda *args: CliRunner().invoke(main, ["fuzz", *args], catch_exceptions=False)


@pytest.fixture(autouse=True)
def _restore_bytecode_setting(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)


def test_our_board(fuzz):
    result = fuzz("--host", "dsh", "--calls", "200", "--seed", "7")
    assert result.exit_code == 0
    assert "on dsh@0.2.1, seed 7" in result.stdout
    assert "0  long cycle refused" in result.stdout


@pytest.mark.parametrize("name", ["boards.mine:Board", "boards/mine.py:Board"])
def test_a_right_board(fuzz, pytester, name):
    pytester.makepyfile(**{"boards/mine": RIGHT})
    result = fuzz("--host", "dsh", "--board", name, "--calls", "200")
    assert result.exit_code == 0
    assert "No difference" in result.stdout


@pytest.mark.parametrize("name", ["my boards/my-board.v2.py", "random.py"])
def test_a_file_can_have_any_name(fuzz, pytester, name):
    for folder, source, status in [("right", RIGHT, 0), ("wrong", WRONG, 1)]:
        path = pytester.path / folder / name
        path.parent.mkdir(parents=True)
        path.write_text(source)
        assert fuzz("--board", f"{folder}/{name}:Board", "--calls", "500").exit_code == status


def test_a_wrong_board_as_json(fuzz, pytester):
    pytester.makepyfile(mine=f"{WRONG}\nprint('chatter')")
    result = fuzz("--host", "dsh", "--board", "mine:Board", "--format", "json")
    [run] = json.loads(result.stdout)["runs"]
    [finding] = run["findings"]
    assert (result.exit_code, run["verdict"], finding["rule"]) == (1, "fail", "difference")
    assert [call["tool"] for call in finding["calls"]] == ["team_task_create"]


def test_invariants_alone_let_a_board_differ(fuzz, pytester):
    pytester.makepyfile(mine=WRONG)
    assert fuzz("--board", "mine:Board", "--calls", "500").exit_code == 1
    assert fuzz("--board", "mine:Board", "--calls", "500", "--invariants-only").exit_code == 0


def test_nothing_is_written(tmp_path):
    (tmp_path / "mine.py").write_text(WRONG)
    command = [sys.executable, "-m", "pytest_agentteams", "fuzz", "--board", "mine:Board"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "")
    assert '    "mine:Board",' in done.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["mine.py"]


@pytest.mark.parametrize(
    ("option", "value", "words"),
    [
        ("--host", "dash", "did you mean 'dsh'"),
        ("--board", "mine", "MODULE:FACTORY"),
        ("--board", "absent:Board", "No module named 'absent'"),
        ("--board", "absent.py:Board", "no such file"),
        ("--board", "mine:Bored", "no attribute 'Bored'"),
        ("--board", "mine:SPACE", "FACTORY(members, limits)"),
        ("--board", "mine:is_text", "FACTORY(members, limits)"),
        ("--board", "broken:Board", "SyntaxError"),
        ("--board", "broken.py:Board", "SyntaxError"),
        ("--board", "quitter:Board", "quitter.py:2: 0"),
    ],
)
def test_unusable_input(fuzz, pytester, option, value, words):
    pytester.makepyfile(mine=RIGHT, broken="def (", quitter="import sys\nsys.exit(0)")
    result = fuzz(option, value)
    assert result.exit_code == 2
    assert words in result.stderr
