import pytest
from captain_steps import Crew

STATES = ["pending", "claimed", "in_progress", "completed", "failed", "cancelled"]
LEGAL = {
    "claimed": {"claimed", "in_progress", "failed", "cancelled"},
    "in_progress": {"in_progress", "completed", "failed", "cancelled"},
    "completed": {"completed"},
    "failed": {"failed"},
    "cancelled": {"cancelled"},
}


@pytest.mark.parametrize("old", LEGAL)
@pytest.mark.parametrize("new", STATES)
def test_the_moves(old, new):
    team = Crew("ada")
    team.call("ada", "claim_task", task_id=(task := team.create()))
    for status in {"claimed": [], "in_progress": [old]}.get(old, ["in_progress", old]):
        team.update("ada", task, status)
    assert team.update("ada", task, new).ok == (new in LEGAL[old])


@pytest.mark.parametrize("end", ["failed", "cancelled"])
def test_only_completion_unlocks_and_the_captain_can_repoint(end):
    team = Crew("ada")
    first = team.finish("ada", team.create(), end)
    second = team.create(dependencies=[first])
    assert team.call("ada", "claim_task", task_id=second).code == "DEPENDENCIES_UNMET"
    assert team.call("ada", "update_task", task_id=second, dependencies=[]).code == "CAPTAIN_ONLY"
    assert team.call("lead", "update_task", task_id=second, dependencies=[]).ok
    assert team.call("ada", "claim_task", task_id=second).ok


def test_an_attempt_rises_on_a_claim_and_a_reassignment_is_the_retry():
    team = Crew("ada")
    task = team.create(assignee="ada")
    claims = [team.call(by, "claim_task", task_id=task).result for by in ("lead", "ada")]
    assert [(one["attempt"], one["attempt_id"]) for one in claims] == [(1, "t1-a1")] * 2
    team.update("ada", task, "failed", output="No luck.")
    reset = team.call("lead", "reassign_task", task_id=task, assignee="ada").result
    assert (reset["status"], reset["attempt"], reset["attempt_id"]) == ("pending", 1, None)
    assert "output" not in reset
    own = team.call("lead", "reassign_task", task_id=task, assignee="captain").result
    assert (own["status"], own["attempt_id"], own["assignee"]) == ("claimed", "t1-a2", "lead")


@pytest.mark.parametrize(
    ("by", "tool", "args", "code"),
    [
        ("ada", "create_task", {"subject": "x"}, "CAPTAIN_ONLY"),
        ("lead", "create_task", {"subject": "x", "id": "t1"}, "ID_TAKEN"),
        ("lead", "create_task", {"subject": "x", "dependencies": ["t9"]}, "UNKNOWN_DEPENDENCY"),
        ("lead", "create_task", {"subject": "x", "assignee": "cy"}, "UNKNOWN_MEMBER"),
        ("lead", "create_task", {"subject": "x", "inScope": ["../a"]}, "INVALID_ARGUMENT"),
        ("lead", "create_task", {"subject": "x", "inScope": ["a{1..9999}"]}, "INVALID_ARGUMENT"),
        ("lead", "create_task", {"subject": "x", "inScope": ["a/../b"]}, "INVALID_ARGUMENT"),
        ("bo", "claim_task", {"task_id": "t9"}, "UNKNOWN_TASK"),
        ("bo", "claim_task", {"task_id": "t1"}, "NOT_OWNER"),
        ("bo", "claim_task", {"task_id": "t2", "assignee": "bo"}, "CAPTAIN_ONLY"),
        ("lead", "claim_task", {"task_id": "t1", "assignee": "bo"}, "ALREADY_CLAIMED"),
        ("lead", "claim_task", {"task_id": "t2"}, "NO_ASSIGNEE"),
        ("ada", "claim_task", {"task_id": "t2"}, "MEMBER_BUSY"),
        ("lead", "reassign_task", {"task_id": "t2", "assignee": "ada"}, "MEMBER_BUSY"),
        ("lead", "update_task", {"task_id": "t1", "status": "failed"}, "NOT_OWNER"),
        ("bo", "update_task", {"task_id": "t1", "attempt_id": "t1-a1"}, "NOT_OWNER"),
        ("ada", "update_task", {"task_id": "t1", "status": "failed"}, "ATTEMPT_REQUIRED"),
        ("ada", "update_task", {"task_id": "t1", "findings": ["bad"]}, "INVALID_ARGUMENT"),
        ("ada", "update_task", {"task_id": "t1", "findings": [{}]}, "INVALID_ARGUMENT"),
        ("lead", "update_task", {"task_id": "t1", "dependencies": []}, "NOT_PENDING"),
        ("lead", "update_task", {"task_id": "t2", "dependencies": ["t2"]}, "DEPENDENCY_CYCLE"),
        ("lead", "invoke_subagent", {"Role": "cy", "Prompt": "Go."}, "INVALID_ARGUMENT"),
        ("lead", "invoke_subagent", {"Subagents": []}, "INVALID_ARGUMENT"),
        ("lead", "send_message", {"Recipient": "cy", "Message": "Hi."}, "UNKNOWN_MEMBER"),
        ("bo", "manage_subagents", {"Action": "kill", "ConversationIds": ["ada"]}, "forbidden"),
        ("ada", "run_command", {"CommandLine": "make"}, "UNKNOWN_COMMAND"),
        ("ada", "grep_search", {}, "NOT_SIMULATED"),
        ("ada", "grep", {}, "UNKNOWN_TOOL"),
    ],
)  # fmt: skip
def test_a_refusal(by, tool, args, code):
    team = Crew("ada", "bo")
    team.start("ada", team.create())
    team.create()
    assert team.call(by, tool, args).refusal.is_for(code)


