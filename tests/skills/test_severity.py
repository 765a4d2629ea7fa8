"""An error means that the team would go wrong."""

import pytest

SPAWN = '`Agent(name="ada", prompt="Fix the parser.", team_name="crew")`'


def test_minor_repeats_are_folded_into_one_warning(repo):
    repo.skill("\n\n".join([SPAWN] * 3), host="claude-code")
    assert sorted(repo.rules()) == ["dropped-argument?", "missing-argument?"]
    assert repo.findings()[0].details == ("also at skills/lead/SKILL.md:9, 11",)
    assert len(repo.findings(strict=True)) == 6


@pytest.mark.parametrize(
    ("extra", "rules"),
    [
        ('priority="high"', ["dropped-argument?"]),
        ('status="pending"', ["dropped-argument?"]),
        ("blockedBy=[]", ["dropped-argument?"]),
        ('owner="ada"', ["dropped-argument"]),
        ('depends_on=["1"]', ["dropped-argument"]),
    ],
)
def test_a_dropped_key_is_an_error_only_if_the_team_depends_on_it(repo, extra, rules):
    repo.skill(f'`TaskCreate(subject="a", description="b", {extra})`', host="claude-code")
    assert [rule for rule in repo.rules() if "argument" in rule] == rules


def test_an_old_message_is_one_error(repo):
    call = '`SendMessage(type="shutdown_response", request_id=id, approve=true)`'
    assert repo.judge(call, "claude-code") == ["unknown-argument"]


def test_a_sentence_may_name_the_type_that_is_inside_a_message(repo):
    sentence = 'End it with `SendMessage` with `type: "shutdown_request"`.'
    assert repo.judge(sentence, "claude-code") == ["dropped-argument?"]


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("Follow [the steps](steps.md).", ["broken-link"]),
        ("## See also\n\n- [Steps](steps.md)", ["broken-link?"]),
        ("```md\n```sh\nls\n```\n[a](a.md)\n```sh\nls\n```\n[b](b.md)\n```", []),
        ("```sh\nls\n```\nFollow [the steps](steps.md).\n```\nls\n```", ["broken-link"]),
        ("Fill in [the report](templates/report.md).", []),
        ("Follow [the notes](notes.md).", ["broken-link?"]),
    ],
)
def test_a_dead_link_is_an_error_only_if_the_skill_relies_on_it(repo, body, rules):
    for name in ("templates/report.md", "notes.md"):
        repo.write(f"skills/lead/{name}", "[The plan](plan.md)")
    assert repo.judge(body) == rules


def test_a_note_among_skills_is_no_misplaced_skill(repo):
    note = "Each teammate uses `TaskList` and `SendMessage`.\n"
    repo.write(".claude/skills/ROSTER.md", note)
    assert "misplaced-skill" not in repo.rules()
    repo.write(".claude/skills/ROSTER.md", f"---\ndescription: Runs a team.\n---\n{note}")
    assert "misplaced-skill" in repo.rules()


def test_dsh_reads_skills_only_at_the_top(repo):
    repo.skill(folder="packages/web/.dsh/skills")
    assert repo.rules() == ["misplaced-skill?"]


def test_a_wrong_default_differs_from_a_setting_of_ones_own(repo):
    assert repo.judge("The shipped profile sets `maxMembers` to 20.") == ["wrong-limit"]
    assert repo.judge("Our installation sets `maxMembers` to 20.") == []


@pytest.mark.parametrize(
    "body",
    [
        '```\nSendMessage(to="team-lead")\n  → "The parser is ready."\n```',
        '```\nSendMessage({to: "team-lead"}):\nThe parser is ready.\n```',
        "Deny `Edit(path: src/**)` and `Bash(cmd:rm *)`.",
        '```ts\nconst task = await createTask({title: "x", owner: "ada"});\n```',
        '```py\ndef broadcast(text): ...\n```\nThen:\n```py\nbroadcast(text="x")\n```',
    ],
)
def test_what_only_looks_like_a_wrong_call(repo, body):
    assert [rule for rule in repo.judge(body, "claude-code") if not rule.endswith("?")] == []
