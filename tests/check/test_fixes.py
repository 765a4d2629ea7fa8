"""`check --fix` and `--diff`."""

import json
import random
import subprocess

import pytest

from pytest_agentteams.check import fixes
from pytest_agentteams.check.results import Options
from pytest_agentteams.errors import InputError

OLD = 'SendMessage(recipient="ada", content="Go")'
NEW = 'SendMessage(to="ada", message="Go")'


def fenced(code, language=""):
    return f"```{language}\n{code}\n```"


def fixed(repo, body, host="claude-code", **options):
    """The body as fixes leave it. A second run has nothing to do."""
    path = repo.skill(body, host=host)
    opening = path.read_text().removesuffix(body + "\n")
    fixes.draft_fixes([repo.root], Options(**options)).write()
    assert fixes.draft_fixes([repo.root], Options(**options)).drafts == []
    return path.read_text().removeprefix(opening).removesuffix("\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (OLD, NEW),
        ('SendMessage(type="message", recipient="ada", content="Go")', NEW),
        ('SendMessage(to="ada", message="Go", type="message")', NEW),
        (
            'SendMessage({type: "shutdown_request", recipient: "ada", content: "Done"})',
            'SendMessage({to: "ada", message: {type: "shutdown_request", reason: "Done"}})',
        ),
        (
            "SendMessage(type='shutdown_request', recipient=name)",
            "SendMessage(to=name, message={'type': 'shutdown_request'})",
        ),
        (
            'SendMessage({\n  type: "shutdown_response",\n  request_id: id,\n  approve: true\n})',
            'SendMessage({\n  to: "team-lead",\n'
            '  message: {type: "shutdown_response", request_id: id, approve: true}\n})',
        ),
        (
            'SendMessage:\n  type: "shutdown_request"\n  recipient: "ada"\n  content: "Done"',
            'SendMessage:\n  to: "ada"\n  message: {type: "shutdown_request", reason: "Done"}',
        ),
        (
            'SendMessage(recipient="lead", content="Done")',
            'SendMessage(to="team-lead", message="Done")',
        ),
        ('SendMessage(to="ada@crew", message="Go")', NEW),
        ('SendMessage(to="ada@{team}", message="Go")', NEW),
        ("; ".join([OLD] * 30), "; ".join([NEW] * 30)),
        ("SendMessage({recipient, content: text})", "SendMessage({to: recipient, message: text})"),
        (
            "SendMessage(type: shutdown_request, recipient: ada)",
            "SendMessage(to: ada, message: {type: shutdown_request})",
        ),
        ('Task({ team_name: "a",\n       name: "ada" })', 'Task({ name: "ada" })'),
        ('TaskUpdate(taskId=id, status="done")', 'TaskUpdate(taskId=id, status="completed")'),
        ('SendMesage(to="ada", message="Go")', NEW),
        (
            'TaskUpdate(task_id="#3", status="in-progress", blockedBy=["#1", "#2"])',
            'TaskUpdate(taskId="3", status="in_progress", addBlockedBy=["1", "2"])',
        ),
        ('TaskGet(taskId="#{id}")', 'TaskGet(taskId="{id}")'),
        (
            'Agent(name="ada", prompt="Fix it.", team_name="crew", mode="plan")',
            'Agent(name="ada", prompt="Fix it.")',
        ),
        (
            'Agent(name="ada", prompt="Do: SendMessage(recipient=\\"lead\\", content=\\"Ok\\")")',
            'Agent(name="ada", prompt="Do: SendMessage(to=\\"team-lead\\", message=\\"Ok\\")")',
        ),
    ],
)
def test_claude_code(repo, old, new):
    assert fixed(repo, fenced(old)) == fenced(new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('followup_task(to="team-lead", text="Go")', 'send_message(target="lead", message="Go")'),
        (
            'team_task_create subject="a" description="b" write_scopes=["api/**", "ui/*"]',
            'team_task_create subject="a" description="b" write_scopes=["api", "ui"]',
        ),
        ('team_task_get(id="7")', 'team_task_get(task_id="task-7")'),
    ],
)
def test_dsh(repo, old, new):
    assert fixed(repo, fenced(old), "dsh") == fenced(new)


