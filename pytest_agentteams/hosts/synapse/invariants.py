"""What has to hold of any answer about Synapse's leases."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, Field, StrictInt, StrictStr

from ...fuzzkit.model import Answer, BoardCall
from .catalogue import CLAIM, RELEASE, RENEW, STATUS


class Granted(BaseModel):
    """The result of a claim that succeeded."""

    owner: StrictStr
    token: StrictInt
    spawn: StrictStr = Field(alias="spawnId")
    episode: StrictStr = Field(alias="episodeId")


@dataclass
class NotedLease:
    """What the answers have shown of one lease."""

    job: str
    ids: Mapping[str, Any]  # owner, token, spawnId and episodeId
    is_expired: bool
    is_released: bool = False
    is_done: bool = False

    @property
    def status(self) -> str:
        return "released" if self.is_released else "granted"


class Answered:
    """A call and its answer, beside the leases as they were before it."""

    def __init__(
        self, call: BoardCall, answer: Answer, leases: dict[str, NotedLease], fits: bool
    ) -> None:
        result, args = answer.get("result"), call.args
        self.call, self.leases, self.fits, self.ok = call, leases, fits, answer["ok"]
        self.result: Mapping[str, Any] = result if isinstance(result, dict) else {}
        self.is_grant = self.is_a(CLAIM) and self.result.get("ok") is True
        named = (lease for lease in leases.values() if lease.ids["spawnId"] == args.get("spawnId"))
        self.spawn = next(named, None)
        job = self.spawn.job if self.spawn and call.tool == STATUS else args.get("job")
        last = next((lease for lease in reversed(leases.values()) if lease.job == job), None)
        self.latest = last
        self.live = last if last and not (last.is_released or last.is_expired) else None
        self.is_proven = bool(
            last
            and not last.is_released
            and all(last.ids[key] == args.get(key) for key in ("owner", "token"))
        )

    def is_a(self, tool: str) -> bool:
        return self.fits and self.call.tool == tool


def schema_kept(seen: Answered) -> bool:
    """A call that breaks the tool's schema is an error."""
    return seen.fits or not seen.ok


def one_lease_per_job(seen: Answered) -> bool:
    """A job with a live lease is refused as held, and the answer names that lease's owner."""
    if not (seen.is_a(CLAIM) and seen.live):
        return True
    refusal = seen.result.get("refused"), seen.result.get("holder")
    return not seen.is_grant and refusal == ("held", seen.live.ids["owner"])


def free_job_granted(seen: Answered) -> bool:
    """A job with no live lease is granted, unless the time to live is negative."""
    is_free = seen.is_a(CLAIM) and not seen.live
    return not is_free or seen.is_grant == (seen.call.args.get("ttlMs", 0) >= 0)


def fresh_proof(seen: Answered) -> bool:
    """Each grant has a new owner, and a token above every earlier one on any job."""
    newest = next((lease.ids["token"] for lease in reversed(seen.leases.values())), 0)
    result = seen.result
    return not seen.is_grant or (result["owner"] not in seen.leases and result["token"] > newest)


def release_needs_proof(seen: Answered) -> bool:
    """A lease is released just when the job, the owner and the token are all its own."""
    return not seen.is_a(RELEASE) or seen.result.get("released") is seen.is_proven


def renewal_needs_a_live_lease(seen: Answered) -> bool:
    """Only a live lease is renewed, and only for its own owner and token."""
    return not seen.is_a(RENEW) or seen.result.get("ok") is bool(seen.is_proven and seen.live)


def status_follows_the_lease(seen: Answered) -> bool:
    """A spawn is done once a release names it, and until then alive or orphaned with its job."""
    spawn = seen.spawn if "spawnId" in seen.call.args else seen.latest
    if not seen.is_a(STATUS) or spawn is None:
        return True
    unfinished = "alive" if seen.live else "orphaned"
    state = "done" if spawn.is_done else unfinished
    return (seen.result.get("state"), seen.result.get("leaseLive")) == (state, bool(seen.live))


INVARIANTS = (
    schema_kept,
    one_lease_per_job,
    free_job_granted,
    fresh_proof,
    release_needs_proof,
    renewal_needs_a_live_lease,
    status_follows_the_lease,
)
