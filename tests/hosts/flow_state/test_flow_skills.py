import pytest

from pytest_agentteams.check.gate import Options, check

SKILL = """\
---
name: survey
description: Surveys a site with a small team.
allowed-tools: [tally]
agents:
  scout:
    prompt-ref: ./scout.md
  writer:
    prompt: Turns notes into prose.
    tools: [search, taskTools]
    visibility: {client: true, history: false}
  auditor:
    agent-ref: site-auditor
    agent-overrides: {model: small}
---
1. Call `addTask` with `assignee: "scout"`.
2. `addTask({goal: "Count", assignee: "tally"})`, then `addTask({goal: "Tell", assignee: "<who>"})`.
3. Call `runBoard` once. Never use `assignee: "default"`.
"""
PROMPT = "---\ndescription: Collects notes.\ntools: [search]\n---\nCollect notes.\n"


def findings(tmp_path, skill=SKILL, prompt=PROMPT):
    folder = tmp_path / "survey"
    folder.mkdir()
    (folder / "SKILL.md").write_bytes(skill.encode())
    (folder / "scout.md").write_bytes(prompt.encode())
    (tmp_path / "outside.md").write_text("Collect notes.\n")
    [result] = check([folder], Options()).results
    assert result.host == "flow-state@0.3.0"
    return [f"{one.severity} {one.rule} {one.path.name}:{one.line}" for one in result.findings]


def test_a_sound_skill_is_clean_however_it_is_saved(tmp_path):
    saved = ("\ufeff" + text.replace("\n", "\r\n") for text in (SKILL, PROMPT))
    assert findings(tmp_path, *saved) == []


@pytest.mark.parametrize(
    ("old", "new", "finding"),
    [
        ("name: survey", "name: other", "error wont-load SKILL.md:2"),
        ("name: survey", "name: Survey", "error wont-load SKILL.md:2"),
        ("name: survey", "context: fork", "error wont-load SKILL.md:2"),
        ("name: survey", "model: big", "warning frontmatter SKILL.md:2"),
        ("description:", "summary:", "error wont-load SKILL.md:1"),
        ("a site", "a <site>", "error wont-load SKILL.md:3"),
        ("a site", "x" * 1024, "error wont-load SKILL.md:3"),
        ("agents:\n", "agents: {scout: {prompt: A}}\nrest:\n", "error wont-load SKILL.md:5"),
        ("./scout.md", "./scout.md\n    tools: [search]", "error wont-load SKILL.md:8"),
        ("./scout.md", "./scout.md\n    prompt: Looks.", "error wont-load SKILL.md:6"),
        ("./scout.md", "./gone.md", "error broken-link SKILL.md:7"),
        ("./scout.md", "../outside.md", "error broken-link SKILL.md:7"),
        ("  writer:", "  _writer:", "error wont-load SKILL.md:8"),
        ("  auditor:", "  writer:", "warning frontmatter SKILL.md:8"),
        ("[search, taskTools]", "search", "error wont-load SKILL.md:10"),
        ("tools: [search, taskTools]", "role: writes", "error wont-load SKILL.md:10"),
        ("{client: true, history: false}", "all", "error wont-load SKILL.md:11"),
        ("agent-overrides: {model: small}", "model: small", "error wont-load SKILL.md:14"),
        ("{model: small}", "{prompt: A}", "error wont-load SKILL.md:14"),
        ('"scout"', '"Scout"', "error bad-value SKILL.md:16"),
        ('"scout"', "scuot", "error bad-value SKILL.md:16"),
        ('"Count",', '"Count", dependencies: [a],', "error dropped-argument SKILL.md:17"),
        ("Call `runBoard` once.", "Wait.", "warning wrong-result SKILL.md:5"),
        ("once.", "once. Then call `unblockTask`.", "error unknown-tool SKILL.md:18"),
    ],
)
def test_a_fault_is_found_at_its_line(tmp_path, old, new, finding):
    assert findings(tmp_path, SKILL.replace(old, new)) == [finding]


def test_a_prompt_file_takes_only_tuning_and_a_description(tmp_path):
    prompt = PROMPT.replace("description", "name")
    assert findings(tmp_path, prompt=prompt) == ["error wont-load scout.md:2"]
