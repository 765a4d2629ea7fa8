# ruff: noqa: RUF001
import pytest

BAD_WAIT = "wait_agent({timeout_ms: 5})"


def fence(text, language=""):
    return f"```{language}\n{text}\n```"


@pytest.mark.parametrize(
    ("body", "line"),
    [
        (fence("wait_agent({\n  // in ms, (not s)\n  timeout_ms: 5,\n})", "js"), 10),
        (fence("result = wait_agent(timeout_ms=5)", "python"), 8),
        (fence("wait_agent(timeout_ms: 5)"), 8),
        (fence("wait_agent timeout_ms=5"), 8),
        (fence("wait_agent\n  timeout_ms=5"), 9),
        (fence("wait_agent:\n  timeout_ms: 5", "yaml"), 9),
        (fence("wait_agent {timeout_ms: 5}"), 8),
        (fence('{"tool": "wait_agent",\n "args": {"timeout_ms": 5}}', "json"), 9),
        ("Call `wait_agent`:\n\n" + fence('{\n  "timeout_ms": 5\n}', "json"), 11),
        ("Call `wait_agent`:\n\n" + fence("# a comment\ntimeout_ms: 5", "yaml"), 11),
        ("### wait_agent\n\n" + fence('{"timeout_ms": 5}', "json"), 10),
        (f"A long line that\nwraps: `{BAD_WAIT}`.", 8),
        (f"Then {BAD_WAIT} and see.", 7),
        ("Call `wait_agent` with `timeout_ms: 5`.", 7),
        (f"| When | Do |\n|-|-|\n| No mail | `{BAD_WAIT}` |", 9),
        (f"> Note\n>\n> ~~~\n> {BAD_WAIT}\n> ~~~", 10),
        (f"1. Wait:\n   - like so\n\n     ```\n     {BAD_WAIT}\n     ```", 11),
        (f"<example>\n```\n{BAD_WAIT}\n```\n</example>", 9),
        (f"Wait:\n\n    {BAD_WAIT}", 9),
        (fence(f'send_message(target="ada", message="First\nrun {BAD_WAIT}")'), 9),
        (fence(f'send_message({{target: "ada", message: "Do not edit."}})\n{BAD_WAIT}'), 9),
    ],
)
def test_every_form_of_call_is_read_and_placed(repo, body, line):
    repo.skill(body)
    assert [(one.rule, one.line) for one in repo.findings()] == [("bad-value", line)]


@pytest.mark.parametrize(
    ("call", "rule", "fix"),
    [
        ('spawn_teamate(name="a")', "unknown-tool", "`spawn_teammate`"),
        ("wait_for_agents()", "unknown-tool", "`wait_agent`"),
        ("list_agent()", "unknown-tool", "`list_agents`"),
        ('sendMessage({target: "a", message: "b"})', "unknown-tool", "`send_message`"),
        ('task_create(subject="a", description="b")', "unknown-tool", "`team_task_create`"),
        ('team_task_claim(task_id="task-1")', "unknown-tool", "`team_task_update`"),
        ('TaskCreate({subject: "a"})', "unknown-tool", "`team_task_create`"),
        ('spawn_agent({name: "a"})', "unknown-tool", "`spawn_teammate`"),
        ('followup_task(target="a", message="b")', "removed-tool", "`send_message`"),
        ('send_message(to="a", message="b")', "unknown-argument", "`target`"),
        ('team_task_get(taskId="task-1")', "unknown-argument", "`task_id`"),
        ('team_task_create(subject="a", description="b", deps=[])', "dropped-argument", "blocked"),
        ('team_task_update(action="claim", owner="a", ...)', "dropped-argument", "reassign"),
        ('team_task_create description="a"', "missing-argument", "`subject`"),
        ('team_task_update({task_id: id, action: "claim"})', "missing-argument", "expected_rev"),
        ('team_task_update(action="completed", ...)', "bad-value", "`complete`"),
        ("team_task_update action=claim|finish ...", "bad-value", "`complete`"),
        ('team_task_update(expected_revision="3", ...)', "bad-value", "an integer"),
        ('team_task_list(status="deleted")', "bad-value", "`pending`"),
        ("team_task_list(limit=500)", "bad-value", "100"),
        ('team_task_get(task_id="3")', "bad-value", "task-3"),
        ('team_task_create(blocked_by="task-1", ...)', "bad-value", "array"),
        (f'team_task_create(subject="{"x" * 201}", ...)', "bad-value", "placeholder"),
        ('spawn_teammate(name="Code_Reviewer", ...)', "bad-value", "kebab"),
        ('spawn_teammate(name="研究员", ...)', "bad-value", "kebab"),
        ('spawn_teammate(name="lead", ...)', "bad-value", "kebab"),
        ('send_message(target="team-lead", message=m)', "bad-value", '"lead"'),
        ('send_message(target="*", message=m)', "bad-value", "each teammate"),
        ('team_task_create(write_scopes=[dir, "src/api/**"], ...)', "bad-scope", '"src/api"'),
        ('team_task_create(write_scopes=["../lib"], ...)', "bad-scope", "relative"),
        ('team_task_create(write_scopes=["/srv/app"], ...)', "bad-scope", "relative"),
    ],
)
def test_a_dsh_mistake_is_an_error_with_its_fix(repo, call, rule, fix):
    repo.skill(fence(call))
    [finding] = repo.findings()
    assert (finding.rule, finding.severity) == (rule, "error")
    assert fix in finding.fix


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ('`TeamCreate({team_name: "a"})`', ["removed-tool"]),
        ("At the end, call TeamDelete.", ["removed-tool"]),
        ("Clean-up: `TeamDelete`.", ["removed-tool?"]),
        ("`TeamCreate` is gone.\n\nIt was `TeamCreate` once.", []),
        ('`SendMessage(recipient="a", content="b")`', ["unknown-argument"] * 2),
        (
            fence('{"type": "x", "recipient": "a", "message": "b"}'),
            ["dropped-argument?", "unknown-argument"],
        ),
        (fence('{"type": "shutdown_request", "from": "a", "recipient": "b"}'), []),
        ('`SendMessage({to: "*", message: "b"})`', ["bad-value"]),
        ('`SendMessage({to: "lead", message: "b"})`', ["bad-value"]),
        ('`SendMessage({to: "a", message: {type: "broadcast"}})`', ["bad-value"]),
        ('`SendMessage({to: "a", message: {type: "shutdown_request"}})`', []),
        ('`TaskCreate({subject: "a", addBlockedBy: ["1"]})`', ["dropped-argument"]),
        ('`TaskCreate(tasks: [{title: "a"}])`', ["dropped-argument"]),
        ('`TaskUpdate({taskId: "1", status: "blocked"})`', ["bad-value"]),
        ('`TaskUpdate({taskId: 1, status: "completed"})`', ["bad-value"]),
        ('`TaskUpdate({taskId: "1", blockedBy: ["2"]})`', ["unknown-argument"]),
        (
            '`Task({name: "a", description: "a", prompt: "b", team_name: "c"})`',
            ["dropped-argument?"],
        ),
        ('`Agent({description: "a", prompt: "b", name: "team-lead"})`', ["bad-value"]),
        ("The `TaskCreated` and `TaskCompleted` hooks fire.", []),
        ("`TaskUpdate(taskId, owner)`, `Agent(s)` and `SendMessage(reviewer: the diff)`", []),
    ],
)
def test_claude_code(repo, body, rules):
    assert repo.judge(body, "claude-code") == rules


