import pytest
from click.testing import CliRunner

from pytest_agentteams.cli.fuzz import fuzz
from pytest_agentteams.hosts.captain import board
from pytest_agentteams.hosts.captain.board import Board
from pytest_agentteams.hosts.captain.fuzzing import CaptainModel

UPDATE, BEGIN, CREATE = Board.update_task, Board._begin, Board.create_task


def forgets_the_repointing(self, actor, row, args):
    return row.view() | {"dependencies": []}


def allows_cycles(self, actor, row, args):
    row.dependencies = self._known(args["dependencies"])
    return row.view()


def counts_twice(self, actor, row, claimant):
    row.attempt += 1
    return BEGIN(self, actor, row, claimant)


def renames_the_claimant(self, actor, row, claimant):
    return BEGIN(self, actor, row, claimant) | {"assignee": "ghost"}


def trusts_old_attempts(self, actor, args):
    current = self.row(args["task_id"]).attempt_id
    return UPDATE(self, actor, {**args, "attempt_id": current})


PLANTED = {
    "reads-show-the-writes": (Board, "_repoint", forgets_the_repointing),
    "new-tasks-are-pending": (
        Board,
        "create_task",
        lambda self, _, args: CREATE(self, "lead", args),
    ),
    "dependencies-form-a-dag": (Board, "_repoint", allows_cycles),
    "claims-wait-for-dependencies": (Board, "_unmet", lambda self, row: []),
    "moves-are-legal": (board, "MOVES", board.MOVES | {"claimed": ("completed",)}),
    "attempts-rise-on-claim": (Board, "_begin", counts_twice),
    "stale-attempts-change-nothing": (Board, "update_task", trusts_old_attempts),
    "assignees-are-members": (Board, "_begin", renames_the_claimant),
    "one-task-per-member": (Board, "_require_free", lambda self, member, row: None),
}


@pytest.mark.parametrize("invariant", CaptainModel.invariants, ids=lambda one: one.__name__)
def test_each_invariant_catches_a_planted_bug(invariant, monkeypatch, tmp_path):
    name = invariant.__name__.replace("_", "-")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(*PLANTED[name])
    result = CliRunner().invoke(fuzz, ["--host", "captain"])
    assert result.exit_code == 1
    assert name in result.output
