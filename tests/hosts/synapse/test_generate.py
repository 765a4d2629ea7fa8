import json

import pytest
from click.testing import CliRunner

from pytest_agentteams.cli import main
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.synapse.skill_text import MARKER
from pytest_agentteams.pins.result import PinResult
from pytest_agentteams.pins.runs import RunCache
from pytest_agentteams.pins.skill import PinnedSkill, open_skill
from pytest_agentteams.skills.files.frontmatter import read_frontmatter
from pytest_agentteams.skills.files.repository import PIN_FILE

FULL = """id: agent-qa
title: QA lead
purpose: Plans tests.
tags:
  - type/agent
  - area/testing  # the main one
  - "area/release"
profile: fat
delegates_to: ["[[agent-oracle]]", [[agent-spec-author|Specs]]]
uses_tools: [[tool-git]]
addressable: true
outputs: [a plan, "cases, ranked"]
applies_rules:
- "[[rule-cite]]"
"""
HAND_WRITTEN = "---\nname: synapse-qa\ndescription: Mine.\n---\nTuned.\n"
TRIGGER = " Use when the user names qa or agent-qa."


class Project:
    def __init__(self, root):
        self.root, self.vault, self.out = root, root / "my vault", root / ".dsh/skills"
        self.skill = self.out / "synapse-qa/SKILL.md"
        (root / ".git").mkdir(parents=True)

    def agent(self, front, name="qa"):
        return put(self.vault / f"agents/agent-{name}.md", f"---\n{front}\n---\nFree text.\n")

    def generate(self, *options):
        return CliRunner().invoke(main, ["generate", str(self.vault), *map(str, options)])

    def text(self, front):
        self.agent(front)
        assert self.generate("--write").exit_code == 0
        return self.skill.read_text(encoding="utf-8")

    def check(self):
        result = CliRunner().invoke(main, ["check", str(self.out), "--format", "json"])
        return json.loads(result.stdout)["skills"]


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def headings(text):
    return [line[3:] for line in text.splitlines() if line.startswith("## ")]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("DSH_HOME", raising=False)
    return Project(tmp_path / "repo")


def test_a_key_in_another_case_draws_a_warning(project):
    project.agent("title: QA\nPurpose: Plans tests.\nCreated: today")
    [warning] = project.generate().stderr.splitlines()
    assert "the key 'Purpose' is not read" in warning


def test_every_declared_field_has_its_effect(project):
    text = project.text(FULL)
    front = read_frontmatter(text)
    assert list(front.data) == ["name", "description"]
    assert front.data["description"].endswith("concerns testing or release.")
    assert front.body.lstrip().startswith(MARKER)
    assert headings(text) == [
        "Procedure",
        "What you produce",
        "Delegating",
        "Boundaries",
        "Working economy",
    ]
    wanted = ["`fat`", ": oracle, spec-author.", "- cases, ranked", ": cite.", "addressable"]
    assert all(words in text for words in [*wanted, "synapse_lint", "Propose, do not push"])
    assert "Never mutate" not in text
    assert "Free text" not in text
    [skill] = project.check()
    assert skill["findings"] == []


def test_a_delegating_skill_pins_every_practice_and_each_pin_earns_credit(project):
    def pin_result():
        skill = PinnedSkill.of(open_skill(project.skill))
        return PinResult(skill, find_host("synapse"), RunCache())

    text = project.text(FULL)
    whole = pin_result()
    assert sorted(whole.pinned) == sorted(whole.profile.practices)
    assert whole.findings + whole.lost_scenarios() == []
    put(project.skill, text.replace("The claim has started nothing.", ""))
    assert [finding.rule for finding in pin_result().findings] == ["pin-broken"]


def test_prose_switches_nothing_on(project):
    text = project.text("title: Delegates with tool-git\naddressable: yes\ndelegates_to: []")
    assert headings(text) == ["Procedure", "Boundaries", "Working economy"]
    assert "Never mutate" in text
    assert not any(words in text for words in ("synapse_lint", "addressable"))


@pytest.mark.parametrize(
    ("purpose", "described"),
    [
        ('Role: says "hi" #1...', "Role — says 'hi' #1."),
        ('"One: \\"two\\"\\nthree \\\\ \\ud83d\\ude00"', "One — 'two' three \\ \U0001f600."),
        ("'It''s\n  here'", "It's here."),
        ("|\n  First:\n\n  ## Delegating\n  ---\n  name: x", "First — ## Delegating --- name — x."),
        (">-\n  ``` <!-- [a](b.md)\x1b", "``` <!-- [a](b.md)."),
        ("word, " * 100, "word, " * 79 + "word…."),
        ("a " + "b" * 600, "a " + "b" * 478 + "…."),
        ("c" * 480, "c" * 480 + "."),
    ],
    ids=range(8),
)
def test_an_odd_purpose_gives_a_skill_that_passes_check(project, purpose, described):
    text = project.text(f"purpose: {purpose}")
    assert read_frontmatter(text).data["description"] == described + TRIGGER
    assert headings(text) == ["Procedure", "Boundaries", "Working economy"]
    [skill] = project.check()
    is_cut_by_the_harness = len(described + TRIGGER) > 500
    assert [one["severity"] for one in skill["findings"]] == ["warning"] * is_cut_by_the_harness


