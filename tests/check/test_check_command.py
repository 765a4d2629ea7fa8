import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pytest_agentteams.cli import main

BAD = "`wait_agent(timeout_ms=5)`"
CATALOGUE = """\
host: relay
version: 2
tools:
  start_worker:
    task: {required: true, was: job}
    history: {choices: [none, all]}
  ping_worker: [worker, text]
  list_workers:
removed:
  poke_worker: ping_worker
"""


@pytest.mark.parametrize(
    ("body", "status"), [("", 0), ("On `TEAM_TASK_BLOCKED`, wait.", 0), (BAD, 1)]
)
def test_only_errors_fail(repo, body, status):
    repo.skill(body)
    assert repo.run().exit_code == status
    assert repo.run("--strict").exit_code == bool(body)


@pytest.mark.parametrize(
    "text",
    [
        "Bake the bread.",
        "Team: `poll_inbox`, `send_message`, `wait_agent`, `list_agents`.",
        "Team: `team_create`, `team_send_message`, `team_task_create(title=1)`.",
        "Queue it with `SendMessage({QueueUrl: url})`.",
    ],
)
def test_other_skills_are_skipped_and_never_pass(repo, text):
    repo.write(".dsh/skills/a/SKILL.md", f"---\nname: a\ndescription: Helps.\n---\n{text}")
    result = repo.run()
    assert (result.exit_code, "skipped" in result.stdout) == (2, True)
    repo.skill()
    assert repo.run().exit_code == 0


@pytest.mark.parametrize(
    "text", ["`invoke_subagent`, then `send_message(Recipient=1)`", "`addTask`, then `runBoard`"]
)
def test_a_look_alike_is_not_taken_for_dsh(repo, text):
    repo.write(".dsh/skills/a/SKILL.md", f"Each teammate calls {text}.")
    repo.write("pyproject.toml", '[tool.agentteams]\nhost = "dsh"')
    assert not str(repo.results()[0].host).startswith("dsh")


def test_an_empty_folder_is_unusable(repo):
    assert repo.run().exit_code == 2


def test_a_given_host_overrules_detection_and_a_setting_does_not(repo):
    repo.skill('`TaskUpdate({taskId: "1"})`', host="claude-code")
    assert repo.rules(hosts=["DSH"]) == ["unknown-tool"]
    repo.write("pyproject.toml", '[tool.agentteams]\nhost = "dsh"')
    assert "pass on claude-code@2.1.358" in repo.run().stdout


@pytest.mark.parametrize("host", ["dsx", "dsh@9"])
def test_an_unknown_host_is_unusable(repo, host):
    repo.skill()
    assert repo.run("--host", host).exit_code == 2


def test_two_versions_show_what_an_upgrade_breaks(repo):
    repo.skill(
        f'`followup_task(target="a", message="b")`\n\nOn `TEAM_MAILBOX_FULL`, wait.\n\n{BAD}'
    )
    args = ("--host", "dsh", "--host", "dsh@0.1.1-rc.2")
    old, new = json.loads(repo.run(*args, "--format", "json").stdout)["skills"]
    assert (old["host"], old["basis"]) == ("dsh@0.1.1", "read from source")
    assert [(one["rule"], one["upgrade"]) for one in new["findings"]] == [
        ("removed-tool", True),
        ("unknown-code", True),
        ("bad-value", False),
    ]
    assert "the upgrade from dsh@0.1.1 adds 2 findings" in repo.run(*args).stdout


def test_settings(repo):
    repo.skill(
        f"`TeamCreate(team_name=a)`, `TaskClaim(a)`, `TaskGet(taskId=1)`\n\n{BAD}",
        host="claude-code",
    )
    repo.skill("Spawn up to 12 teammates.", name="other")
    repo.write(
        "pyproject.toml",
        '[tool.agentteams]\ncheck-hosts = "claude-code@2.1.150"\n'
        'tools = ["TaskClaim", "wait_agent"]\n'
        'limits = {members = 12}\nchecks = {bad-value = "warning"}',
    )
    assert "Checked 2 skills: 0 errors, 1 warning." in repo.run().stdout


