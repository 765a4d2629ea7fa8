"""What the Lead does about work that is under way.

For each such job it fetches the task, names the situation from the task, the worker's presence
and the worker's report, and takes the one step that the situation calls for. `situation_of` holds
all the judging and makes no call; the steps make the calls.
"""

from enum import Enum, auto

from msgspec.structs import replace

from ...core import paths
from ...core.agent import Script
from ...core.consent import is_consent
from ...core.events import USER, MailKind, Reason, Status, Stop
from .. import messages, review
from ..messages import FAILED_REVIEW, Report, ReportKind
from ..moves import Card
from ..practices import (
    CORRECT_DRIFT,
    DISJOINT_SCOPES,
    REASSIGN_STALLED_OWNER,
    VERIFY_BEFORE_ACCEPT,
)
from .notes import JobRecord, StrayChanges
from .staffing import StaffingSteps

MAX_UNDO_REQUESTS = 3
_GIVEN_BACK = (ReportKind.FAILED, ReportKind.QUESTION, ReportKind.BLOCKED)


class Situation(Enum):
    """Where a job that is under way has got to."""

    WORKING = auto()  # its worker is still in a turn
    COMPLETED = auto()
    UNREPORTED = auto()  # completed, but the report that names its files has not come
    GIVEN_BACK = auto()  # released, with a report that says why
    FAILED_REVIEW = auto()  # a review, released with a verdict other than a pass
    STOPPED = auto()  # its worker stopped and left it open
    UNSTAFFED = auto()  # there is only a report, from someone who no longer has it