@pytest.mark.parametrize(
    "body",
    [
        f"Never call `{BAD_WAIT}`.",
        f"Do **not** call `list_agents()`, `team_task_list()` or `{BAD_WAIT}`.",
        f"Never do this: `{BAD_WAIT}`",
        f"End the turn instead of `{BAD_WAIT}`.",
        f"`{BAD_WAIT}` is refused.",
        f"~~`{BAD_WAIT}`~~",
        f"- ❌ `{BAD_WAIT}`",
        f"- **Wrong:** `{BAD_WAIT}`",
        f"<!-- {BAD_WAIT} -->",
        "On older versions, use `followup_task`.",
        "There is no `team_task_claim` tool.",
        "Bad:\n\n" + fence(BAD_WAIT),
        "Do not write it like this:\n\n" + fence(BAD_WAIT),
        "This call is refused:\n\n" + fence(BAD_WAIT),
        f"Never:\n\n- poll\n- `{BAD_WAIT}`",
        "## Anti-patterns\n\n### Spinning\n\n" + fence(BAD_WAIT),
        fence(f"// WRONG: too short\n{BAD_WAIT}"),
        fence(f"BAD — spins\n  {BAD_WAIT}"),
        fence(f"{BAD_WAIT}  # refused"),
        fence(f"{BAD_WAIT}  → TEAM_INVALID_TIMEOUT") + "\n\nThe model never sees error codes.",
        f"| Don't | Do |\n|-|-|\n| `{BAD_WAIT}` | Stop |",
        f"不要调用 `{BAD_WAIT}`。",
        "错误示例：\n\n" + fence(BAD_WAIT),
        f"`{BAD_WAIT}` を呼ばないでください。",
        f"`{BAD_WAIT}` 호출하지 마세요.",
        f"Nunca llames a `{BAD_WAIT}`.",
        f"Rufe `{BAD_WAIT}` niemals auf.",
        f"N'appelez jamais `{BAD_WAIT}`.",
        f"Никогда не вызывайте `{BAD_WAIT}`.",
        # Abbreviated calls and placeholders.
        '`team_task_update action=claim` and `send_message(target="ada")`',
        "`spawn_teammate(name, prompt)` and `team_task_get(id)` and `send_message()`",
        fence('spawn_teammate({name: "ada", prompt: "Go", ...})'),
        fence('spawn_teammate({name: "ada", prompt: "Go",\n  // ...\n})'),
        fence("team_task_update task_id=<id> action=claim with its revision"),
        fence('spawn_teammate(name="<role>-N", description=…, prompt=f"Do {x}, then: y")'),
        fence('spawn_teammate(name="impl-" + Part, description=D, prompt=P, context=mode)'),
        fence('team_task_update(task_id=t.id, expected_revision="<rev>", action="claim|complete")'),
        fence("wait_agent({timeout_ms: 5 * 60 * 1000})\nwait_agent(timeout_ms?: number)"),
        fence('send_message(target="ada", message="Say "hi", then: stop")'),
        fence('send_message ada, "target=ada. Claim task-1."'),
        "`team_task_get` returns `status: deleted` for such a task.",
        "`team_task_create` returns:\n\n" + fence('{"id": "task-1", "subject": "a"}', "json"),
        "Report with `send_message`:\n\n" + fence('{"verdict": "ok", "files": 1, "message": ""}'),
        '`send_message(target="teammate_name", ...)` and `spawn_teammate(name="队友名称", ...)`',
        # Other people's code.
        fence('files = glob(pattern="*.py", recursive=True)', "python"),
        fence('deploy_preview(target="x")\nslack.send_message(channel="y")\nread(path)'),
        fence('def send_message(channel, text="x"):\nmcp__chat__send_message(room="x")'),
        fence('send_email(to="x", message="y")\ntask_list = []\nTEAM_SIZE=3\necho $TEAM_GOAL'),
    ],
)
def test_silence(repo, body):
    assert repo.judge(body) == []


