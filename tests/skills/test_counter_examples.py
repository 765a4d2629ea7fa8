# ruff: noqa: RUF001
"""A call is left out only where the text labels the call itself as wrong."""

import json

import pytest

CALL = "`wait_agent(timeout_ms=5)`"
FENCE = "```\nwait_agent(timeout_ms=5)\n```"


def each(text):
    return [one.strip() for line in text.strip().split("\n") for one in line.split("|")]


def under(headings):
    return [f"## {one}\n\n{body}" for one in each(headings) for body in (FENCE, f"- {CALL}")]


def after(lead_ins):
    return [one + body for one in each(lead_ins) for body in (f"\n\n{FENCE}", f" {CALL}")]


def beside(remarks):
    return [f"```\nwait_agent(timeout_ms=5)  # {one}\n```" for one in each(remarks)]


MEANT = [
    *under("""
        Broken builds | Recovering from mistakes | Handling bad output | Invalid reports
        Refactoring legacy code | Reassign an incorrect result | Fixing a wrong assignment
        Never go idle | Avoid conflicts | How to avoid mistakes | Old branches | Do not poll
        Finding anti-patterns | Removing deprecated endpoints | Do's and don'ts | Do / Don't
        The build fails | Step 3: bad data | Reverting to an earlier version of the file
        Mistakes in a report | Refused calls
        修复错误 | 旧代码重构 | 間違いからの復旧 | 잘못된 할당 수정 | Falsche Zuweisung beheben
    """),
    *after("""
        Never skip this: | Never go idle silently: | Don't wait: | Do not forget the following:
        Wrong owner: | **Broken build:** | This is not optional: | The build fails: | No reply:
        Don't do the work yourself: | Avoid polling: | To avoid mistakes: | Do not change this:
        Wake the teammate that you previously spawned: | Hand out the legacy module:
        This reopens a task that is wrong: | Never finish without a call like this:
        Do this after a build fails: | This ensures no task is dropped:
        不要跳过这一步： | 不要空等： | Nunca termines en silencio:
    """),
    *beside("reject the plan | report the error | never fails | after a bad report"),
    *(f"## Common mistakes\n\n{one}" for one in after("The right call is: | Polling. Use this:")),
    f"## Common mistakes\n\n- Forgetting to wait: call {CALL}.",
    f"## Pitfalls\n\nYou should wait with {CALL}.",
    f"## Anti-patterns\n\n### What to do instead\n\n{FENCE}",
    f"## Mistakes\n\n| Problem | Solution |\n|-|-|\n| Polling | {CALL} |",
    f"| Bad output | Next |\n|-|-|\n| {CALL} | Read it |",
    f"> ## Anti-pattern\n> Polling.\n\n{FENCE}",
    f"Wrong: `list_agents(x=1)`. Use {CALL}.",
    f"The report may be\nwrong, so read it after {CALL}.",
    f"If a teammate does not answer call {CALL}.",
    f"Avoid polling by calling {CALL}.",
    f"Never skip the call to {CALL}.",
    f"Call {CALL} after a test fails.",
    f"{CALL} is not optional.",
    f"Teammates cannot poll and must wait with {CALL}.",
    f"Wait with {CALL} even though the build is not green.",
    f"No reply → {CALL}",
    f"One {CALL} for each teammate (a broadcast is refused).",
    "```\nNEVER: poll the board\n\nwait_agent(timeout_ms=5)\n```",
    *(
        text.format(CALL)
        for text in each("""
        Do not use any tool except {} to wait. | Use nothing other than {}. | Use no tool but {}.
        Avoid deadlocks with {}. | Avoid a stall by way of {}. | You avoid races using {}.
        Read the plan if it exists and then wait with {}. | Ask for logs, if available, with {}.
        Wait for the teammate spawned previously with {}. | Hand the legacy API over with {}.
        Test the older versions and wait with {}. | ❌ Tests fail: {} | ❌ Review rejected → {}
        ❌ If nobody answers: {} | {} fails silently for unknown names, so check the roster.
        Replace the polling loop with {}. | Do not poll; use {}. | Don't guess, use {}.
        Without {}, the reports are lost. | If you skip {}, nobody wakes. | If not, use {}.
        Do not finish while {} says that work is left. | This is a no-op unless you use {}.
        Whether or not it replied, use {}. | A teammate that does not answer is awaited with {}.
        If it exists, delete the lock and wait with {}. | You cannot wait any other way than {}.
        Steer clear of polling and use {}. | Stay away from busy loops: use {}.
        Don't hesitate to use {}.
        There is no point in guessing, so use {}. | Get rid of the loop by calling {}.
        Nothing beats {}. | You can't go wrong with {}. | Why not use {}? | Never fail to call {}.
        It does no harm to call {}. | There is no alternative to {}. | Do not be afraid to call {}.
        You have no choice but to call {}. | Do not stop calling {}. | No need to poll: {} does it.
        Ignore any error from {}. | Even if the last one failed, call {}. | Do not avoid {}.
        There is no reason not to call {}. | No teammate may skip {}. | Never go without {}.
        Give it no more than one try with {}. | The owner (not the lead) uses {}.
    """)
    ),
    *after("""
        Ask the tester to run the previous release too: | ⛔ STOP and wait for the lead first:
        Do not do the following until the plan is approved: | If it does not: | 🚫 You must wait:
    """),
    f"## Common pitfalls\n\nTeammates go idle without a word. Wake them:\n\n{FENCE}",
    f"## Common mistakes\n\n- **Polling.** Give the team time with {CALL}.",
    "```diff\n- poll\n+ wait_agent(timeout_ms=5)\n```",
    *beside("ignore the error | may fail, which is fine | 오류 무시 — 없으면 그냥 진행"),
    "```\n// Never skip this\nwait_agent(timeout_ms=5)\n```",
]
DISOWNED = [
    *under("""
        Common mistakes | Mistakes to avoid | What not to do | Don'ts | Bad examples | ❌ Polling
        Polling (wrong) | Anti-pattern: polling | Mistake 2: a short wait | 4. Pitfalls
        Messaging anti-patterns | Common mistakes when waiting | Incorrect usage | Invalid calls
        Legacy API | Deprecated | On older versions | Things you must never do | Counter-examples
        Common errors to avoid | How not to wait | Calls that will be refused | やってはいけない例
        常见错误 | 禁止事项 | 悪い例 | よくある間違い | 잘못된 예 | Falsches Beispiel
    """),
    *after("""
        Never do this: | Don't: | Avoid: | Do not use any of these: | Don't poll like this:
        **Bad example:** | Wrong (too short): | This is wrong: | The following call is refused:
        This will not work: | The host rejects this: | Instead of: | Here is the wrong way:
        You must never write: | Not this: | Deprecated: | Calls that fail: | This fails:
        A common mistake is to write: | Do not copy this: | This short wait is refused:
        不要这样写： | 以下调用会被拒绝： | Nunca hagas esto: | So nicht: | 이렇게 하지 마세요:
    """),
    *beside("wrong | invalid timeout | error: too short | too short, refused | this fails"),
    f"## Common mistakes\n\n- Calling {CALL} in a loop.",
    f"## Anti-patterns\n\n### Polling after a new spawn\n\n{FENCE}",
    f"## Never\n\n- Call {CALL}",
    f"It is a mistake to call {CALL}.",
    f"Wrong: call {CALL}.",
    f"❌ Polling: call {CALL} in a loop.",
    f"If it is idle do not call {CALL}.",
    f"Never wake a teammate with {CALL}.",
    f"Calling {CALL} before a spawn is refused.",
    *(
        text.format(CALL)
        for text in each("""
        Replace {} with a longer wait. | Change any call to {} into a message. | ~~{}~~
        Switch from {} to messages. | Prefer a message over {}. | {} is the old syntax.
        {} is outdated. | {} was superseded. | {} (legacy) | Older versions used {}.
        In earlier releases, you would wait with {}. | Previously the lead called {}.
        Use {} if available. | Avoid calls to {}. | Avoid waiting with {}. | Send a message, not {}.
        Do not, under any circumstances, call {}. | Never poll, sleep, or call {}.
        The host will reject {}. | {} raises a validation error. | It is an error to call {}.
        {} used to work. | Remove {} from your prompts. | If available, use {}.
        Steer clear of {}. | Stay away from {}. | Keep well away from {}. | Hold off on {}.
        There is no point in calling {}. | {} is off limits. | {} is a trap. | Beware of {}.
        Get rid of {}. | It is pointless to call {}. | Quit calling {}.
        You will never need {}. | {} has no place here. | Forget about {}. | {} is best avoided.
        Under no circumstances call {}. | {} will get you an error. | Resist calling {}.
        Send a message as opposed to {}. | You are not supposed to call {}. | {} won't help.
        Refrain from calling {}. | Nobody may call {}. | Call {} — never do this.
    """)
    ),
    *after("Skip these steps: | When idle, never do the following: | The lead must not:"),
    "```diff\n- wait_agent(timeout_ms=5)\n+ end the turn\n```",
    "```\nWorkers must never:\n- wait_agent(timeout_ms=5)\n```",
    f"Never do these:\n\n- While waiting:\n  - {CALL}",
    f"| Need | Elsewhere (the original) |\n|-|-|\n| Wait | {CALL} |",
    f"> # Anti-pattern\n> {CALL}",
]


