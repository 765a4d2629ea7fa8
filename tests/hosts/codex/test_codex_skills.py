"""Skills for Codex, and those that serve it beside another host."""

import pytest

from pytest_agentteams.hosts.codex import releases

SPAWN = 'spawn_agent({task_name: "ada", message: "Go."%s})'
TWO_HOSTS = """\
## On Claude Code

```js
TaskGet({taskId: "1"}) // needs CLAUDE_CODE_ENABLE_TODO_TOOLS=1
SendMessage({recipient: "ada", summary: "Go", message: "Go."})
```

Use up to 8 workers in parallel.

## On Codex

```js
spawn_agent({task_name: "code-review", message: "Go."})
send_message({target: "ada", message: "Go."})
```

Only the Lead can create tasks, and a teammate that finishes sends no notification.
"""


def code(*lines):
    return "```js\n" + "\n".join(lines) + "\n```"


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (code(SPAWN % ', fork_turns: "none", agent_type: "mine"'), []),
        (code(SPAWN % ', fork_turns: "some"'), ["bad-value"]),
        (code(SPAWN % ', model: "gpt-4o"'), ["bad-value?"]),
        (code(SPAWN % ", fork_context: true"), ["unknown-argument"]),
        (code(SPAWN.replace("ada", "IMPL-001") % ""), ["bad-value"]),
        (code(SPAWN.replace("ada", "<task-id>") % ""), []),
        (code('spawn_agent({message: "Go.", agent_type: "worker"})'), ["missing-argument"]),
        (code('send_message({target: "parent", message: "Done."})'), ["bad-value"]),
        (code('send_message({target: "/root", message: "Done."})'), []),
        (code('followup_task({target: "/root", message: "Done."})'), ["bad-value"]),
        (code('followup_task({target: "agent-id-1", message: "Go."})'), []),
        (code("wait_agent({timeout_ms: 5000})"), []),
        (code("wait_agent({timeout_ms: 7200000})"), ["bad-value"]),
        (code('wait(ids=["a"])'), ["removed-tool"]),
        (code("wait(5)", "sleep(5)"), []),
        (code('close_agent({target: "ada"})'), ["removed-tool"]),
        ("## With the V1 tools\n\n" + code('close_agent({target: "ada"})'), []),
        ("Call `close_agent` when the host exposes it.", []),
        ("Older builds: call `close_agent(id)`.", []),
        ("Use `send_input` or `followup_task`, whichever the session offers.", []),
        ("When a worker is done, call `close_agent`.", ["removed-tool"]),
        ("Never call `close_agent`.", []),
        ("`wait_agent` returns the child's result.", ["false-belief?"]),
        ("`wait_agent` never returns the result.", []),
        ("`send_message` wakes an idle worker.", ["false-belief?"]),
        ("Spawn the workers and end your turn; you will be woken.", ["false-belief?"]),
        ("Run up to six workers in parallel.", ["false-belief?"]),
        ("Run up to three workers in parallel.", []),
        ("By default each agent starts with a clean context.", ["false-belief?"]),
        ("The `explorer` is read-only, which prevents edits.", ["false-belief?"]),
    ],
)
def test_the_v2_tools(repo, body, rules):
    assert repo.judge(body, host="codex") == rules


@pytest.mark.parametrize(
    ("call", "right", "wrong"),
    [
        ('wait({ids: ["a"]})', ["0.87.0", "0.114.0"], ["0.115.0", "v1", "0.177"]),
        ('wait_agent({ids: ["a"]})', ["0.116.0"], ["0.114.0", "0.117.0"]),
        ('wait_agent({targets: ["a"]})', ["0.143.0", "v1", "0.118.0-v2"], ["0.144.0"]),
        ('close_agent({target: "a"})', ["0.138.0-v2", "0.150.0-v1"], ["0.139.0-v2"]),
        ('assign_task({target: "a", message: "Go."})', ["0.136.0-v2"], ["0.135.0-v2", "v2"]),
        ('followup_task({target: "a", message: "Go."})', ["0.135.0-v2", "0.200"], ["0.136.0-v2"]),
    ],
)
def test_a_call_is_right_only_in_its_releases(repo, call, right, wrong):
    repo.write(
        ".codex/skills/a/SKILL.md",
        f"---\ndescription: Leads a team.\n---\nA teammate:\n{code(call)}",
    )
    for version in (*right, *wrong):
        assert bool(repo.rules(hosts=[f"codex@{version}"])) == (version in wrong), version


