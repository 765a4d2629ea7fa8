"""Mistakes in the reference team that the default schedule hides.

Each replaces one step of the Lead or of the teammates. `scenario` builds the story that shows it.
"""

from dataclasses import replace

from pytest_agentteams import Say
from pytest_agentteams.core.events import LEAD, Reason, Status
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.dsh.moves import DshMoves
from pytest_agentteams.policy.mailbox.lead import Lead
from pytest_agentteams.policy.mailbox.staffing import StaffingSteps
from pytest_agentteams.policy.mailbox.supervision import SupervisionSteps
from pytest_agentteams.policy.mailbox.teammate import Teammate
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
        player = (Lead if me.name == LEAD else Teammate)(DshMoves(me), plan, part.practices)
        pieces = [player, player.staffing, player.supervision] if me.name == LEAD else [player]
        for piece in pieces:
            if is_planted and issubclass(member, type(piece)):
                piece.__class__ = member
        return player.play()

    return made, replace(find_host("dsh"), reference=reference)


@bug(team=END_TURN)
class SleepsOnMailThatCameMidRound(Lead):
    def go_round(self):
        self.notes.roster |= yield from self.moves.roster()
        self.supervision.read_mail()
        for record in [record for record in self.notes.ready if record.worker]:
            yield from self.supervision.supervise(record)
        yield from self.staffing.dispatch()
        if self.notes.running():
            yield Say("Waiting.")
        elif not self.notes.open:
            yield from self.close()


@bug(team=END_TURN, faults="model-error")
class GreetsAfterSpawning(StaffingSteps):
    def spawn(self, name, brief):
        refusal = yield from super().spawn(name, brief)
        yield from self.moves.tell(name, "Note: welcome.")
        return refusal


@bug(team=END_TURN, faults="model-error")
class OrdersABusyMember(StaffingSteps):
    def choose_worker(self, record, busy):
        return super().choose_worker(record, {other.worker for other in self.notes.ready})


@bug(faults="model-error")
class ChasesOnlyClaimedTasks(SupervisionSteps):
    def chase(self, record, card):
        if card.owner:
            yield from super().chase(record, card)


@bug(faults="model-error")
class AcceptsOnlyReportedWork(SupervisionSteps):
    def may_owe_report(self, record):
        return False

    def accept_or_reopen(self, record):
        if record.report:
            yield from super().accept_or_reopen(record)


@bug(faults="slow-member")
class HandsOnWithoutStoppingTheOwner(Lead):
    def wait(self):
        if (yield from self.moves.wait(60)):
            for record in [record for record in self.notes.ready if record.worker]:
                yield from self.board.change(record, self.moves.take_back)
                self.supervision.write_off_worker(record)


@bug(faults="early-timeout")
class TakesATimeoutForDeath(Lead):
    def wait(self):
        if (yield from self.moves.wait(60)):
            for record in [record for record in self.notes.ready if record.worker]:
                rival = self.notes.unused_name(record.job.by)
                yield from self.staffing.spawn(rival, self.staffing.order(record))


class SpawnsBlindly(StaffingSteps):
    def spawn(self, name, brief):
        yield from super().spawn(name, brief)


class ChasesOnlyThoseWhoStarted(SupervisionSteps):
    def chase(self, record, card):
        if self.notes.is_usable(record.worker):
            yield from super().chase(record, card)


@bug(faults="failed-spawn")
class IgnoresTheResultOfASpawn(Lead):
    def kick_off(self):
        self.staffing = SpawnsBlindly(self.member, self.notes, self.board)
        self.supervision = ChasesOnlyThoseWhoStarted(self.staffing)
        return super().kick_off()


@bug(faults="compaction")
class StartsOverAfterCompaction(Lead):
    def rediscover(self):
        return self.kick_off()


@bug(faults="crashed-member")
class NeverInterrupts(Lead):
    def let_team_work(self):
        if (yield from self.moves.wait(3600)):
            yield Say("Still waiting.")


@bug(faults="dropped-message")
class NeverAsksForAMissingReport(SupervisionSteps):
    def may_owe_report(self, record):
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
