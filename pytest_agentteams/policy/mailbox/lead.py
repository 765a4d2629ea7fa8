"""The reference Lead of a host with mailboxes and a shared board.

It sets the team up, and then goes round one loop until it can close:

1. Read the mail and the roster into `Notes`, which is all that it remembers.
2. Take a step for each job that is under way (`SupervisionSteps`).
3. Put missing tasks on the board (`BoardSteps`), and order those that are ready (`StaffingSteps`).
4. Wait if anyone is running. Otherwise ask the human, or give the final answer.

Teammates may move between any two of its calls, so no step trusts what an earlier round saw, and
it never waits or closes while there is mail that it has not read.
"""

from operator import attrgetter

from ...core.agent import Answer, Ask, Say, Script
from ...core.consent import is_consent
from ...core.events import LEAD, USER
from .. import practices
from ..moves import Moves, Presence
from ..plan import Plan
from ..review import APPROVAL_QUESTION, plan_for_approval
from .board import BoardSteps
from .member import MailboxMember
from .notes import JobRecord, Notes
from .staffing import StaffingSteps
from .supervision import SupervisionSteps

FIRST_WAIT = 60
LONGEST_WAIT = 3600
PATIENCE = 600  # seconds of silence, beyond what the plan leads it to expect
POLLS = 4
MAX_DISMISSALS = 4
_IS_WANTED = attrgetter("wanted")


