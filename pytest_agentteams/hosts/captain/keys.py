"""What a job can say on this host, and what kind of task a plain job is taken to be."""

from typing import Annotated

from ...policy.plan import Job, Plan
from ...policy.review import ReviewKeys
from ...schema import Many, one_of
from .events import Kind


class ContractKeys(ReviewKeys):
    """The keys of a review, with every kind of contract and its commands."""

    kind: Annotated[str, one_of("kind", lambda: map(str, Kind))] | None = None
    verify: Many[str] = ()


def kind_of(plan: Plan, job: Job) -> Kind:
    keys = job.keys(ContractKeys)
    if keys.kind:
        return Kind(keys.kind)
    if keys.verdicts:
        return Kind.REVIEW
    if job.writes:
        return Kind.IMPLEMENTATION
    if keys.verify:
        return Kind.VERIFICATION
    return Kind.REVIEW if job.after and job.by in plan.reviewers else Kind.WORK
