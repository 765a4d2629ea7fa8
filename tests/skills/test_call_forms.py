"""Forms of a call that run over several lines or blocks, and things that only look like calls."""

import pytest

from pytest_agentteams.skills.files import markdown_tokens

BOARD = "Talk with `SendMessage`.\n\n"


def findings(repo, body):
    repo.skill(BOARD + body, host="claude-code")
    [result] = repo.results()
    return [(finding.rule, finding.line) for finding in result.findings]


@pytest.mark.parametrize(
    "body",
    [
        '```\nTaskCreate:\n  subject: "a"\n  description: |\n    Input: x\n\n    Owner: y\n```',
        '```\nSendMessage(to: "ada"):\n  "Please read it."\n```',
        '```\nAgent(name="ada", description="Docs")\nprompt: "Write them."\n```',
        '```\n1. TaskList()  → see the board\n2. TaskUpdate(owner: "ada")  → hand one out\n```',
        '```\nTaskCreate: {"id": "1", "ok": true}\nSendMessage: status=ok took=20\n```',
        "Do not let anyone outside the team call `TeamDelete`.",
        "Deny `Edit(path:src/**)` in the settings.",
        '```js\nit("works", async () => {\n  await assignTask(team, "Sort");\n});\n```',
        "`TaskCreate` returns:\n\n- `subject`: the title\n- `description`: the rest\n- `id`: 1",
        "Use `TaskCreate` for:\n\n- Bugs: one each\n- Features: one a file",
    ],
)
def test_what_is_no_wrong_argument_gives_no_finding(repo, body):
    assert findings(repo, body) == []


@pytest.mark.parametrize(
    "body",
    [
        'Call `TaskCreate` with:\n\n- `subject`: "a"\n- `description`: "b"\n- `colour`: "red"',
        "Use the TaskCreate tool with these values:\n\n* subject: a\n* description: b\n* colour: c",
        '```\nTaskCreate tool call:\n  subject: "a"\n  description: "b"\n  colour: "red"\n```',
    ],
)
def test_a_wrong_argument_is_found_on_its_own_line(repo, body):
    _, first = findings(repo, '`TaskCreate({subject: "a", description: "b", colour: "c"})`')[0]
    assert findings(repo, body) == [("dropped-argument", first + 4)]


def test_keys_after_a_block_scalar_are_read(repo):
    body = '```\nTaskCreate:\n  subject: "a"\n  description: |\n    b\n  colour: "red"\n```'
    assert [rule for rule, _ in findings(repo, body)] == ["dropped-argument"]


@pytest.mark.parametrize(
    "body",
    [
        'Then Agent(prompt="Go", colour="red").',
        '> ```\n> Agent\n>   prompt: "Go"\n>   colour: "red"\n> ```',
        'Call Agent with `prompt: "Go"` and `colour: "red"`.',
        'Call Agent for each part:\n\n- `prompt`: "Go"\n- `colour`: "red"',
        '```json\n{"tool": "Agent", "input": {"prompt": "Go", "colour": "red"}}\n```',
        'Use the Agent tool.\n\n```json\n{"prompt": "Go", "name": "ada", "colour": "red"}\n```',
    ],
)
def test_a_tool_of_one_word_is_read_on_a_page_that_names_no_other(repo, body):
    repo.write("skills/lead/more.md", body)
    assert "dropped-argument" in dict(findings(repo, "See [more](more.md)."))


def test_a_page_with_nothing_to_judge_is_not_parsed(repo, monkeypatch):
    parsed, parse = [], markdown_tokens.parse

    def noting(source, path, max_blocks):
        parsed.append(path.name)
        return parse(source, path, max_blocks)

    monkeypatch.setattr(markdown_tokens, "parse", noting)
    repo.write("skills/lead/style.md", "Read the `README` first, and [the rest](SKILL.md).")
    assert findings(repo, "See [the style](style.md).") == []
    assert parsed == ["SKILL.md"]
