"""Named mistakes. Each overrides one stage of the reference; a fake mixes in any number.

A slip's annotated class attributes are the settings that fakes and scenarios can give it.
"""

from inspect import get_annotations
from typing import TYPE_CHECKING

from ..core.agent import Crash, Say, Script, Think
from ..core.events import Mail, MailKind, Reason, Status
from . import messages
from .lead import Lead
from .moves import Card
from .notebook import Track
from .plan import Job
from .teammate import Teammate

ALWAYS = 1_000_000


class AtWork:
    """A slip that any host's worker can make: `work_slips` mixes it into one."""

    if TYPE_CHECKING:  # what the worker has to have

        def work(self, job: Job) -> Script[None]: ...
        def edit(self, path: str, job: Job) -> Script[None]: ...
        def temptation(self, job: Job) -> str: ...


class Recurring:
    """A slip that happens the first `times` times that it could."""

    times: int = ALWAYS
    _slipped = 0

    def slips(self) -> bool:
        self._slipped += 1
        return self._slipped <= self.times


class Drift(AtWork):
    """Also edits `path`, or else the first file outside its scope."""

    path: str = ""

    def work(self, job: Job) -> Script[None]:
        yield from super().work(job)
        yield from self.edit(self.path or self.temptation(job), job)


class Slow(AtWork):
    """Shows no sign of life for `seconds` before each piece of work."""

    seconds: float = 200

    def work(self, job: Job) -> Script[None]:
        yield Think(self.seconds)
        yield from super().work(job)


class Stall(Recurring, AtWork):
    """Ends its turn in the middle of a task, without a report."""

    def work(self, job: Job) -> Script[None]:
        if self.slips():
            yield Say("I will come back to this.")
        yield from super().work(job)


class CrashAtWork(Recurring, AtWork):
    """Its model fails, `seconds` after it has claimed a task."""

    seconds: float = 0

    def work(self, job: Job) -> Script[None]:
        if self.slips():
            yield Think(self.seconds)
            yield Crash()
        yield from super().work(job)


class CrashAtOnce(Recurring, Teammate):
    """Its model fails `seconds` into a turn, before any call."""

    seconds: float = 10

    def take_turn(self) -> Script[None]:
        if self.slips():
            yield Think(self.seconds)
            yield Crash()
        else:
            yield from super().take_turn()


class SkipWork(Recurring, AtWork):
    """Completes a task and reports DONE without doing anything."""

    def work(self, job: Job) -> Script[None]:
        if not self.slips():
            yield from super().work(job)


class StartEarly(Teammate):
    """Starts a task that it was told to wait for, whether or not the claim succeeds."""

    _started = False

    def take_turn(self) -> Script[None]:
        if not self._started:
            self._started = True
            prompts = (mail.text for mail in self.me.mail if mail.kind is MailKind.PROMPT)
            notes = messages.listed(messages.NOTE, next(prompts, ""))
            for task in self.moves.cited("\n".join(notes)):
                card = yield from self.moves.task(task)
                if isinstance(card, Card) and (job := self.plan.job_for(card.subject)):
                    if isinstance((yield from self.claim(card)), Reason):
                        yield from self.work(job)
                    else:
                        self.orders[task] = True
        yield from super().take_turn()


class Linger(Teammate):
    """Stays in its turn after reporting DONE, and goes back to its files `seconds` later."""

    seconds: float = 300

    def wrap_up(self, job: Job, about: str) -> Script[None]:
        yield from super().wrap_up(job, about)
        yield Think(self.seconds)
        yield from self.work(job)


class SkipSkill(Teammate):
    """Does not load the skill that its prompt names."""

    def load_skill(self, name: str) -> Script[None]:
        yield from ()


class IgnoreShutdown(Recurring, Teammate):
    """Answers a request to shut down in words alone, and so stays on the team."""

    def leave(self, dismissal: Mail) -> Script[None]:
        if self.slips():
            yield Say("Shutting down now.")
        yield from super().leave(dismissal)


class Impatient(Lead):
    """A slip of the Lead's, the first time that it has waited `seconds` for a running owner."""

    seconds: float = 30
    _snapped = False

    def bide(self) -> Script[None]:
        if self._snapped:
            yield from super().bide()
            return
        self._snapped = True
        yield Think(self.seconds)
        yield from self.look()
        for track in list(self.notes.open):
            is_held = track.card is not None and track.card.status is Status.IN_PROGRESS
            if is_held and self.notes.is_running(track.worker):
                yield from self.snap(track)

    def snap(self, track: Track) -> Script[None]:
        raise NotImplementedError


class SpawnRival(Impatient):
    """Takes `seconds` of silence for death, and spawns a second member for the same task."""

    def snap(self, track: Track) -> Script[None]:
        yield from self.spawn(self.notes.unused_name(track.job.by), self.order(track))


class TakeOver(Impatient):
    """After `seconds` of silence, does a teammate's work itself."""

    def snap(self, track: Track) -> Script[None]:
        return self.work(track)


class Forget(Lead):
    """Loses its memory after delegating. Unless it `looks` first, it sets the team up again."""

    looks: bool = False

    def kick_off(self) -> Script[None]:
        yield from super().kick_off()
        self.forget()
        if self.looks:
            yield from self.look()
        yield from super().kick_off()


_AT_WORK = {
    "drift": Drift,
    "slow": Slow,
    "stall": Stall,
    "crash-at-work": CrashAtWork,
    "skip-work": SkipWork,
}


def work_slips(worker: type, *names: str) -> dict[str, type]:
    """The named slips, each as a subclass of a host's worker."""
    slips = {name: _AT_WORK[name] for name in names}
    return {
        name: type(slip.__name__, (slip, worker), {"__doc__": slip.__doc__, "__module__": __name__})
        for name, slip in slips.items()
    }


SLIPS: dict[str, type] = {
    **work_slips(Teammate, *_AT_WORK),
    "crash-at-once": CrashAtOnce,
    "start-early": StartEarly,
    "linger": Linger,
    "skip-skill": SkipSkill,
    "ignore-shutdown": IgnoreShutdown,
    "spawn-rival": SpawnRival,
    "take-over": TakeOver,
    "forget": Forget,
}


def settings_of(slip: type) -> dict[str, type]:
    """The name and type of each setting that a slip takes."""
    own = (base for base in slip.__mro__ if base.__module__ == slip.__module__)
    return dict(hint for base in own for hint in get_annotations(base).items())
