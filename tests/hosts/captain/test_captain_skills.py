import pytest

from pytest_agentteams.check.gate import Options, check

HEAD = "---\nname: crew\ndescription: Runs a team.\n---\n\nUse `invoke_subagent`.\n\n"


def spawn(fields):
    return f'```json\n{{"Subagents": [{{"Role": "QA", "Prompt": "Test it.", {fields}}}]}}\n```'


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (spawn('"TypeName": "self", "Model": "inherit"'), []),
        (spawn('"TypeName": "<type>", "Model": "<model>", "Workspace": "branch|share"'), []),
        (spawn('"Model": "inherit"'), ["missing-argument"]),
        (spawn('"TypeName": "self", "Model": "opus"'), ["bad-value"]),
        (spawn('"type_name": "self"'), ["unknown-argument"]),
        ('Call `manage_subagents(Action="stop")`.', ["bad-value"]),
        ('Call `send_message(to="ada", Message="Go.")`.', ["unknown-argument"]),
        ('Call `kill_subagent("ada")`.', ["unknown-tool"]),
    ],
)
def test_a_skill_is_held_to_the_subagent_tools(tmp_path, body, rules):
    (tmp_path / "crew").mkdir()
    (tmp_path / "crew/SKILL.md").write_text(HEAD + body)
    [result] = check([tmp_path], Options()).results
    assert result.host.startswith("captain@")
    assert [finding.rule for finding in result.findings] == rules
