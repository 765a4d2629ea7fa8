"""Forms of a call that run over several lines or blocks, and things that only look like calls."""

import pytest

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
