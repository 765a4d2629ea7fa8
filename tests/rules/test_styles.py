import pytest

from pytest_agentteams import events as ev
from pytest_agentteams.rules import general_rules
from pytest_agentteams.rules.judge import Judge

LOG = "temp/discussions/cache.md"
ENTRY = "### [Ada] - Round {} - 10:00:05\n\nThe keys collide.\n\n---\n"
ANCHOR = "## Consensus\n"
OPENED = ev.FileWritten("lead", LOG, created=True, old="", new=f"# Discussion Log\n{ANCHOR}")
CLOSED = ev.FileWritten("lead", LOG, whole=False, old=ANCHOR, new=f"{ANCHOR}\nHash it all.\n")


def fired(style, *events):
    rules = [rule for rule in general_rules().values() if rule.style == style]
    findings = Judge(rules, styles=[style])([*events, ev.TurnEnded("lead")], at_rest=True).findings
    return [finding.rule for finding in findings]


def spawn(name, prompt="Help.", **more):
    return ev.Spawned("lead", name, prompt, **more)


def edit(by, old, new):
    return ev.FileWritten(by, LOG, whole=False, old=old, new=new)


def task(number, owner, status="in_progress", blockers=()):
    return ev.TaskChanged(owner, None, ev.Task(number, "Item", ev.Status(status), owner, blockers))


@pytest.mark.parametrize(
    ("others", "missing"),
    [
        ([], 2),
        ([spawn("a", agent_type="Explore")], 1),
        ([spawn("a", agent_type="Explore"), spawn("b", description="Fix the review comments")], 1),
        ([spawn("scout"), spawn("b", description="Review the change")], 0),
        ([spawn("explorer"), spawn("b", agent_type="code-reviewer")], 0),
    ],
)
def test_roles_are_needed_only_where_files_change(others, missing):
    team = [spawn("backend"), *others]
    assert fired("hub-and-spoke", *team) == []
    write = ev.FileWritten("backend", "a.py")
    assert fired("hub-and-spoke", *team, write) == ["missing-role"] * missing


def test_a_team_may_grow_past_six_in_phases():
    six = [spawn(f"m{number}") for number in range(6)]
    assert fired("hub-and-spoke", *six, spawn("late")) == ["oversized-team"]
    assert fired("hub-and-spoke", *six, ev.Left("m0"), spawn("late")) == []


@pytest.mark.parametrize(
    ("lead", "name", "model", "fits"),
    [
        ("claude-opus-4-8", "explorer", "claude-haiku-5-5", True),
        ("", "copywriter", "haiku", True),
        ("", "explorer", "deepseek-v4-flash", True),
        ("", "explorer", "sonnet", False),
        ("", "reviewer", "haiku", False),
        ("", "backend", "opus", False),
        ("sonnet", "backend", "sonnet", False),
    ],
)
def test_model_tiers(lead, name, model, fits):
    events = ev.TeamDeclared("lead", model=lead), spawn(name, model=model)
    assert fired("hub-and-spoke", *events) == ([] if fits else ["model-tier"])


@pytest.mark.parametrize(
    ("work", "is_early"),
    [
        (task("1", "backend"), True),
        (task("1", "backend", "completed"), False),
        (task("1", "backend", "pending", blockers=("2",)), False),
    ],
)
def test_the_reviewer_goes_last_on_a_board(work, is_early):
    events = spawn("backend"), spawn("reviewer"), work, task("2", "reviewer")
    assert ("early-review" in fired("hub-and-spoke", *events)) == is_early


@pytest.mark.parametrize("is_a_fix", [True, False])
def test_the_reviewer_goes_last_without_a_board(is_a_fix):
    start = [spawn("backend"), spawn("reviewer"), ev.TurnStarted("backend")]
    pause = [ev.TurnEnded("backend"), ev.TurnStarted("backend")] if is_a_fix else []
    events = *start, ev.FileRead("reviewer", "a.py"), *pause, ev.FileWritten("backend", "a.py")
    assert ("early-review" in fired("hub-and-spoke", *events)) != is_a_fix


@pytest.mark.parametrize(
    ("events", "is_late"),
    [
        ([spawn("explorer"), OPENED, spawn("ada", agent_type="Explore")], False),
        ([spawn("ada"), ev.FileRead("ada", LOG)], False),
        ([ev.CommandRan("lead", "sh start.sh", opaque=True), spawn("ada")], False),
        ([spawn("ada"), OPENED], True),
        ([spawn("ada")], True),
    ],
)
def test_the_log_comes_before_the_panel(events, is_late):
    assert fired("discussion", *events) == (["no-discussion-log"] if is_late else [])


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (edit("ada", ANCHOR, ENTRY.format(3) + ANCHOR), []),
        (edit("ada", "(Panelists append here)", ENTRY.format(0)), []),
        (edit("ada", "An earlier point.", f"An earlier point.\n{ENTRY.format(1)}"), []),
        (edit("ada", None, None), []),
        (edit("ada", ANCHOR, f"I agree.\n{ANCHOR}"), ["unsigned-entry"]),
        (edit("bo", ANCHOR, ENTRY.format(1) + ANCHOR), ["unsigned-entry"]),
        (edit("ada", "An earlier point.", ENTRY.format(1)), ["log-overwritten"]),
        (ev.FileWritten("ada", LOG, old="", new=ENTRY.format(1)), ["log-overwritten"]),
        (edit("ada", ANCHOR, ENTRY.format(4) + ANCHOR), ["unbounded-rounds"]),
        (ev.FileWritten("ada", "/tmp/notes.txt"), []),
        (ev.FileDeleted("ada", "a.py"), ["discussion-code-change"]),
        (ev.FileWritten("lead", "a.py"), ["discussion-code-change"]),
    ],
)
def test_what_a_panel_may_write(write, expected):
    assert fired("discussion", OPENED, spawn("ada"), spawn("bo"), write) == expected


@pytest.mark.parametrize(
    ("words", "is_over"), [("Round limit: 2.", True), ("At most 2 files.", False)]
)
def test_the_lead_can_set_the_round_limit(words, is_over):
    told = ev.MailSent("lead", ev.Mail(ev.MailKind.PROMPT, "lead", "ada", words))
    entry = edit("ada", ANCHOR, ENTRY.format(3) + ANCHOR)
    assert bool(fired("discussion", OPENED, spawn("ada"), told, entry)) == is_over


@pytest.mark.parametrize(
    ("lead_writes", "is_over"),
    [(CLOSED, True), (edit("lead", ANCHOR, f"Round 2!\n{ANCHOR}"), False)],
)
def test_implementation_may_follow_the_consensus(lead_writes, is_over):
    debate = OPENED, spawn("ada"), edit("ada", ANCHOR, ENTRY.format(1) + ANCHOR), lead_writes
    found = fired("discussion", *debate, spawn("impl"), ev.FileWritten("impl", "a.py"))
    assert found == ([] if is_over else ["discussion-code-change"])
