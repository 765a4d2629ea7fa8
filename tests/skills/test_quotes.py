# ruff: noqa: RUF001
"""Which edits leave a quote in force, and what is said of one that is not."""

import cProfile
import pstats
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_agentteams.skills.files.markdown import Page
from pytest_agentteams.skills.quotes.finder import QuoteFinder
from pytest_agentteams.skills.quotes.steps import compare

QUOTE = "re-read the owner's task"
RULE = "Re-read the owner's task"


def finder(*texts):
    return QuoteFinder({f"{n}.md": Page(Path(f"{n}.md"), text) for n, text in enumerate(texts)})


@pytest.mark.parametrize(
    "text",
    [
        "**REREAD** the\nowner’s `task`!",
        "Re-read, with care, the owner's [current task](board/tasks.md).",
        "Re-read:\n\n- the owner's task",
        f"---\ndescription: {RULE}\n---\n",
        f"## {RULE}",
        f"```js\n// Never guess\n// {RULE}\n```",
        f"## Common mistakes\n\n| Mistake | Fix |\n|-|-|\n| Guessing | {RULE} |",
        f"## Anti-patterns\n\n- Guessing at a revision. {RULE}.",
        f"## Anti-patterns\n\n- **Guessing**: When a write is refused, {QUOTE}.",
        f"**Forbidden:** long summaries. {RULE}.",
        f"```\n**Forbidden:** long summaries. {RULE}.\n```",
        f'```js\nAgent({{prompt: "Wait.\\n{RULE}."}})\n```',
        f"Never guess. {RULE}. Do not hurry.",
        f"Don't guess; {RULE}.",
        f"Do not guess, {RULE}.",
        f"If the write does not go through, {RULE}.",
        f"To avoid a refusal, {RULE}, the plan, or both.",
        f"Do not forget to {RULE}.",
        f"Never write until you {RULE}.",
        f"The lead (never a worker) must {RULE}.",
        f"You must not only {RULE}, but also check it.",
        f"Never guess.\n\n- {RULE}",
        f"Never skip these:\n\n- {RULE}",
        f"FAIL: {RULE}",
        f"~~Never~~ {RULE}",
        f"Never {RULE} twice.\n\n{RULE} once.",
        f"## Don'ts\n\n- Guess\n\n## Next\n\n{RULE}",
    ],
)
def test_a_quote_outlasts_what_does_not_govern_it(text):
    assert finder(text).find(QUOTE).why == "holds"


def test_what_a_prohibition_keeps_within_is_not_forbidden():
    assert finder("Never write outside the task's scopes.").find("task's scopes").holds


@pytest.mark.parametrize(("number", "holds"), [("3", True), ("Three", True), ("30", False)])
def test_a_number_is_the_same_word_in_digits(number, holds):
    assert finder(f"Stop after {number} failures.").find("after three failures").holds == holds


@pytest.mark.parametrize(
    ("text", "by"),
    [
        (f"Do **not** {RULE}.", "Do **not"),
        (f"You shouldn’t ever\n{RULE}.", "shouldn’t"),
        (f"There is no need to {RULE}.", "no need"),
        (f"Never poll, guess, or {RULE}.", "Never"),
        (f"Do not, whatever happens, {RULE}.", "Do not"),
        (f"It is forbidden to {RULE}.", "forbidden to"),
        ("Re-read none of the owner's task.", "none of"),
        (f"Never do this: when refused, {RULE}.", "Never do this:"),
        (f"Never do these:\n\n- Guess\n- {RULE}", "Never do these:"),
        (f"Skip the steps below:\n\n1. First:\n   - {RULE}", "Skip the steps below:"),
        (f"```\nYou must not:\n- guess\n- {RULE}\n```", "You must not:"),
        (f"# Lead\n\n## Anti-patterns\n\n### Writes\n\n{RULE}", "Anti-patterns"),
        (f"## Anti-patterns\n\n- When a write is refused, {QUOTE}.", "Anti-patterns"),
        (f"Wrong: skip the plan. {RULE}.", "Wrong:"),
        (f"| Do | Don't |\n|-|-|\n| Write | {RULE} |", "Don't"),
        (f"{RULE} each time (do not do this).", "do not do this)"),
        (f"To {RULE} is no longer required.", "is no longer required"),
        (f"Never {RULE}.\n\nRe-read all of the owner's old task.", "Never"),
    ],
)
def test_a_quote_is_ruled_out_by_what_governs_it(text, by):
    found = finder(text).find(QUOTE)
    assert (found.status, found.forbidden_by) == ("forbidden", by)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Be kind.", "cut"),
        ("", "cut"),
        (f"Then <!-- {RULE} --> write.", "commented out"),
        (f"<!--\n\n{RULE}", "commented out"),
        (f"```\n<!-- {RULE} -->\n```", "commented out"),
        (f"~~{RULE}~~", "struck through"),
        ("Re-read the ~~owner's~~ task", "struck through"),
        ("Re-read the plan. Open the owner's task.", "reworded"),
        ("Re-read the owner's tasks.", "reworded"),
    ],
)
def test_words_that_are_gone_do_not_hold(text, status):
    assert finder(text).find(QUOTE).status == status


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("Never edit a shared file.", True),
        ("Don’t edit a shared file.", True),
        ("## Anti-patterns\n\nNever edit a shared file.", True),
        ("Do not:\n\n- shout\n- edit a shared file", True),
        ("Always edit a shared file.", False),
        ("Never shout. Edit a shared file.", False),
    ],
)
def test_a_prohibition_is_cited_with_its_negation(text, holds):
    assert finder(text).find("Never edit a shared file").holds == holds


