"""The reference Captain. The host dispatches and repairs nothing, so all of that is here.

It makes a task for each job and has the user approve the plan. Then, each time that mail wakes it,
it looks at the sender's task, acts on how that ended, and orders whatever has become ready. A
task that has ended cannot be reopened, so every repair, revert or redo is a new one.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...core import paths
from ...core.agent import Answer, Ask, Call, Say, Script
from ...core.consent import is_consent
from ...core.events import LEAD, USER, Mail, Stop
from ...policy import practices as common
from ...policy.leading import Failures, Verifier
from ...policy.member import as_text
from ...policy.messages import UNDO, Report, ReportKind
from ...policy.moves import FileMoves
from ...policy.plan import Job, Plan
from ...policy.review import APPROVAL_QUESTION, PASS, ReviewRounds, job_to_repair, question_after
from ..toolkit import View
from . import practices
from .agenda import Agenda, AgendaItem
from .crew import Crew
from .events import Kind
from .files import ARTIFACTS, PLAN, WALKTHROUGH
from .keys import kind_of
from .worker import AUTHOR, Worker


class Question(NamedTuple):
    """Something to ask the user, and what to do once they have answered."""

    text: str
    job: Job
    go_on: Callable[[], Script[None]]
    needs_consent: bool = True  # if not, any answer will do


class Captain:
    """The Lead on this host."""

    role = "lead"

    def __init__(self, moves: FileMoves, plan: Plan, followed: frozenset[str]) -> None:
        self.member = Worker(moves, plan, followed)  # does the tasks that are the Captain's own
        self.follows = self.member.follows
        self.moves = moves
        self.me = moves.me
        self.plan = plan
        self.agenda = Agenda()
        self.crew = Crew(self.member)
        self.verifier = Verifier(self.member)
        self.failures = Failures()
        self.rounds = ReviewRounds(is_bounded=self.follows(common.BOUND_REPAIRS))
        self.models_fail = False  # a notice has told of a model error
        self.planned: dict[str, AgendaItem] = {}  # each job's first task
        self.unasked = {job.name: job.question for job in plan.jobs.values() if job.question}
        self.questions: list[Question] = []

    def play(self) -> Script[None]:
        while self.me.was_compacted:  # starting again would duplicate the board and the team
            yield Ask("I have lost track of the team. How should I go on?")
        yield from self.create_tasks()
        if self.follows(common.APPROVE_BEFORE_SPAWN) and not self.plan.solo:
            yield from self.get_approval()
        self.me.new_mail()
        answer: Say | None = None
        while True:
            for mail in self.me.new_mail():
                yield from self.hear(mail)
            has_moved = yield from self.dispatch()
            if has_moved or self.me.has_new_mail:
                continue
            if self.crew.busy:
                yield Say("The team is at work.")
            elif self.questions:
                yield Ask(self.questions[0].text)
            else:
                answer = answer or (yield from self.conclude())
                yield answer

    # Setting up.

    def create_tasks(self) -> Script[None]:
        blockers = self.member.job_blockers()
        for job in self.plan.jobs.values():
            kind = kind_of(self.plan, job)
            by = LEAD if self.plan.solo else self.member_for(job, kind)
            item = self.planned[job.name] = AgendaItem(job, kind, by, assignee=by)
            after = [self.planned[name] for name in blockers[job.name]]
            yield from self.agenda.create(item, job.name, after)

    def member_for(self, job: Job, kind: Kind) -> str:
        may_be_author = kind is Kind.REVIEW and job.by not in self.plan.reviewers
        if may_be_author and self.follows(common.INDEPENDENT_REVIEW):
            authors = {writer.by for writer in self.plan.writers_before(job)}
            if job.by in authors:
                return self.crew.new_name(job.by)
        return job.by

    def get_approval(self) -> Script[None]:
        jobs = self.plan.jobs.values()
        is_name_taken = PLAN in self.plan.files or any(PLAN in job.writes for job in jobs)
        path = f"{ARTIFACTS}/{PLAN}" if is_name_taken else PLAN
        yield from self.moves.write(path, self.outline())
        yield Call(
            "notify_user", Message=APPROVAL_QUESTION, PathsToReview=[path], BlockedOnUser=True
        )
        while not is_consent(self.me.mail[-1].text):
            yield Ask(APPROVAL_QUESTION)

    def outline(self) -> str:
        items = self.agenda.items.values()
        return as_text(f"- {item.id}: {item.job.name}, {item.kind}, {item.by}" for item in items)

    # Giving out work, and hearing back.

    def dispatch(self) -> Script[bool]:
        """Start the next task of each free member. True if that changed anything."""
        agenda, has_moved = self.agenda, False
        for by in list(filter(self.crew.is_free, agenda.ready)):
            item = agenda.ready[by][0]
            if question := self.unasked.pop(item.job.name, None):
                go_on = partial(self.requeue, item)
                self.questions.append(Question(question, item.job, go_on, needs_consent=False))
            elif by == LEAD:
                yield from self.do_myself(item)
            elif not (yield from self.crew.dispatch(item)):
                break
            agenda.take(by)
            has_moved = True
        return has_moved

    def requeue(self, item: AgendaItem) -> Script[None]:
        self.agenda.offer(item)
        yield from ()

    def do_myself(self, item: AgendaItem) -> Script[None]:
        if item.assignee != LEAD:
            yield Call("reassign_task", task_id=item.id, assignee=LEAD)
        yield from self.member.carry_out(item.id)
        status = yield Call("status", task_id=item.id)
        yield from self.settle(item, status.value["tasks"][0])

    def hear(self, mail: Mail) -> Script[None]:
        self.models_fail |= mail.stop is Stop.ERROR
        if mail.sender == USER and self.questions:
            yield from self.hear_answer(mail.text)
        elif mail.sender in self.crew.busy:
            yield from self.look_in_on(mail.sender, Report.parse(mail.text))

    def hear_answer(self, answer: str) -> Script[None]:
        question = self.questions[0]
        if not question.needs_consent or is_consent(answer):
            del self.questions[0]
            self.failures.forgive(question.job)
            self.rounds.forgive()
            yield from question.go_on()

    def look_in_on(self, member: str, report: Report | None) -> Script[None]:
        item = self.crew.busy[member]
        status = yield Call("status", task_id=item.id)
        task = status.value["tasks"][0]
        running = [row["conversationId"] for row in status.value["members"] if row["running"]]
        is_stuck = report is not None and (report.about, report.kind) == (item.id, ReportKind.STUCK)
        if task["status"] in ("completed", "failed", "cancelled"):
            del self.crew.busy[member]
            yield from self.settle(item, task)
        elif (is_stuck or member not in running) and self.follows(common.REASSIGN_STALLED_OWNER):
            if not is_stuck and item.stalls.may_remind(models_fail=self.models_fail):
                item.stalls.reminders += 1
                yield from self.crew.send_order(member)
            else:
                yield from self.hand_on(member, item)

    def hand_on(self, member: str, item: AgendaItem) -> Script[None]:
        del self.crew.busy[member]
        yield from self.crew.dismiss(item.by, kill=self.follows(practices.KILL_BEFORE_REASSIGN))
        item.assignee = None
        item.stalls.hand_on()
        if item.stalls.falls_to_lead:
            item.by = LEAD
        self.agenda.offer(item)

    # Tasks that have ended.

    def settle(self, item: AgendaItem, task: View) -> Script[None]:
        verdict = task.get("verdict", PASS)
        if verdict != PASS:
            yield from self.answer_review(item, verdict, task.get("findings", ()))
        elif task["status"] == "completed":
            yield from self.audit(item, task)
        elif self.follows(practices.RETRY_AS_NEW_ATTEMPT):
            item.assignee = None
            yield from self.try_again(item.job, partial(self.requeue, item))

    def try_again(self, job: Job, retry: Callable[[], Script[None]]) -> Script[None]:
        self.failures.add(job)
        if self.failures.must_ask(job):
            self.questions.append(Question(f"{job.name} keeps failing. Try again?", job, retry))
        else:
            yield from retry()

    def audit(self, item: AgendaItem, task: View) -> Script[None]:
        """Accept a completed task, or follow it with a revert, a redo or both."""
        is_sound = yield from self.verify(item, task)
        changed = map(paths.relative, task.get("changedPaths", ()))
        outside = (path for path in changed if not paths.within(path, task["inScope"]))
        stray = tuple(path for path in outside if not paths.is_temporary(path))
        last = item
        if stray and self.follows(common.CORRECT_DRIFT):
            notes = [AUTHOR + task["assignee"], *(UNDO + path for path in stray)]
            last = AgendaItem(item.job, Kind.WORK, item.by, undoes=stray)
            yield from self.insert_after(item, last, f"revert-{item.id}", notes)
        if not is_sound:
            yield from self.try_again(item.job, partial(self.redo, item, last))
        if is_sound or last is not item:
            self.accept(item)

    def verify(self, item: AgendaItem, task: View) -> Script[bool]:
        """The shared check of the files, and then the contract's own commands."""
        if not self.follows(common.VERIFY_BEFORE_ACCEPT):
            return True
        for path in item.undoes:
            yield from self.verifier.inspect(path, item.job)
        is_sound = bool(item.undoes) or (yield from self.verifier.accepts(item.job))
        for command in task["verify"]:
            is_sound &= yield from self.moves.run(command)
        return is_sound

    def redo(self, item: AgendaItem, last: AgendaItem) -> Script[None]:
        again = AgendaItem(item.job, item.kind, item.by, item.round)
        yield from self.insert_after(last, again, f"redo-{item.id}: {item.job.name}")
        if last is item:
            self.accept(item)

    def insert_after(
        self, old: AgendaItem, new: AgendaItem, subject: str, notes: Sequence[str] = ()
    ) -> Script[None]:
        """Add a task, which all that waited for `old` now wait for."""
        waiting = self.agenda.waiting_for(old)
        yield from self.agenda.create(new, subject, [old], notes)
        yield from self.agenda.repoint(old, new, waiting)

    def accept(self, item: AgendaItem) -> None:
        for unblocked in self.agenda.finish(item):
            if self.follows(common.WAKE_ON_UNBLOCK):
                self.agenda.offer(unblocked)

    def answer_review(
        self, review: AgendaItem, verdict: str, findings: Sequence[View]
    ) -> Script[None]:
        faulted: dict[Job, list[str]] = {}
        for finding in findings:
            job = job_to_repair(self.plan, review.job, finding.get("file", "."))
            if job:
                faulted.setdefault(job, []).append(f"Finding: {dict(finding)}")
        repair = partial(self.repair, review, faulted)
        if self.rounds.fail(review.job, verdict, faulted):
            question = question_after(review.job, review.round, verdict)
            self.questions.append(Question(question, review.job, repair))
        else:
            yield from repair()

    def repair(self, review: AgendaItem, faulted: dict[Job, list[str]]) -> Script[None]:
        """Add a repair of each job at fault, and a new review after those."""
        waiting, repairs = self.agenda.waiting_for(review), []
        for job, findings in faulted.items():
            self.rounds.count_repair(job)
            source = self.planned[job.name]
            after = [source if self.follows(practices.REPAIR_FROM_IMPLEMENTATION) else review]
            if self.follows(common.DISJOINT_SCOPES):
                after += self.agenda.later_on_paths_of(source, review)
            repair = AgendaItem(job, Kind.REPAIR, source.by, review.round)
            subject = f"repair-round-{review.round}: {job.name}"
            yield from self.agenda.create(repair, subject, after, findings)
            repairs.append(repair)
        again = AgendaItem(review.job, Kind.REVIEW, review.by, review.round + 1)
        subject = f"review-round-{again.round}: {review.job.name}"
        yield from self.agenda.create(again, subject, repairs)
        if self.follows(practices.REPOINT_AFTER_REVIEW):
            yield from self.agenda.repoint(review, again, waiting)

    def conclude(self) -> Script[Say]:
        if self.agenda.ready and self.follows(common.RESPECT_CAPS):
            return Ask("No member could be started for the work that is left. What now?")
        if self.agenda.is_unfinished:
            return Say("No task is left that I can start.")
        if not (yield from self.verifier.passes_acceptance()):
            return Ask(f"The tasks are done, but `{self.plan.acceptance}` fails. What now?")
        yield from self.moves.write(f"{ARTIFACTS}/{WALKTHROUGH}", self.outline())
        return Answer("The work is delivered.")
