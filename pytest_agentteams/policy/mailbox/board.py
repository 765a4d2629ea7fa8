"""The Lead's steps on the board: filling it, making room on it, and replacing what failed."""

from functools import partial
from itertools import filterfalse

from ...core.agent import Script
from ...core.events import Reason
from ..moves import Card
from ..practices import REPLAN_STRANDED, RESPECT_CAPS
from .member import CardMove, MailboxMember
from .notes import JobRecord, Notes


class BoardSteps:
    """Keeps a task on the board for each job, and keeps the notes in line with the board."""

    def __init__(self, lead: MailboxMember, notes: Notes) -> None:
        self.lead = lead
        self.moves = lead.moves
        self.notes = notes

    def fill(self) -> Script[None]:
        """Create the tasks that are missing, blockers first, until the board is full."""
        notes = self.notes
        for record in list(notes.unfiled):
            if not record.wanted or record.dropped:
                continue
            if not all(blocker.card for blocker in self._open_blockers(record)):
                continue
            if notes.board_full and not (yield from self.make_room()):
                return
            outcome = yield from self.create(record)
            if outcome is Reason.TASK_CAP:
                if self.lead.follows(RESPECT_CAPS):
                    notes.board_full = True
                    if not (yield from self.make_room()):
                        return
                outcome = yield from self.create(record)
            record.dropped = isinstance(outcome, Reason)

    def _open_blockers(self, record: JobRecord) -> list[JobRecord]:
        blockers = self.notes.readiness.blockers[record]
        return list(filterfalse(self.notes.is_accepted, blockers))

    def create(self, record: JobRecord) -> Script[Card | Reason]:
        job = record.job
        blockers = [blocker.card.id for blocker in self._open_blockers(record) if blocker.card]
        description = f"Do {job.name}. Meant for {job.by}."
        scopes = job.writes + job.scratch
        outcome = yield from self.moves.create(job.name, description, scopes, blockers)
        if isinstance(outcome, Card):
            self.notes.file(record, outcome)
        return outcome

    def make_room(self) -> Script[bool]:
        """Delete one accepted task that nothing on the board waits for."""
        cards = [(record, record.card) for record in self.notes.filed if record.card]
        needed = {blocker for _, card in cards for blocker in card.blockers}
        for record, card in cards:
            if self.notes.is_accepted(record) and card.id not in needed:
                outcome = yield from self.lead.update(self.moves.delete, card)
                record.card = None
                del self.notes.filed[record]
                if isinstance(outcome, Card):
                    return True
        return False

    def reopen(self, record: JobRecord) -> Script[None]:
        """Make a job's task pending again. One that has been cleared away is filed anew."""
        if record.card is None:
            self.notes.unfiled[record] = None
            return
        outcome = yield from self.lead.update(self.moves.take_back, record.card)
        if outcome is Reason.NOT_FOUND:
            yield from self.create(record)
        elif isinstance(outcome, Card):
            record.card = outcome

    def make_wait(self, record: JobRecord, blocker: JobRecord) -> Script[None]:
        """Have one job wait for another, in the notes and on the board."""
        self.notes.make_wait(record, blocker)
        if record.card and blocker.card and blocker.card.id not in record.card.blockers:
            yield from self.change(record, partial(self.moves.add_blocker, blocker=blocker.card.id))

    def replan(self, record: JobRecord, failed: Card) -> Script[None]:
        """Give a job whose approach failed a new task, and point its dependents at that."""
        notes, job = self.notes, record.job
        notes.failures.add(job)
        if not self.lead.follows(REPLAN_STRANDED):
            record.dropped = True
        elif notes.failures.must_ask(job):
            yield from self.park(record, f"{job.name} keeps failing. What now?")
        elif not notes.board_full:  # on a full board, the old task has to serve again
            fresh = yield from self.create(record)
            if isinstance(fresh, Reason):
                notes.board_full = fresh is Reason.TASK_CAP
            else:
                yield from self.retire(record, failed, fresh)

    def retire(self, record: JobRecord, old: Card, new: Card) -> Script[None]:
        """Delete a job's old task, once its dependents wait for the new one."""
        repoint = partial(self.moves.repoint, old=old.id, new=new.id)
        for dependent in self.notes.readiness.dependents[record]:
            if dependent.card and old.id in dependent.card.blockers:
                yield from self.change(dependent, repoint)
        yield from self.lead.update(self.moves.delete, old)

    def park(
        self, record: JobRecord, question: str, *, needs_consent: bool = False
    ) -> Script[None]:
        """Set a job aside until the human has answered."""
        record.question, record.needs_consent = question, needs_consent
        yield from self.annotate(record, f"Parked: {question}")

    def annotate(self, record: JobRecord, note: str) -> Script[bool]:
        return self.change(record, partial(self.moves.annotate, note=note))

    def change(self, record: JobRecord, move: CardMove) -> Script[bool]:
        """Update a job's task, and remember how it now looks. False if that was refused."""
        assert record.card is not None
        outcome = yield from self.lead.update(move, record.card)
        if isinstance(outcome, Card):
            record.card = outcome
        return isinstance(outcome, Card)