def test_a_plan_can_name_roles_before_they_are_spawned():
    team = Crew()
    task = team.create(id="design", assignee="QA Engineer")
    assert team.call("lead", "claim_task", task_id=task).code == "UNKNOWN_MEMBER"
    ids = [team.spawn("QA Engineer").result[0]["conversationId"] for _ in range(2)]
    assert ids == ["qa-engineer", "qa-engineer-2"]
    assert team.call("qa-engineer", "claim_task", task_id="design").ok


def test_a_kill_takes_descendants_frees_seats_and_releases_tasks():
    team = Crew("ada", limits={"members": 2})
    team.spawn("bo", by="ada")
    task = team.start("bo", team.create())
    assert team.spawn("cy").code == "MEMBER_CAP"
    assert (
        team.call("lead", "manage_subagents", Action="kill", ConversationIds=["ada"]).result == []
    )
    assert team.running == ["lead"]
    assert (team.task(task)["status"], team.task(task)["assignee"]) == ("pending", None)
    assert team.spawn("cy").ok


def test_a_kill_leaves_what_was_finished_or_handed_on():
    team = Crew("ada", "bo")
    tasks = [team.create(assignee="ada") for _ in range(3)]
    team.finish("ada", tasks[0])
    team.call("lead", "reassign_task", task_id=tasks[1], assignee="bo")
    team.call("lead", "manage_subagents", Action="kill", ConversationIds=["ada"])
    assert [team.task(one)["assignee"] for one in tasks] == ["ada", "bo", None]


def test_a_parent_hears_back_once():
    team = Crew("ada", "bo")
    team.call("ada", "send_message", Recipient="captain", Message="Reported.")
    team.say("ada", "Unheard.")
    team.say("bo", "Forwarded.")
    assert [mail.text for mail in team.mail("lead")][-2:] == ["Reported.", "Forwarded."]


def test_a_branch_is_a_private_copy():
    team = Crew(files={"a.py": "old"})
    team.spawn("ada", Workspace="branch")
    team.write("ada", "a.py")
    seen = [team.call(by, "view_file", AbsolutePath="a.py").result for by in ("ada", "lead")]
    assert seen == ["new", "old"]


def test_a_misspelt_field_of_a_subagent_is_reported():
    team = Crew()
    team.spawn("ada", model="flash")
    assert team.fired("ignored-argument") == 1


def test_the_board_and_subagent_tools_alone_give_a_clean_delivery():
    team = Crew("ada", "bo")
    work = team.create(inScope=["src/**"], verify=["npm test"], acceptanceCriteria=["It adds."])
    review = team.create("review", dependencies=[work], inScope=["src/**"])
    ran = [{"command": "npm test", "status": "passed", "exitCode": 0}]
    team.finish("ada", work, changedPaths=["src/a.ts"], commandsRun=ran)
    team.finish("bo", review, verdict="pass")
    for name in ("ada", "bo"):
        team.call(name, "send_message", Recipient="lead", Message="Done.")
        team.say(name)
    team.write("lead", "walkthrough.md")
    team.say("lead", "Delivered.")
    assert (team.judge().outcome, team.judge().findings) == ("delivered", [])