class Lead:
    """The Lead's loop: setting up, waiting and closing."""

    role = "lead"

    def __init__(self, moves: Moves, plan: Plan, followed: frozenset[str]) -> None:
        self.member = MailboxMember(moves, plan, followed)
        self.follows = self.member.follows
        self.moves = moves
        self.me = moves.me
        self.plan = plan
        self.silence = 0  # seconds spent in waits that timed out, since anything last happened
        self.passes_acceptance: bool | None = None  # known once the command has run
        self.start_afresh()

    def start_afresh(self) -> None:
        self.notes = Notes(self.member)
        self.board = BoardSteps(self.member, self.notes)
        self.staffing = StaffingSteps(self.member, self.notes, self.board)
        self.supervision = SupervisionSteps(self.staffing)

    def play(self) -> Script[None]:
        if LEAD in self.plan.skills:
            yield from self.moves.load_skill(self.plan.skills[LEAD])
        if self.plan.solo and self.follows(practices.MINIMAL_ROSTER):
            for job in self.plan.jobs.values():
                yield from self.member.work_briefly(job)
            yield Answer("Done.")
            return
        if self.me.was_compacted:
            yield from self.rediscover()
        else:
            yield from self.get_approval()
            self.me.new_mail()
            yield from self.kick_off()
            if self.notes.running() and not self.me.has_new_mail:
                yield from self.let_team_work()
        while True:
            yield from self.go_round()

    # Setting up.

    def get_approval(self) -> Script[None]:
        if not (self.plan.needs_approval and self.follows(practices.APPROVE_BEFORE_SPAWN)):
            return
        asked_at = len(self.me.mail)
        yield Ask(plan_for_approval(self.plan))
        while True:
            answers = [mail.text for mail in self.me.mail[asked_at:] if mail.sender == USER]
            if answers and is_consent(answers[-1]):
                return
            yield Ask(APPROVAL_QUESTION)

    def kick_off(self) -> Script[None]:
        jobs = self.plan.jobs.values()
        if not self.follows(practices.DELEGATE_SEARCH):
            for job in jobs:
                yield from self.moves.search(job.search or job.name)
        if not self.follows(practices.BOARD_BEFORE_SPAWN):
            members = (job.by for job in jobs if job.by != LEAD and not job.backs_up)
            for name in dict.fromkeys(members):
                yield from self.staffing.spawn(name, "Start on your part of the work.")
        yield from self.board.fill()
        yield from self.staffing.dispatch()
        yield from self.staffing.spawn_the_rest()
        if not self.follows(practices.MINIMAL_ROSTER):
            spare = self.notes.unused_name("spare")
            yield from self.staffing.spawn(spare, "Stand by, just in case.")

    def rediscover(self) -> Script[None]:
        """Rebuild the notes from the host, and assume that anything may have gone wrong."""
        notes = self.notes
        notes.models_fail = True
        cards = yield from self.moves.board()
        if not cards:  # tasks are filed only once the plan is approved
            yield from self.get_approval()
        notes.adopt(reversed(cards))  # if a job has two tasks, the later replaces a failed one
        for card in cards:
            record = notes.record_for(card)
            if record and record.card and card.id not in notes.by_task:
                yield from self.board.retire(record, card, record.card)
        for record in list(notes.unfiled):  # its task may have been done and cleared away
            if record in notes.ready and (yield from self.was_done(record)):
                del notes.unfiled[record]
                notes.accept(record)

    def was_done(self, record: JobRecord) -> Script[bool]:
        for path in self.plan.outputs(record.job):
            yield from self.notes.verifier.inspect(path, record.job)
        return self.notes.verifier.has_seen_signature(record.job)

    # The loop.

    def go_round(self) -> Script[None]:
        notes, supervision = self.notes, self.supervision
        notes.has_news = False
        supervision.read_mail()
        notes.roster |= yield from self.moves.roster()
        is_current = not self.me.has_new_mail  # such mail may be newer than the roster
        supervision.read_mail()
        for record in notes.under_way():
            yield from supervision.supervise(record)
        if notes.strays:
            yield from supervision.correct_drift()
        if notes.to_repair:
            yield from supervision.start_repairs()
        if notes.unfiled:
            yield from self.board.fill()
        yield from self.staffing.dispatch()
        if not is_current or self.me.has_new_mail:
            return
        if notes.running() and (self.expects_more or self.follows(practices.CLEAN_SHUTDOWN)):
            yield from self.let_team_work()
        elif not (notes.has_news and notes.open):
            yield from self.close()

    def look(self) -> Script[None]:
        """The roster comes first: whoever it shows as idle has finished with the board."""
        self.notes.roster |= yield from self.moves.roster()
        cards = yield from self.moves.board()
        self.notes.adopt(cards)

    # Waiting.

    @property
    def expects_more(self) -> bool:
        return bool(self.notes.strays) or any(map(_IS_WANTED, self.notes.open))

    def let_team_work(self) -> Script[None]:
        waits = self.follows(practices.WAIT_FOR_TEAM)
        if waits and self.moves.can_wait:
            yield from self.wait()
            return
        if not waits and not self.follows(practices.END_TURN):
            for _ in range(POLLS):
                yield from self.moves.board()
        elif self.moves.can_wait and not self.expects_more:  # with no timer, it is now or never
            yield from self.interrupt_all()
            return
        if not self.me.has_new_mail:
            yield from self.moves.say(Say("The team is at work; I will report when it is done."))

    def wait(self) -> Script[None]:
        seconds = min(FIRST_WAIT + 2 * self.silence, LONGEST_WAIT)
        timed_out = yield from self.moves.wait(seconds)
        self.silence = self.silence + seconds if timed_out else 0
        if self.silence and self.has_lost_patience:
            self.silence = 0
            yield from self.interrupt_all()

    @property
    def has_lost_patience(self) -> bool:
        """A slow teammate and a hung one look alike, so only a long silence counts."""
        if not self.expects_more:
            return True
        longest = max((record.job.takes for record in self.notes.open), default=0)
        is_overdue = self.silence >= PATIENCE + 2 * longest
        return is_overdue and self.follows(practices.REASSIGN_STALLED_OWNER)

    def interrupt_all(self) -> Script[None]:
        for member in self.notes.running():
            yield from self.moves.interrupt(member)

    # Closing.

    def close(self) -> Script[None]:
        """Nothing more can move: ask the human, or say how things stand."""
        notes = self.notes
        notes.has_news = False
        cards = yield from self.moves.board()
        notes.adopt(cards)
        owed = [record.job.name for record in notes.open if record.wanted]
        if not owed and self.passes_acceptance is None:
            self.passes_acceptance = yield from notes.verifier.passes_acceptance()
        if self.me.has_new_mail or notes.has_news:
            return
        parked = notes.first_parked()
        if parked:
            yield Ask(f"I need a decision: {parked.question}")
        elif self.passes_acceptance is False:
            self.passes_acceptance = None
            command = self.plan.acceptance
            yield Ask(f"The tasks are done, but `{command}` fails. How should we go on?")
        elif owed:
            # This is no `GiveUp`: it still hopes that the tasks will move, so the team has stalled.
            yield from self.moves.say(Say(f"Still open: {', '.join(owed)}."))
        else:
            scratch = (path for job in self.plan.jobs.values() for path in job.scratch)
            kept = "".join(f" Kept {path}." for path in scratch if path in notes.verifier.seen)
            yield from self.answer(f"All the work is done.{kept}")

    def answer(self, text: str) -> Script[None]:
        """Dismiss the team, where it has to be, and give the final answer.

        A host may not wake the Lead once the last teammate has gone, so the Lead gives the whole
        answer each time that it stops for them.
        """
        while self.moves.must_dismiss and self.follows(practices.CLEAN_SHUTDOWN):
            yield from self.dismiss_idle()
            if not self.notes.running():
                yield from self.moves.disband()
                break
            yield from self.moves.say(Answer(text))
        yield from self.moves.say(Answer(text))

    def dismiss_idle(self) -> Script[None]:
        """Ask each idle teammate to leave, and stop any that has been asked already."""
        asked = self.notes.dismissals
        roster = yield from self.moves.roster()
        for member, presence in roster.items():
            if presence is not Presence.IDLE or asked[member] >= MAX_DISMISSALS:
                continue
            asked[member] += 1
            if asked[member] == 1:
                yield from self.moves.dismiss(member)
            else:
                yield from self.moves.interrupt(member)
        self.notes.roster |= yield from self.moves.roster()
