import pytest

from pytest_agentteams.errors import canonical
from pytest_agentteams.fuzz.runner import fuzz_board
from pytest_agentteams.fuzzkit.model import HostBoard
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.synapse.invariants import INVARIANTS

# For each invariant: what a result is turned into, if it has these items.
BUGS = {
    "one-lease-per-job": ({"reason": "held"}, {"holder": "someone"}),
    "free-job-granted": ({"token": 3}, {"ok": False}),
    "fresh-proof": ({"token": 2}, {"token": 1}),
    "release-needs-proof": ({"released": False}, {"released": True}),
    "renewal-needs-a-live-lease": ({"reason": "expired"}, {"ok": True}),
    "status-follows-the-lease": ({"state": "orphaned"}, {"state": "alive"}),
    "schema-kept": None,
}


class Board:
    """Ours, with ids of its own making, and perhaps a bug."""

    def __init__(self, bug=None):
        self.ours, self.bug = HostBoard(find_host("synapse"), {}), bug

    def call(self, actor, tool, args):
        answer = self.ours.call("lead", tool, mirrored(args))
        if not answer["ok"]:
            return {"ok": True, "result": {}} if self.bug == "schema-kept" else answer
        result = mirrored(answer["result"])
        if (change := BUGS.get(self.bug)) and change[0].items() <= result.items():
            result |= change[1]
        return {"ok": True, "result": result}


def mirrored(data):
    ids = ("owner", "holder", "spawnId", "episodeId")
    return {k: v[::-1] if k in ids and isinstance(v, str) else v for k, v in data.items()}


def test_a_board_with_its_own_ids_agrees_with_ours_in_every_deep_state():
    report = fuzz_board("synapse", lambda members, limits: Board(), calls=1500)
    assert report.failure is None
    assert all(report.reached.values())


@pytest.mark.parametrize("name", [canonical(one.__name__) for one in INVARIANTS])
def test_each_invariant_catches_a_planted_bug(name):
    with pytest.raises(AssertionError, match=name):
        fuzz_board("synapse", lambda members, limits: Board(name), compare=False, shrinks=20)
