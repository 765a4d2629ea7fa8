import pytest

from pytest_agentteams.skills.files import markdown
from pytest_agentteams.skills.files.markdown import Page

BODY = "Use `spawn_teammate`.\n"
SPAWN = 'spawn_teammate(name="ada", description="Works.", prompt="{}")'


@pytest.mark.parametrize(
    ("front", "line"),
    [
        ("name: lead\ndescription: Leads: well", 3),
        ("name: lead\ndescription: a\nname: lead", 4),
        ("name: lead\ndescription: a\nargument-hint: [a] [b]", 4),
        ('name: lead\ndescription: "open\nother: 1', 3),
        ("name: lead\ndescription: *bold* text", 3),
        ("name: Lead_Skill\ndescription: a", 2),
        ("name: 12\ndescription: a", 2),
        ("name: lead", 1),
        ("name: lead\ndescription: [a]", 3),
        ("name: lead\ndescription: a\ndisableModelInvocation: true", 4),
        ("name: lead\ndescription: a\nuser-invocable: maybe", 4),
        ("name: lead\ndescription: a\nx: " + "[" * 5000 + "]" * 5000, 4),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_dsh_drops(repo, front, line):
    repo.write("lead/SKILL.md", f"---\n{front}\n---\n{BODY}")
    assert [(one.rule, one.severity, one.line) for one in repo.findings()] == [
        ("wont-load", "error", line)
    ]


@pytest.mark.parametrize("opening", ["", "\n---\n", "--- \n"])
def test_dsh_needs_an_exact_first_line(repo, opening):
    repo.write("lead/SKILL.md", f"{opening}name: lead\ndescription: a\n---\n{BODY}")
    assert repo.rules() == ["wont-load"]


@pytest.mark.parametrize(
    ("front", "rules"),
    [
        ("description: yes\nuser-invocable: off", []),
        ("description: 2027-01-02\nhint: {{task}}\nsign: =\ntag: !mine a", []),
        ("description: >\n  Leads: well", []),
        ("description: Fixes bug #4", ["frontmatter?"]),
        ("description: a\nwhenToUse: b", ["frontmatter?"]),
        (f"description: {'x' * 501}", ["frontmatter?"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_dsh_loads(repo, front, rules):
    repo.write("lead/SKILL.md", f"---\nname: lead\n{front}\n---\n{BODY}")
    assert repo.rules() == rules


@pytest.mark.parametrize(
    ("front", "rules"),
    [
        ("description: Leads: well", ["frontmatter?"]),
        ("name: other\ndescription: a", []),
        ("description: a\ndisableModelInvocation: true", []),
        ("description: a\nallowed-tools: TeamCreate(*), Bash(git:*)", ["removed-tool?"]),
    ],
)
def test_claude_code_loads_anything(repo, front, rules):
    repo.write("lead/SKILL.md", f"---\n{front}\n---\nEach teammate uses `SendMessage`.")
    assert repo.rules() == rules


def test_a_file_as_windows_saves_it(repo):
    path = repo.skill("```\nwait_agent(timeout_ms=5)\n```")
    clean = repo.findings()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert repo.findings() == clean != []


@pytest.mark.parametrize("content", [b"---\nname: caf\xe9\n", b"x" * 2_000_001], ids=len)
def test_an_unreadable_skill_fails_and_the_rest_are_checked(repo, content):
    repo.write("other/SKILL.md", content)
    repo.skill()
    assert repo.rules() == ["unreadable-file"]
    assert repo.run().exit_code == 1


@pytest.mark.parametrize(
    ("host", "path", "rules"),
    [
        ("dsh", ".dsh/skills/lead/SKILL.md", []),
        ("dsh", ".agents/skills/any.md", []),
        ("dsh", ".dsh/skills/group/lead/SKILL.md", ["misplaced-skill"]),
        ("dsh", ".dsh/skills/lead/skill.md", ["misplaced-skill"]),
        ("dsh", ".claude/skills/lead/SKILL.md", ["misplaced-skill"]),
        ("claude-code", ".claude/commands/lead.md", []),
        ("claude-code", ".claude/commands/team/lead.md", []),
        ("claude-code", ".claude/skills/lead.md", ["misplaced-skill"]),
        ("claude-code", ".agents/skills/lead/SKILL.md", ["misplaced-skill"]),
    ],
)
def test_placement(repo, host, path, rules):
    draft = repo.skill(host=host)
    repo.write(path, draft.read_text())
    draft.unlink()
    assert repo.results()
    assert repo.rules() == rules


def test_a_skill_linked_into_its_root_is_placed_and_checked_once(repo):
    path = repo.skill(folder=".agents/skills", host="claude-code")
    (repo.root / ".claude/skills").mkdir(parents=True)
    (repo.root / ".claude/skills/lead").symlink_to(path.parent)
    (repo.root / "loop").symlink_to(repo.root)
    assert [result.findings for result in repo.results()] == [[]]


def test_the_first_root_shadows_the_second(repo):
    repo.skill("One.", folder=".dsh/skills")
    loser = repo.skill("Two.", folder=".agents/skills")
    assert [(one.rule, one.path) for one in repo.findings()] == [("shadowed-skill", loser)]


def test_linked_files_are_checked(repo):
    repo.skill("See [a](<my notes.md#top>), [b][b] and `refs/c.md`.\n\n[b]: refs/b%20b.md")
    for name in ("my notes.md", "refs/b b.md", "refs/c.md"):
        repo.write(f"skills/lead/{name}", "[Back](SKILL.md)\n\n`wait_agent(timeout_ms=5)`")
    assert [(one.path.name, one.line) for one in repo.findings()] == [
        ("my notes.md", 3),
        ("b b.md", 3),
        ("c.md", 3),
    ]


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("[a](refs/gone.md)", ["broken-link"]),
        ("Read `references/gone.md`.", ["broken-link?"]),
        ("[a](https://example.org/a.md) [b](#top) [c]({dir}/c.md) `[d](d.md)` [e](url)", []),
        ("Write `plan.md`.\n\n```\n[a](gone.md)\n```", []),
        (f"[a](a%00.md) [b]({'b' * 300}.md)", ["broken-link"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_links(repo, body, rules):
    assert repo.judge(body) == rules


def test_tables_that_swell_are_refused(repo, monkeypatch):
    monkeypatch.setattr(markdown, "MAX_BLOCKS", 1000)
    table = "|a" * 30 + "|\n" + "|-" * 30 + "|\n" + "a\n" * 20
    repo.skill(table)
    assert repo.rules() == []
    repo.skill(f"{table}\n{table}")
    assert repo.rules() == ["unreadable-file"]


def test_a_page_that_skills_share_is_judged_for_each(repo):
    repo.write(
        "docs/index.md", "[a](../skills/a/SKILL.md) [own](own.md) `wait_agent(timeout_ms=5)`"
    )
    for name, host in (("a", "dsh"), ("b", "dsh"), ("c", "claude-code")):
        repo.skill("[Index](../../docs/index.md)", name=name, host=host)
    repo.write("skills/b/own.md", "")
    found = [{one.rule for one in result.findings} for result in repo.results()]
    assert found == [{"broken-link", "bad-value"}, set(), {"broken-link", "unknown-tool"}]
    assert all(result.failed for result in repo.results())


@pytest.mark.parametrize("slip", ["xrew-mate-m", "crew-mat-m", "crew-mate-mx"])
def test_a_slip_is_matched_among_many_skills(repo, slip):
    for number in range(50):
        for name in (f"crew-lead-{number}", f"other-{number}-m"):
            repo.write(f"skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: a\n---\nGo.")
    repo.skill(name="crew-mate-m")
    repo.skill(SPAWN.format(f"Load the {slip} skill."))
    assert [one.fix for one in repo.findings()] == ["write `crew-mate-m`"]


def test_links_are_followed_from_where_a_linked_skill_really_is(repo):
    folder = repo.skill("[Rules](../../rules.md)").parent
    repo.write("rules.md", "`wait_agent(timeout_ms=5)`")
    repo.write(".dsh/skills/README.md", "").with_name("lead").symlink_to(folder)
    assert repo.run(".dsh/skills").stdout.startswith("rules.md:1: error [bad-value]")


def test_the_search_for_skills_stops_at_a_depth(repo):
    shallow = repo.skill(folder="a/" * 98 + "a")
    repo.skill(folder="b/" * 99 + "b")
    assert [result.path for result in repo.results()] == [shallow]


def test_a_teammates_skill_is_known_through_a_link(repo):
    repo.skill(SPAWN.format("Load the crew-mate skill."))
    mate = repo.skill("For help, call `spawn_teammate`.", name="crew-mate")
    repo.write(".dsh/skills/README.md", "").with_name("crew-mate").symlink_to(mate.parent)
    assert [(one.rule, one.path) for one in repo.findings()] == [("role-mismatch", mate)]


def test_nothing_outside_the_repository_is_read(repo):
    outside = repo.write("../elsewhere/SKILL.md", "`spawn_teammate(private=1)`")
    folder = repo.skill(f"[a](../../../elsewhere/SKILL.md) [b](b.md) [c]({outside})").parent
    (folder / "b.md").symlink_to(outside)
    (repo.root / "skills/folder").symlink_to(outside.parent)
    (repo.root / "SKILL.md").symlink_to(outside)
    assert repo.rules() == ["unreadable-file", "outside-link?", "outside-link?"]
    assert repo.run("skills/folder").exit_code == 2
    assert "private" not in repo.run().output + repo.run("SKILL.md").output


@pytest.mark.parametrize(
    "prompt", [r"Call skill({name: \"crew-mate\"}).", "First load the skill crew-mate."]
)
def test_a_spawn_prompt_needs_its_skill(repo, prompt):
    assert repo.judge(f"```\n{SPAWN.format(prompt)}\n```") == ["unknown-skill"]
    repo.write("pyproject.toml", '[tool.agentteams]\nskills = ["crew-mate"]')
    assert repo.rules() == []
    repo.write("pyproject.toml", "")
    repo.skill(name="crew-mate", folder="elsewhere", front="disable-model-invocation: true\n")
    assert repo.rules() == ["unknown-skill"]
    repo.skill(name="crew-mate", folder="elsewhere")
    assert repo.rules() == []


def test_a_teammate_is_not_told_to_do_what_only_the_lead_may(repo):
    repo.skill('Spawn prompt:\n\n```\nskill {name: "crew-mate"}\n```')
    body = "Ask the Lead to call `interrupt_agent`.\n\nFor help, call `spawn_teammate`."
    mate = repo.skill(body, name="crew-mate")
    assert [(one.rule, one.path, one.line) for one in repo.findings()] == [
        ("role-mismatch", mate, 9)
    ]


@pytest.mark.parametrize(
    ("kind", "prompt", "rules"),
    [
        ("reader", "Use the Read tool. Never use Edit. Write a summary.", []),
        ("reader", "Fix it with the Edit tool.", ["role-mismatch"]),
        ("reader", "Load the skill crew-lead.", ["role-mismatch"]),
        ("Explore", "Look.", ["role-mismatch?"]),
        ("nobody", "Look.", ["role-mismatch?"]),
        ("plugin:nobody", "Look.", []),
    ],
)
def test_an_agent_type_has_the_tools_that_its_prompt_needs(repo, kind, prompt, rules):
    repo.write(".claude/agents/r.md", "---\nname: reader\ndescription: a\ntools: Read, Grep\n---\n")
    call = f'Agent(name="a", description="b", subagent_type="{kind}", prompt="{prompt}")'
    repo.skill(f"```\n{call}\n```", name="crew-lead", host="claude-code")
    assert repo.rules() == rules


def test_blocks_know_their_lines_and_headings(tmp_path):
    text = (
        "---\na: b\n---\n# One\n## Two\n- x\n  y\n\n## Three\n> ```\n> z\n> ```\n\n|h|\n|-|\n|c|\n"
    )
    blocks = Page(tmp_path, text).blocks
    assert [(one.text, one.first, one.last, one.headings) for one in blocks] == [
        ("One", 4, 4, ()),
        ("Two", 5, 5, ("One",)),
        ("x\ny", 6, 7, ("One", "Two")),
        ("Three", 9, 9, ("One",)),
        ("z\n", 10, 12, ("One", "Three")),
        ("h", 14, 14, ("One", "Three")),
        ("c", 16, 16, ("One", "Three")),
    ]


def test_on_claude_code_another_name_is_an_alias_until_it_is_relied_on_or_taken(repo):
    text = "---\nname: crew\ndescription: Leads.\n---\nEach teammate uses `SendMessage`.\n"
    repo.write(".claude/skills/lead/SKILL.md", text + '\nFirst call `Skill(skill="crew")`.')
    assert repo.rules() == ["name-mismatch?"]
    repo.write(".claude/skills/lead/SKILL.md", text)
    assert repo.rules() == []
    repo.write(".claude/skills/crew/SKILL.md", text)
    assert "name-mismatch?" in repo.rules()
