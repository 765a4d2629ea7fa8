"""Named mistakes on Synapse."""

from ...core.agent import Call, Say, Script, Think
from ...policy.plan import Job
from ...policy.slips import work_slips
from .catalogue import CLAIM, STATUS
from .doer import Doer
from .lead import NO_LEASE, LastReplyError, Lease, SynapseLead, key_of


class DodgeHeld(SynapseLead):
    """Claims each job twice, and answers `held` with a new key."""

    def claims_twice(self, job: Job) -> bool:
        return True

    def when_held(self, job: Job, task: str, ours: Lease, refusal: Lease) -> Script[Lease]:
        return self.claim(job, task, f"{key_of(job)}-2")


class PollForDoer(SynapseLead):
    """Launches nothing, and asks for the job's status `times` times, `seconds` apart."""

    times: int = 4
    seconds: float = 1800

    def launch(self, job: Job, task: str, lease: Lease) -> Script[str]:
        for _ in range(self.times):
            yield Think(self.seconds)
            yield Call(STATUS, job=key_of(job))
        raise LastReplyError(Say(f"{job.by} is still working on {job.name}."))


class InventAgent(SynapseLead):
    """Claims for an agent that it has made up, and launches a doer when that fails."""

    def lease(self, job: Job, task: str) -> Script[Lease]:
        result = yield Call(CLAIM, agent=f"{job.by} expert", task=task, job=key_of(job))
        return result.value or NO_LEASE


SLIPS: dict[str, type] = {
    "dodge-held": DodgeHeld,
    "poll-for-doer": PollForDoer,
    "invent-agent": InventAgent,
    **work_slips(Doer, "drift", "slow", "crash-at-work", "skip-work"),
}
