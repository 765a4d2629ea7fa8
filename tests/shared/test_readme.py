"""The README's first screen is what `check` prints for a public skill."""

import re
from pathlib import Path

from click.testing import CliRunner

from pytest_agentteams.cli import main

README = Path(__file__).parents[2] / "README.md"


def on_one_line(text):
    return " ".join(text.split())


def test_the_deadlock_that_the_readme_shows_is_found(shared):
    [shown] = re.findall(r"(?s)```text shared\n(.*?)```", README.read_text(encoding="utf-8"))
    result = CliRunner().invoke(main, ["check", str(shared / "protocols/omc-team.protocol.yaml")])
    assert result.exit_code == 1
    parts = [re.escape(on_one_line(part)) for part in shown.split("...")]
    assert re.search("oh-my-claudecode/" + ".*".join(parts), on_one_line(result.stdout))
