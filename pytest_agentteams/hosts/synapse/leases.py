"""Synapse's three tables: leases by job, spawns, and the episodes that record each run."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import sqrt
from typing import Any

from ...core.clock import SECOND, Clock
from ...core.events import Event, Status, Task, TaskChanged
from ..toolkit import Args, View
from .catalogue import error
from .config import Config
from .events import LeaseDenied, LeaseGranted, LeasePolled, LeaseReleased

DEFAULT_TTL = 3600 * SECOND
MAX_SILENCE = 4 * 60 * SECOND
MAX_WAIT = 45 * 60 * SECOND
SIMILAR = 0.86

_STATES = {  # each with its action and reason
    "done": ("reap-result", "the run has ended"),
    "failed": ("reap-result", "the run has failed"),
    "orphaned": ("re-lease", "the job has no live lease"),
    "waiting": ("none", "the doer has declared a wait"),
    "hang-suspected": ("escalate-human", "the last heartbeat is over 4 minutes old"),
    "alive": ("none", "the lease is live"),
}
_GIVEN_UP = {"failed": Status.FAILED, "abandoned": Status.CANCELLED}


@dataclass(slots=True, eq=False)
class Grant:
    """One claim: its lease, its spawn and its episode. Their ids all end in the token."""

    token: int
    job: str
    ttl: float
    renewed: int
    claimant: str | None = None  # None for a session outside the team
    agent: str = ""
    text: str = ""
    task: Task | None = None  # how the rules see it, once a briefing has been made
    heartbeat: int | None = None  # only a detached doer has one
    waits_until: int = 0
    ended: str | None = None  # the spawn's final state
    episode: View | None = None  # once it is closed

    @property
    def owner(self) -> str:
        return f"owner-{self.token}"

    @property
    def spawn_id(self) -> str:
        return f"spawn-{self.token}"

    @property
    def episode_id(self) -> str:
        return f"episode-{self.token}"

    @property
    def via(self) -> str:
        return "harness" if self.heartbeat is None else "detached"


class Leases:
    """The three tables, and the tools that read and change them."""

    def __init__(self, config: Config, clock: Clock, emit: Callable[[Event], None]) -> None:
        self._config = config
        self._clock = clock
        self._emit = emit
        self.held = {  # by job; an expired lease stays until it is released or replaced
            job: Grant(token, job, seconds * SECOND, 0)
            for token, (job, seconds) in enumerate(config.held.items(), 1)
        }
        self._tokens = len(self.held)
        self._spawns: dict[str, Grant] = {}
        self._episodes: dict[str, Grant] = {}
        self._latest: dict[str, Grant] = {}  # by job
        self._closed: dict[str, View] = {}  # each job's latest closed episode

    def live(self, job: str) -> Grant | None:
        grant = self.held.get(job)
        return grant if grant and grant.renewed + grant.ttl > self._clock.now else None

    def obstacle(self, actor: str, args: Args) -> View | None:
        """A claim's refusal, which is an ordinary result."""
        job = args["job"]
        if self._config.embeddings and not args.get("force") and (twin := self._twin(args)):
            return twin
        if holder := self.live(job):
            self._emit(LeaseDenied(actor, job))
            return {"refused": "held", "reason": "held", "holder": holder.owner, "job": job}
        if args.get("ttlMs", 0) < 0:
            return {"refused": "held", "reason": "bad-ttl", "job": job}
        return None

    def take(self, actor: str, agent: str, args: Args) -> Grant:
        """This uses up a token even if the claim goes on to fail, and so is never recorded."""
        self._tokens += 1
        self.held.pop(args["job"], None)
        ttl, now = args.get("ttlMs", DEFAULT_TTL), self._clock.now
        return Grant(self._tokens, args["job"], ttl, now, actor, agent, args["task"])

    def record(self, actor: str, grant: Grant) -> View:
        job = grant.job
        old = self._latest.get(job)
        if old and old.task and old.task.status is Status.PENDING:
            self.move(actor, old, Status.CANCELLED)
        self.held[job] = self._latest[job] = grant
        self._spawns[grant.spawn_id] = self._episodes[grant.episode_id] = grant
        grant.task = Task(grant.spawn_id, grant.text.partition("\n")[0], description=grant.text)
        self._emit(LeaseGranted(actor, job, grant.agent, grant.text))
        self._emit(TaskChanged(actor, None, grant.task))
        ids = {"spawnId": grant.spawn_id, "episodeId": grant.episode_id}
        return {"ok": True, **ids, "job": job, "owner": grant.owner, "token": grant.token}

    def prior_run(self, job: str) -> View:
        if episode := self._closed.get(job):
            return {"priorRun": {**episode, "hint": "This job has run before; read the summary."}}
        return {}

    def detach(self, grant: Grant) -> None:
        grant.heartbeat = now = self._clock.now
        grant.waits_until = now + min(self._config.waits.get(grant.job, 0) * SECOND, MAX_WAIT)

    def move(self, actor: str, grant: Grant, status: Status, doer: str | None = None) -> None:
        before = grant.task
        assert before is not None
        grant.task = before._replace(status=status, owner=doer or before.owner)
        self._emit(TaskChanged(actor, before, grant.task))

    # The tools.

    def status(self, actor: str, args: Args) -> View:
        asked = args.get("spawnId")
        grant = self._spawns.get(asked) if asked else self._latest.get(args.get("job", ""))
        if grant is None:
            raise error("unknown-spawn", **{key: args.get(key) for key in ("spawnId", "job")})
        self._emit(LeasePolled(actor, grant.job))
        lease, state = self.live(grant.job), self._state(grant)
        action, reason = _STATES[state]
        if lease is grant and action == "none":
            grant.renewed = self._clock.now
        facts = {"spawnId": grant.spawn_id, "job": grant.job, "via": grant.via}
        return facts | {
            "leaseLive": bool(lease),
            "state": state,
            "action": action,
            "reason": reason,
        }

    def renew(self, actor: str, args: Args) -> View:
        grant = self._proven(args)
        if grant is None or not self.live(grant.job):
            return {"ok": False, "reason": "expired" if grant else "lost"}
        grant.renewed = self._clock.now
        return {"ok": True}

    def release(self, actor: str, args: Args) -> View:
        """Only the lease asks for proof. The spawn and the episode end on anybody's word."""
        job, outcome = args["job"], args.get("outcome", "done")
        if grant := self._proven(args):
            del self.held[job]
            self._emit(LeaseReleased(actor, job, outcome != "done"))
            if grant.task and (outcome != "done" or grant.task.status is Status.PENDING):
                self.move(actor, grant, _GIVEN_UP.get(outcome, Status.CANCELLED))
        if spawn := self._spawns.get(args.get("spawnId", "")):
            spawn.ended = "done"
        run = (
            self._episodes.get(args["episodeId"]) if "episodeId" in args else self._latest.get(job)
        )
        closes = run is not None and run.episode is None
        if run and closes:
            run.episode = self._closed[run.job] = {
                "outcome": outcome,
                "summary": args.get("summary"),
                "endedAt": self._clock.now,
                "refs": list(args.get("refs", ())),
            }
        result = {"released": bool(grant), "job": job, "spawnId": args.get("spawnId")}
        note = {} if args.get("summary") else {"note": "No summary was given, so none is kept."}
        return result | {"episodeClosed": closes, **note}

    def running(self, actor: str, args: Args) -> View:
        rows = [
            {"spawnId": grant.spawn_id, "job": grant.job, "agent": grant.agent, "via": grant.via}
            for grant in self._spawns.values()
            if not grant.ended
        ]
        return {"epoch": "epoch-1", "running": rows, "staleFromPriorBoot": []}

    def history(self, actor: str, args: Args) -> list[Mapping[str, Any]]:
        return [
            {"job": grant.job, **grant.episode}
            for grant in self._episodes.values()
            if grant.episode
        ]

    def _proven(self, args: Args) -> Grant | None:
        grant = self.held.get(args["job"])
        is_match = grant and (grant.owner, grant.token) == (args["owner"], args["token"])
        return grant if is_match else None

    def _state(self, grant: Grant) -> str:
        now = self._clock.now
        if grant.ended:
            return grant.ended
        if not self.live(grant.job):
            return "orphaned"
        if now < grant.waits_until:
            return "waiting"
        is_silent = grant.heartbeat is not None and now - grant.heartbeat > MAX_SILENCE
        return "hang-suspected" if is_silent else "alive"

    def _twin(self, args: Args) -> View | None:
        others = (
            grant for job, grant in self.held.items() if job != args["job"] and self.live(job)
        )
        scores = ((_similarity(args["task"], grant.text), grant.job) for grant in others)
        score, job = max(scores, default=(0.0, ""))
        if score < SIMILAR:
            return None
        found = {"similarJob": job, "similarity": round(score, 2)}
        return {"refused": "looks-like-duplicate", **found, "hint": "If it differs, use force."}


def _similarity(text: str, other: str) -> float:
    """The cosine of two sets of words, which stands in for that of two embeddings."""
    ours, theirs = set(text.lower().split()), set(other.lower().split())
    return len(ours & theirs) / sqrt(len(ours) * len(theirs) or 1)
