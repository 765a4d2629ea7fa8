"""The checks that read sentences: on several wordings, and on some that only look alike."""

import time

import pytest

SPAWN = '```\nAgent(name="kim", description="Docs", prompt="{}")\n```'
SEND = '```\nSendMessage(to="kim", message="{}")\n```'


def lines(text):
    return [line.strip().replace("¶", "\n") for line in text.strip().split("\n")]


def cases(table):
    return [(check, body) for check, text in table.items() for body in lines(text)]


WRONG_ON_CLAUDE_CODE = {
    "false-belief": """
        A task with an open blocker cannot be claimed.
        Task dependencies guarantee that the stages run in order.
        The order of tasks is enforced by `addBlockedBy`.
        Claude Code won't let anyone start a blocked task.
        有依赖的任务无法被认领。
        Claiming relies on the board, which uses file locking.
        Claims are atomic, so no work is done twice.
        When two teammates claim a task, only one of them wins.
        Teammates can edit side by side, thanks to built-in file locking.
        The lead reviews and approves each teammate's plan.
        Require plan approval for a teammate that touches the schema.
        Teammates default to Haiku.
        The board offers atomic task claiming.
        A task with a blocker is held back automatically.
        Add each step with `TaskCreate`, setting `blockedBy` to the step before.
        Teammates do not inherit the lead's model.
        An `Explore` teammate is read-only.
        Teammates inherit your conversation history.
        A message interrupts the teammate at once.
        Teammates cannot message each other.
        Teammates exit automatically when the work is done.
        You are not notified when a teammate finishes.
        There is no notification when a worker stops.
        After `TaskStop`, its tasks return to pending.
    """,
    "removed-feature": """
        Switch to delegate mode before you begin.
        In delegation mode the lead can only hand out work.
        Form the team, and then use the Agent tool with `team_name`.
        Send a broadcast when the schema changes.
        | Type | For |¶|-|-|¶| `broadcast` | News for all |
        Spawn risky teammates with `mode: "plan"`.
        Every spawn must pass `team_name`.
        Without `team_name`, you get a mere subagent.
    """,
    "missing-wake": """
        Once its blocker is done, the tester begins automatically.
        Dependent tasks start on their own.
        The pipeline auto-advances from stage to stage.
        Waiting teammates are notified when their dependencies clear.
        Tell the tester: "Wait until task 2 is unblocked."
        If your task is blocked, wait.
        Leave the rest on the board, where idle workers will take it.
    """,
    "no-clock": """
        If a teammate has not replied in 10 minutes, replace it.
        A worker that is silent for 90s is stuck.
        Check on the teammates every 5 minutes.
    """,
    "polling-loop": """
        Poll `TaskList` until all is done.
        Sleep for a while and look for messages again.
        Keep calling TaskList until the work is over.
        ```¶loop:¶  tasks = TaskList()¶  sleep(15)¶```
    """,
    "nested-spawn": "Each teammate may spawn its own teammates.\n"
    + SPAWN.format("Read the plan. Then recruit two more teammates.").replace("\n", "¶"),
    "unknown-status": """
        A task goes `pending` → `in_progress` → `review` → `completed`.
        Tasks are pending, in_progress, completed or failed.
        Task states:¶¶- `pending`: new¶- `in_progress`: taken¶- `stuck`: needs help
        Tasks:¶¶```¶fields:¶  round: 2¶  status: pending | in_progress | stale¶```
        Mark the task as `failed` with `TaskUpdate`.
    """,
    "wrong-address": """
        Send your findings to `coordinator`.
        When you are done, message "lead".
        Report to `team-lead@{team}`.
        Finish with SendMessage to Orchestrator.
    """,
    "barred-tool": """
        You may only call `TaskList` and `SendMessage`.¶¶Close each task with `TaskUpdate`.
        Your only tools are:¶¶- `Agent`¶- `SendMessage`¶¶Then call `TaskList()`.
    """,
    "team-folder": """
        The roster is in `~/.claude/teams/review/config.json`.
        Look in `$HOME/.claude/tasks/<team-name>/`.
    """,
    "text-shutdown": "At the end, tell each teammate to exit.\nAsk all teammates to shut down.\n"
    + SEND.format("Thanks. You can shut down now.").replace("\n", "¶"),
    "racing-claim": """
        Take a free task and set `owner` to your own name.
        `TaskUpdate(taskId="3", owner="<your-name>")`
        ```¶// Claim it¶TaskUpdate(taskId="3", owner="kim")¶```
    """,
    "late-summary": """
        1. Wait for every `shutdown_response`.¶2. Give the user a summary.
        Once all teammates have exited, present the results to the user.
    """,
}
RIGHT_ON_CLAUDE_CODE = """
    Task dependencies are not enforced.
    Do not assume that the board refuses a blocked task.
    Nothing in the task list prevents an early start, whatever its blockers.
    The board enforces neither owners nor blockers.
    The board enforces no order among blocked tasks.
    Never start a blocked task.
    If you cannot start a task because of a blocker, say so.
    Does the board enforce dependencies between tasks?
    Completing it clears the task's `blockedBy` and prevents a stale reminder.
    The user approves the plan before any teammate starts.
    Teammates do not inherit your conversation history.
    Teammates must not message each other.
    Delegate mode was removed.
    Pick a delegation mode in the config file.
    Teammate tool access follows the agent file.
    Call `TaskCreate` with a subject, and then `TaskUpdate` with `addBlockedBy`.
    There is no broadcast.
    On older versions, use a broadcast.
    ## Anti-patterns¶¶- Sending a broadcast for each step
    `team_name` is ignored, so do not pass it.
    A blocked task is unblocked automatically.
    An idle teammate does not start by itself when its blocker completes.
    Wait until your task is unblocked. Whoever unblocks a task messages its owner.
    The test command has a timeout of 60s for each worker.
    If a teammate is silent for 5 minutes, ask it. Set a timer with `ScheduleWakeup`.
    Do not poll `TaskList`.
    Poll the deployment until it is healthy.
    Teammates cannot spawn their own teammates.
    The lead spawns more teammates when the board grows.
    Tasks go from `pending` to `in_progress`, then `completed`.
    A task is pending, in_progress or completed, and has an owner.
    In `state.json`, a task is pending, in_progress, completed or failed.
    Report to `team-lead`.
    Report to the orchestrator.
    Send the log to `ops@example.org`.
    Use only `TaskList` and `SendMessage` while the tests run.¶¶Then call `TaskGet(taskId="1")`.
    Use only `TaskList` and `SendMessage`.¶¶Never use `TaskUpdate`.
    The roster is in `~/.claude/teams/session-1a2b3c4d/config.json`.
    Keep notes in `.claude/tasks/notes.md`.
    Tell each teammate to exit, with a `shutdown_request`.
    Assign it: `TaskUpdate(taskId="3", owner="kim")`
    1. Give the user a summary.¶2. Wait for every `shutdown_response`.
    Treat a blocked task as not claimable, though the board does not lock it.
    | Need | If absent |¶|-|-|¶| Broadcast | Fall back to single messages |
    Spawns join the implicit team, whose roster is `~/.claude/teams/<name>/config.json`.
    Tasks:¶¶```¶metadata:¶  round: 2¶  status: pending | in_progress | stale¶```
"""
WRONG_ON_DSH = {
    "false-belief": """
        Writes outside a task's write scope are refused.
        Completing a task releases its ownership.
        Reassigning a task wakes the new owner.
        A reopened task keeps its owner.
        Only the Lead can create tasks.
        Spawn the routine workers on a cheaper model.
        `interrupt_agent` frees the member's tasks.
        `send_message` does not wake a member.
    """,
    "missing-wake": "The verifier starts by itself when its blockers complete.",
    "no-clock": "Replace a worker that sends no report for 20 minutes.",
    "wrong-address": 'Report to "team-lead".',
}
RIGHT_ON_DSH = """
    A write scope does not lock a file.
    An absolute write scope is refused.
    A blocked task cannot be claimed.
    Reassigning does not wake the new owner.
    Replace a worker that sends no report for 20 minutes of `wait_agent`.
    Report to "lead".
"""


