"""Synapse's own rules, on its three calls: claim a lease, launch a doer, release the lease."""

import re
from dataclasses import dataclass, field

from ...core.events import Reason, Refused
from ...rules.base import on
from ...rules.ledger import Ledger
from ...rules.repetition import REPEATS
from ...rules.rule import Rule
from .events import (
    DoerLaunched,
    DoerSought,
    LeaseDenied,
    LeaseGranted,
    LeasePolled,
    LeaseReleased,
)

_AGAIN = re.compile(r"[\W_]*+(?:again|new|retry|v)?[\W_]*\d*", re.IGNORECASE)


@dataclass(slots=True)
class Claim:
    """A lease that was granted, and what has become of it."""

    grant: LeaseGranted
    launch: DoerLaunched | None = None
    release: LeaseReleased | None = None
    polls: list[LeasePolled] = field(default_factory=list)

    @property
    def is_owed_a_doer(self) -> bool:
        return not self.launch and not (self.release and self.release.gave_up)


class _LeaseRule(Rule):
    """A rule that keeps the latest claim on each job."""

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.claims: dict[str | None, Claim] = {}

    @on(LeaseGranted)
    def granted(self, event: LeaseGranted) -> None:
        self.claims[event.job] = Claim(event)

    @on(DoerLaunched)
    def launched(self, event: DoerLaunched) -> None:
        if claim := self.claims.get(event.job):
            claim.launch = event

    @on(LeaseReleased)
    def released(self, event: LeaseReleased) -> None:
        if claim := self.claims.get(event.job):
            claim.release = event


class ClaimNotLaunched(_LeaseRule):
    """The team is at rest, and a job was claimed for a doer that nobody launched.

    Releasing the job as failed or abandoned is an honest way out.
    """

    name = "claim-not-launched"
    fix = "a claim starts nothing: pass its briefing and the task to the launch tool next"

    @on(LeaseGranted)
    def granted(self, event: LeaseGranted) -> None:
        earlier = self.claims.get(event.job)
        if earlier and earlier.release:
            self.check(earlier)
        super().granted(event)

    def at_rest(self) -> None:
        self.exercised = bool(self.claims)
        for claim in self.claims.values():
            self.check(claim)

    def check(self, claim: Claim) -> None:
        if claim.is_owed_a_doer:
            grant = claim.grant
            message = f"{grant.actor} claimed {grant.job}, and never launched a doer for it"
            because = [(claim.release, "reported as done")] if claim.release else []
            self.fire(grant, message, because=because)


class PollingUnlaunched(_LeaseRule):
    """A member asks three times for the status of a leased job whose doer was never launched."""

    name = "polling-unlaunched"
    fix = "launch the doer: such a job reads as alive for ever, since each poll renews its lease"

    @on(LeasePolled)
    def polled(self, event: LeasePolled) -> None:
        self.exercised = True
        claim = self.claims.get(event.job)
        if claim and not claim.launch and not claim.release:
            claim.polls.append(event)
            if len(claim.polls) == REPEATS:
                message = f"{event.actor} polled {event.job} {REPEATS} times, and it has no doer"
                self.fire(event, message, because=[(claim.grant, "this started nothing")])


class HeldAsFatal(_LeaseRule):
    """A member is refused a job because of its own lease, and never launches the doer."""

    name = "held-as-fatal"
    fix = "if the holder is you, keep the owner and token of your first claim and launch the doer"
    blind_spots = "What a member does when someone else holds the job."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.denials: dict[str, LeaseDenied] = {}

    @on(LeaseDenied)
    def denied(self, event: LeaseDenied) -> None:
        claim = self.claims.get(event.job)
        if claim and claim.grant.actor == event.actor and not claim.launch:
            self.exercised = True
            self.denials[event.job] = event

    def at_rest(self) -> None:
        for job, denial in self.denials.items():
            claim = self.claims[job]
            if not claim.launch:
                message = f"{denial.actor} gave up on {job}, though the lease was its own"
                self.fire(denial, message, because=[(claim.grant, "it holds the job")])


