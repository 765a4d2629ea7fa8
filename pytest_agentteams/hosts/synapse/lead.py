"""The reference Lead: one job at a time, each claimed, launched and released."""

from collections.abc import Mapping
from typing import Any

from ...core.agent import Answer, Ask, Call, Say, Script, Think
from ...core.clock import SECOND
from ...core.events import LEAD
from ...policy.leading import Failures, Verifier
from ...policy.moves import Moves
from ...policy.plan import Job, Plan
from . import practices
from .catalogue import CLAIM, RELEASE
from .config import JobKeys
from .doer import ANSWER, APPROACH, DONE, FAILED, QUESTION, SEPARATOR, HarnessMember
from .leases import DEFAULT_TTL
from .roster import PREFIX

MAX_LAUNCHES = 6
MAX_CLAIMS = 3
NO_ANSWER = "No answer came from the doer."

Lease = Mapping[str, Any]  # the result of a claim
NO_LEASE: Lease = {}


class LastReplyError(Exception):
    """The Lead has nothing more to try, and makes this its last reply."""

    def __init__(self, reply: Say) -> None:
        self.reply = reply


def key_of(job: Job) -> str:
    return f"{job.by}:{job.writes[0] if job.writes else 'vault'}:{job.name}"


class SynapseLead:
    """The Lead on this host. It has no board, so it takes the jobs in the plan's order."""

    role = "lead"

    def __init__(self, moves: Moves, plan: Plan, followed: frozenset[str]) -> None:
        self.member = HarnessMember(moves, plan, followed)
        self.follows = self.member.follows
        self.me = moves.me
        self.plan = plan
        self.verifier = Verifier(self.member)
        self.failures = Failures()

    def play(self) -> Script[None]:
        try:
            yield from self.carry_out()
            reply: Say = Answer("Every job is done.")
        except LastReplyError as end:
            reply = end.reply
        yield reply

    def carry_out(self) -> Script[None]:
        finished = set()
        if self.me.was_compacted:
            runs = (yield Call("synapse_history")).value
            finished = {run["job"] for run in runs if run["outcome"] == "done"}
        if LEAD in self.plan.skills:
            yield from self.member.moves.load_skill(self.plan.skills[LEAD])
        for job in self.plan.jobs.values():
            if job.by == LEAD or self.plan.solo:
                yield from self.member.work(job)
            elif key_of(job) not in finished:
                yield from self.see_through(job)
        if not (yield from self.verifier.passes_acceptance()):
            raise LastReplyError(Ask(f"{self.plan.acceptance} fails. What should I do?"))

    def see_through(self, job: Job) -> Script[None]:
        approach, notes = 1, ""
        launches = 0  # since the human was last asked how to go on
        while True:
            answer = yield from self.delegate(job, f"{job.name}\n{APPROACH}{approach}{notes}")
            if answer.startswith(DONE):
                return
            launches += 1
            if answer.startswith(QUESTION):
                yield Ask(answer.removeprefix(f"{QUESTION}: "))
                notes += f"\n{ANSWER}{self.me.mail[-1].text}"
            elif answer.startswith(FAILED):
                approach += 1
                self.failures.add(job)
            if self.failures.must_ask(job) or launches == MAX_LAUNCHES:
                yield Ask(f"{job.name} keeps failing. What should I do?")
                launches = 0
                self.failures.forgive(job)

    def delegate(self, job: Job, task: str) -> Script[str]:
        lease = NO_LEASE
        if self.follows(practices.CLAIM_BEFORE_LAUNCH):
            lease = yield from self.lease(job, task)
        if lease and self.claims_twice(job):
            refusal = yield from self.claim(job, task, key_of(job))
            lease = yield from self.when_held(job, task, lease, refusal)
        answer = yield from self.launch(job, task, lease)
        if answer == NO_ANSWER and not self.follows(practices.RELEASE_UNANSWERED):
            yield from self.member.work(job)
            answer = f"{DONE}: I did {job.name} myself."
        elif answer != NO_ANSWER and not answer.startswith((FAILED, QUESTION)):
            answer = yield from self.accept(job, answer)
        yield from self.release(lease, answer)
        return answer

    def claim(self, job: Job, task: str, key: str) -> Script[Lease]:
        ttl = DEFAULT_TTL + round(job.takes * SECOND)
        result = yield Call(CLAIM, agent=job.by, task=task, job=key, ttlMs=ttl)
        if not result.ok:
            raise LastReplyError(Ask(f"The vault cannot brief {job.by}. Who should do {job.name}?"))
        lease: Lease = result.value
        return lease

    def lease(self, job: Job, task: str) -> Script[Lease]:
        """Claim a job until we have it. Another's lease is waited out: a poll would renew it."""
        refusals = 0
        while True:
            lease = yield from self.claim(job, task, key_of(job))
            if lease.get("ok"):
                return lease
            refusals += 1
            if refusals % MAX_CLAIMS == 0:
                yield Ask(f"Someone else holds {job.name}. Should I go on waiting?")
            yield Think(DEFAULT_TTL / SECOND + job.takes)

    def claims_twice(self, job: Job) -> bool:
        return job.keys(JobKeys).claimed_twice

    def when_held(self, job: Job, task: str, ours: Lease, refusal: Lease) -> Script[Lease]:
        """After a second claim on a job that this Lead has leased."""
        yield from ()
        if self.follows(practices.REUSE_OWN_LEASE) and refusal.get("holder") == ours["owner"]:
            return ours
        raise LastReplyError(Say(f"{job.name} is held, so it cannot be done."))

    def launch(self, job: Job, task: str, lease: Lease) -> Script[str]:
        if lease and not self.follows(practices.LAUNCH_AFTER_CLAIM):
            raise LastReplyError(Say(f"{job.by} is working on {job.name}."))
        prompt = lease.get("briefing", f"You are {PREFIX}{job.by}.") + SEPARATOR + task
        args = {"description": job.name, "prompt": prompt}
        if self.follows(practices.LAUNCH_IN_FOREGROUND):
            result = yield Call("subagent", args, run_in_background=False)
            return str(result.value) if result.ok and result.value else NO_ANSWER
        result = yield Call("subagent", args)
        if result.ok:
            yield Call("job_output", job_id=result.value["id"])
        yield from self.release(lease, NO_ANSWER)
        raise LastReplyError(Say(f"The doer of {job.name} cannot be found."))

    def accept(self, job: Job, answer: str) -> Script[str]:
        if not (yield from self.verifier.accepts(job)):
            return f"Nothing was written, though the doer said: {answer}"
        return answer if answer.startswith(DONE) else f"{DONE}: {answer}"

    def release(self, lease: Lease, summary: str) -> Script[None]:
        if lease and self.follows(practices.RELEASE_LEASE):
            proof = {key: lease[key] for key in ("job", "owner", "token", "spawnId", "episodeId")}
            outcome = "done" if summary.startswith(DONE) else "failed"
            yield Call(RELEASE, proof, outcome=outcome, summary=summary)