def test_every_release_can_be_derived_and_says_so(repo):
    repo.skill(host="codex")
    for tools, changes in (("v1", releases.V1_CHANGES), ("v2", releases.V2_CHANGES)):
        for version in {change.since for change in changes}:
            [result] = repo.results(hosts=[f"codex@{version}-{tools}"])
            assert result.basis.startswith("not observed")
    for label in ("codex@0.80.0", "codex@0.100.0-v2", "codex@v3"):
        assert repo.run("--host", label).exit_code == 2


@pytest.mark.parametrize(
    ("host", "before", "after"),
    [
        ("codex", SPAWN % ", fork_context: false", SPAWN % ', fork_turns: "none"'),
        ("codex", SPAWN % ", fork_context: shared", SPAWN % ", fork_context: shared"),
        ("codex", 'wait_agent({targets: ["a"], timeout_ms: 9})', "wait_agent({timeout_ms: 9})"),
        (
            "codex",
            'assign_task({target: "a", message: "Go."})',
            'followup_task({target: "a", message: "Go."})',
        ),
        ("codex@v1", 'wait({ids: ["a"]})', 'wait_agent({targets: ["a"]})'),
        ("codex@v1", 'close_agent({id: "a"})', 'close_agent({target: "a"})'),
    ],
)
def test_fix_writes_the_renames(repo, host, before, after):
    path = repo.skill(code(before), host="codex")
    repo.run("--fix", "--host", host)
    assert code(after) in path.read_text()


@pytest.mark.parametrize(
    ("head", "rules"),
    [
        ("---\ndescription: Use when: a team is wanted\n---", []),
        ("---\r\ndescription: Leads.\r\nother: 1\r\n---", []),
        ("\ufeff---\ndescription: Leads.\n---", ["wont-load"]),
        ("\n---\ndescription: Leads.\n---", ["wont-load"]),
        ("---\nname: a\n---", ["wont-load"]),
        ("---\ndescription: [a, b]\n---", ["wont-load"]),
        ("---\nname: a\nname: a\ndescription: Leads.\n---", ["wont-load"]),
        ("---\ndescription: Leads.\nmetadata: text\n---", ["wont-load"]),
        (f"---\nname: {'a' * 65}\ndescription: Leads.\n---", ["wont-load"]),
        ("---\ndescription: Leads.\ndisable-model-invocation: true\n---", ["frontmatter?"]),
    ],
)
def test_the_loader(repo, head, rules):
    repo.write(".codex/skills/a/SKILL.md", f"{head}\nBake the bread.\n")
    assert repo.rules() == rules


@pytest.mark.parametrize(
    ("folder", "rules"),
    [
        (".agents/skills", []),
        (".codex/skills/a/b/c/d/e", []),
        (".codex/skills/a/b/c/d/e/f", ["misplaced-skill"]),
        (".codex/skills/.hidden", ["misplaced-skill"]),
        (".claude/skills", ["misplaced-skill"]),
    ],
)
def test_the_roots(repo, folder, rules):
    repo.skill(host="codex", folder=folder)
    assert repo.rules(hosts=["codex"]) == rules


def test_two_skills_of_one_name_both_fail_to_load(repo):
    for folder in (".agents/skills", ".codex/skills"):
        repo.skill(host="codex", folder=folder)
    [finding] = repo.findings()
    assert (finding.severity, "loads neither" in finding.message) == ("error", True)


@pytest.mark.parametrize("main", ["claude-code", "codex"])
def test_each_passage_is_held_to_its_own_host(repo, main):
    repo.skill(TWO_HOSTS, host=main)
    lines = {r.host.partition("@")[0]: [f.line for f in r.findings] for r in repo.results()}
    assert lines == {"claude-code": [11], "codex": [19]}
    assert [finding.line for finding in repo.findings(hosts=["codex"])] == [19]


@pytest.mark.parametrize("main", ["claude-code", "codex"])
def test_a_passage_is_fixed_by_its_own_host_alone(repo, main):
    path = repo.skill(TWO_HOSTS, host=main)
    repo.run("--fix")
    assert 'SendMessage({to: "ada", summary: "Go", message: "Go."})' in path.read_text()


def test_one_block_can_serve_both_hosts(repo):
    block = code('close_agent({target: "a"})', 'TaskOutput({task_id: "a"})')
    repo.skill(f"For Codex, and then for Claude Code:\n\n{block}", host="claude-code")
    lines = {r.host.partition("@")[0]: [f.line for f in r.findings] for r in repo.results()}
    assert lines == {"codex": [10], "claude-code": [11]}


def test_a_tool_of_codex_is_a_mistake_where_no_passage_is_for_it(repo):
    assert repo.judge(code(SPAWN % ""), host="claude-code") == ["unknown-tool"]
