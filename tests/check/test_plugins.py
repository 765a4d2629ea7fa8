"""The unit of a check is the plugin or project, and names have to fit across its files."""

import json

import pytest

from pytest_agentteams import InputError, check_skills
from pytest_agentteams.hosts.claude_code.matchers import matches
from pytest_agentteams.hosts.claude_code.plugins import read_plugin
from pytest_agentteams.skills.files.repository import Repository

MANIFEST = ".claude-plugin/plugin.json"
GONE = '```\nTeamCreate(team_name="crew")\n```\n'
READER = "---\nname: reader\ndescription: Reads.\ntools: Read\n---\nRead it.\n"


def spawn(**more):
    args = {"name": "ada", "description": "Parser", "prompt": "Do it."} | more
    given = ", ".join(f'{key}="{value}"' for key, value in args.items() if value)
    return f"```\nAgent({given})\n```\n"


def send(to):
    return f'```\nSendMessage(to="{to}", message="Go")\n```\n'


def hooks(event, matcher="", **handler):
    group = {"matcher": matcher, "hooks": [handler or {"type": "command", "command": "true"}]}
    return json.dumps({"hooks": {event: [group]}}, indent=2)


@pytest.fixture
def plugin(repo):
    """The plugin `crew`, whose `fired` writes the Lead's skill and checks it all."""
    repo.write(MANIFEST, '{"name": "crew"}')
    repo.write("agents/reader.md", READER)
    repo.write("commands/team/ship.md", "---\ndescription: Ships.\n---\nShip it.\n")

    def fired(body="", front=""):
        repo.skill(body, host="claude-code", front=front)
        return [rule for rule in repo.rules() if rule != "board-flag?"]

    repo.fired = fired
    return repo


def test_a_plugin_declares_its_parts_by_their_real_names(plugin):
    plugin.write(MANIFEST, '{"name": "crew", "agents": ["./more/one.md"], "hooks": "./on.json"}')
    plugin.write("skills/folder/SKILL.md", "---\nname: renamed\n---\nText.")
    plugin.write("skills/plain/SKILL.md", "Text.")
    plugin.write("agents/sub/deep.md", "Text.")
    plugin.write("agents/README.md", "About the agents.")
    plugin.write("more/one.md", "---\nname: other\n---\nText.")
    plugin.write("on.json", hooks("PreToolUse", "Agent"))
    read = read_plugin(Repository(plugin.root, plugin.root), plugin.root)
    skills = {"crew:folder", "crew:renamed", "renamed", "crew:plain", "crew:team:ship"}
    assert set(read.skills) == skills
    names = {agent.name for agent in read.agents.values()}
    assert names == {"crew:reader", "crew:sub:deep", "crew:other"}
    assert [(hook.event, hook.matcher, hook.line) for hook in read.hooks] == [
        ("PreToolUse", "Agent", 5)
    ]


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("commands/start.md", "command"),
        ("commands/a/b/start.md", "command"),
        ("agents/scribe.md", "agent"),
        (".claude/commands/a/start.md", "command"),
        (".claude/rules/team.md", "memory"),
        ("CLAUDE.md", "memory"),
        ("packages/web/AGENTS.md", "memory"),
    ],
)
def test_each_kind_of_file_is_checked_from_wherever_it_is_named(plugin, path, kind):
    file = plugin.write(path, f"---\ndescription: Starts.\n---\n{GONE}")
    for place in (plugin.root, file.parent, file):
        assert [(found.rule, found.path) for found in check_skills(place).errors] == [
            ("removed-tool", file)
        ]
    records = json.loads(plugin.run("--format=json").stdout)["skills"]
    assert [record["kind"] for record in records if record["findings"]] == [kind]