class SupervisionSteps:
    """Reads the team's mail, and sees each job through to its acceptance."""

    def __init__(self, staffing: StaffingSteps) -> None:
        self.lead = staffing.lead
        self.moves = staffing.moves
        self.notes = staffing.notes
        self.board = staffing.board
        self.staffing = staffing

    # Mail.

    def read_mail(self) -> None:
        notes = self.notes
        for mail in self.lead.me.new_mail():
            if mail.sender == USER:
                self.note_answer(mail.text)
            elif mail.kind is not MailKind.MESSAGE:
                notes.models_fail |= mail.stop is Stop.ERROR
            elif mail.text == messages.UNDONE and mail.sender in notes.strays:
                notes.strays[mail.sender].undone = True
            elif report := Report.parse(mail.text):
                self.note_report(mail.sender, report)

    def note_answer(self, answer: str) -> None:
        record = self.notes.first_parked()
        if record is None or (record.needs_consent and not is_consent(answer)):
            return
        record.question, record.decision = None, answer
        self.notes.failures.forgive(record.job)
        self.notes.rounds.forgive()

    def note_report(self, sender: str, report: Report) -> None:
        notes = self.notes
        cited = map(notes.by_task.get, self.moves.cited(report.about))
        record = next(cited, None) or notes.records.get(report.about)
        if record is None:
            return
        if report.kind is ReportKind.BACKUP:
            notes.want_backup(record)
            return
        # A verdict that nobody is waiting for is a repeat, and must not count as another round.
        if record.worker == sender or (record.worker is None and report.kind not in FAILED_REVIEW):
            notes.hear(record, report)
        scopes = record.job.writes + record.job.scratch
        stray = [path for path in report.changed if not paths.within(path, scopes)]
        record.changed += tuple(path for path in report.changed if path not in stray)
        if stray and self.lead.follows(CORRECT_DRIFT):
            notes.strays.setdefault(sender, StrayChanges([])).paths += stray

    # Situations.

    def supervise(self, record: JobRecord) -> Script[None]:
        must_amend = record.job.amend is not None and not record.amended
        is_quiet = self.notes.is_running(record.worker) and not record.report
        if record.card is None or (is_quiet and not must_amend):
            return
        card = yield from self.moves.task(record.card.id)
        if isinstance(card, Reason):
            # Some hosts clear a finished board, so judge a task that is gone by its files.
            card = replace(record.card, status=Status.COMPLETED)
        record.card, record.worker = card, card.owner or record.worker

        match self.situation_of(record, card):
            case Situation.WORKING:
                if must_amend and card.status is Status.IN_PROGRESS:
                    record.amended = True
                    yield from self.board.annotate(record, str(record.job.amend))
            case Situation.COMPLETED:
                yield from self.accept_or_reopen(record)
            case Situation.UNREPORTED:
                yield from self.remind(record)
            case Situation.GIVEN_BACK:
                yield from self.replan_or_park(record, card)
            case Situation.FAILED_REVIEW:
                yield from self.plan_repairs(record)
            case Situation.STOPPED:
                yield from self.chase(record, card)
            case Situation.UNSTAFFED:
                record.report = None

    def situation_of(self, record: JobRecord, card: Card) -> Situation:
        is_completed = card.status is Status.COMPLETED
        if is_completed and record.report:
            return Situation.COMPLETED
        if self.notes.is_running(record.worker):
            return Situation.WORKING
        if is_completed:
            return Situation.UNREPORTED if self.may_owe_report(record) else Situation.COMPLETED
        released_with = record.report.kind if record.report and card.owner is None else None
        if released_with in FAILED_REVIEW:
            return Situation.FAILED_REVIEW
        if record.worker is None:
            return Situation.UNSTAFFED
        return Situation.GIVEN_BACK if released_with in _GIVEN_BACK else Situation.STOPPED

    def may_owe_report(self, record: JobRecord) -> bool:
        """Only the report says which files changed, and a failure or a lost message can eat it."""
        chases = self.lead.follows(REASSIGN_STALLED_OWNER)
        return chases and self.can_remind(record, models_fail=True)

    def can_remind(self, record: JobRecord, *, models_fail: bool) -> bool:
        worker = record.worker or ""
        is_reachable = worker in self.notes.roster and self.notes.is_usable(worker)
        return is_reachable and record.stalls.may_remind(models_fail=models_fail)

    # The steps for those situations.

    def accept_or_reopen(self, record: JobRecord) -> Script[None]:
        if (yield from self.verify(record)):
            self.notes.accept(record)
            return
        yield from self.board.reopen(record)
        record.empty_completions += 1
        if record.empty_completions > 1:
            self.write_off_worker(record)
        record.worker = record.report = None

    def verify(self, record: JobRecord) -> Script[bool]:
        verifier, job = self.notes.verifier, record.job
        is_done = yield from verifier.accepts(job, record.changed)
        if self.lead.follows(VERIFY_BEFORE_ACCEPT):
            for path in job.scratch:  # so that the answer can name any that were kept
                yield from verifier.inspect(path, job)
        return is_done

    def remind(self, record: JobRecord) -> Script[None]:
        if self.notes.has_free_slot:
            text = f"Status? You stopped before the end.\n{self.staffing.order(record)}"
            refusal = yield from self.staffing.wake(record.worker or "", text)
            if refusal is None:
                record.stalls.reminders += 1

    def replan_or_park(self, record: JobRecord, card: Card) -> Script[None]:
        report = self.take_back_with_report(record)
        if report.kind is ReportKind.FAILED:
            yield from self.board.replan(record, card)
        elif report.kind is ReportKind.QUESTION and record.decision is None:
            yield from self.board.park(record, report.detail)

    def plan_repairs(self, record: JobRecord) -> Script[None]:
        """Note what a failed review wants repaired. `start_repairs` takes it from there."""
        notes, job = self.notes, record.job
        report = self.take_back_with_report(record)
        verdict = report.kind.lower()
        faulted = review.jobs_to_repair(notes.plan, job, report.faulty or ["."])
        notes.to_repair[record] = [notes.records[source.name] for source in faulted]
        if notes.rounds.fail(job, verdict, faulted):
            question = review.question_after(job, record.round_number, verdict)
            yield from self.board.park(record, question, needs_consent=True)
        record.round_number += 1
        record.stalls.reminders = 0

    def take_back_with_report(self, record: JobRecord) -> Report:
        report = record.report
        assert report is not None
        record.worker = record.report = None
        return report

    def chase(self, record: JobRecord, card: Card) -> Script[None]:
        report, record.report = record.report, None
        if not self.lead.follows(REASSIGN_STALLED_OWNER):
            return
        says_done = report is not None and report.kind is ReportKind.DONE
        if says_done and card.owner and (yield from self.verify(record)):
            if (yield from self.board.change(record, self.moves.complete)):
                self.notes.accept(record)
        elif self.can_remind(record, models_fail=self.notes.models_fail):
            yield from self.remind(record)
        else:
            if card.owner:
                if not self.moves.can_wait:
                    # A notice that the owner stopped may not show mail that will wake it again.
                    yield from self.moves.interrupt(card.owner)
                yield from self.board.change(record, self.moves.take_back)
            self.write_off_worker(record)

    def write_off_worker(self, record: JobRecord) -> None:
        if record.worker:
            self.notes.write_off(record.worker)
        record.worker = None
        record.stalls.hand_on()

    # Steps that wait for their moment, and so are tried in every round.

    def start_repairs(self) -> Script[None]:
        """Reopen the jobs that failed reviews found at fault. Each review then waits for those."""
        notes = self.notes
        for failed, sources in list(notes.to_repair.items()):
            if failed.question:
                continue
            for source in list(sources):
                if (yield from self.reopen_for_repair(source)):
                    yield from self.board.make_wait(failed, source)
                    sources.remove(source)
            if not sources:
                del notes.to_repair[failed]

    def reopen_for_repair(self, source: JobRecord) -> Script[bool]:
        """False while work is under way that builds on the job or shares its files."""
        notes = self.notes
        if not notes.is_accepted(source):  # another review has had it reopened
            return True
        sharing = self.open_jobs_on_paths_of(source)
        affected = {*sharing, *notes.readiness.dependents[source]}
        if not affected.isdisjoint(notes.under_way()):
            return False
        notes.rounds.count_repair(source.job)
        notes.reopen(source)
        source.stalls.reminders = 0
        yield from self.board.reopen(source)
        # The later job of the plan always waits for the earlier, so no cycle can form.
        position = list(notes.records.values()).index
        for other in sharing:
            earlier, later = sorted((source, other), key=position)
            yield from self.board.make_wait(later, earlier)
        return True

    def open_jobs_on_paths_of(self, source: JobRecord) -> list[JobRecord]:
        if not self.lead.follows(DISJOINT_SCOPES):
            return []
        scopes = source.job.writes
        return [other for other in self.notes.open if paths.shared(other.job.writes, scopes)]

    def correct_drift(self) -> Script[None]:
        """Have each teammate that strayed put the files back, and then look at them."""
        notes = self.notes
        for member, stray in list(notes.strays.items()):
            if notes.is_running(member):
                continue
            if stray.undone or stray.asked >= MAX_UNDO_REQUESTS or not notes.is_usable(member):
                for path in stray.paths:
                    yield from self.moves.read(path)
                del notes.strays[member]
                notes.has_news = True
            elif notes.has_free_slot:
                stray.asked += 1
                yield from self.staffing.wake(member, messages.undo(stray.paths))
