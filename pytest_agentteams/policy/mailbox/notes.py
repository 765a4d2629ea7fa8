"""What the Lead remembers between calls. It comes from tool results and mail alone."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice
from operator import attrgetter

from msgspec import Struct, field

from ...core.events import LEAD, Status
from ..leading import Failures, Readiness, Stalls, Verifier
from ..messages import Report
from ..moves import Card, Presence
from ..plan import Job
from ..practices import BOUND_REPAIRS
from ..review import ReviewRounds, is_review
from .member import MailboxMember

LOOKAHEAD = 8  # of each member's waiting jobs, so that a round costs no more on a long plan
_RUNNING = Presence.RUNNING  # an enum's attributes are slow to get
_NEEDS_WORKER = attrgetter("needs_worker")


class JobRecord(Struct, eq=False):
    """The Lead's notes on one job."""

    job: Job
    by: str  # who it is meant for: as planned, unless that would be an author reviewing itself
    wanted: bool  # a backup job is not, until it is asked for or its requester is done
    is_review: bool
    card: Card | None = None  # its task, as last seen
    worker: str | None = None  # who was told to do it
    authors: tuple[str, ...] = ()  # all who ever were
    report: Report | None = None  # the latest, until the Lead has acted on it
    changed: tuple[str, ...] = ()  # the files in its scope that reports have named
    stalls: Stalls = field(default_factory=Stalls)
    empty_completions: int = 0  # how often it was completed with nothing to show
    amended: bool = False
    question: str | None = None  # it is parked until the human answers this
    needs_consent: bool = False  # and the answer has to be a yes
    decision: str | None = None  # the human's answer
    round_number: int = 1  # of a review
    asked_to_self_review: bool = False
    dropped: bool = False

    @property
    def needs_worker(self) -> bool:
        card = self.card
        if self.worker or card is None or card.owner or self.question or self.dropped:
            return False
        return card.status is Status.PENDING


class StrayChanges(Struct):
    """Files that a teammate changed outside its scope, and has yet to put back."""

    paths: list[str]
    asked: int = 0
    undone: bool = False