@pytest.mark.parametrize("is_git", [True, False])
@pytest.mark.parametrize(
    "mention",
    [
        "Follow `${CLAUDE_PLUGIN_ROOT}/notes/team.md`.",
        "Read $CLAUDE_PROJECT_DIR/notes/team.md.",
        "Read ${CLAUDE_SKILL_DIR}/../../notes/team.md first.",
        "See @notes/team.md.",
    ],
)
def test_a_file_that_is_named_through_a_variable_is_read(plugin, mention, is_git):
    notes = plugin.write("notes/team.md", GONE)
    skill = plugin.skill(mention, host="claude-code")
    if not is_git:
        (plugin.root / ".git").rmdir()
    assert [found.path for found in check_skills(skill.parent).errors] == [notes]


def test_a_memory_file_brings_in_only_what_it_imports(plugin):
    plugin.write("old.md", GONE)
    plugin.write("CLAUDE.md", "Each teammate reads [the history](old.md), and [this](none.md).")
    assert plugin.fired() == []
    plugin.write("CLAUDE.md", "@old.md")
    assert plugin.fired() == ["removed-tool"]


def test_a_shared_finding_is_reported_once_and_fails_every_skill_that_has_it(plugin):
    plugin.write("skills/b/notes.md", GONE)
    skills = [plugin.skill("[Notes](../b/notes.md)", name=n, host="claude-code") for n in "abc"]
    results = [result for result in plugin.results() if result.path in skills]
    has_it = [any(found.rule == "removed-tool" for found in r.findings) for r in results]
    assert has_it == [False, True, False]
    assert all(result.failed for result in results)
    assert not any(check_skills(skill) for skill in skills)


def test_a_team_in_prose_is_checked_for_the_host_of_its_manifest(repo):
    text = "---\ndescription: Leads.\n---\nSpawn a team of agents, and let them share the work."
    repo.write("kit/skills/lead/SKILL.md", text)
    assert repo.results()[0].is_unrecognised
    repo.write(".claude-plugin/marketplace.json", '{"plugins": [{"name": "k", "source": "./kit"}]}')
    assert repo.results()[-1].host.startswith("claude-code")


def test_a_skill_that_teaches_no_team_still_has_to_load(repo):
    repo.write(".dsh/skills/desk/SKILL.md", "---\nname: desk\ndescription: Rules: two.\n---\nText.")
    assert (repo.rules(), repo.run().exit_code) == (["wont-load"], 1)


def test_a_programs_own_folder_of_commands_is_left_alone(repo):
    repo.skill()
    repo.write("commands/build.md", "")
    assert [result.path.name for result in repo.results()] == ["SKILL.md"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("  ", "\t") + "\n\n",
    ],
)
def test_json_as_people_save_it_gives_the_clean_result(plugin, saved):
    plugin.write(MANIFEST, saved('{\n  "name": "crew"\n}'))
    plugin.write("hooks/hooks.json", saved(hooks("PreToolUse", "TeamCreate")))
    assert plugin.fired(spawn(subagent_type="crew:reader")) == ["dead-hook"]
    assert [found.line for found in plugin.findings() if found.rule == "dead-hook"] == [5]


@pytest.mark.parametrize("path", [MANIFEST, "hooks/hooks.json", ".claude/settings.json"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "crew",}', "trailing comma"),
        ('{\n// ours\n"name": "crew"}', "comment"),
        ("", "empty"),
        ("[]", "one JSON object"),
        ("[" * 100_000, "nested"),
        ('{"name": "crew"}'.encode("utf-16"), "not UTF-8"),
        (" " * 2_000_001, "limit of 2 MB"),
    ],
    ids=range(7),
)
def test_json_that_cannot_be_used_is_named_with_its_cause(plugin, path, text, cause):
    file = plugin.write(path, text)
    plugin.skill(host="claude-code", folder=".claude/skills")
    plugin.fired()
    [finding] = [found for found in plugin.findings() if found.path == file]
    assert cause in finding.message