@pytest.mark.parametrize(
    ("host", "body"),
    [
        ("claude-code", f"Never do this:\n\n{fenced(OLD)}"),
        ("claude-code", f"<!-- agentteams: ignore unknown-argument -- our fork -->\n`{OLD}`"),
        ("claude-code", fenced('SendMessage(type="broadcast", content="Stop")')),
        ("claude-code", fenced('SendMessage(type=kind, recipient="ada", content="Stop")')),
        ("claude-code", fenced('SendMessage(recipient="a", target="b", message="Go")')),
        ("claude-code", fenced('SendMessage(to="ada@example.org", message="Go")')),
        ("claude-code", fenced('TaskCreate(subject="a", description="b", owner="ada")')),
        ("claude-code", fenced('Agent(team_name="crew", description="a", prompt="Fix it.")')),
        ("claude-code", fenced('Agent(\n  name="ada",\n  team_name="crew",  # as above\n)')),
        ("claude-code", fenced('Agent(name="ada", team_name=prefix + "-crew")')),
        ("dsh", fenced('team_task_create subject="a" description="b" write_scopes=["api/*.py"]')),
        ("claude-code", fenced('Agent:\n  name: "ada"\n  mode: plan, if it is risky')),
        ("dsh", fenced("wait_agent(timeout=30)")),
    ],
)
def test_what_is_not_certain_is_left(repo, host, body):
    assert fixed(repo, body, host) == body


def test_arguments_in_a_list(repo):
    body = 'Call `TaskUpdate` with:\n\n- `{}`: "1"\n- `status`: "completed"\n- `owner`: "ada"'
    assert fixed(repo, body.format("task_id")) == body.format("taskId")


def test_a_fix_has_to_be_right_on_every_version(repo):
    body = fenced('Agent(name="ada", team_name="crew")\nSendMessage(recipient="ada", content="Go")')
    both = fixed(repo, body, hosts=["claude-code@2.1.177", "claude-code"])
    assert both == body.replace(OLD, NEW)


def test_the_renames_of_a_users_catalogue(repo):
    text = "host: relay\ntools: {ping: {text: {was: body}}}\nremoved: {poke_worker: ping}"
    options = {"hosts": ["relay"], "catalogues": [repo.write("relay.yaml", text)]}
    assert fixed(repo, '`poke_worker(body="Hi")`', **options) == '`ping(text="Hi")`'


def _notation(rng):
    """One call in a random notation, as a function from its entries to its lines."""
    key, sign = rng.choice([("{}", ": "), ("{}", "="), ('"{}"', ": ")])
    opener, closer = ("(", ")") if sign == "=" else ("({", "})")
    is_tall, last_comma = rng.random() < 0.5, rng.choice(["", ","])

    def write(tool, pairs):
        parts = [
            key.format(name) + sign + json.dumps(value, ensure_ascii=False) for name, value in pairs
        ]
        if not is_tall:
            return f"{tool}{opener}{', '.join(parts)}{closer}"
        return f"{tool}{opener}\n  " + ",\n  ".join(parts) + f"{last_comma}\n{closer}"

    return write


def _surroundings(rng, is_tall):
    """A random place in Markdown, as a function from a call to its text there."""

    def behind(margin, text):
        return "\n".join(margin + line for line in text.split("\n"))

    places = [
        fenced,
        lambda call: "1. Then:\n\n" + behind("   ", fenced(call)),
        lambda call: "- Then:\n\n" + behind("\t", fenced(call)),
        lambda call: behind("> ", fenced(call)),
    ]
    inline = [
        lambda call: f"- 次に 🙂 `{call}`, as usual.  ",
        lambda call: f"| Step | Call |\n|---|---|\n|  a \\| type  | `{call}`|",
        lambda call: f"## Use `{call}` ##",
    ]
    return rng.choice(places if is_tall else places + inline)


@pytest.mark.parametrize("seed", range(25))
def test_an_old_file_becomes_the_new_one_byte_for_byte(repo, seed):
    """The same calls are written twice, in the old form and in the new."""
    rng = random.Random(seed)
    before, after = [], []
    for _ in range(8):
        text = rng.choice(["Go", 'a, "b"', "recipient: content", "héllo )", "see http://x.test"])
        tool, entries = rng.choice(
            [
                (
                    "SendMessage",
                    [
                        ("type", None, "message"),
                        ("recipient", "to", "ada"),
                        ("content", "message", text),
                    ],
                ),
                (
                    "Agent",
                    [("name", "name", "ada"), ("team_name", None, text), ("mode", None, "plan")],
                ),
                ("TaskUpdate", [("id", "taskId", "1"), ("assignee", "owner", "ada")]),
            ]
        )
        rng.shuffle(entries)
        write = _notation(rng)
        old = write(tool, [(key, value) for key, _, value in entries])
        new = write(tool, [(key, value) for _, key, value in entries if key])
        place = _surroundings(rng, "\n" in old)
        before.append(place(old))
        after.append(place(new))

    def saved(parts):
        text = repo.skill("\n\nNext.\n\n".join(parts), host="claude-code").read_text()
        return (mark + text.removesuffix(final).replace("\n", line_end)).encode()

    mark, final = rng.choice(["", "\ufeff"]), rng.choice(["", "\n"])
    line_end = rng.choice(["\n", "\r\n", "\r"])
    wanted = saved(after)
    path = repo.write("skills/lead/SKILL.md", saved(before))
    repo.run("--fix")
    assert path.read_bytes() == wanted


