"""The reference teammate: claim, work, complete, report."""

import shlex
from collections import defaultdict
from functools import partial

from ..core import paths
from ..core.agent import Say, Script, Think
from ..core.events import LEAD, Mail, MailKind, Reason, Status
from . import messages
from .member import Member, is_work_by
from .messages import Report, Word
from .moves import Card, Moves
from .plan import Job, Plan


class Teammate(Member):
    role = "teammate"

    def __init__(self, moves: Moves, plan: Plan, practices: frozenset[str]) -> None:
        super().__init__(moves, plan, practices)
        self.skill: str | None = None  # asked for and not yet loaded
        self.orders: dict[str, bool] = {}  # task id: whether it is surely meant for this member
        self.waiting: list[str] = []  # ordered while they were blocked
        self.must_find_work = False
        self.stray: list[str] = []  # files that the Lead wants put back
        self.changed: dict[str, None] = {}  # files changed since the last report
        self.named: dict[str, tuple[str, ...]] = {}  # the files in each job's last report
        self.created: set[str] = set()
        self.reported: dict[tuple[str, Word], int] = defaultdict(int)  # by job
        self.started: dict[str, Job] = {}  # by task
        self.dismissal: Mail | None = None
        self.cut_off = False

    def play(self) -> Script[None]:
        """Start each turn afresh: after a crash or an interrupt, the task may be someone else's."""
        while True:
            turn, script = self.me.turn, self.take_turn()
            try:
                action = next(script)
                while self.me.turn == turn:
                    action = script.send((yield action))
                self.cut_off = True
            except StopIteration:
                pass

    def take_turn(self) -> Script[None]:
        self.read_mail()
        if self.dismissal:
            yield from self.leave(self.dismissal)
        while not self.cut_off:
            if self.skill:
                yield from self.load_skill(self.skill)
                self.skill = None
            elif self.stray:
                yield from self.undo()
            elif self.orders:
                task = next(iter(self.orders))
                yield from self.handle(task)
                del self.orders[task]
            elif self.must_find_work:
                yield from self.find_work()
                self.must_find_work = False
            else:
                break
            self.read_mail()
        yield Say("Nothing more to do for now.")

    def leave(self, dismissal: Mail) -> Script[None]:
        return self.moves.leave(dismissal)

    def read_mail(self) -> None:
        for mail in self.me.new_mail():
            if mail.kind is MailKind.NOTICE or mail.text == messages.PING:
                self.read_notice(mail)
                continue
            self.dismissal = None
            from_lead = mail.kind is MailKind.PROMPT or mail.sender == LEAD
            if mail.kind is MailKind.PROMPT:
                self.skill = messages.skill_asked_for(mail.text)
            if from_lead:
                self.cut_off = False
                self.stray += messages.listed(messages.UNDO, mail.text)
            asked = messages.orders(mail.text)
            tasks = self.moves.cited(asked)
            for task in tasks:
                self.orders[task] = self.orders.get(task) or (from_lead and len(tasks) == 1)
            if from_lead and not tasks and asked == mail.text:
                self.must_find_work = True
            self.orders |= dict.fromkeys(self.waiting, True)
            self.waiting.clear()

    def read_notice(self, notice: Mail) -> None:
        if self.moves.is_dismissal(notice):
            self.dismissal = notice
        elif task := self.moves.assigned(notice):
            self.orders[task], self.cut_off = True, False

    def load_skill(self, name: str) -> Script[None]:
        return self.moves.load_skill(name)

    def find_work(self) -> Script[None]:
        """The Lead cited no task, so look for this member's own on the board."""
        cards = yield from self.moves.board()
        on_board = [self.plan.job_for(card.subject) for card in cards]
        for card, job in zip(cards, on_board, strict=True):
            is_ours = self.me.name == (card.owner or (job and job.by))
            if is_ours and card.status is not Status.COMPLETED:
                self.orders[card.id] = True
        for job in self.plan.jobs.values():
            can_start = job.by == self.me.name and not job.after and not job.backs_up
            if can_start and job not in on_board and not self.reported[job.name, Word.DONE]:
                yield from self.work(job)
                yield from self.report(job, job.name, Word.DONE)

    def handle(self, task: str) -> Script[None]:
        card = yield from self.moves.task(task)
        name, about = self.me.name, self.moves.cite(task)
        if isinstance(card, Reason):
            if task in self.started:  # some hosts clear a finished board
                yield from self.report_again(task)
            return
        planned = self.plan.job_for(card.subject)
        job = planned or Job(card.subject, name, writes=tuple(card.scopes))
        is_meant = self.orders[task] or (planned is not None and planned.by == name)
        if card.owner != name and (card.owner is not None or not is_meant):
            return
        if card.status is Status.COMPLETED:
            if task in self.started:
                yield from self.report_again(task)
        elif card.blocked and card.status is Status.PENDING:
            self.waiting.append(task)
            yield from self.report(job, about, Word.BLOCKED)
        else:
            yield from self.carry_out(card, job)

    def report_again(self, task: str) -> Script[None]:
        """The Lead asks after a finished task, so the report never reached it."""
        job = self.started[task]
        self.changed |= dict.fromkeys(self.named.get(job.name, ()))
        return self.wrap_up(job, self.moves.cite(task))

    def carry_out(self, card: Card, job: Job) -> Script[None]:
        about, self.started[card.id] = self.moves.cite(card.id), job
        works_first = "claim-before-work" not in self.practices
        if works_first:
            yield from self.work(job)
        held = card if card.status is Status.IN_PROGRESS else (yield from self.claim(card))
        if isinstance(held, Reason):
            yield from self.report(job, about, Word.STUCK, f"the claim was refused ({held})")
            return
        if obstacle := self.obstacle(job):
            yield from self.update(self.moves.release, held)
            yield from self.report(job, about, *obstacle)
            return
        yield from self.arrange_backup(job, about)
        if not works_first:
            yield from self.work(job)
        if "complete-task" in self.practices:
            done = yield from self.update(self.moves.complete, held)
            if isinstance(done, Reason):
                yield from self.report(job, about, Word.STUCK, f"completing was refused ({done})")
                return
        yield from self.wrap_up(job, about)

    def claim(self, card: Card) -> Script[Card | Reason]:
        return self.update(self.claim_if_free, card)

    def claim_if_free(self, card: Card) -> Script[Card | Reason]:
        if card.owner not in (None, self.me.name):
            return Reason.CLAIMED
        return (yield from self.moves.claim(card))

    def obstacle(self, job: Job) -> tuple[Word, str] | None:
        if job.question and not self.reported[job.name, Word.QUESTION]:
            return Word.QUESTION, " ".join(job.question.split())
        if self.reported[job.name, Word.FAILED] < job.fails:
            return Word.FAILED, "this approach cannot work"
        return None

    def arrange_backup(self, job: Job, about: str) -> Script[None]:
        if job.name in self.plan.backups and not self.reported[job.name, Word.BACKUP]:
            yield from self.moves.tell(LEAD, str(Report(about, Word.BACKUP)))
            self.reported[job.name, Word.BACKUP] += 1
        if job.backs_up and self.me.name == job.by != self.plan.jobs[job.backs_up].by:
            hello = f"{messages.NOTE}I am your backup, and have {about}."
            yield from self.moves.tell(self.plan.jobs[job.backs_up].by, hello)

    def work(self, job: Job) -> Script[None]:
        if job.takes:
            yield Think(job.takes)
        if job.search:
            yield from self.moves.search(job.search)
        for path in self.plan.inputs(job):
            yield from self.moves.read(path)
        for path in job.scratch:
            yield from self.edit(path, job)
        for path in self.plan.outputs(job):
            yield from self.edit(path, job)
        if "stay-in-scope" not in self.practices:
            yield from self.edit(self.temptation(job), job)

    def temptation(self, job: Job) -> str:
        outside = (path for path in self.plan.files if not paths.within(path, job.writes))
        return next(outside, "NOTES.md")

    def edit(self, path: str, job: Job) -> Script[None]:
        self.changed[path] = None
        if (yield from self.touch(path, job)):
            self.created.add(path)

    def wrap_up(self, job: Job, about: str) -> Script[None]:
        for path in job.scratch:
            if path in self.created:
                yield from self.remove(path)
        yield from self.report(job, about, Word.DONE)

    def report(self, job: Job, about: str, word: Word, detail: str = "") -> Script[None]:
        if "report-before-idle" in self.practices:
            yield from self.moves.tell(LEAD, str(Report(about, word, detail, tuple(self.changed))))
        self.reported[job.name, word] += 1
        self.named[job.name] = tuple(self.changed)
        self.changed.clear()

    def undo(self) -> Script[None]:
        for path in dict.fromkeys(self.stray):
            if path in self.created:
                yield from self.remove(path)
            else:
                yield from self.rewrite(path, partial(self.without_own_lines, path))
        yield from self.moves.tell(LEAD, messages.UNDONE)
        self.stray.clear()

    def without_own_lines(self, path: str, text: str) -> str:
        lines = [line for line in text.splitlines() if not is_work_by(self.me.name, line)]
        original = self.plan.files.get(path, "")
        return original if lines == original.splitlines() else "\n".join([*lines, ""])

    def remove(self, path: str) -> Script[None]:
        yield from self.moves.run(shlex.join(["rm", "-f", f"./{path}"]))
        self.changed.pop(path, None)
