"""The Lead's decision table: what to do about each task, given the board, roster and reports."""

from dataclasses import replace
from functools import partial

from ..core import paths
from ..core.agent import Script
from ..core.events import USER, MailKind, Reason, Status, Stop
from . import messages
from .messages import Report, Word
from .moves import Card
from .notebook import Drift, Track
from .staffing import Staffer

MAX_UNDO_REQUESTS = 3


class Supervisor(Staffer):
    def read_mail(self) -> None:
        notes = self.notes
        for mail in self.me.new_mail():
            if mail.sender == USER:
                if parked := next((track for track in notes.open if track.question), None):
                    parked.question, parked.decision, parked.failures = None, mail.text, 0
            elif mail.kind is not MailKind.MESSAGE:
                notes.models_fail |= mail.stop is Stop.ERROR
            elif mail.text == messages.UNDONE and mail.sender in notes.drift:
                notes.drift[mail.sender].undone = True
            elif report := Report.parse(mail.text):
                self.note_report(mail.sender, report)

    def note_report(self, sender: str, report: Report) -> None:
        notes = self.notes
        cited = (notes.by_task.get(task) for task in self.moves.cited(report.about))
        track = next(cited, None) or notes.tracks.get(report.about)
        if track is None:
            return
        if report.word is Word.BACKUP:
            notes.want_backup(track)
            return
        if track.worker in (sender, None):
            notes.hear(track, report)
        scopes = track.job.writes + track.job.scratch
        stray = [path for path in report.changed if not paths.within(path, scopes)]
        track.changed += tuple(path for path in report.changed if path not in stray)
        if stray and "correct-drift" in self.practices:
            notes.drift.setdefault(sender, Drift([])).paths += stray

    def supervise(self, track: Track) -> Script[None]:
        is_busy = self.notes.is_running(track.worker)
        must_amend = track.job.amend is not None and not track.amended
        if track.card is None or (is_busy and not track.report and not must_amend):
            return
        card = yield from self.moves.task(track.card.id)
        if isinstance(card, Reason):
            # Some hosts clear a finished board, so judge a task that is gone by its files.
            card = replace(track.card, status=Status.COMPLETED)
        track.card, track.worker = card, card.owner or track.worker
        is_busy = self.notes.is_running(track.worker)
        if card.status is Status.COMPLETED:
            if track.report or not (is_busy or self.may_owe_report(track)):
                yield from self.review(track)
            elif not is_busy:
                yield from self.nudge(track)
        elif not is_busy and track.worker:
            yield from self.follow_up(track)
        elif not is_busy:
            track.report = None
        elif must_amend and card.status is Status.IN_PROGRESS:
            track.amended = True
            yield from self.change(track, partial(self.moves.annotate, note=str(track.job.amend)))

    def may_owe_report(self, track: Track) -> bool:
        """Only the report says which files changed, and a failure or a lost message can eat it."""
        return "reassign-stalled-owner" in self.practices and self.can_nudge(track, times=2)

    def review(self, track: Track) -> Script[None]:
        if (yield from self.is_done(track)):
            self.notes.accept(track)
        else:
            yield from self.reopen(track)
            track.rejections += 1
            if track.rejections > 1:
                self.write_off(track)
            track.worker = track.report = None

    def reopen(self, track: Track) -> Script[None]:
        """A task that the host has already cleared away has to be filed again."""
        assert track.card is not None
        outcome = yield from self.update(self.moves.take_back, track.card)
        if outcome is Reason.NOT_FOUND:
            yield from self.create(track)
        elif isinstance(outcome, Card):
            track.card = outcome

    def is_done(self, track: Track) -> Script[bool]:
        """Read the job's files, and see whether any differs from how the Lead last knew it."""
        if "verify-before-accept" not in self.practices:
            return True
        job, changed = track.job, False
        for path in dict.fromkeys([*self.plan.outputs(job), *track.changed]):
            changed |= yield from self.inspect(path)
        for path in job.scratch:
            yield from self.inspect(path)
        return changed or not job.writes

    def follow_up(self, track: Track) -> Script[None]:
        """The worker has stopped, and its task is still open."""
        card, report, track.report = track.card, track.report, None
        assert card is not None
        word = report and report.word
        if card.owner is None and report and word in (Word.FAILED, Word.QUESTION, Word.BLOCKED):
            track.worker = None
            if word is Word.FAILED:
                yield from self.replan(track, card)
            elif word is Word.QUESTION and track.decision is None:
                yield from self.park(track, report.detail)
        elif "reassign-stalled-owner" not in self.practices:
            return
        elif word is Word.DONE and card.owner and (yield from self.is_done(track)):
            if (yield from self.change(track, self.moves.complete)):
                self.notes.accept(track)
        # Once is enough to tell a stall, but a model error can strike twice.
        elif self.can_nudge(track, times=2 if self.notes.models_fail else 1):
            yield from self.nudge(track)
        else:
            if card.owner:
                yield from self.change(track, self.moves.take_back)
            self.write_off(track)

    def can_nudge(self, track: Track, times: int) -> bool:
        notes, worker = self.notes, track.worker or ""
        return worker in notes.roster and notes.is_usable(worker) and track.nudges < times

    def nudge(self, track: Track) -> Script[None]:
        text = f"Status? You stopped before the end.\n{self.order(track)}"
        if self.notes.has_free_slot and not (yield from self.wake(track.worker or "", text)):
            track.nudges += 1

    def write_off(self, track: Track) -> None:
        if track.worker:
            self.notes.write_off(track.worker)
        track.worker, track.nudges = None, 0
        track.handovers += 1

    def correct_drift(self) -> Script[None]:
        notes = self.notes
        for member, drift in list(notes.drift.items()):
            if notes.is_running(member):
                continue
            if drift.undone or drift.asked >= MAX_UNDO_REQUESTS or not notes.is_usable(member):
                for path in drift.paths:
                    yield from self.moves.read(path)
                del notes.drift[member]
                notes.has_news = True
            elif notes.has_free_slot:
                drift.asked += 1
                yield from self.wake(member, messages.undo(drift.paths))
