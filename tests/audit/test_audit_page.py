import json
import re
import shlex

import pytest
from click.testing import CliRunner
from log_writers import claude_team, dsh_team

from pytest_agentteams.cli import main


@pytest.mark.parametrize("team", [claude_team, dsh_team])
def test_the_lanes_of_a_page_add_up_to_the_bill_that_its_command_gives(team, tmp_path):
    team(tmp_path / "my logs").save()
    page = tmp_path / "page.html"
    CliRunner().invoke(main, ["audit", str(tmp_path / "my logs"), "--html", str(page)])
    [run] = json.loads(re.search(r'id="report".*?>(.*?)</script>', page.read_text())[1])["runs"]

    again = CliRunner().invoke(main, [*shlex.split(run["replay"])[1:], "--format", "json"])
    total = json.loads(again.stdout)["runs"][0]["bill"]["tokens"]["total"]
    assert sum(spent["tokens"] for spent in run["spending"]) == total > 0
    assert run["bill"]["headline"].startswith(f"{total:,} tokens")