class Notes:
    """The state of the jobs and of the team. Dicts with no values serve as ordered sets."""

    def __init__(self, lead: MailboxMember) -> None:
        self.plan = lead.plan
        self.verifier = Verifier(lead)
        self.failures = Failures()
        self.rounds = ReviewRounds(is_bounded=lead.follows(BOUND_REPAIRS))
        self.has_news = False  # it has learnt something that may let more work start

        # The jobs.
        self.records: dict[str, JobRecord] = {}
        self.readiness: Readiness[JobRecord] = Readiness()
        blockers = lead.job_blockers()
        for name, job in self.plan.jobs.items():
            record = self.records[name] = JobRecord(job, job.by, not job.backs_up, is_review(job))
            self.readiness.add(record, [self.records[blocker] for blocker in blockers[name]])
        self.open = dict.fromkeys(self.records.values())  # not accepted
        self.unfiled = dict(self.open)  # not yet on the board
        self.filed: dict[JobRecord, None] = {}  # on it still
        self.by_task: dict[str, JobRecord] = {}
        self.to_repair: dict[JobRecord, list[JobRecord]] = {}  # by failed review: not yet reopened
        self.ready: dict[JobRecord, int] = {}  # numbered as they became ready
        self._numbers = count()
        self._queues: dict[str, dict[JobRecord, None]] = {}  # filed and ready, by planned member
        self._begun: dict[JobRecord, None] = {}  # not accepted, and given out or reported on
        for record in self.open:
            self._refresh(record)

        # The team.
        self.roster: dict[str, Presence] = {}
        self.strays: dict[str, StrayChanges] = {}
        self.written_off: set[str] = set()
        self.dismissals: dict[str, int] = defaultdict(int)
        self.stand_ins: dict[str, str] = {}  # a planned member, and who now has its jobs
        self.models_fail = False  # a notice has told of a model error

        # The host's caps, as far as refusals have shown them.
        self.seats_full = False
        self.board_full = False
        self.active_cap: int | None = None

    # The jobs.

    def file(self, record: JobRecord, card: Card) -> None:
        record.card, record.wanted = card, True
        self.by_task[card.id] = record
        self.unfiled.pop(record, None)
        self.filed[record] = None
        self._refresh(record)

    def give(self, record: JobRecord, worker: str) -> None:
        record.worker = worker
        record.authors += (worker,)
        self._begun[record] = None

    def hear(self, record: JobRecord, report: Report) -> None:
        record.report = report
        self._begun[record] = None

    def accept(self, record: JobRecord) -> None:
        record.worker = None
        self.has_news = True
        del self.open[record]
        self._begun.pop(record, None)
        for changed in (record, *self.readiness.finish(record)):
            self._refresh(changed)
        self.want_backup(record)

    def reopen(self, record: JobRecord) -> None:
        """Take back the acceptance of a job, so that its dependents wait for it again."""
        record.report = None
        self.open[record] = None
        self.readiness.reopen(record)
        for changed in (record, *self.readiness.dependents[record]):
            self._refresh(changed)

    def make_wait(self, record: JobRecord, blocker: JobRecord) -> None:
        if blocker not in self.readiness.blockers[record]:
            self.readiness.add_blocker(record, blocker)
            self._refresh(record)

    def _refresh(self, record: JobRecord) -> None:
        """Bring `ready` and the member's queue into line with the job's readiness."""
        member = record.job.by
        if self.readiness.is_ready(record):
            if record not in self.ready:
                self.ready[record] = next(self._numbers)
            if record.card:
                self._queues.setdefault(member, {})[record] = None
            return
        self.ready.pop(record, None)
        if member in self._queues:
            self._queues[member].pop(record, None)
            if not self._queues[member]:
                del self._queues[member]

    def is_accepted(self, record: JobRecord) -> bool:
        return record not in self.open

    def under_way(self) -> list[JobRecord]:
        """The ready jobs that have a worker or a report, oldest first."""
        ready = self.ready
        active = [
            record for record in self._begun if (record.worker or record.report) and record in ready
        ]
        return self._oldest_first(active)

    def next_in_line(self) -> list[JobRecord]:
        """Ready jobs that need a worker, oldest first."""
        records: list[JobRecord] = []
        for member, queue in self._queues.items():
            waiting = filter(_NEEDS_WORKER, queue)
            # The Lead does all its own in one round.
            records += islice(waiting, None if member == LEAD else LOOKAHEAD)
        if self.to_repair:
            records = [record for record in records if record not in self.to_repair]
        return self._oldest_first(records)

    def _oldest_first(self, records: list[JobRecord]) -> list[JobRecord]:
        return sorted(records, key=self.ready.__getitem__) if len(records) > 1 else records

    def record_for(self, card: Card) -> JobRecord | None:
        job = self.plan.job_for(card.subject)
        return self.records[job.name] if job else None

    def adopt(self, cards: Iterable[Card]) -> None:
        """Match a look at the whole board to the jobs, even those it does not remember filing."""
        for card in cards:
            record = self.record_for(card)
            if record is None:
                continue
            if record in self.unfiled or (record.card and record.card.id == card.id):
                self.file(record, card)
                if card.owner and not self.is_accepted(record) and not record.worker:
                    self.give(record, card.owner)
                    self.has_news = True

    def want_backup(self, record: JobRecord) -> None:
        for job in self.plan.backups.get(record.job.name, ()):
            self.records[job.name].wanted = True

    def first_parked(self) -> JobRecord | None:
        return next((record for record in self.open if record.question), None)

    # The team.

    def write_off(self, member: str) -> None:
        """Give this member no more work."""
        self.written_off.add(member)
        self.has_news = True

    def running(self) -> list[str]:
        return [name for name, presence in self.roster.items() if presence is _RUNNING]

    def is_running(self, member: str | None) -> bool:
        return self.roster.get(member or "") is _RUNNING

    def is_usable(self, member: str) -> bool:
        return self.roster.get(member) is not Presence.GONE and member not in self.written_off

    def busy(self) -> set[str | None]:
        """Those who are running, or owe the Lead something."""
        return {record.worker for record in self.under_way()}.union(self.strays, self.running())

    @property
    def has_free_slot(self) -> bool:
        return self.active_cap is None or len(self.running()) < self.active_cap

    def unused_name(self, base: str) -> str:
        planned = (record.by for record in self.records.values())
        taken = {*self.roster, *self.stand_ins.values(), *planned}
        stem = base[:56].rstrip("-")  # leaves room for the number in the longest name allowed
        names = (f"{stem}-{number}" for number in count(2))
        return next(name for name in names if name not in taken)
