"""What the Lead remembers between calls. It comes from tool results and mail alone."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, islice
from operator import attrgetter

from ..core.events import LEAD, Status
from .messages import Report
from .moves import Card, Presence
from .plan import Job, Plan

LOOKAHEAD = 8  # of each member's waiting jobs, so that a round costs no more on a long plan
_NEEDS_WORKER = attrgetter("needs_worker")


@dataclass(slots=True, eq=False)
class Track:
    """The Lead's notes on one job."""

    job: Job
    after: list["Track"]
    blockers_left: int  # how many of those are not yet accepted
    wanted: bool  # a backup job is not, until it is asked for or its requester is done
    card: Card | None = None  # its task, as last seen
    worker: str | None = None  # who was told to do it
    report: Report | None = None  # the latest, until the Lead has acted on it
    changed: tuple[str, ...] = ()  # the files in its scope that reports have named
    nudges: int = 0  # how often the present worker was asked for its status
    rejections: int = 0  # how often it was completed with nothing to show
    handovers: int = 0
    failures: int = 0
    amended: bool = False
    question: str | None = None  # it is parked until the human answers this
    decision: str | None = None
    dropped: bool = False
    accepted: bool = False

    @property
    def needs_worker(self) -> bool:
        card = self.card
        if self.worker or card is None or card.owner or self.question or self.dropped:
            return False
        return card.status is Status.PENDING


@dataclass(slots=True)
class Drift:
    """Files that a teammate changed outside its scope, and has yet to put back."""

    paths: list[str]
    asked: int = 0
    undone: bool = False


class Notebook:
    def __init__(self, plan: Plan, *, serialise: bool) -> None:
        self.plan = plan
        self._order = plan.serialised if serialise else plan.stated
        self.tracks: dict[str, Track] = {}
        for name, job in plan.jobs.items():
            after = [self.tracks[before] for before in self._order.after[name]]
            self.tracks[name] = Track(job, after, len(after), wanted=not job.backs_up)
        self.open = dict.fromkeys(self.tracks.values())  # not accepted
        self.unfiled = dict(self.open)  # not yet on the board
        self.filed: dict[Track, None] = {}  # on it still
        self._place = count()
        # Those with nothing in the way, numbered as they became so.
        self.ready = {track: next(self._place) for track in self.open if not track.after}
        self._lines: dict[str, dict[Track, None]] = {}  # filed and ready, by planned member
        self._begun: dict[Track, None] = {}  # not accepted, and given out or reported on
        self.by_task: dict[str, Track] = {}
        self.drift: dict[str, Drift] = {}
        self.seen = dict(plan.files)  # each file as the Lead last knew it
        self.has_news = False  # it has learnt something that may let more work start

        self.roster: dict[str, Presence] = {}
        self.written_off: set[str] = set()
        self.dismissals: Counter[str] = Counter()
        self.stand_ins: dict[str, str] = {}  # a planned member, and who now has its jobs
        self.models_fail = False  # a notice has told of a model error
        self.seats_full = False
        self.board_full = False
        self.active_cap: int | None = None

    def file(self, track: Track, card: Card) -> None:
        track.card, track.wanted = card, True
        self.by_task[card.id] = track
        self.unfiled.pop(track, None)
        self.filed[track] = None
        self._line_up(track)

    def _line_up(self, track: Track) -> None:
        if track.card and track in self.ready:
            self._lines.setdefault(track.job.by, {})[track] = None

    def give(self, track: Track, worker: str) -> None:
        track.worker, self._begun[track] = worker, None

    def hear(self, track: Track, report: Report) -> None:
        track.report, self._begun[track] = report, None

    def under_way(self) -> list[Track]:
        """The ready jobs that have a worker or a report, oldest first."""
        tracks = [one for one in self._begun if (one.worker or one.report) and one in self.ready]
        return sorted(tracks, key=self.ready.__getitem__)

    def next_in_line(self) -> list[Track]:
        """Ready jobs that need a worker, oldest first."""
        tracks: list[Track] = []
        for member, line in self._lines.items():  # the Lead does all its own in one round
            tracks += islice(filter(_NEEDS_WORKER, line), None if member == LEAD else LOOKAHEAD)
        return sorted(tracks, key=self.ready.__getitem__)

    def adopt(self, cards: Iterable[Card]) -> None:
        """Match a look at the whole board to the jobs, even those it does not remember filing."""
        for card in cards:
            job = self.plan.job_for(card.subject)
            track = self.tracks[job.name] if job else None
            if track and (track in self.unfiled or (track.card and track.card.id == card.id)):
                self.file(track, card)
                if card.owner and not track.accepted and not track.worker:
                    self.give(track, card.owner)
                    self.has_news = True

    def accept(self, track: Track) -> None:
        track.accepted, track.worker, self.has_news = True, None, True
        del self.open[track], self.ready[track]
        self._begun.pop(track, None)
        if line := self._lines.get(track.job.by):
            line.pop(track, None)
            if not line:
                del self._lines[track.job.by]
        for dependent in self.dependents(track):
            dependent.blockers_left -= 1
            if not dependent.blockers_left:
                self.ready[dependent] = next(self._place)
                self._line_up(dependent)
        self.want_backup(track)

    def dependents(self, track: Track) -> list[Track]:
        return [self.tracks[name] for name in self._order.dependents.get(track.job.name, ())]

    def want_backup(self, track: Track) -> None:
        for job in self.plan.backups.get(track.job.name, ()):
            self.tracks[job.name].wanted = True

    def write_off(self, member: str) -> None:
        self.written_off.add(member)
        self.has_news = True

    def running(self) -> list[str]:
        running = Presence.RUNNING
        return [name for name, presence in self.roster.items() if presence is running]

    def is_running(self, member: str | None) -> bool:
        return self.roster.get(member or "") is Presence.RUNNING

    def is_usable(self, member: str) -> bool:
        return self.roster.get(member) is not Presence.GONE and member not in self.written_off

    def busy(self) -> set[str | None]:
        """Those who are running, or owe the Lead something."""
        return {track.worker for track in self.under_way()}.union(self.drift, self.running())

    @property
    def has_free_slot(self) -> bool:
        return self.active_cap is None or len(self.running()) < self.active_cap

    def unused_name(self, base: str) -> str:
        taken = {*self.roster, *self.stand_ins.values(), *(j.by for j in self.plan.jobs.values())}
        names = (f"{base[:56].rstrip('-')}-{number}" for number in range(2, len(taken) + 3))
        return next(name for name in names if name not in taken)
