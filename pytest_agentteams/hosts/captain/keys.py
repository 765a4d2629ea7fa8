"""What a scenario can say on this host, and what a plain job is taken to mean."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator

from ...core.graphs import reachable
from ...errors import canonical
from ...policy.plan import Job, Plan
from ...schema import Many, Schema, one_of
from .catalogue import SEVERITIES, VERDICTS
from .events import Kind

Verdict = Annotated[
    str,
    one_of("verdict", lambda: map(canonical, VERDICTS)),
    AfterValidator(lambda name: name.replace("-", "_")),
]


class Config(Schema):
    approval: str = "Approved."  # the user's answer to `notify_user`


class Finding(Schema):
    severity: Annotated[str, one_of("severity", lambda: SEVERITIES)] = "high"
    file: str | None = None
    line: str | None = None
    description: str = "It does not do what the contract asks."
    remediation: str = "Make it do so."


class JobKeys(Schema):
    kind: Annotated[str, one_of("kind", lambda: map(str, Kind))] | None = None
    verify: Many[str] = ()
    verdicts: Many[Verdict] = ()  # one for each round
    findings: Many[Finding] = ()


def keys_of(job: Job) -> JobKeys:
    keys: JobKeys = job.more["captain"]
    return keys


def writers_before(plan: Plan, job: Job) -> Iterator[Job]:
    """The jobs that write and that a job waits for, however indirectly, nearest first."""
    before = (plan.jobs[name] for name in reachable(job.after, lambda one: plan.jobs[one].after))
    return (other for other in before if other.writes)


def kind_of(plan: Plan, job: Job) -> str:
    keys = keys_of(job)
    if keys.kind or keys.verdicts:
        return keys.kind or "review"
    if job.writes:
        return "implementation"
    if keys.verify:
        return "verification"
    return "review" if job.after and job.by in plan.reviewers else "work"
