import json
import re

import pytest
from click.testing import CliRunner

from pytest_agentteams.check.gate import Options, check
from pytest_agentteams.cli import main


def conform(path):
    return CliRunner().invoke(main, ["conform", str(path)])


def test_our_board_does_what_the_real_one_did(shared):
    result = conform(shared / "recordings/flow-state")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("key", ["ok", "code", "result", "taskId", "terminationReason", "actor"])
def test_a_change_to_any_line_of_a_recording_shows(shared, tmp_path, key):
    source = shared / "recordings/flow-state/d12-worker-settles-own.jsonl"
    rows = [json.loads(line) for line in source.read_text().splitlines()]
    places = [place for place, row in enumerate(rows) if key in row]
    assert places
    for place in places:
        row = rows[place] | {key: not rows[place][key] if key == "ok" else "other"}
        altered = [*rows[:place], row, *rows[place + 1 :]]
        (tmp_path / "altered.jsonl").write_text("\n".join(map(json.dumps, altered)))
        assert conform(tmp_path).exit_code == 1


def test_the_guides_example_has_tools_beside_prompt_ref_and_no_other_fault(shared, tmp_path):
    guide = (shared / "guides/flow-state-delegation.txt").read_text()
    front = re.search(r"^---\n.*?^---\n", guide, re.DOTALL | re.MULTILINE)[0]
    body = re.search(r"^You run the board.*?both complete\.", guide, re.DOTALL | re.MULTILINE)[0]
    (tmp_path / "reference").mkdir()
    for name in re.findall(r"prompt-ref: (\S+)", front):
        (tmp_path / name).write_text("Analyses.\n")
    (tmp_path / "SKILL.md").write_text(front + body)
    [result] = check([tmp_path], Options())
    assert result.host == "flow-state@0.3.0"
    assert [(one.rule, one.line) for one in result.findings] == [("wont-load", 6), ("wont-load", 9)]
