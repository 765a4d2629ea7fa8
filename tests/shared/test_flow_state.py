import re

from pytest_agentteams.check.gate import Options, check


def test_the_guides_example_has_tools_beside_prompt_ref_and_no_other_fault(shared, tmp_path):
    guide = (shared / "guides/flow-state-delegation.txt").read_text()
    front = re.search(r"^---\n.*?^---\n", guide, re.DOTALL | re.MULTILINE)[0]
    body = re.search(r"^You run the board.*?both complete\.", guide, re.DOTALL | re.MULTILINE)[0]
    (tmp_path / "reference").mkdir()
    for name in re.findall(r"prompt-ref: (\S+)", front):
        (tmp_path / name).write_text("Analyses.\n")
    (tmp_path / "SKILL.md").write_text(front + body)
    [result] = check([tmp_path], Options()).results
    assert result.host == "flow-state@0.3.0"
    assert [(one.rule, one.line) for one in result.findings] == [("wont-load", 6), ("wont-load", 9)]