@pytest.mark.parametrize(("check", "body"), cases(WRONG_ON_CLAUDE_CODE))
def test_a_mistake_in_words_is_a_warning_on_claude_code(repo, check, body):
    assert set(repo.judge(body, host="claude-code")) == {f"{check}?"}


@pytest.mark.parametrize(("check", "body"), cases(WRONG_ON_DSH))
def test_a_mistake_in_words_is_a_warning_on_dsh(repo, check, body):
    assert repo.judge(body) == [f"{check}?"]


@pytest.mark.parametrize("body", lines(RIGHT_ON_CLAUDE_CODE))
def test_a_sentence_that_only_looks_alike_passes_on_claude_code(repo, body):
    assert repo.judge(body, host="claude-code") == []


@pytest.mark.parametrize("body", lines(RIGHT_ON_DSH))
def test_a_sentence_that_only_looks_alike_passes_on_dsh(repo, body):
    assert repo.judge(body) == []


def test_a_feature_is_no_mistake_on_a_version_that_has_it(repo):
    body = "Enter delegate mode. Send a broadcast. Read `~/.claude/teams/docs/config.json`."
    assert repo.judge(body, host="claude-code", hosts=["claude-code@2.1.100"]) == []


def test_a_finding_points_at_its_own_line_of_a_wrapped_sentence(repo):
    repo.skill("Before you **begin**,\nswitch to\n`delegate mode`.", host="claude-code")
    assert [finding.line for finding in repo.findings()] == [9]


