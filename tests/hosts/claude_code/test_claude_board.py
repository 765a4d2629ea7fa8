import pytest
from claude_steps import Crew

LEGACY = "claude-code@2.1.177"


def test_starting_a_task_takes_it_only_if_it_is_unowned_and_not_for_the_lead():
    crew = Crew("ada", "bo")
    crew.create(2)
    assert crew.update("ada", status="in_progress").result["updatedFields"] == ["owner", "status"]
    assert crew.update("bo", status="in_progress").result["updatedFields"] == []
    crew.update("lead", "2", status="in_progress")
    assert [task.get("owner") for task in crew.tasks()] == ["ada", None]


def test_blockers_are_only_mentioned_and_judged_before_new_edges():
    crew = Crew("ada")
    crew.create(3)
    crew.update("lead", "3", addBlockedBy=["1"])
    result = crew.update("ada", "3", status="in_progress", addBlockedBy=["2"]).result
    assert result["openBlockers"] == ["1"]
    assert crew.update("ada", "3", status="completed").ok


def test_a_reopened_task_that_blocks_itself_is_its_own_open_blocker():
    crew = Crew()
    crew.create(2)
    crew.update("lead", addBlocks=["1"], status="completed")
    assert crew.update("lead", status="in_progress").result["openBlockers"] == ["1"]


def test_deleting_removes_edges_and_the_id_is_not_used_again():
    crew = Crew()
    crew.create(2)
    crew.update("lead", addBlockedBy=["2"])
    crew.update("lead", "2", status="deleted")
    crew.create()
    assert [(task["id"], task["blockedBy"]) for task in crew.tasks()] == [("1", []), ("3", [])]
    assert crew.team.board["1"].blockers == ()


@pytest.mark.parametrize(("host", "fields"), [("claude-code", []), (LEGACY, ["blockedBy"])])
def test_an_edge_to_a_missing_task_is_skipped(host, fields):
    crew = Crew(host=host)
    crew.create()
    assert crew.update("lead", addBlockedBy=["9"]).result["updatedFields"] == fields
    assert crew.tasks()[0]["blockedBy"] == []


@pytest.mark.parametrize("args", [{"status": "done"}, {"owner": None}, {"removeBlockedBy": []}])
def test_a_bad_update_is_an_error_and_an_unknown_id_is_a_soft_failure(args):
    crew = Crew()
    crew.create()
    bad, soft = crew.update("lead", **args), crew.update("lead", "9")
    assert (bad.ok, bad.result) == (False, None)
    assert (soft.ok, soft.result["success"]) == (False, False)


def test_new_work_puts_off_the_sweep():
    crew = Crew()
    crew.create()
    crew.update("lead", status="completed")
    crew.team.wait(4)
    crew.create()
    crew.update("lead", "2", status="completed")
    crew.team.wait(4)
    assert len(crew.tasks()) == 2
    crew.team.wait(1)
    assert crew.tasks() == []


def test_a_legacy_team_is_deleted_only_when_empty_and_the_next_has_a_new_board():
    crew = Crew("ada", host=LEGACY)
    crew.create()
    assert not crew.call("lead", "TeamCreate", team_name="other").ok
    assert not crew.call("lead", "TeamDelete").ok
    assert not crew.call("lead", "TaskStop", task_id="ada").ok
    crew.approve("ada", "any id will do")
    assert crew.call("lead", "TeamDelete").ok
    crew.call("lead", "TeamCreate", team_name="other")
    crew.create()
    assert [task["id"] for task in crew.tasks()] == ["1"]


def test_a_new_task_loses_an_active_form_or_metadata_of_the_wrong_type():
    crew = Crew()
    assert crew.call("lead", "TaskCreate", subject="Item", activeForm=1.5, metadata=[]).ok
    assert not crew.update("lead", activeForm=1.5).ok
