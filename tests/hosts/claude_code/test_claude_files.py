import pytest
from claude_steps import Crew

FILES = {"a.txt": "one\ntwo\n"}
OLDER = "---\nname: old\ndescription: Use: rarely\nmodel: claude-sonnet-4-5\n---\n"


@pytest.mark.parametrize(
    ("host", "agent_type", "blind_write", "stale_edit"),
    [
        ("claude-code", "claude", True, True),
        ("claude-code", "old", False, True),
        ("claude-code@2.1.177", "claude", False, False),
    ],
)
def test_what_passes_depends_on_the_model_and_version(host, agent_type, blind_write, stale_edit):
    crew = Crew("bo", host=host, files={**FILES, ".claude/agents/x/old.md": OLDER})
    crew.spawn("ada", subagent_type=agent_type)
    assert crew.write("ada", FILES["a.txt"]).ok == blind_write
    crew.read("ada")
    crew.read("bo")
    crew.edit("bo", "one", "uno")
    assert crew.write("ada", "mine\n").refusal.reason == "stale-file"
    assert crew.edit("ada", "two", "dos").ok == stale_edit


def test_staleness_goes_by_content():
    crew = Crew("ada", files=FILES)
    crew.read("ada")
    crew.write("lead", FILES["a.txt"])
    assert crew.write("ada", "mine\n").ok


def test_a_later_turn_starts_from_the_leads_memory():
    crew = Crew("ada", "bo", files=FILES)
    crew.read("lead")
    crew.write("bo", "new\n")
    crew.read("ada")
    crew.send("lead", "ada")
    crew.next_turn("ada")
    assert crew.write("ada", "mine\n").refusal.reason == "stale-file"


def test_an_agent_file_limits_tools_but_never_the_team_tools():
    reviewer = "\ufeff---\r\nname: rev\r\ndescription: Reads\r\ntools: Read, Bash(git:*)\r\n---\r\n"
    crew = Crew(files={**FILES, ".claude/agents/r.md": reviewer})
    crew.spawn("ada", subagent_type="rev")
    assert crew.read("ada").ok
    assert crew.send("ada", "team-lead").ok
    assert crew.write("ada", "x").refusal.reason == "forbidden"


@pytest.mark.parametrize(
    ("name", "loads"),
    [("mate", True), ("/alias", True), ("go", True), ("manual", False), ("deep", False)],
)
def test_which_skills_load(name, loads):
    files = {
        ".claude/skills/mate/SKILL.md": "---\nname: alias\n---\nHelp.",
        ".claude/commands/go.md": "Go.",
        ".claude/skills/manual/SKILL.md": "---\ndisable-model-invocation: true\n---\n",
        ".claude/skills/group/deep/SKILL.md": "Deep.",
    }
    assert Crew(files=files).call("lead", "Skill", skill=name).ok == loads


def test_searches_and_commands():
    crew = Crew(files={**FILES, "src/b.py": "Two\n"}, commands={"make": {"exit": 2}})
    assert crew.call("lead", "Glob", pattern="*.py").result["filenames"] == ["src/b.py"]
    assert crew.call("lead", "Grep", pattern="two", **{"-i": True}).result["numFiles"] == 2
    assert not crew.call("lead", "Grep", pattern="(").ok
    assert not crew.call("lead", "Bash", command="make").ok


def test_a_copy_of_the_leads_memory_does_not_follow_its_later_reads():
    crew = Crew("ada", "bo", files=FILES)
    crew.read("lead")
    crew.send("lead", "ada")
    crew.next_turn("ada")
    crew.write("bo", "new\n")
    crew.read("lead")
    assert crew.write("ada", "mine\n").refusal.reason == "stale-file"


@pytest.mark.parametrize(("lead_saw_it", "passes"), [(False, True), (True, False)])
def test_a_change_to_the_leads_own_write_is_noticed_once_by_whoever_inherits_it(
    lead_saw_it, passes
):
    crew = Crew("ada", "bo")
    crew.send("lead", "ada")
    crew.write("lead", "first\n")
    crew.write("bo", "second\n")
    if lead_saw_it:
        crew.tasks()
    crew.write("bo", "third\n")
    crew.write("bo", "other\n", path="b.txt")
    crew.next_turn("ada")
    assert crew.write("ada", "mine\n").ok == passes