def test_a_users_catalogue(repo):
    path = repo.write("relay.yaml", CATALOGUE)
    body = '`start_worker(job="a", history="some")`, `poke_worker(a)`, `list_workers(all=1)`'
    repo.write("a/SKILL.md", f"Run the team: {body}")
    assert repo.results(catalogues=[path])[0].host == "relay@2"
    assert sorted(repo.rules(catalogues=[path])) == [
        "bad-value",
        "removed-tool",
        *["unknown-argument"] * 2,
    ]
    path.write_text(CATALOGUE.replace("required", "requird"))
    result = repo.run("--catalogue", "relay.yaml")
    assert result.exit_code == 2
    assert "relay.yaml:5: unknown key 'requird'" in result.stderr


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (f"{BAD} <!-- agentteams: ignore bad-value -- our fork -->", []),
        (f"<!-- agentteams: ignore bad-value: our fork -->\nOne\n{BAD}\n\n{BAD}", ["bad-value"]),
        ("```\n# agentteams: ignore bad-value -- ours\nwait_agent(\n  timeout_ms=5)\n```", []),
        (f"{BAD} <!-- agentteams: ignore bad-value -->", ["bad-value", "bad-suppression"]),
        (f"{BAD} <!-- agentteams: ignore bad-valu -- a -->", ["bad-value", "bad-suppression"]),
        ("<!-- agentteams: ignore bad-value -- a -->\n" * 2 + BAD, ["bad-suppression?"]),
        ("Fine. <!-- agentteams: ignore bad-value -- ours -->", ["bad-suppression?"]),
        ("Write `<!-- agentteams: ignore CHECK -->`.", []),
    ],
)
def test_suppression(repo, body, rules):
    assert repo.judge(body) == rules


def test_suppression_in_frontmatter(repo):
    repo.skill(front="whenToUse: a\n# agentteams: ignore frontmatter -- for the catalogue\n")
    [result] = repo.results()
    assert (result.findings, result.suppressed[0].reason) == ([], "for the catalogue")


def test_since_reports_only_what_is_new(repo):
    repo.skill(f"Old {BAD} [notes](notes.txt)")
    notes = repo.write("skills/lead/notes.txt", "")
    (repo.root / "alias").symlink_to("skills")
    repo.commit()
    repo.skill(f"Moved down.\n\nReworded {BAD}")
    assert repo.run("--since", "HEAD").exit_code == 0
    repo.skill(f"New {BAD}\n\nOld {BAD} [notes](notes.txt)")
    notes.unlink()
    [result] = repo.results(since="HEAD")
    assert [(one.rule, one.line) for one in result.findings] == [
        ("bad-value", 7),
        ("broken-link", 9),
    ]
    assert result.older_findings == 1


@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_since_needs_a_revision(repo, ref):
    repo.skill()
    repo.commit()
    assert repo.run(f"--since={ref}").exit_code == 2


def test_a_linked_file_stands_for_its_skill(repo):
    repo.skill("[More](more.md)")
    repo.write("skills/lead/more.md", BAD)
    output = repo.run("skills/lead/more.md", "skills/lead").stdout
    assert "skills/lead/more.md:1: error [bad-value]" in output
    assert "Checked 1 skill: 1 error" in output


def test_sarif(repo):
    repo.skill(f"{BAD}\n\n{BAD} <!-- agentteams: ignore bad-value -- ours -->", folder="a b")
    [run] = json.loads(repo.run("--format", "sarif").stdout)["runs"]
    [plain] = run["results"]
    assert run["tool"]["driver"]["rules"][plain["ruleIndex"]]["id"] == plain["ruleId"]
    assert plain["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b/lead/SKILL.md"},
        "region": {"startLine": 7},
    }
    [suppressed] = run["invocations"][0]["toolExecutionNotifications"]
    assert suppressed["message"]["text"].endswith("suppresses bad-value: ours")
    assert "suppressions" not in plain