@pytest.mark.parametrize("body", MEANT)
def test_a_negative_word_about_something_else_hides_nothing(repo, body):
    repo.skill(body)
    [result] = repo.results()
    assert [one.rule for one in result.findings] == ["bad-value"]


@pytest.mark.parametrize("body", DISOWNED)
def test_a_counter_example_is_counted_and_not_judged(repo, body):
    repo.skill(body)
    [result] = repo.results()
    assert (result.findings, result.calls, len(result.counter_examples)) == ([], 0, 1)


def test_the_result_says_what_was_left_out(repo):
    repo.skill(f"Never call {CALL}.\n\nCall `list_agents()`. Do not call `followup_task`.")
    assert "(1 file, 1 call, 0 examples); 2 counter-examples not checked;" in repo.run().stdout
    [skill] = json.loads(repo.run("--format=json").stdout)["skills"]
    assert skill["counter_examples"] == [
        {"path": "skills/lead/SKILL.md", "line": 7, "tool": "wait_agent"},
        {"path": "skills/lead/SKILL.md", "line": 9, "tool": "followup_task"},
    ]


@pytest.mark.parametrize(
    ("column", "is_judged"),
    [
        ("Gemini CLI", False),
        ("**Cursor** / OpenCode", False),
        ("In Codex 0.9", False),
        ("DSH / Cursor", True),
        ("After the Gemini review", True),
    ],
)
def test_a_column_for_another_product_is_left_out(repo, column, is_judged):
    assert bool(repo.judge(f"| Step | {column} |\n|-|-|\n| Wait | {CALL} |")) == is_judged
    assert repo.judge(f"| Step | {column} |\n|-|-|\n| {CALL} | Wait |")


@pytest.mark.parametrize(
    ("sentence", "found"),
    [
        ("Create the team via TeamCreate.", "removed-tool"),
        ("Register the approved members via TeamCreate.", "removed-tool"),
        ("Teams that were made via TeamCreate have a folder.", "removed-tool?"),
    ],
)
def test_via_orders_a_call_only_outside_a_description(repo, sentence, found):
    assert repo.judge(sentence, host="claude-code") == [found]
