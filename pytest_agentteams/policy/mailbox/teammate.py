"""The reference teammate: claim, work, complete, report."""

import shlex
from collections import defaultdict
from functools import partial

from msgspec.structs import replace

from ...core.agent import Say, Script
from ...core.events import LEAD, Mail, MailKind, Reason, Status
from .. import messages
from ..member import is_work_by
from ..messages import FAILED_REVIEW, Report, ReportKind
from ..moves import Card, Moves
from ..plan import Job, Plan
from ..practices import CLAIM_BEFORE_WORK, COMPLETE_TASK, REPORT_BEFORE_IDLE
from .member import MailboxMember


class Teammate(MailboxMember):
    """Reads its mail into a list of things to do, does them, and ends its turn."""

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
        self.reported: dict[tuple[str, ReportKind], int] = defaultdict(int)  # by job
        self.started: dict[str, Job] = {}  # by task
        self.unreported: set[str] = set()  # tasks whose work is done, before it could say so
        self.dismissal: Mail | None = None
        self.rounds: dict[str, int] = {}  # by task: the round of review that the Lead ordered
        self.cut_off = False  # a turn ended in mid-work, so it waits to hear from the Lead
        self.ordered_in_turn = 0  # the latest turn in which it heard from the Lead

    def play(self) -> Script[None]:
        """Start each turn afresh: after a crash or an interrupt, the task may be someone else's."""
        while True:
            turn, script = self.me.turn, self.take_turn()
            try:
                action = next(script)
                while self.me.turn == turn:
                    result = yield action
                    action = script.send(result)
                # The old script may already have read the order that woke this turn.
                self.cut_off = self.ordered_in_turn != self.me.turn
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
            order = messages.Order.parse(mail.text)
            if from_lead:
                self.cut_off, self.ordered_in_turn = False, self.me.turn
                self.stray += order.undo
            tasks = self.moves.cited(order.work)
            for task in tasks:
                self.orders[task] = self.orders.get(task) or (from_lead and len(tasks) == 1)
                if from_lead and order.round_number:
                    self.rounds[task] = order.round_number
            if from_lead and not tasks and order.work == mail.text:
                self.must_find_work = True
            for task in self.waiting:
                self.orders[task] = True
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
            if can_start and job not in on_board and not self.reported[job.name, ReportKind.DONE]:
                yield from self.work(job)
                yield from self.report(job, Report(job.name, ReportKind.DONE))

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
            yield from self.report(job, Report(about, ReportKind.BLOCKED))
        else:
            yield from self.carry_out(card, job)

    def report_again(self, task: str) -> Script[None]:
        """The Lead asks after a finished task, so the report never reached it."""
        job = self.started[task]
        self.changed |= dict.fromkeys(self.named.get(job.name, ()))
        return self.wrap_up(job, self.moves.cite(task))

    def carry_out(self, card: Card, job: Job) -> Script[None]:
        about = self.moves.cite(card.id)
        self.started[card.id] = job
        if not self.follows(CLAIM_BEFORE_WORK):
            yield from self.work(job)
        held = card if card.status is Status.IN_PROGRESS else (yield from self.claim(card))
        if isinstance(held, Reason):
            detail = f"the claim was refused ({held})"
            yield from self.report(job, Report(about, ReportKind.STUCK, detail))
            return
        objection = self.obstacle(job, about)
        if objection is None:
            yield from self.arrange_backup(job, about)
            # A model that is woken after an error remembers the work that it had finished.
            is_resumed = card.status is Status.IN_PROGRESS and card.id in self.unreported
            if self.follows(CLAIM_BEFORE_WORK) and not is_resumed:
                yield from self.work(job)
                self.unreported.add(card.id)
            objection = yield from self.judge(job, about, self.round_of(card, job))
        if objection:
            # Completing the task would unblock its dependents, so it goes back to the Lead.
            yield from self.update(self.moves.release, held)
            yield from self.report(job, objection)
            return
        if self.follows(COMPLETE_TASK):
            done = yield from self.update(self.moves.complete, held)
            if isinstance(done, Reason):
                detail = f"completing was refused ({done})"
                yield from self.report(job, Report(about, ReportKind.STUCK, detail))
                return
        yield from self.wrap_up(job, about)

    def round_of(self, card: Card, job: Job) -> int:
        """A Lead of the user's own may not number the rounds of a review, so count them too."""
        if card.id in self.rounds:
            return self.rounds[card.id]
        return 1 + sum(self.reported[job.name, kind] for kind in FAILED_REVIEW)

    def claim(self, card: Card) -> Script[Card | Reason]:
        return self.update(self.claim_if_free, card)

    def claim_if_free(self, card: Card) -> Script[Card | Reason]:
        if card.owner not in (None, self.me.name):
            return Reason.CLAIMED
        return (yield from self.moves.claim(card))

    def obstacle(self, job: Job, about: str) -> Report | None:
        """The report of whatever keeps the job from being done this time."""
        if job.question and not self.reported[job.name, ReportKind.QUESTION]:
            return Report(about, ReportKind.QUESTION, " ".join(job.question.split()))
        if self.reported[job.name, ReportKind.FAILED] < job.fails:
            return Report(about, ReportKind.FAILED, "this approach cannot work")
        return None

    def arrange_backup(self, job: Job, about: str) -> Script[None]:
        if job.name in self.plan.backups and not self.reported[job.name, ReportKind.BACKUP]:
            yield from self.moves.tell(LEAD, str(Report(about, ReportKind.BACKUP)))
            self.reported[job.name, ReportKind.BACKUP] += 1
        if job.backs_up and self.me.name == job.by != self.plan.jobs[job.backs_up].by:
            hello = f"{messages.NOTE}I am your backup, and have {about}."
            yield from self.moves.tell(self.plan.jobs[job.backs_up].by, hello)

    def work(self, job: Job) -> Script[None]:
        yield from super().work(job)
        yield from self.stray_if_careless(job)

    def clear_scratch(self, job: Job) -> Script[None]:
        """Scratch files stay until the task is completed: see `wrap_up`."""
        yield from ()

    def edit(self, path: str, job: Job) -> Script[bool]:
        self.changed[path] = None
        is_new = yield from super().edit(path, job)
        if is_new:
            self.created.add(path)
        return is_new

    def wrap_up(self, job: Job, about: str) -> Script[None]:
        for path in job.scratch:
            if path in self.created:
                yield from self.remove(path)
        yield from self.report(job, Report(about, ReportKind.DONE))

    def report(self, job: Job, report: Report) -> Script[None]:
        if self.follows(REPORT_BEFORE_IDLE):
            yield from self.moves.tell(LEAD, str(replace(report, changed=tuple(self.changed))))
        self.reported[job.name, report.kind] += 1
        self.named[job.name] = tuple(self.changed)
        self.changed.clear()
        self.unreported.clear()

    def undo(self) -> Script[None]:
        is_own = partial(is_work_by, self.me.name)
        for path in dict.fromkeys(self.stray):
            if path in self.created:
                yield from self.remove(path)
            else:
                yield from self.rewrite(path, partial(self.without_lines, path, is_unwanted=is_own))
        yield from self.moves.tell(LEAD, messages.UNDONE)
        self.stray.clear()

    def remove(self, path: str) -> Script[None]:
        yield from self.moves.run(shlex.join(["rm", "-f", f"./{path}"]))
        self.changed.pop(path, None)