def test_a_skills_text_stays_text(repo):
    repo.skill('```\nspawn_teammate(name="100%\x1b\n::error::x", ...)\n```', folder="a,b")
    lines = repo.run("--format", "github").stdout.splitlines()
    [annotation] = [line for line in lines if line.lstrip().startswith("::")]
    assert annotation.startswith("::error file=a%2Cb/lead/SKILL.md,line=8,title=bad-value::")
    assert r"100%25\x1b\n" in annotation
    assert "\x1b" not in repo.run().stdout


PIECES = [
    *"(){}[]<>\"'`\\|,:=#\n ",
    *("\n```\n", "\n```yaml\n", "\n\n", "\n> ", "\n|-|-|\n", "...", "//", "<!--", "-->", "](", "1"),
    *("team_task_create", "team_task_update", "spawn_teammate", "send_message", "skill", "Agent"),
    *("TaskCreate", "TaskUpdate", "SendMessage", "name=", "task_id=", "action=", "write_scopes="),
    *("message:", "taskId:", "blocked_by=", '"task-1"', "claim", "never ", "agentteams: ignore"),
]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from(PIECES), min_size=20, max_size=200),
    st.sampled_from(["dsh", "claude-code"]),
)
def test_any_text_yields_findings_on_lines_that_exist(repo, pieces, host):
    lines = repo.skill("".join(pieces), host=host).read_text().count("\n")
    assert all(1 <= one.line <= lines for one in repo.findings(hosts=[host]))


def test_annotations_have_paths_from_the_top_of_the_repository(repo, monkeypatch):
    monkeypatch.chdir(repo.skill("`wait_agent(timeout_ms=5)`").parent)
    monkeypatch.setenv("GITHUB_WORKSPACE", str(repo.root.parent))  # checked out with `path:`
    assert repo.run("--format=github").stdout.startswith("::error file=skills/lead/SKILL.md,")


def test_every_host_version_and_finding_in_the_manual_can_be_explained(repo):
    docs = Path(__file__).parents[2] / "docs"
    versions = re.findall(r"`([a-z-]+@[\d.]+)`", (docs / "check.md").read_text(encoding="utf-8"))
    assert "dsh@0.1.5" in versions
    for name in {*versions, "fault-not-survived"}:
        assert CliRunner().invoke(main, ["explain", name]).output.startswith(f"{name} (")


def test_an_empty_skill_fails_though_nothing_loads_it(repo):
    repo.skill()
    repo.write("skills/a/SKILL.md", "")
    assert "skills/a/SKILL.md: skipped, as it is empty" in repo.run().stdout
    assert (repo.run().exit_code, repo.rules()) == (1, ["empty-skill"])
    repo.write("skills/a/SKILL.md", "<!-- agentteams: ignore empty-skill -- to be written -->")
    assert repo.rules() == []


@pytest.mark.parametrize("body", ["Worker\n======\n", "# Steps\n\n1.\n2.\n\n```js\n```\n"])
def test_an_outline_is_empty_too(repo, body):
    head = "---\nname: a\ndescription: Works.\n---\n"
    repo.skill()
    repo.write("skills/a/SKILL.md", head + body)
    assert repo.rules() == ["empty-skill"]
    repo.write(
        "skills/a/SKILL.md", f"{head}{body}\n<!-- agentteams: ignore empty-skill -- soon -->"
    )
    assert repo.rules() == []


def test_annotations_say_what_was_left_out(repo):
    repo.skill(
        "Call `team_task_list()` and `list_agents()`. Never call `wait_agent(timeout_ms=5)`."
    )
    assert (
        "SKILL.md:7: note: left out: the call of `wait_agent`" in repo.run("--format=github").stdout
    )


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_key_on_the_line_of_a_finding_is_masked(repo, form):
    key = "sk-ant-api03-Zx8Qw3Er7Ty1Ui9Op5As"
    repo.skill(f'`TaskUpdate(taskId="1", status="{key}")`', "a", ".claude/skills", "claude-code")
    hooks = {"TeamateIdle": [{"hooks": [{"type": "command", "command": "true"}]}]}
    repo.write(".claude/settings.json", json.dumps({"env": {"KEY": key}, "hooks": hooks}))
    output = repo.run("--format", form).output
    assert "dead-hook" in output
    assert "masked" in output
    assert "Zx8Qw" not in output
