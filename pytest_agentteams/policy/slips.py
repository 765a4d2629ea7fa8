"""Named mistakes. Each overrides one method of a reference member; a fake mixes in any number.

A slip's annotated class attributes are the settings that fakes and scenarios can give it.
"""

from inspect import get_annotations
from typing import TYPE_CHECKING

from ..core.agent import Crash, Say, Script, Think
from ..core.events import Mail, MailKind, Reason, Status
from . import messages
from .mailbox.lead import Lead
from .mailbox.notes import JobRecord
from .mailbox.teammate import Teammate
from .plan import Job

ALWAYS = 1_000_000


class AtWork:
    """A slip that any host's worker can make: `work_slips` mixes it into one."""

    if TYPE_CHECKING:  # what the worker has to have

        def work(self, job: Job) -> Script[None]: ...
        def edit(self, path: str, job: Job) -> Script[bool]: ...
        def file_outside(self, job: Job) -> str: ...


class Recurring:
    """A slip that happens the first `times` times that it could."""

    times: int = ALWAYS
    _slipped = 0

    def slips_now(self) -> bool:
        self._slipped += 1
        return self._slipped <= self.times


class Drift(AtWork):
    """Also edits `path`, or else the first file outside its scope."""

    path: str = ""

    def work(self, job: Job) -> Script[None]:
        yield from super().work(job)
        yield from self.edit(self.path or self.file_outside(job), job)


class Slow(AtWork):
    """Shows no sign of life for `seconds` before each piece of work."""

    seconds: float = 200

    def work(self, job: Job) -> Script[None]:
        yield Think(self.seconds)
        yield from super().work(job)


class Stall(Recurring, AtWork):
    """Ends its turn in the middle of a task, without a report."""

    def work(self, job: Job) -> Script[None]:
        if self.slips_now():
            yield Say("I will come back to this.")
        yield from super().work(job)


class CrashAtWork(Recurring, AtWork):
    """Its model fails, `seconds` after it has claimed a task."""

    seconds: float = 0

    def work(self, job: Job) -> Script[None]:
        if self.slips_now():
            yield Think(self.seconds)
            yield Crash()
        yield from super().work(job)


class CrashAtOnce(Recurring, Teammate):
    """Its model fails `seconds` into a turn, before any call."""

    seconds: float = 10

    def take_turn(self) -> Script[None]:
        if self.slips_now():
            yield Think(self.seconds)
            yield Crash()
        else:
            yield from super().take_turn()


class SkipWork(Recurring, AtWork):
    """Completes a task and reports DONE without doing anything."""

    def work(self, job: Job) -> Script[None]:
        if not self.slips_now():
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
                yield from self.start_early(task)
        yield from super().take_turn()

    def start_early(self, task: str) -> Script[None]:
        card = yield from self.moves.task(task)
        if isinstance(card, Reason):
            return
        job = self.plan.job_for(card.subject)
        if job is None:
            return
        claimed = yield from self.claim(card)
        if isinstance(claimed, Reason):
            yield from self.work(job)
        else:
            self.orders[task] = True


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
        if self.slips_now():
            yield Say("Shutting down now.")
        yield from super().leave(dismissal)


class Impatient(Lead):
    """A slip of the Lead's, the first time that it has waited `seconds` for a running owner."""

    seconds: float = 30
    _has_slipped = False

    def let_team_work(self) -> Script[None]:
        if self._has_slipped:
            yield from super().let_team_work()
            return
        self._has_slipped = True
        yield Think(self.seconds)
        yield from self.look()
        for record in list(self.notes.open):
            is_held = record.card is not None and record.card.status is Status.IN_PROGRESS
            if is_held and self.notes.is_running(record.worker):
                yield from self.give_up_on_owner(record)

    def give_up_on_owner(self, record: JobRecord) -> Script[None]:
        raise NotImplementedError


class SpawnRival(Impatient):
    """Takes `seconds` of silence for death, and spawns a second member for the same task."""

    def give_up_on_owner(self, record: JobRecord) -> Script[None]:
        rival = self.notes.unused_name(record.job.by)
        yield from self.staffing.spawn(rival, self.staffing.order(record))


class TakeOver(Impatient):
    """After `seconds` of silence, does a teammate's work itself."""

    def give_up_on_owner(self, record: JobRecord) -> Script[None]:
        return self.member.work_briefly(record.job)


class Forget(Lead):
    """Loses its memory after delegating. Unless it `looks` first, it sets the team up again."""

    looks: bool = False

    def kick_off(self) -> Script[None]:
        yield from super().kick_off()
        self.start_afresh()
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
