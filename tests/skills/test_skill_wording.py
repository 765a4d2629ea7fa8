# ruff: noqa: RUF001
"""Which calls a skill means, and the checks that only Claude Code has."""

import cProfile
import pstats

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

BAD = "`wait_agent(timeout_ms=5)`"
FENCED = "\n\n```\nwait_agent(timeout_ms=5)\n```"
OLD = {"host": "claude-code", "hosts": ["claude-code@2.1.177"]}


@pytest.mark.parametrize(
    "body",
    [
        f"Do not finish without {BAD}.",
        f"Never skip {BAD}.",
        f"Nicht ohne {BAD} antworten.",
        f"不要跳过 {BAD}。",
        f"To avoid polling, call {BAD}.",
        f"메시지가 없으면 {BAD} 를 호출합니다.",
        f"폴링하지 말고 기다립니다:{FENCED}",
        f"Do this:\n\n{BAD}",
        f"Never poll.\n\n{BAD}",
        f"## Testing older versions{FENCED}",
        f"Before releasing v2.0, wait:{FENCED}",
        f"Have the planner write pseudocode. Then wait:{FENCED}",
        f"Use a long timeout instead of a short one, like this:{FENCED}",
        f"{BAD} fails if nobody runs.",
        f"{BAD} is not slow.",
        "```\nwait_agent with timeout_ms=5\n```",
    ],
)
def test_a_call_near_a_negative_word_can_still_be_meant(repo, body):
    assert repo.judge(body) == ["bad-value"]


@pytest.mark.parametrize(
    "body",
    [
        f"Do not do this:\n\n{BAD}",
        f"**Wrong:**\n\n> {BAD}",
        f"错误示例：\n\n{BAD}",
        f"Finish without {BAD}.",
        f"Calls to avoid: {BAD}",
        f"To avoid: {BAD}",
        f"## Migrating from older versions{FENCED}",
        f"Teammates should NOT:\n\n- Run {BAD}",
        f"Bad prompt:{FENCED}",
        f"{BAD} is not allowed.",
        f"{BAD} 를 쓰지 말고 기다립니다.",
        "Read list_agents with status=idle in mind.",
    ],
)
def test_a_disowned_call_is_not_judged(repo, body):
    assert repo.judge(body) == []


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ('`Edit({path: "a", old_string: "b", new_string: "c"})`', ["unknown-argument"]),
        ('`Bash(cmd="ls")`', ["unknown-argument"]),
        ('```\nGrep(pattern="a", context=3)\nWrite(file_path="a")\n```', []),
        ("Allow `Read(./src/**)` and `Bash(git:*)`.", []),
        ('`Write` this:\n\n```json\n{"path": "a", "content": "b"}\n```', []),
        ('```python\nRead(path="a")\n```', []),
    ],
)
def test_a_file_tool_is_held_only_to_the_names_of_its_arguments(repo, body, rules):
    assert repo.judge(body, host="claude-code") == rules


def test_text_needs_a_summary_on_the_older_claude_code(repo):
    text = '`SendMessage({to: "ada", message: "Go"})`'
    assert repo.judge(text, **OLD) == ["missing-argument?"]
    assert repo.judge(text, host="claude-code") == []
    assert repo.judge('`SendMessage({to: "ada", message: "Go", ...})`', **OLD) == []
    assert repo.judge('`SendMessage({to: "a", message: {type: "shutdown_request"}})`', **OLD) == []


@pytest.mark.parametrize(
    ("more", "rules"),
    [
        ('name="ada", prompt="Go."', ["role-mismatch?"]),
        ('name="ada", prompt="Load the skill house-style."', []),
        ('prompt="Go."', []),
    ],
)
def test_a_teammate_does_not_get_the_skills_of_its_agent_file(repo, more, rules):
    front = "name: coder\ndescription: Use for: code\nskills: [house-style]"
    repo.write(".claude/agents/coder.md", f"---\n{front}\n---\n")
    repo.skill(name="house-style", host="claude-code")
    body = f'`Agent(subagent_type="coder", description="Codes.", {more})`'
    assert repo.judge(body, host="claude-code") == rules


def test_an_escaped_quote_opens_no_string(repo):
    body = '```\nsend_message(message=a\\"b, target="ada", urgent="yes")\n```'
    assert repo.judge(body) == ["dropped-argument?"]


def test_a_removed_tool_is_reported_once_a_line(repo):
    body = "| Tool | Example |\n|-|-|\n| TeamDelete | `TeamDelete()` |"
    assert repo.judge(body, host="claude-code") == ["removed-tool"]


def test_a_skill_linked_from_outside_does_not_pass_in_silence(repo, tmp_path):
    (outside := tmp_path / "elsewhere").mkdir()
    (outside / "SKILL.md").write_text(BAD)
    repo.skill()
    (repo.root / "skills/linked").symlink_to(outside)
    (repo.root / "data").symlink_to(outside)
    assert repo.rules() == ["unreadable-file"]


PIECES = [
    *"(){}[]<\"'`\\|,:=#\n ",
    *("\n```\n", "\n\n", "\n> ", "\n- ", "...", "<!--", "never ", " with ", "message="),
    *("send_message", "send_message(", "spawn_teammate({prompt: ", "team_task_create "),
]


@settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), min_size=3, max_size=10))
def test_the_work_grows_no_faster_than_the_text(repo, pieces):
    """Work is counted in function calls, which unlike time are the same on every run."""

    def work(copies):
        repo.skill("".join(pieces) * copies)
        with cProfile.Profile() as profile:
            repo.results(hosts=["dsh"])
        return pstats.Stats(profile).total_calls

    work(1)  # fills the caches
    assert work(480) < 5 * work(120)