def test_chinese_has_a_word_to_a_letter():
    assert finder("如果不通过，就先重新\n读取任务。").find("重新读取任务").holds
    assert finder("不要重新读取任务。").find("重新读取任务").forbidden_by == "不要"


def test_a_rewording_has_its_place_and_a_diff():
    found = finder("Be kind.", "# Work\n\nFirst reload the\nowner's task.").find(
        "first read the owner's task"
    )
    assert (found.file, found.lines) == ("1.md", range(3, 5))
    assert found.diff == "First [-read-] {+reload+} the owner's task"


@pytest.mark.parametrize(
    "form",
    [
        "1. {}\n1. {}",
        "1. Start\n   - {}\n2. End\n\n   {}",
        "## Step 1: Start\n\n{}\n\n## Step 2: End\n\n### Details\n\n{}",
        "## Phase 2\n\n{1}\n\n## Phase 1.5\n\n{0}",
        "### 1. Start\n\n1. Wait\n2. {}\n\n### 2. End\n\n1. {}",
        "**Step 1: Start**\n\n{}\n\n**Step 2: End**\n\n```\n{}\n```",
        "```\n1. {}\n   more\n2. {}\n```",
        "```\n// 1. {}\nwork()\n\n// 2. {}\n```",
        "In order: 1. {}. 2. {}. That is all.",
    ],
)
def test_steps_of_one_sequence_have_an_order(form):
    for order, expected in ((("Review it", "Merge it"), -1), (("Merge it", "Review it"), 1)):
        quotes = finder(form.format(*order))
        assert compare(quotes.find("review it").steps, quotes.find("merge it").steps) == expected


@pytest.mark.parametrize(
    "text",
    [
        "- Review it\n- Merge it",
        "1. Review it, then merge it",
        "1. Review it\n\nLater:\n\n1. Wait\n2. Merge it",
        "## A\n\n### Step 1\n\nReview it\n\n## B\n\n### Step 2\n\nMerge it",
        "First: 1. Review it. 2. Wait. Merge it when you like.",
    ],
)
def test_other_passages_have_none(text):
    quotes = finder(text)
    assert compare(quotes.find("review it").steps, quotes.find("merge it").steps) == 0


def test_a_step_keeps_its_quote_under_another_number():
    assert finder("**Step 3: Ask each teammate**").find("Step 2: Ask each teammate").holds
    assert finder("4. Ask each teammate").find("1. Ask each teammate").holds


def test_passages_are_listed_and_cited():
    quotes = finder("# Work\n\nWake the\nteammate.\n\n- Use tabs.\n\n<!-- a task -->")
    assert [(each.place, each.speaks_of_team) for each in quotes.passages] == [
        ("0.md:3", True),
        ("0.md:6", False),
    ]
    assert quotes.lines_of([quotes.find("teammate")]) == {"0.md": {3, 4}}


PIECES = st.sampled_from(
    [*"`|#-*(:.,\n ", "~~", "<!--", "-->", "```\n", "1. ", "not ", "task ", "Step 2", "不", "\n\n"]
)
TEXTS = st.lists(PIECES, max_size=25).map("".join)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(TEXTS, TEXTS)
def test_any_quote_in_any_text_has_an_answer(text, quote):
    found = finder(text).find(quote)
    assert (found.status == "cut") == (not found.file)
    assert 1 <= found.line <= text.count("\n") + 1
    assert isinstance(found.diff, str)


def test_work_grows_with_the_text_and_no_faster():
    def calls(size):
        with cProfile.Profile() as profile:
            finder("Never claim the task. " * size).find("claim the task")
        return pstats.Stats(profile).total_calls

    assert calls(800) < 5 * calls(200)
