"""The Lead's work on the board: filling it, making room on it, and replacing what failed."""

from collections.abc import Callable
from functools import partial

from ..core.agent import Script
from ..core.events import Reason
from .member import Member
from .moves import Card, Moves
from .notebook import Notebook, Track
from .plan import Plan

MAX_FAILURES = 3


class Planner(Member):
    def __init__(self, moves: Moves, plan: Plan, practices: frozenset[str]) -> None:
        super().__init__(moves, plan, practices)
        self.forget()

    def forget(self) -> None:
        self.notes = Notebook(self.plan, serialise="disjoint-scopes" in self.practices)

    def fill_board(self) -> Script[None]:
        """Create the tasks that are missing, blockers first, until the board is full."""
        notes = self.notes
        for track in list(notes.unfiled):
            if not track.wanted or track.dropped:
                continue
            if not all(before.card or before.accepted for before in track.after):
                continue
            if notes.board_full and not (yield from self.make_room()):
                return
            outcome = yield from self.create(track)
            if outcome is Reason.TASK_CAP and "respect-caps" not in self.practices:
                outcome = yield from self.create(track)
            elif outcome is Reason.TASK_CAP:
                notes.board_full = True
                if not (yield from self.make_room()):
                    return
                outcome = yield from self.create(track)
            track.dropped = isinstance(outcome, Reason)

    def create(self, track: Track) -> Script[Card | Reason]:
        job = track.job
        blockers = [before.card.id for before in track.after if before.card and not before.accepted]
        description = f"Do {job.name}. Meant for {job.by}."
        outcome = yield from self.moves.create(
            job.name, description, job.writes + job.scratch, blockers
        )
        if isinstance(outcome, Card):
            self.notes.file(track, outcome)
        return outcome

    def make_room(self) -> Script[bool]:
        """Delete one accepted task that nothing on the board waits for."""
        cards = [(track, track.card) for track in self.notes.filed if track.card]
        needed = {blocker for _, card in cards for blocker in card.blockers}
        for track, card in cards:
            if track.accepted and card.id not in needed:
                outcome = yield from self.update(self.moves.delete, card)
                track.card = None
                del self.notes.filed[track]
                if isinstance(outcome, Card):
                    return True
        return False

    def replan(self, track: Track, failed: Card) -> Script[None]:
        """Give a job whose approach failed a new task, and point its dependents at that."""
        track.failures += 1
        if "replan-stranded" not in self.practices:
            track.dropped = True
        elif track.failures >= MAX_FAILURES:
            yield from self.park(track, f"{track.job.name} keeps failing. What now?")
        elif not self.notes.board_full:  # on a full board, the old task has to serve again
            fresh = yield from self.create(track)
            if isinstance(fresh, Reason):
                self.notes.board_full = fresh is Reason.TASK_CAP
                return
            yield from self.retire(track, failed, fresh)

    def retire(self, track: Track, old: Card, new: Card) -> Script[None]:
        repoint = partial(self.moves.repoint, old=old.id, new=new.id)
        for other in self.notes.dependents(track):
            if other.card and old.id in other.card.blockers:
                yield from self.change(other, repoint)
        yield from self.update(self.moves.delete, old)

    def park(self, track: Track, question: str) -> Script[None]:
        track.question = question
        yield from self.change(track, partial(self.moves.annotate, note=f"Parked: {question}"))

    def change(self, track: Track, move: Callable[[Card], Script[Card | Reason]]) -> Script[bool]:
        """Update a job's task, and remember how it now looks."""
        assert track.card is not None
        outcome = yield from self.update(move, track.card)
        if isinstance(outcome, Card):
            track.card = outcome
        return isinstance(outcome, Card)
