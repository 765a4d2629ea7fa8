"""Mistakes in the reference team that the default schedule hides.

Each replaces one stage of the Lead or of the teammates. `scenario` builds the story that shows it.
"""

from dataclasses import replace

from pytest_agentteams import Say
from pytest_agentteams.core.events import LEAD, Reason, Status
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.dsh.moves import DshMoves
from pytest_agentteams.policy.lead import Lead
from pytest_agentteams.policy.teammate import Teammate
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.yamlfile import Document

PLAN = {
    "schema": {"by": "ada", "writes": "db"},
    "docs": {"by": "bo", "writes": "docs"},
    "api": {"by": "cy", "writes": "src", "after": "schema"},
    "review": {"by": "bo", "after": ["api", "docs"]},
}
END_TURN = {"lead": {"with": "end-turn"}}
BUGS = {}


def bug(**keys):
    def register(member):
        BUGS[member.__name__] = member, keys
        return member

    return register


def scenario(name, *, is_planted=True):
    member, keys = BUGS[name]
    data = {"plan": PLAN, "expect": {"outcome": "delivered"}, **keys}
    made = build(name, Document(data), Settings())

    def reference(plan, part, me):
        role = Lead if me.name == LEAD else Teammate
        cast = member if is_planted and issubclass(member, role) else role
        return cast(DshMoves(me), plan, part.practices).play()

    return made, replace(find_host("dsh"), reference=reference)


@bug(team=END_TURN)
class SleepsOnMailThatCameMidRound(Lead):
    def go_round(self):
        self.notes.roster |= yield from self.moves.roster()
        self.read_mail()
        for track in [track for track in self.notes.ready if track.worker]:
            yield from self.supervise(track)
        yield from self.dispatch()
        if self.notes.running():
            yield Say("Waiting.")
        elif not self.notes.open:
            yield from self.close()


@bug(team=END_TURN, faults="model-error")
class GreetsAfterSpawning(Lead):
    def spawn(self, name, brief):
        refusal = yield from super().spawn(name, brief)
        yield from self.moves.tell(name, "Note: welcome.")
        return refusal


@bug(team=END_TURN, faults="model-error")
class OrdersABusyMember(Lead):
    def choose_worker(self, track, busy):
        return super().choose_worker(track, {other.worker for other in self.notes.ready})


@bug(faults="model-error")
class ChasesOnlyClaimedTasks(Lead):
    def follow_up(self, track):
        if track.card.owner:
            yield from super().follow_up(track)


@bug(faults="model-error")
class AcceptsOnlyReportedWork(Lead):
    def may_owe_report(self, track):
        return False

    def review(self, track):
        if track.report:
            yield from super().review(track)


@bug(faults="slow-member")
class HandsOnWithoutStoppingTheOwner(Lead):
    def wait(self):
        if (yield from self.moves.wait(60)):
            for track in [track for track in self.notes.ready if track.worker]:
                yield from self.change(track, self.moves.take_back)
                self.write_off(track)


@bug(faults="early-timeout")
class TakesATimeoutForDeath(Lead):
    def wait(self):
        if (yield from self.moves.wait(60)):
            for track in [track for track in self.notes.ready if track.worker]:
                yield from self.spawn(self.notes.unused_name(track.job.by), self.order(track))


@bug(faults="failed-spawn")
class IgnoresTheResultOfASpawn(Lead):
    def spawn(self, name, brief):
        yield from super().spawn(name, brief)

    def follow_up(self, track):
        if self.notes.is_usable(track.worker):
            yield from super().follow_up(track)


@bug(faults="compaction")
class StartsOverAfterCompaction(Lead):
    def rediscover(self):
        return self.kick_off()


@bug(faults="crashed-member")
class NeverInterrupts(Lead):
    def bide(self):
        if (yield from self.moves.wait(3600)):
            yield Say("Still waiting.")


@bug(faults="dropped-message")
class NeverAsksForAMissingReport(Lead):
    def may_owe_report(self, track):
        return False


@bug(faults="revision-bump")
class RetriesTheOldRevision(Teammate):
    def update(self, move, card):
        outcome = yield from move(card)
        return (yield from move(card)) if outcome is Reason.STALE else outcome


@bug(plan={name: {"by": name, "writes": name} for name in ("ada", "bo")})
class HelpsWithAnyUnownedTask(Teammate):
    """It does not look at whether its claim went through."""

    def wrap_up(self, job, about):
        yield from super().wrap_up(job, about)
        for card in (yield from self.moves.board()):
            if card.status is Status.PENDING:
                yield from self.moves.claim(card)
                yield from self.work(self.plan.job_for(card.subject))
