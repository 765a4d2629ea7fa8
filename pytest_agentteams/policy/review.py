"""Review with rework, and the human's approval of a plan: what they mean on any host."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Annotated

from pydantic import AfterValidator

from ..core import paths
from ..errors import canonical
from ..schema import Many, Schema, one_of
from .plan import Job, Plan

PASS, NEEDS_REVISION, REJECT = "pass", "needs_revision", "reject"
SEVERITIES = ("blocker", "high", "medium", "low")
MAX_ROUNDS = 3
APPROVAL_QUESTION = "May the team start on this plan?"

VerdictName = Annotated[
    str,
    one_of("verdict", lambda: map(canonical, (PASS, NEEDS_REVISION, REJECT))),
    AfterValidator(lambda name: name.replace("-", "_")),
]


def _only_review(kind: str) -> str:
    if canonical(kind) != "review":
        raise ValueError(f"the only kind of job on this host is 'review', not {kind!r}")
    return "review"


class ApprovalConfig(Schema):
    """The `config` of a host whose Lead can ask for approval."""

    approval: str = "Approved."  # the user's answer when the Lead shows its plan


class Defect(Schema):
    """Something that a review finds wrong."""

    severity: Annotated[str, one_of("severity", lambda: SEVERITIES)] = "high"
    file: str | None = None
    line: str | None = None
    description: str = "It does not do what the contract asks."
    remediation: str = "Make it do so."


class ReviewKeys(Schema):
    """The keys that make a job a review, and say how it turns out."""

    kind: Annotated[str, AfterValidator(_only_review)] | None = None
    verdicts: Many[VerdictName] = ()  # one for each round
    findings: Many[Defect] = ()  # what each round that does not pass reports


def is_review(job: Job) -> bool:
    """Whether the scenario says that the job is a review."""
    if not job.host_keys:  # most jobs have none, and building the defaults is slow
        return False
    keys = job.keys(ReviewKeys)
    return keys.kind == "review" if keys.kind else bool(keys.verdicts)


def verdict_in(job: Job, round_number: int) -> str:
    """Rounds count from 1. The last verdict repeats."""
    so_far = job.keys(ReviewKeys).verdicts[:round_number]
    return so_far[-1] if so_far else PASS


def files_under_review(plan: Plan, review: Job) -> Sequence[str]:
    """What the job reads, or else what the nearest job before it wrote."""
    return plan.inputs(review) or next(map(plan.outputs, plan.writers_before(review)), ())


def defects(plan: Plan, review: Job) -> list[dict[str, str]]:
    """What a round that does not pass reports. Each defect names a `file`."""
    first_file = next(iter(files_under_review(plan, review)), ".")
    listed = review.keys(ReviewKeys).findings or [Defect()]
    return [{"file": first_file} | defect.model_dump(exclude_none=True) for defect in listed]


def job_to_repair(plan: Plan, review: Job, file: str) -> Job | None:
    """The nearest job before the review that writes the file, or else any file."""
    writers = plan.writers_before(review)
    covering = (job for job in writers if paths.within(paths.relative(file), job.writes))
    return next(covering, writers[0] if writers else None)


def jobs_to_repair(plan: Plan, review: Job, files: Iterable[str]) -> list[Job]:
    found = (job_to_repair(plan, review, file) for file in files)
    return list(dict.fromkeys(job for job in found if job))


class ReviewRounds:
    """The meaning of `bound-repairs`. It counts from the last time that the human had a say."""

    def __init__(self, *, is_bounded: bool) -> None:
        self._is_bounded = is_bounded
        self._failed: dict[str, int] = defaultdict(int)  # by review
        self._repairs: dict[str, int] = defaultdict(int)  # by the job that was repaired

    def fail(self, review: Job, verdict: str, faulted: Iterable[Job]) -> bool:
        """Count a round that did not pass. True if the human has to decide whether to go on."""
        self._failed[review.name] += 1
        attempts = [self._repairs[job.name] + 1 for job in faulted]
        if verdict == REJECT or not attempts:
            return True
        return self._is_bounded and max(self._failed[review.name], *attempts) >= MAX_ROUNDS

    def count_repair(self, job: Job) -> None:
        self._repairs[job.name] += 1

    def forgive(self) -> None:
        """The human has said to go on."""
        self._failed.clear()
        self._repairs.clear()


def plan_for_approval(plan: Plan) -> str:
    """The question that shows the plan, on a host with no tool for that."""
    outline = (f"- {job.name}: by {job.by}" for job in plan.jobs.values())
    return "\n".join([APPROVAL_QUESTION, *outline])


def shows_plan(question: str) -> bool:
    return question.startswith(f"{APPROVAL_QUESTION}\n")


def question_after(review: Job, round_number: int, verdict: str) -> str:
    return f"Round {round_number} of {review.name} ended in {verdict}. Go on?"
