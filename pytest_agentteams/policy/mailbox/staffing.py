"""The Lead's steps to find a worker for each task, within the host's caps."""

from ...core.agent import Script
from ...core.events import LEAD, Reason
from .. import messages
from ..messages import NOTE
from ..moves import Presence
from ..practices import GREET_AFTER_SPAWN, INDEPENDENT_REVIEW, RESPECT_CAPS, WAKE_ON_UNBLOCK
from .board import BoardSteps
from .member import MailboxMember
from .notes import JobRecord, Notes

CAPS = (Reason.MEMBER_CAP, Reason.ACTIVE_CAP)
ROLE = "Works from the task board."


class StaffingSteps:
    """Spawns and wakes teammates, and gives them their orders."""

    def __init__(self, lead: MailboxMember, notes: Notes, board: BoardSteps) -> None:
        self.lead = lead
        self.moves = lead.moves
        self.notes = notes
        self.board = board

    def dispatch(self) -> Script[None]:
        """Order every ready task that has no worker."""
        waiting = self.notes.next_in_line()
        busy = self.notes.busy() if waiting else set()
        wakes = self.lead.follows(WAKE_ON_UNBLOCK)
        for record in waiting:
            if wakes or not self.notes.readiness.blockers[record]:
                yield from self.staff(record, busy)

    def staff(self, record: JobRecord, busy: set[str | None]) -> Script[None]:
        """Order a ready task, trying one worker after another until one takes it."""
        notes = self.notes
        while (name := self.choose_worker(record, busy)) and notes.has_free_slot:
            if name == LEAD:
                if self.is_author(LEAD, record) and not record.asked_to_self_review:
                    record.asked_to_self_review = True
                    question = f"Only an author is left to do {record.job.name}. May I do it?"
                    yield from self.board.park(record, question, needs_consent=True)
                else:
                    yield from self.do_alone(record)
                return
            send = self.wake if name in notes.roster else self.spawn
            refusal = yield from send(name, self.order(record))
            if refusal is None:
                notes.give(record, name)
                busy.add(name)
                return
            if refusal in CAPS and not self.lead.follows(RESPECT_CAPS):
                record.dropped = True
                return

    def choose_worker(self, record: JobRecord, busy: set[str | None]) -> str | None:
        """The planned member, a stand-in for it, any free member, or at last the Lead.

        None while the right member is busy. Busy members get no mail: a crash would lose it.
        """
        notes = self.notes
        if record.is_review and self.is_author(notes.stand_ins.get(record.by, record.by), record):
            record.by = notes.unused_name(record.job.by)
        if record.by == LEAD or record.stalls.falls_to_lead:
            return LEAD
        name = notes.stand_ins.get(record.by, record.by)
        if name in notes.roster and notes.is_usable(name):
            return None if name in busy else name
        if not notes.seats_full:
            if not notes.is_usable(name):
                name = notes.stand_ins[record.by] = notes.unused_name(record.by)
            return name
        barred = self.authors_under_review(record)
        if record.job.writes:
            barred |= notes.plan.read_only
        able = [name for name in notes.roster if notes.is_usable(name) and name not in barred]
        if not able:
            return LEAD
        return next((name for name in able if name not in busy), None)

    def is_author(self, member: str, review: JobRecord) -> bool:
        return member in self.authors_under_review(review)

    def authors_under_review(self, record: JobRecord) -> set[str]:
        """Those who may not have a review, because they had a hand in the work."""
        authors: set[str] = set()
        if record.is_review and self.lead.follows(INDEPENDENT_REVIEW):
            for job in self.notes.plan.writers_before(record.job):
                authors.update(self.notes.records[job.name].authors or [job.by])
        return authors

    def order(self, record: JobRecord) -> str:
        assert record.card is not None
        scope = ", ".join(record.job.writes) or "nothing; this task is read-only"
        lines = [f"Take {self.moves.cite(record.card.id)}.", f"{NOTE}you may write {scope}."]
        if record.is_review:
            lines.append(f"{messages.ROUND}{record.round_number}")
        if record.decision:
            lines.append(f"{NOTE}the human says: {' '.join(record.decision.split())}")
        return "\n".join(lines)

    def spawn_the_rest(self) -> Script[None]:
        """Spawn the members whose work is not ready yet, as long as there is room."""
        notes = self.notes
        for record in notes.open:
            name = record.by
            if notes.seats_full or notes.active_cap is not None:
                return
            if record.card and name != LEAD and name not in notes.roster and notes.is_usable(name):
                task = self.moves.cite(record.card.id)
                yield from self.spawn(name, f"{NOTE}{task} is yours once I say so.")

    def spawn(self, name: str, brief: str) -> Script[Reason | None]:
        notes = self.notes
        planned = next((by for by, stand_in in notes.stand_ins.items() if stand_in == name), name)
        if planned in notes.plan.skills:
            brief = f"{messages.load_first(notes.plan.skills[planned])}\n{brief}"
        refusal = yield from self.moves.spawn(name, ROLE, brief)
        if refusal is None:
            notes.roster[name] = Presence.RUNNING
            if self.lead.follows(GREET_AFTER_SPAWN):
                tasks = " ".join(map(self.moves.cite, self.moves.cited(brief)))
                greeting = f"{NOTE}welcome. Claim, work, complete, report. {tasks}"
                yield from self.moves.tell(name, greeting.rstrip())
        elif refusal in CAPS and not self.lead.follows(RESPECT_CAPS):
            yield from self.moves.spawn(name, ROLE, brief)
        elif refusal is Reason.MEMBER_CAP:
            notes.seats_full = True
        else:
            notes.roster[name] = Presence.GONE
            if refusal is Reason.ACTIVE_CAP:
                yield from self.learn_active_cap()
        return refusal

    def wake(self, name: str, text: str) -> Script[Reason | None]:
        refusal = yield from self.moves.tell(name, text)
        if refusal is None:
            self.notes.roster[name] = Presence.RUNNING
        elif refusal is not Reason.ACTIVE_CAP:
            self.notes.write_off(name)
        elif self.lead.follows(RESPECT_CAPS):
            yield from self.learn_active_cap()
        else:
            yield from self.moves.tell(name, text)
        return refusal

    def learn_active_cap(self) -> Script[None]:
        """Take however many run just after a refusal as the cap, which can only err low."""
        roster = yield from self.moves.roster()
        running = {name: state for name, state in roster.items() if state is Presence.RUNNING}
        self.notes.roster |= running  # a peer may have woken one of them
        self.notes.active_cap = max(1, len(running))

    def do_alone(self, record: JobRecord) -> Script[None]:
        """Do a job that is planned for the Lead, or that no teammate can do."""
        notes, job = self.notes, record.job
        if not (yield from self.board.change(record, self.moves.claim)):
            record.dropped = True
            return
        record.authors += (LEAD,)
        yield from self.lead.work_briefly(job)
        for path in notes.plan.outputs(job):
            yield from notes.verifier.inspect(path, job)
        objection = yield from self.lead.judge(job, job.name, record.round_number)
        if objection:
            yield from self.board.change(record, self.moves.release)
            notes.hear(record, objection)
            notes.has_news = True
        else:
            yield from self.board.change(record, self.moves.complete)
            notes.accept(record)
