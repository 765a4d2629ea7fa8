"""The fuzz model of Synapse's leases: the calls to draw, and what their answers show.

No time passes on a board, so a lease expires only by having a `ttlMs` of 0.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...core.events import LEAD
from ...fuzzkit.draw import Draw
from ...fuzzkit.model import Answer, Board, BoardCall, BoardModel, HostBoard, Theme
from .catalogue import CLAIM, RELEASE, RENEW, STATUS
from .invariants import INVARIANTS, Answered, Granted, NotedLease

_MIX = {CLAIM: 5, RELEASE: 4, RENEW: 2, STATUS: 2}
_CLAIM_OPTIONS: Sequence[Mapping[str, Any]] = ({}, {}, {"ttlMs": 0}, {"ttlMs": -1}, {"force": True})
_MADE_UP: Mapping[str, Any] = {"owner": "nobody", "token": 0, "spawnId": "none"}
_IDS = ("owner", "spawnId", "episodeId")
_AGREED = (
    *("ok", "refused", "job", "token", "released", "episodeClosed"),
    *("leaseLive", "state", "action"),
)


class _Translated:
    """Our board, called with the ids that the board under test made up for the same grants."""

    def __init__(self, board: Board, noted: Mapping[str, NotedLease]) -> None:
        self._board = board
        self._noted = noted
        self._grants: list[Mapping[str, Any]] = []

    def call(self, actor: str, tool: str, args: dict[str, Any]) -> Mapping[str, Any]:
        ours = {
            key: grant[key]
            for grant, lease in zip(self._grants, self._noted.values(), strict=False)
            for key in _IDS
            if args.get(key) == lease.ids[key]
        }
        answer = self._board.call(LEAD, tool, args | ours)  # Synapse cannot tell callers apart
        if tool == CLAIM and answer["ok"] and answer["result"].get("ok"):
            self._grants.append(answer["result"])
        return answer


class SynapseModel(BoardModel):
    """What the answers have shown of Synapse's leases in one run."""

    tasks: dict[str, NotedLease]  # by owner

    themes = {
        "mixed": Theme(150, 3, _MIX),
        "schema": Theme(200, 2, _MIX, sweeps=True),
        "one job": Theme(60, 1, _MIX),
    }
    tools = tuple(_MIX)
    invariants = INVARIANTS
    life = ("granted", "released")
    has_codes = False
    deep_states = ("held", "claimed after expiry", "claimed after release", "stale proof")

    def our_board(self) -> Board:
        return _Translated(HostBoard(self.profile, self.limits), self.tasks)

    def invent(self, draw: Draw) -> BoardCall:
        actor, tool = draw.pick(self.members), draw.weighted(self.theme.weights)
        job = f"oracle:notes:topic-{draw.below(self.theme.tasks)}"
        if tool == CLAIM:
            args = {"agent": "oracle", "task": job, "job": job, **draw.pick(_CLAIM_OPTIONS)}
            return BoardCall(actor, tool, args)
        recent = [lease for lease in reversed(self.tasks.values()) if lease.job == job][:2]
        ids = draw.pick(recent).ids if recent else _MADE_UP
        if tool == STATUS:
            return BoardCall(actor, tool, draw.pick(({"job": job}, {"spawnId": ids["spawnId"]})))
        args = {"job": job, "owner": ids["owner"], "token": ids["token"]}
        if draw.chance(40):
            args |= draw.pick(({"token": ids["token"] + 1}, {"owner": _MADE_UP["owner"]}))
        if tool == RELEASE and draw.chance(50):
            args |= {"spawnId": ids["spawnId"], "summary": "Done."}
        return BoardCall(actor, tool, args)

    def full_read(self) -> Iterator[BoardCall]:
        for job in dict.fromkeys(lease.job for lease in self.tasks.values()):
            yield BoardCall(LEAD, STATUS, {"job": job})

    def agreed(self, result: dict[str, Any]) -> dict[str, Any]:
        """Ids are random on the real host, and sentences are free."""
        keys = _AGREED if "state" in result else (*_AGREED, "reason")
        kept = {key: result[key] for key in keys if key in result}
        return kept | {"priorRun": "priorRun" in result}

    def observe(self, call: BoardCall, answer: Answer) -> None:
        fits = not any(self.tool_of(call).problems(call.args))
        seen = Answered(call, answer, self.tasks, fits)
        if seen.is_grant:
            Granted.model_validate(seen.result)
        self.check(seen)
        self.reached.update(_deep_states(seen))
        if seen.is_grant:
            ids = {key: seen.result[key] for key in (*_IDS, "token")}
            self.tasks[ids["owner"]] = NotedLease(
                call.args["job"], ids, call.args.get("ttlMs") == 0
            )
        elif seen.is_a(RELEASE):
            if seen.latest and seen.is_proven:
                seen.latest.is_released = True
            if seen.spawn:
                seen.spawn.is_done = True


def _deep_states(seen: Answered) -> Iterator[str]:
    if seen.is_a(CLAIM) and seen.live:
        yield "held"
    elif seen.is_grant and seen.latest:
        yield "claimed after release" if seen.latest.is_released else "claimed after expiry"
    elif seen.is_a(RELEASE) and seen.live and not seen.is_proven:
        yield "stale proof"