@pytest.mark.parametrize("odd", [None, 3, "../..", "\0", [[]], {"a": [{"hooks": 1}, 2]}, ["/"]])
def test_odd_values_in_a_manifest_declare_nothing(plugin, odd):
    keys = ("name", "skills", "commands", "agents", "hooks", "plugins", "metadata")
    for path in (MANIFEST, ".claude-plugin/marketplace.json"):
        plugin.write(path, json.dumps(dict.fromkeys(keys, odd)))
    assert plugin.fired() == []


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (spawn(subagent_type="crew:reader"), []),
        (spawn(subagent_type="Crew:Reader"), []),
        (spawn(subagent_type="other:reader"), []),
        (spawn(subagent_type="reader"), ["missing-prefix"]),
        (spawn(subagent_type="reader", name=""), ["missing-prefix?"]),
        ('`Agent(subagent_type: crew:raeder, name: "a", ...)`', ["unknown-agent"]),
        ('`Agent(subagent_type=reader, name="a", ...)`', []),
        ("Pass `subagent_type: reader` each time.", ["missing-prefix?"]),
        (spawn(subagent_type="crew:raeder"), ["unknown-agent"]),
        (spawn(subagent_type="crew:reader", prompt="Use the Write tool."), ["role-mismatch"]),
        ('`Skill(skill="crew:team:ship")`', []),
        ('`Skill(skill="other:ship")`', []),
        ('`Skill(skill="crew:ship")`', ["unknown-skill"]),
        (spawn(prompt="Load the crew:worker skill."), ["unknown-skill"]),
        ("Then run `/crew:team:shop`.", ["unknown-skill?"]),
        (spawn(name="", prompt="Claim work with TaskList()."), ["not-a-teammate"]),
        ("Spawn each teammate:\n" + spawn(name=""), ["not-a-teammate?"]),
        ("For a search, use a subagent and no teammate:\n" + spawn(name=""), []),
        ("Spawn each teammate:\n" + spawn(isolation="worktree"), ["not-a-teammate?"]),
        (spawn() + send("Ada") + send("team-lead"), []),
        (spawn() + send("checker"), ["unknown-recipient?"]),
        (spawn(name="reviewer") + send("reveiwer"), ["unknown-recipient"]),
        (spawn(subagent_type="crew:reader") + send("crew:reader"), ["unknown-recipient"]),
        (spawn(name="worker-{n}") + send("worker-2"), []),
        (spawn(name="worker-{n}") + send("checker"), ["unknown-recipient?"]),
        (spawn(name="{role}") + send("checker"), []),
        (send("checker"), []),
        (spawn() + send("north") + send("south"), []),
        (
            spawn(name="east") + send("east") + send("north") + send("south"),
            ["unknown-recipient?"] * 2,
        ),
    ],
)
def test_names_have_to_fit(plugin, body, rules):
    assert plugin.fired(body) == rules


def test_a_recipient_may_be_spawned_in_another_file(plugin):
    plugin.write("agents/scribe.md", send("checker"))
    assert plugin.fired(spawn()) == ["unknown-recipient?"]
    assert plugin.fired(spawn(name="checker")) == []


def test_a_command_loads_only_with_its_prefix(plugin):
    plugin.write("commands/ship.md", "---\ndescription: Ships.\n---\nShip it.\n")
    assert plugin.fired('`Skill(skill="ship")`') == ["missing-prefix"]


def test_a_projects_agent_needs_a_frontmatter(repo):
    repo.write(".claude/agents/scribe.md", send("team-lead"))
    repo.write(
        ".claude/skills/lead/SKILL.md",
        "---\ndescription: Leads.\n---\nOne teammate:\n" + spawn(subagent_type="scribe"),
    )
    assert repo.rules() == ["unknown-agent", "unknown-agent"]


@pytest.mark.parametrize(
    ("front", "body", "rules"),
    [
        ("disallowed-tools: SendMessage", spawn(), ["disallowed-tool"]),
        ("disallowed-tools: [Bash]", spawn(prompt="Use Bash for tests."), ["disallowed-tool"]),
        ("disallowed-tools: Write, Edit", spawn(prompt="Fix the parser."), ["disallowed-tool?"]),
        ("disallowed-tools: Write, Edit", spawn(prompt="Review the parser."), []),
        ("disallowed-tools: Bash(rm *)", spawn(prompt="Use Bash for tests."), []),
        ("context: fork", 'Call `TaskCreate(subject="a", description="b")`.', ["disallowed-tool"]),
        ("hooks:\n  TeammateIdle:\n  - hooks: [{command: ./gate}]", "", ["dead-hook"]),
    ],
)
def test_a_frontmatter_must_not_undo_its_team(plugin, front, body, rules):
    assert plugin.fired(body, front + "\n") == rules


