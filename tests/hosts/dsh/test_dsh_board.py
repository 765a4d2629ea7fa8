import pytest
from dsh_steps import Story


@pytest.fixture
def story():
    return Story("ada", "bo")


def test_a_task_goes_through_its_life(story):
    story.create("src")
    seen = [
        story.update(by, action).result
        for by, action in [
            ("ada", "claim"),
            ("ada", "release"),
            ("bo", "claim"),
            ("bo", "complete"),
            ("bo", "reopen"),
            ("lead", "delete"),
        ]
    ]
    assert [(task["revision"], task["status"], task.get("ownerName")) for task in seen] == [
        (2, "in_progress", "ada"),
        (3, "pending", None),
        (4, "in_progress", "bo"),
        (5, "completed", "bo"),
        (6, "pending", None),
        (7, "deleted", None),
    ]


@pytest.mark.parametrize(
    ("by", "action", "task", "args", "code"),
    [
        ("ada", "claim", "task-9", {}, "TASK_NOT_FOUND"),
        ("bo", "delete", "task-3", {"expected_revision": 1}, "TASK_STALE_REVISION"),
        ("bo", "claim", "task-3", {}, "TASK_DELETED"),
        ("bo", "claim", "task-1", {}, "TASK_ALREADY_CLAIMED"),
        ("ada", "claim", "task-1", {}, "TASK_BLOCKED"),
        ("bo", "claim", "task-2", {}, "TASK_BLOCKED"),
        ("bo", "reopen", "task-1", {}, "TASK_UNAUTHORIZED"),
        ("ada", "reopen", "task-1", {}, "TASK_INVALID_TRANSITION"),
        ("ada", "reassign", "task-1", {"owner": "nobody"}, "LEAD_REQUIRED"),
        ("lead", "reassign", "task-2", {"owner": "nobody"}, "TASK_BLOCKED"),
        ("lead", "reassign", "task-1", {"owner": "nobody"}, "MEMBER_NOT_FOUND"),
        ("ada", "edit", "task-1", {}, "INVALID_ARGUMENT"),
        ("ada", "edit", "task-1", {"subject": " ", "write_scopes": ["/"]}, "INVALID_ARGUMENT"),
        ("ada", "set_dependencies", "task-1", {}, "INVALID_ARGUMENT"),
        ("ada", "set_dependencies", "task-1", {"blocked_by": ["task-1"]}, "TASK_DEPENDENCY_CYCLE"),
        ("ada", "set_dependencies", "task-1", {"blocked_by": ["task-2"]}, "TASK_DEPENDENCY_CYCLE"),
        ("ada", "set_dependencies", "task-1", {"blocked_by": ["task-2"] * 2}, "INVALID_ARGUMENT"),
        ("ada", "set_dependencies", "task-1", {"blocked_by": ["task-3"]}, "TASK_NOT_FOUND"),
        ("ada", "delete", "task-1", {}, "TASK_HAS_DEPENDENTS"),
    ],
)
def test_the_first_failing_check_refuses_and_changes_nothing(story, by, action, task, args, code):
    story.take("ada")
    story.create(after=["task-1"])
    story.create()
    story.update("lead", "delete", "task-3")
    before = story.team.board
    assert story.update(by, action, task, **args).code == f"TEAM_{code}"
    assert story.team.board == before


def test_completed_tasks_count_against_the_cap_and_deleted_ones_do_not():
    story = Story(limits={"tasks": 1})
    story.take("lead")
    story.update("lead", "complete")
    assert story.create(subject="").code == "TEAM_TASK_LIMIT"
    story.update("lead", "delete")
    assert story.create().result["id"] == "task-2"


@pytest.mark.parametrize(
    ("subject", "stored"),
    [
        ("\ufeff a \u3000", "a"),
        ("\x85", "\x85"),
        ("x" * 200, "x" * 200),
        ("x" * 201, None),
        ("😀" * 100, "😀" * 100),
        ("😀" * 100 + "x", None),
    ],
)
def test_text_is_trimmed_and_measured_as_javascript_does(story, subject, stored):
    call = story.create(subject=subject)
    assert (call.result["subject"] if call.ok else None) == stored


@pytest.mark.parametrize("scope", ["", "/src", "c:x", "a//b", "a/../b", "././a", "."])
def test_bad_scopes(story, scope):
    assert story.create(scope).code == "TEAM_INVALID_WRITE_SCOPE"


def test_scopes_are_normalised_and_overlaps_are_listed_in_order_of_creation(story):
    for _ in range(10):
        story.create("src/api")
    story.update("ada", "claim", "task-10")
    story.update("bo", "claim", "task-2")
    task = story.create(".\\src\\", "src", "src/**").result
    assert task["writeScopes"] == ["src", "src/**"]
    assert [warning.split()[-1] for warning in task["writeScopeWarnings"]] == ["task-2", "task-10"]
    assert story.create("src/ap").result["writeScopeWarnings"] == []


def test_a_list_is_filtered_and_then_paged(story):
    story.take("ada")
    for _ in range(52):
        story.create()

    def listed(**args):
        page = story.call("bo", "team_task_list", **args).result
        return len(page["tasks"]), page.get("nextCursor")

    assert listed() == (50, 50)
    assert listed(owner="unowned", cursor=50) == (2, None)
    assert listed(ready=True, cursor=50, limit=2) == (2, None)
    assert listed(status="in_progress") == (1, None)
    for bad in ({"limit": 101}, {"cursor": -1}):
        call = story.call("bo", "team_task_list", **bad)
        assert (call.ok, call.code) == (False, None)


@pytest.mark.parametrize(
    ("tool", "args", "code"),
    [
        ("team_task_get", {}, "INVALID_ARGS"),
        ("team_task_get", {"task_id": 1}, "INVALID_ARGS"),
        ("team_task_list", {"status": "deleted"}, "INVALID_ARGS"),
        ("team_task_list", {"limit": True}, "INVALID_ARGS"),
        ("team_task_list", {"owner": None}, "INVALID_ARGS"),
        ("team_task_list", {"limit": 1.0, "extra": 1}, None),
        ("followup_task", {}, "UNKNOWN_TOOL"),
    ],
)
def test_the_schema_comes_first(story, tool, args, code):
    call = story.call("lead", tool, **args)
    assert (call.ok, call.code) == (code is None, code)