@pytest.mark.parametrize(
    ("prompt", "rules"),
    [
        ("Once ada has finished, proofread it.", ["missing-wake?"]),
        ("Wait for task 2 to complete, and proofread it.", ["missing-wake?"]),
        ("Once ada has finished, she will message you.", []),
        ("Once the build has finished, proofread it.", []),
    ],
)
def test_a_prompt_that_waits_for_a_peer_needs_a_message(repo, prompt, rules):
    peer = SPAWN.replace("kim", "ada").format("Write the guide.")
    assert repo.judge(f"{peer}\n{SPAWN.format(prompt)}", host="claude-code") == rules


def test_a_board_that_is_used_only_in_words_needs_its_flag_too(repo):
    text = "---\ndescription: Leads.\n---\nTeammates take work from the shared task list.\n"
    repo.write(".claude/skills/lead/SKILL.md", text)
    assert repo.rules() == ["board-flag?"]


def test_asking_to_shut_down_is_short_for_a_request_that_the_project_teaches(repo):
    where = {"host": "claude-code", "folder": ".claude/skills"}
    repo.skill("Ask all teammates to shut down.", **where)
    assert repo.rules() == ["text-shutdown?"]
    repo.skill("End each teammate with a `shutdown_request`.", name="ending", **where)
    assert repo.rules() == []


def test_the_board_flag_is_asked_for_once_until_something_names_it(repo):
    for name in ("first", "second"):
        text = "---\ndescription: Leads.\n---\nEach teammate uses `TaskList` and `SendMessage`.\n"
        repo.write(f".claude/skills/{name}/SKILL.md", text)
    assert repo.rules() == ["board-flag?"]
    assert repo.rules(hosts=["claude-code@2.1.177"]) == []
    repo.write(".claude/settings.json", '{"env": {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}}')
    assert repo.rules() == []


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        (
            "Never use `TeamCreate` elsewhere.\n\n| Step | Tool |\n|-|-|\n| Form | `TeamCreate` |",
            "?",
        ),
        ("`TeamCreate` was removed.\n\n| Step | Tool |\n|-|-|\n| Form | `TeamCreate` |", None),
        ("1. Form a team through TeamCreate.", ""),
        ("Clean up the team with `TeamDelete`.", ""),
        ("1. Teams are formed with `TeamCreate`.", "?"),
        ("`TeamCreate` with a short name.", ""),
        ("TeamCreate with a name is common.", "?"),
        ("1. **Finish** — `TeamDelete` once all have left", ""),
        ("1. **Background** — `TeamDelete` empties the roster", "?"),
        ("Steps: TeamCreate → spawn → collect", ""),
        ("Renames: TeamCreate → nothing", "?"),
        ("Old flow: TeamCreate → spawn → collect", "?"),
        ("1. `TeamCreate` once formed teams", "?"),
        ("What an early release did:\n\n```\n1. TeamCreate\n```", "?"),
        ("```\n1. Collect the reports\n2. TeamDelete to finish\n```", ""),
        ("Call the `Teammate` tool to form the team.", ""),
    ],
)
def test_a_mention_of_a_removed_tool_is_judged_by_its_own_sentence(repo, body, rules):
    assert repo.judge(body, host="claude-code") == (
        [] if rules is None else [f"removed-tool{rules}"]
    )


@pytest.mark.parametrize(
    "body",
    lines("""
        Add each task with `TaskCreate`, passing:¶¶- `subject`: "Docs"¶- `owner`: "kim"
        Use the TaskCreate tool with:¶¶- `subject` set to "Docs"¶- `owner` set to "kim"
        ```¶Use TaskCreate tool with:¶- subject: "Docs"¶- owner: "kim"¶```
        ```¶TaskCreate tool with:¶  subject: "Docs"¶  owner: "kim"¶```
        Call TaskCreate with subject: "Docs", owner: "kim".
        ```¶TaskCreate: subject="Docs", description="All", owner="kim"¶```
        ```¶TaskCreate: { subject: "Docs", description: "All", owner: "kim" }¶```
    """),
)
def test_arguments_in_a_list_or_a_sentence_are_read_as_a_call(repo, body):
    assert repo.judge(body, host="claude-code") == ["dropped-argument"]


@pytest.mark.parametrize(
    "word", ["blocked task wait ", "in_progress, ", "send to `a", "only use ", " "]
)
def test_a_long_line_takes_no_more_than_linear_time(repo, word):
    def seconds(repeats):
        start = time.process_time()
        repo.judge(f"teammate poll owner {word * repeats}.", host="claude-code")
        return time.process_time() - start

    seconds(10)  # compiles the patterns
    assert seconds(8000) < 25 * seconds(1000) + 0.1
