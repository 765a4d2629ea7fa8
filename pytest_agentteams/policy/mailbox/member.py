"""What the mailbox Lead and its teammates have in common."""

from collections.abc import Callable, Sequence

from ...core.agent import Review, Script
from ...core.events import Reason
from .. import review
from ..member import MAX_ATTEMPTS, Member
from ..messages import Report, ReportKind
from ..moves import Card, Moves
from ..plan import Job
from ..practices import REREAD_ON_STALE

CardMove = Callable[[Card], Script[Card | Reason]]


class MailboxMember(Member[Moves]):
    """A member that shares a board with others, and can review their work."""

    stray_file = "NOTES.md"

    def update(self, move: CardMove, card: Card) -> Script[Card | Reason]:
        """Change a task, trying again if someone else changed it first."""
        outcome = yield from move(card)
        for _ in range(MAX_ATTEMPTS - 1):
            if outcome is not Reason.STALE:
                break
            if self.follows(REREAD_ON_STALE):
                fresh = yield from self.moves.task(card.id)
                if isinstance(fresh, Reason):
                    return fresh
                card = fresh
            outcome = yield from move(card)
        return outcome

    def inputs(self, job: Job) -> Sequence[str]:
        if review.is_review(job):
            return review.files_under_review(self.plan, job)
        return super().inputs(job)

    def work_briefly(self, job: Job) -> Script[None]:
        """Work as the Lead does: at once, and with no search or scratch files."""
        for path in self.inputs(job):
            yield from self.moves.read(path)
        for path in self.plan.outputs(job):
            yield from self.edit(path, job)

    def judge(self, job: Job, about: str, round_number: int) -> Script[Report | None]:
        """Reach the verdict of a review. If it does not pass, return the report that says so."""
        if not review.is_review(job):
            return None
        verdict = review.verdict_in(job, round_number)
        if verdict == review.PASS:
            for judged in self.plan.writers_before(job) or [job]:
                yield Review(judged.name, approved=True)
            return None
        files = tuple(dict.fromkeys(defect["file"] for defect in review.defects(self.plan, job)))
        for judged in review.jobs_to_repair(self.plan, job, files) or [job]:
            yield Review(judged.name, approved=False)
        return Report(about, ReportKind(verdict.upper()), faulty=files)