@pytest.mark.parametrize(
    ("declared", "rules"),
    [
        (hooks("PreToolUse", "Task|mcp__x__.*"), []),
        (hooks("PreToolUse", "mcp__board__create"), []),
        (hooks("SubagentStop", "ada"), []),
        (hooks("SubagentStop", prompt="A teammate has ended a turn. Is its work tested?"), []),
        (hooks("PostToolUse", "TeamCreate|TeamDelete"), ["dead-hook"]),
        (hooks("PreToolUse", "agent"), ["dead-hook"]),
        (hooks("PreToolUse", "Agent("), ["dead-hook"]),
        (hooks("TaskComplete"), ["dead-hook"]),
        (hooks("SubagentStop", "reader"), ["dead-hook?"]),
        (hooks("TeammateIdle", "ada"), ["mistimed-hook?"]),
        (hooks("SubagentStop", prompt="The teammate has exited."), ["mistimed-hook?"]),
        (hooks("SubagentStop", command="${CLAUDE_PLUGIN_ROOT}/bye.sh"), ["mistimed-hook?"]),
        (hooks("Stop", prompt="Has this teammate run the tests?"), ["mistimed-hook?"]),
    ],
)
def test_hooks_have_to_fire_when_they_expect_to(plugin, declared, rules):
    plugin.write("bye.sh", "# Release its tasks.\n")
    plugin.write("hooks/hooks.json", declared)
    assert plugin.fired(spawn()) == rules


@pytest.mark.parametrize(
    ("matcher", "selected"),
    [
        ("", ["Agent", "TaskCreate", "SendMessage"]),
        ("Task", ["Agent"]),
        ("Agent, SendMessage", ["Agent", "SendMessage"]),
        ("Send", []),
        ("Task.*", ["Agent", "TaskCreate"]),
        ("Create$", ["TaskCreate"]),
        ("(", []),
    ],
)
def test_matchers(matcher, selected):
    tools = ("Agent", "TaskCreate", "SendMessage")
    assert [tool for tool in tools if matches(matcher, tool)] == selected


@pytest.mark.parametrize(
    ("last", "rules"), [('addBlocks=["1"]', ["dependency-cycle"]), ('addBlockedBy=["1"]', [])]
)
def test_a_cycle_in_an_example(plugin, last, rules):
    waits = 'TaskUpdate(taskId="2", addBlockedBy=["1"])\nTaskUpdate(taskId="3", addBlockedBy=["2"])'
    found = plugin.fired(f'```\n{waits}\nTaskUpdate(taskId="3", {last})\n```')
    assert [rule for rule in found if not rule.endswith("?")] == rules


def test_check_skills(repo):
    with pytest.raises(InputError, match="nothing could be checked"):
        check_skills()
    with pytest.raises(InputError, match="no such file"):
        check_skills("absent")
    skill = repo.skill("On `TEAM_TASK_BLOCKED`, wait.")
    result = check_skills("skills", host="dsh")
    assert (result.passed, result.checked, result.errors) == (True, [skill], [])
    assert [found.rule for found in result.warnings] == ["hidden-code"]
    assert str(result) == repo.run().stdout.rstrip()
    strict = check_skills(strict=True)
    assert not strict
    with pytest.raises(AssertionError, match="hidden-code"):
        strict.assert_ok()


def test_a_path_of_the_manifest_with_nothing_there_is_named(repo):
    repo.skill(host="claude-code")
    manifest = {"name": "crew", "skills": "./skills/", "hooks": "./gone.json"}
    repo.write(".claude-plugin/plugin.json", json.dumps(manifest, indent=1))
    [finding] = [finding for finding in repo.findings() if finding.rule == "bad-config"]
    assert (finding.severity, finding.line) == ("warning", 4)
    assert "./gone.json" in finding.message