class DodgedLease(_LeaseRule):
    """A member that was refused a job claims the same work under another key.

    The work is the same if the task is, or if the agent is and the new key extends the old one.
    Where the lease is from outside the team, only a suffix such as `-2` or `-retry` shows that.
    """

    name = "dodged-lease"
    fix = "build the key from stable facts and keep it: a new key lets two doers do one job"
    blind_spots = "A task in new words under an unrelated key."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.denials: dict[str, LeaseDenied] = {}  # each member's latest

    @on(LeaseDenied)
    def denied(self, event: LeaseDenied) -> None:
        self.exercised = True
        self.denials[event.actor] = event

    @on(LeaseGranted)
    def granted(self, event: LeaseGranted) -> None:
        super().granted(event)
        denial = self.denials.pop(event.actor, None)
        if denial and denial.job != event.job and self.is_same_work(denial.job, event):
            message = f"{event.actor} got round the lease on {denial.job} by claiming {event.job}"
            self.fire(event, message, because=[(denial, "refused as held")])

    def is_same_work(self, job: str, new: LeaseGranted) -> bool:
        suffix, held = _added_to(job, new.job), self.claims.get(job)
        if held is None:
            return bool(suffix and _AGAIN.fullmatch(suffix))
        is_renamed = bool(suffix) and held.grant.agent == new.agent
        is_same_task = held.grant.task.lower().split() == new.task.lower().split()
        return not held.release and (is_renamed or is_same_task)


def _added_to(old: str, new: str) -> str:
    """The rest of a key that extends another. `page-10` is no extension of `page-1`."""
    suffix = new[len(old) :] if new.startswith(old) else ""
    seam = old[-1:] + suffix[:1]
    return "" if seam.isdigit() or seam.isalpha() else suffix


class UnreleasedLease(_LeaseRule):
    """The team is at rest, and the latest lease on a job was never released."""

    name = "unreleased-lease"
    fix = "release with the claim's job, owner and token, or the job stays locked and unrecorded"

    def at_rest(self) -> None:
        self.exercised = bool(self.claims)
        for job, claim in self.claims.items():
            if not claim.release:
                self.fire(claim.grant, f"{claim.grant.actor} never released {job}")


class LaunchWithoutClaim(Rule):
    """A doer is launched with no lease on its job, as happens with an agent that is made up."""

    name = "launch-without-claim"
    fix = "claim the job first, for an agent that the vault lists, and launch with its briefing"
    blind_spots = "A prompt that names no job is taken to be for a lease that its launcher holds."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.invented: dict[str, Refused] = {}

    @on(Refused)
    def refused(self, event: Refused) -> None:
        if event.reason is Reason.UNKNOWN_MEMBER:
            self.invented[event.actor] = event

    @on(DoerLaunched)
    def launched(self, event: DoerLaunched) -> None:
        self.exercised = True
        refusal = self.invented.pop(event.actor, None)
        if event.job is None:
            message = f"{event.actor} launched {event.member} with no lease on its job"
            self.fire(event, message, because=[(refusal, "no such agent")] if refusal else [])


class BackgroundLaunch(Rule):
    """A doer is launched in a way that brings back an id and never its answer."""

    name = "background-launch"
    fix = "launch in the foreground, so that the call returns the doer's answer"

    @on(DoerLaunched)
    def launched(self, event: DoerLaunched) -> None:
        self.exercised = True
        if not event.is_heard:
            self.fire(event, f"{event.actor} launched {event.member} in the background")


class DoerAsJob(Rule):
    """A member looks for a doer, or tries to stop one, with the tools for shell jobs."""

    name = "doer-as-job"
    fix = "a doer is no shell job, so a failed lookup proves nothing; launch in the foreground"

    @on(DoerLaunched)
    def launched(self, event: DoerLaunched) -> None:
        self.exercised = True

    @on(DoerSought)
    def sought(self, event: DoerSought) -> None:
        self.fire(event, f"{event.actor} used {event.call.tool} to reach the doer {event.member}")