def test_each_line_keeps_its_own_end(repo):
    path = repo.skill(host="claude-code")
    opening = path.read_bytes()
    path.write_bytes(opening + f"`{OLD}`\r\nand\r`{OLD}`\n".encode())
    repo.run("--fix")
    assert path.read_bytes() == opening + f"`{NEW}`\r\nand\r`{NEW}`\n".encode()


def test_the_command_offers_shows_and_makes_the_same_fixes(repo):
    path = repo.skill(fenced(OLD.replace("ada", "lead")), host="claude-code")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").removesuffix(b"\r\n"))
    path.chmod(0o640)
    repo.commit()
    saved = path.read_bytes()
    assert "--fix can mend 3 mistakes" in repo.run().stderr

    diff = repo.run("--diff")
    assert (diff.exit_code, path.read_bytes()) == (1, saved)
    subprocess.run(["git", "apply"], input=diff.stdout_bytes, check=True, capture_output=True)
    patched = path.read_bytes()
    path.write_bytes(saved)
    path.chmod(0o640)

    done = repo.run("--fix", "--format", "json")
    assert (done.exit_code, done.stderr) == (0, "Made 3 fixes in 1 file.\n")
    assert json.loads(done.stdout)["skills"][0]["findings"] == []
    assert path.read_bytes() == patched != saved
    assert path.stat().st_mode & 0o777 == 0o640
    assert list(path.parent.iterdir()) == [path]
    assert (repo.run("--diff").exit_code, repo.run("--diff").stdout) == (0, "")


@pytest.mark.parametrize(
    ("lines", "is_left_out"),
    [
        (["password: hunter", "", f"`{OLD}`"], False),
        (["password: hunter", f"`{OLD}`"], True),
        ([f"`{OLD}` with password: hunter"], True),
        (["-----BEGIN PRIVATE KEY-----", "hunter", "-----END PRIVATE KEY-----", "", OLD], False),
    ],
)
def test_a_diff_shows_no_credential_and_still_applies(repo, lines, is_left_out):
    path = repo.skill("\n".join([*lines, *"\n" * 5, f"Then `{OLD}`."]), host="claude-code")
    repo.commit()
    diff = repo.run("--diff")
    assert "hunter" not in diff.output
    assert ("leaves out 1 change" in diff.stderr) == is_left_out
    subprocess.run(["git", "apply"], input=diff.stdout_bytes, check=True, capture_output=True)
    text = path.read_text()
    assert (text.count(OLD), text.count("hunter")) == (is_left_out, 1)


def test_what_is_left_still_fails(repo):
    repo.skill(fenced(f'TeamCreate(team_name="crew")\n{OLD}'), host="claude-code")
    done = repo.run("--fix")
    assert done.exit_code == 1
    assert "removed-tool" in done.stdout
    assert "unknown-argument" not in done.stdout


def test_a_shared_file_is_fixed_once_and_a_link_out_is_not_followed(repo, tmp_path):
    shared, outside = repo.write("notes/mail.md", f"`{OLD}`\n"), tmp_path / "outside.md"
    outside.write_text(f"`{OLD}`\n")
    for name in ("one", "two"):
        folder = repo.skill("Read [a](a.md) and [b](b.md).", name, host="claude-code").parent
        (folder / "a.md").symlink_to(shared)
        (folder / "b.md").symlink_to(outside)
    assert "Made 2 fixes in 1 file." in repo.run("--fix").stderr
    assert (shared.read_text(), outside.read_text()) == (f"`{NEW}`\n", f"`{OLD}`\n")
    assert (folder / "a.md").is_symlink()


def test_an_edit_made_meanwhile_is_not_lost(repo):
    path = repo.skill(fenced(OLD), host="claude-code")
    outcome = fixes.draft_fixes([repo.root], Options())
    path.write_text("Rewritten.")
    with pytest.raises(InputError, match="changed while it was checked"):
        outcome.write()
    assert path.read_text() == "Rewritten."


def test_an_empty_diff_is_no_pass_while_an_error_remains(repo):
    repo.skill('`TeamCreate(team_name="crew")`', host="claude-code")
    diff = repo.run("--diff")
    assert (diff.exit_code, diff.stdout) == (1, "")
    assert "would still fail" in diff.stderr


def test_an_excluded_file_that_a_skill_links_to_is_not_changed(repo):
    call = '`TaskUpdate(taskId="1", status="done")`'
    repo.write("pyproject.toml", '[tool.agentteams]\nexclude = ["vendor"]\n')
    vendored = repo.write("vendor/board.md", call)
    skill = repo.skill(f"See [the board](../../vendor/board.md). {call}", host="claude-code")
    assert repo.run("--fix").exit_code == 1
    assert vendored.read_text() == call
    assert "completed" in skill.read_text()