def test_a_bom_and_crlf_change_nothing(project):
    project.text(FULL)
    for path in (project.agent(FULL), project.skill):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert project.generate("--check").exit_code == 0


def test_drift_fails_the_check_until_it_is_written(project):
    project.agent(FULL)
    assert "created" in project.generate().stdout
    assert project.generate("--check").exit_code == 1
    assert not project.out.exists()
    text = project.text(FULL)
    for spoil in (
        lambda: put(project.skill, text + "More.\n"),
        (project.skill.parent / PIN_FILE).unlink,
    ):
        assert project.generate("--check").exit_code == 0
        spoil()
        assert project.generate("--check").exit_code == 1
        assert "updated" in project.generate("--write").stdout
    assert project.skill.read_text(encoding="utf-8") == text


def test_a_skill_whose_agent_is_gone_is_drift_and_stays(project):
    gone = project.agent("title: Old", "old")
    project.text(FULL)
    gone.unlink()
    assert "stale" in project.generate("--write").stdout
    assert project.generate("--check").exit_code == 1
    assert (project.out / "synapse-old/SKILL.md").exists()


@pytest.mark.parametrize(
    "body", ["", "<!-- generated by `synapse skills` — do not edit; -->", f"```\n{MARKER}\n```"]
)
def test_a_skill_that_is_not_ours_is_replaced_only_by_force(project, body):
    put(project.skill, HAND_WRITTEN + body)
    assert project.text(FULL) == HAND_WRITTEN + body
    assert list(project.skill.parent.iterdir()) == [project.skill]
    assert project.generate("--check").exit_code == 0
    assert "overwritten" in project.generate("--write", "--force").stdout
    assert "Procedure" in project.skill.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "place",
    [
        ".agents/skills/mine/SKILL.md",
        ".dsh/skills/tuned.md",
        "../home/.dsh/skills/synapse-qa/SKILL.md",
        "../home/.agents/skills/synapse-qa/SKILL.md",
    ],
)
def test_a_hand_written_skill_is_never_shadowed(project, place):
    project.agent(FULL)
    put(project.root / place, HAND_WRITTEN)
    assert "shadow" in project.generate("--write", "--force").stdout
    assert not project.skill.exists()


def test_a_worse_root_shadows_nothing(project):
    project.agent(FULL)
    put(project.skill, HAND_WRITTEN)
    assert "created" in project.generate("--out", "~/.dsh/skills", "--write").stdout
    assert (project.root / "../home/.dsh/skills/synapse-qa/SKILL.md").exists()


@pytest.mark.parametrize(
    "front",
    [
        "id: agent-../../x\ntitle: X",
        "id: agent-Big\ntitle: X",
        "id: agent-qa\ntitle: X",
        "tags: []",
    ],
)
def test_an_unusable_agent_is_skipped_with_a_warning(project, front):
    project.agent(FULL)
    project.agent(front, "x")
    result = project.generate("--write")
    assert result.exit_code == 0
    assert "warning: left out" in result.stderr
    assert project.generate("--check").exit_code == 1
    assert list(project.root.rglob("SKILL.md")) == [project.skill]


@pytest.mark.parametrize(
    "link", ["..", ".", "synapse-qa", "synapse-qa/SKILL.md", f"synapse-qa/{PIN_FILE}"]
)
def test_no_link_leads_a_write_out_of_the_folder(project, tmp_path, link):
    project.agent(FULL)
    outside = put(tmp_path / "outside/file", MARKER)
    path = (project.out / link).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(outside if "/" in link else outside.parent)
    assert "link" in project.generate("--write", "--force").stderr
    assert list(outside.parent.iterdir()) == [outside]
    assert outside.read_text() == MARKER


def test_without_a_repository_it_warns_and_without_agents_it_refuses(project):
    project.vault.mkdir()
    assert project.generate().exit_code == 2
    (project.root / ".git").rmdir()
    project.agent(FULL)
    assert "--out ~/.dsh/skills" in project.generate("--write").stderr
    assert (project.vault / ".dsh/skills/synapse-qa/SKILL.md").exists()


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ('Call `subagent({prompt: "Go.", run_in_background: true})`.', "bad-value"),
        ("Call `synapse_release(job)`.", "unknown-tool"),
    ],
)
def test_check_catches_a_bad_edit(project, line, rule):
    text = project.text(FULL)
    put(project.skill, f"{text}\n{line}\n")
    assert [finding["rule"] for finding in project.check()[0]["findings"]] == [rule]


@pytest.mark.parametrize("name", ["team/agent-x.md", "Agent-x.md", "agent-x.MD"])
def test_check_fails_on_an_agent_that_would_not_be_read(project, name):
    project.text(FULL)
    put(project.vault / "agents" / name, "---\ntitle: X\n---\n")
    result = project.generate("--check")
    assert (result.exit_code, name in result.stderr) == (1, True)


def test_the_skill_of_an_unreadable_agent_is_not_called_stale(project):
    project.text(FULL)
    project.agent(FULL).write_bytes(b"---\npurpose: Caf\xe9\n---\n")
    result = project.generate("--check")
    assert (result.exit_code, "not UTF-8" in result.stderr) == (1, True)
    assert "delete" not in result.output
