"""The reference Lead: set the team up, then look, decide and wait until it can close."""

from ..core.agent import Ask, Say, Script
from ..core.events import LEAD
from .member import is_work_on
from .moves import Presence
from .notebook import Track
from .supervision import Supervisor

FIRST_WAIT = 60
LONGEST_WAIT = 3600
PATIENCE = 600  # seconds of silence, beyond what the plan leads it to expect
POLLS = 4
MAX_DISMISSALS = 4


class Lead(Supervisor):
    role = "lead"
    silence = 0  # seconds spent in waits that timed out, since anything last happened
    accepted_all: bool | None = None  # the acceptance command's verdict, once it has run

    def play(self) -> Script[None]:
        if skill := self.plan.skills.get(LEAD):
            yield from self.moves.load_skill(skill)
        if self.plan.solo and "minimal-roster" in self.practices:
            for track in self.notes.open:
                yield from self.work(track)
            return
        if self.me.was_compacted:
            yield from self.rediscover()
        else:
            self.me.new_mail()
            yield from self.kick_off()
            if self.notes.running() and not self.me.has_new_mail:
                yield from self.bide()
        while True:
            yield from self.go_round()

    def kick_off(self) -> Script[None]:
        jobs = self.plan.jobs.values()
        if "delegate-search" not in self.practices:
            for job in jobs:
                yield from self.moves.search(job.search or job.name)
        if "board-before-spawn" not in self.practices:
            members = (job.by for job in jobs if job.by != LEAD and not job.backs_up)
            for name in dict.fromkeys(members):
                yield from self.spawn(name, "Start on your part of the work.")
        yield from self.fill_board()
        yield from self.dispatch()
        yield from self.brief_the_rest()
        if "minimal-roster" not in self.practices:
            yield from self.spawn(self.notes.unused_name("spare"), "Stand by, just in case.")

    def go_round(self) -> Script[None]:
        notes = self.notes
        notes.has_news = False
        self.read_mail()
        notes.roster |= yield from self.moves.roster()
        is_current = not self.me.has_new_mail  # such mail may be newer than the roster
        self.read_mail()
        for track in notes.under_way():
            yield from self.supervise(track)
        if notes.drift:
            yield from self.correct_drift()
        if notes.unfiled:
            yield from self.fill_board()
        yield from self.dispatch()
        if not is_current or self.me.has_new_mail:
            return
        if notes.running() and (self.expects_more or "clean-shutdown" in self.practices):
            yield from self.bide()
        elif not (notes.has_news and notes.open):
            yield from self.close()

    def rediscover(self) -> Script[None]:
        """Rebuild the notes from the host, and assume that anything may have gone wrong."""
        notes = self.notes
        notes.models_fail = True
        cards = yield from self.moves.board()
        notes.adopt(reversed(cards))  # if a job has two tasks, the later replaces a failed one
        for card in cards:
            job = self.plan.job_for(card.subject)
            if job and card.id not in notes.by_task and (newer := notes.tracks[job.name].card):
                yield from self.retire(notes.tracks[job.name], card, newer)
        for track in list(notes.unfiled):  # its task may have been done and cleared away
            if track in notes.ready and (yield from self.shows_work(track)):
                del notes.unfiled[track]
                notes.accept(track)

    def shows_work(self, track: Track) -> Script[bool]:
        for path in self.plan.outputs(track.job):
            yield from self.inspect(path)
        texts = (self.notes.seen.get(path, "") for path in self.plan.outputs(track.job))
        return any(is_work_on(track.job, text) for text in texts)

    def look(self) -> Script[None]:
        """The roster comes first: whoever it shows as idle has finished with the board."""
        self.notes.roster |= yield from self.moves.roster()
        self.notes.adopt((yield from self.moves.board()))

    @property
    def expects_more(self) -> bool:
        return bool(self.notes.drift) or any(track.wanted for track in self.notes.open)

    def bide(self) -> Script[None]:
        """Let the running teammates work."""
        if "wait-for-team" in self.practices and self.moves.can_wait:
            yield from self.wait()
            return
        if not self.practices & {"wait-for-team", "end-turn"}:
            for _ in range(POLLS):
                yield from self.moves.board()
        elif self.moves.can_wait and not self.expects_more:  # with no timer, it is now or never
            for member in self.notes.running():
                yield from self.moves.interrupt(member)
            return
        if not self.me.has_new_mail:
            yield Say("The team is at work; I will report when it is done.")

    def wait(self) -> Script[None]:
        seconds = min(FIRST_WAIT + 2 * self.silence, LONGEST_WAIT)
        timed_out = yield from self.moves.wait(seconds)
        self.silence = self.silence + seconds if timed_out else 0
        if self.silence and self.has_lost_patience:
            self.silence = 0
            for member in self.notes.running():
                yield from self.moves.interrupt(member)

    @property
    def has_lost_patience(self) -> bool:
        """A slow teammate and a hung one look alike, so only a long silence counts."""
        if not self.expects_more:
            return True
        longest = max((track.job.takes for track in self.notes.open), default=0)
        return self.silence >= PATIENCE + 2 * longest and "reassign-stalled-owner" in self.practices

    def close(self) -> Script[None]:
        """Nothing more can move: ask the human, or answer."""
        notes, command = self.notes, self.plan.acceptance
        notes.has_news = False
        notes.adopt((yield from self.moves.board()))
        owed = [track for track in notes.open if track.wanted]
        must_test = command and not owed and "verify-before-accept" in self.practices
        if command and must_test and self.accepted_all is None:
            self.accepted_all = yield from self.moves.run(command)
        if self.me.has_new_mail or notes.has_news:
            return
        if question := next((track.question for track in owed if track.question), None):
            yield Ask(f"I need a decision: {question}")
        elif self.accepted_all is False:
            self.accepted_all = None
            yield Ask(f"The tasks are done, but `{command}` fails. How should we go on?")
        elif owed:
            yield Say(f"Still open: {', '.join(track.job.name for track in owed)}.")
        else:
            scratch = (path for job in self.plan.jobs.values() for path in job.scratch)
            kept = "".join(f" Kept {path}." for path in scratch if path in notes.seen)
            yield from self.answer(f"All the work is done.{kept}")

    def answer(self, text: str) -> Script[None]:
        """Send the team home first. A host may not wake the Lead once the last teammate has gone,
        so it gives the whole answer each time that it stops for them."""
        while self.moves.must_dismiss and "clean-shutdown" in self.practices:
            yield from self.send_home()
            if not self.notes.running():
                yield from self.moves.disband()
                break
            yield Say(text)
        yield Say(text)

    def send_home(self) -> Script[None]:
        """Ask each idle teammate to leave, and stop any that has been asked already."""
        roster, asked = (yield from self.moves.roster()), self.notes.dismissals
        for member, presence in roster.items():
            if presence is Presence.IDLE and asked[member] < MAX_DISMISSALS:
                asked[member] += 1
                yield from (self.moves.interrupt if asked[member] > 1 else self.moves.dismiss)(
                    member
                )
        self.notes.roster |= yield from self.moves.roster()