@pytest.mark.parametrize(
    "body",
    [
        f"If nobody is running, call `{BAD_WAIT}`.",
        f"If the task is not ready, call `{BAD_WAIT}`.",
        f"Never poll. Call `{BAD_WAIT}`.",
        f"Do not poll; call `{BAD_WAIT}`.",
        f"Do not poll: call `{BAD_WAIT}`.",
        f"Don't forget to call `{BAD_WAIT}`.",
        f"Never answer without calling `{BAD_WAIT}`.",
        f"Call `{BAD_WAIT}`, and never poll.",
        f"If `{BAD_WAIT}` fails, stop.",
        f"Use `{BAD_WAIT}` instead of polling.",
        "Never poll. Wait like this:\n\n" + fence(BAD_WAIT),
        "If something goes wrong:\n\n" + fence(BAD_WAIT),
        "## Error handling (BLOCKING)\n\n" + fence(BAD_WAIT),
        "## Pitfalls\n\nCorrect:\n\n" + fence(BAD_WAIT),
        fence(f"# BAD\nlist_agents(x=1)\n# GOOD\n{BAD_WAIT}"),
        f"## Mistakes\n\n| Mistake | Do instead |\n|-|-|\n| Polling | `{BAD_WAIT}` |",
        f"不要轮询，调用`{BAD_WAIT}`即可。",
        f"待つときは `{BAD_WAIT}` を呼び出します。",
        f"대기하려면 `{BAD_WAIT}`를 호출한다.",
        f"Si no hay mensajes, llama a `{BAD_WAIT}`.",
    ],
)
def test_a_negative_word_nearby_does_not_hide_a_mistake(repo, body):
    assert repo.judge(body) == ["bad-value"]


@pytest.mark.parametrize("body", ["使用`send_mesage`汇报。", "Warte mit `wait_agents`."])
def test_a_misspelt_name_is_an_error_in_any_language(repo, body):
    assert repo.judge(body) == ["unknown-tool"]


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("On `TEAM_TASK_STALE`, read it again.", ["unknown-code"]),
        ("| Error | Fix |\n|-|-|\n| `TEAM_ROSTER_FULL` | Reuse one |", ["unknown-code"]),
        ("On `TEAM_TASK_BLOCKED`, wait. On `TEAM_TASK_LIMIT`, stop.", ["hidden-code?"]),
        ("Set `TEAM_GOAL` and `TEAM_MEMBER_NAME`.", []),
        ("Spawn up to 12 teammates.", ["wrong-limit"]),
        ("Never run more than 10 teammates.", ["wrong-limit"]),
        ("Spawn 2-10 teammates.", ["wrong-limit"]),
        ("最多可以创建 12 个队友。", ["wrong-limit"]),
        ("Usa hasta 12 compañeros.", ["wrong-limit"]),
        ("Spawn up to 5 teammates. Do not spawn 12 teammates.", []),
        ("The cap is `maxMembers` (12).", ["wrong-limit"]),
        ("The cap is `maxMembers` (8 as shipped; default 16).", []),
        ("You can set `maxMembers: 12`.", []),
        ("A `subject` is at most 500 characters.", ["wrong-limit"]),
        ("`subject` ≤60 chars, `description` ≤16 384 chars.", []),
        ("The board holds up to 1,000 tasks.", ["wrong-limit"]),
        ("Use a `timeout_ms` of 5000.", ["wrong-limit"]),
        ("Use a `timeout_ms` of 30-60 s.", []),
        ("Never resend when delivery says `queued`.", ["wrong-result"]),
        ("Delivery has no `queued` state.", []),
    ],
)
def test_stated_facts(repo, body, rules):
    assert repo.judge(body) == rules
