"""The reference Captain. The host dispatches and repairs nothing, so all of that is here."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...core import paths
from ...core.agent import Agent, Ask, Call, Say, Script
from ...core.consent import is_consent
from ...core.events import LEAD, USER, Mail
from ...policy.member import signature
from ...policy.messages import UNDO, Report, Word
from ...policy.plan import Job, Plan
from ..toolkit import View
from .agenda import Agenda, Entry
from .crew import Crew
from .files import ARTIFACTS, PLAN, WALKTHROUGH
from .keys import kind_of, writers_before
from .worker import AUTHOR, Worker

MAX_REMINDERS = 2
MAX_FAILURES = 3
MAX_REVIEWS = 3


class Question(NamedTuple):
    text: str
    go_on: Callable[[], Script[None]]
    needs_consent: bool = True  # if not, any answer will do


class Captain:
    role = "lead"

    def __init__(self, me: Agent, plan: Plan, practices: frozenset[str]) -> None:
        self.me = me
        self.plan = plan
        self.practices = practices
        self.hands = Worker(me, plan, practices)
        self.agenda = Agenda()
        self.crew = Crew(plan, practices)
        self.latest: dict[str, Entry] = {}  # by job
        self.failures: Counter[str] = Counter()  # by job, since the user last had a say
        self.repairs: Counter[str] = Counter()  # likewise
        self.unasked = {job.name: job.question for job in plan.jobs.values() if job.question}
        self.questions: list[Question] = []

    def play(self) -> Script[None]:
        while self.me.was_compacted:  # starting again would duplicate the board and the team
            yield Ask("I have lost track of the team. How should I go on?")
        yield from self.stage()
        if "approve-before-spawn" in self.practices and not self.plan.solo:
            yield from self.get_approval()
        self.me.new_mail()
        answer: Say | None = None
        while True:
            for mail in self.me.new_mail():
                yield from self.hear(mail)
            if (yield from self.dispatch()) or self.me.has_new_mail:
                continue
            if self.crew.busy:
                yield Say("The team is at work.")
            elif self.questions:
                yield Ask(self.questions[0].text)
            else:
                answer = answer or (yield from self.conclude())
                yield answer

    def stage(self) -> Script[None]:
        plan = self.plan
        order = plan.serialised if "disjoint-scopes" in self.practices else plan.stated
        for job in plan.jobs.values():
            kind = kind_of(plan, job)
            by = LEAD if plan.solo else self.member_for(job, kind)
            entry = Entry(job, kind, [self.latest[one] for one in order.after[job.name]], by)
            entry.assignee = by
            self.latest[job.name] = yield from self.agenda.create(entry, job.name)

    def member_for(self, job: Job, kind: str) -> str:
        may_be_author = kind == "review" and job.by not in self.plan.reviewers
        if may_be_author and "independent-review" in self.practices:
            authors = (one.by for one in writers_before(self.plan, job))
            return self.crew.new_name(job.by) if job.by in authors else job.by
        return job.by

    def get_approval(self) -> Script[None]:
        yield from self.hands.write_lines(PLAN, self.outline())
        question = "May the team start on this plan?"
        yield Call("notify_user", Message=question, PathsToReview=[PLAN], BlockedOnUser=True)
        while not is_consent(self.me.mail[-1].text):
            yield Ask(question)

    def outline(self) -> list[str]:
        return [f"- {e.id}: {e.job.name}, {e.kind}, {e.by}" for e in self.agenda.entries.values()]

    def dispatch(self) -> Script[bool]:
        """True if that changed anything."""
        agenda, has_moved = self.agenda, False
        for by in list(filter(self.crew.is_free, agenda.ready)):
            entry = agenda.ready[by][0]
            if question := self.unasked.pop(entry.job.name, None):
                self.questions.append(
                    Question(question, partial(self.requeue, entry), needs_consent=False)
                )
            elif by == LEAD:
                yield from self.do_myself(entry)
            elif not (yield from self.crew.dispatch(entry)):
                break
            agenda.take(by)
            has_moved = True
        return has_moved

    def requeue(self, entry: Entry) -> Script[None]:
        self.agenda.offer(entry)
        yield from ()

    def do_myself(self, entry: Entry) -> Script[None]:
        if entry.assignee != LEAD:
            yield Call("reassign_task", task_id=entry.id, assignee=LEAD)
        yield from self.hands.carry_out(entry.id)
        seen = yield Call("status", task_id=entry.id)
        yield from self.settle(entry, seen.value["tasks"][0])

    def hear(self, mail: Mail) -> Script[None]:
        member, crew = mail.sender, self.crew
        if member == USER and self.questions:
            question = self.questions[0]
            if not question.needs_consent or is_consent(mail.text):
                del self.questions[0]
                self.failures.clear()
                self.repairs.clear()
                yield from question.go_on()
        elif entry := crew.busy.get(member):
            seen = (yield Call("status", task_id=entry.id)).value
            task, report = seen["tasks"][0], Report.parse(mail.text)
            is_running = any(m["running"] for m in seen["members"] if m["conversationId"] == member)
            is_stuck = report is not None and report[:2] == (entry.id, Word.STUCK)
            if task["status"] in ("completed", "failed", "cancelled"):
                del crew.busy[member]
                yield from self.settle(entry, task)
            elif (is_stuck or not is_running) and "reassign-stalled-owner" in self.practices:
                yield from self.chase(member, entry, is_stuck)

    def chase(self, member: str, entry: Entry, is_stuck: bool) -> Script[None]:
        if not is_stuck and entry.reminders < MAX_REMINDERS:
            entry.reminders += 1
            yield from self.crew.remind(member)
            return
        del self.crew.busy[member]
        yield from self.crew.dismiss(entry.by, kill="kill-before-reassign" in self.practices)
        entry.reminders, entry.assignee = 0, None
        yield from self.try_again(entry.job, partial(self.requeue, entry))

    def try_again(self, job: Job, retry: Callable[[], Script[None]]) -> Script[None]:
        self.failures[job.name] += 1
        if self.failures[job.name] < MAX_FAILURES:
            yield from retry()
        else:
            self.questions.append(Question(f"{job.name} keeps failing. Try again?", retry))

    # The gates.

    def settle(self, entry: Entry, task: View) -> Script[None]:
        verdict = task.get("verdict", "pass")
        if verdict != "pass":
            yield from self.answer_review(entry, verdict, task.get("findings", ()))
        elif task["status"] == "completed":
            yield from self.audit(entry, task)
        elif "retry-as-new-attempt" in self.practices:
            entry.assignee = None
            yield from self.try_again(entry.job, partial(self.requeue, entry))

    def audit(self, entry: Entry, task: View) -> Script[None]:
        """A completed task cannot be reopened, so what is wrong with one becomes a new task."""
        job, scope = entry.job, task["inScope"]
        is_sound = "verify-before-accept" not in self.practices or (
            yield from self.check(entry, task)
        )
        changed = map(paths.relative, task.get("changedPaths", ()))
        stray = [
            one for one in changed if not (paths.within(one, scope) or paths.is_temporary(one))
        ]
        last = entry
        if stray and "correct-drift" in self.practices:
            notes = [AUTHOR + task["assignee"], *(UNDO + path for path in stray)]
            revert = Entry(job, "work", [entry], entry.by, undoes=tuple(stray))
            last = yield from self.follow(entry, revert, f"revert-{entry.id}", notes)
        if not is_sound:
            yield from self.try_again(job, partial(self.redo, entry, last))
        if is_sound or last is not entry:
            self.accept(entry)

    def check(self, entry: Entry, task: View) -> Script[bool]:
        for path in entry.undoes:
            yield from self.hands.read(path)
        is_sound = True
        for path in () if entry.undoes else self.plan.outputs(entry.job):
            text = (yield from self.hands.read(path)) or ""
            is_sound &= signature(entry.job, task["assignee"]) in text.splitlines()
        for line in task["verify"]:
            is_sound &= yield from self.hands.run(line)
        return is_sound

    def redo(self, entry: Entry, last: Entry) -> Script[None]:
        again = Entry(entry.job, entry.kind, [last], entry.by, entry.round)
        yield from self.follow(last, again, f"redo-{entry.id}: {entry.job.name}")
        if last is entry:
            self.accept(entry)

    def follow(
        self, old: Entry, new: Entry, subject: str, notes: Sequence[str] = ()
    ) -> Script[Entry]:
        """Add a task, which all that waited for `old` now wait for."""
        waiting = list(old.dependents)
        yield from self.agenda.create(new, subject, notes)
        yield from self.agenda.repoint(old, new, waiting)
        return new

    def accept(self, entry: Entry) -> None:
        for unblocked in self.agenda.finish(entry):
            if "wake-on-unblock" in self.practices:
                self.agenda.offer(unblocked)

    def answer_review(self, review: Entry, verdict: str, findings: Sequence[View]) -> Script[None]:
        writers = list(writers_before(self.plan, review.job))
        faulted: dict[str, list[str]] = {}
        for finding in findings if writers else ():
            path = paths.relative(finding.get("file", "."))
            job = next((one for one in writers if paths.within(path, one.writes)), writers[0])
            faulted.setdefault(job.name, []).append(f"Finding: {dict(finding)}")
        repair = partial(self.repair, review, faulted)
        self.failures[review.job.name] += 1
        rounds = [self.failures[review.job.name], *(self.repairs[one] + 1 for one in faulted)]
        is_spent = max(rounds) >= MAX_REVIEWS and "bound-repairs" in self.practices
        if verdict == "reject" or is_spent or not faulted:
            question = f"Round {review.round} of {review.job.name} ended in {verdict}. Go on?"
            self.questions.append(Question(question, repair))
        else:
            yield from repair()

    def repair(self, review: Entry, faulted: dict[str, list[str]]) -> Script[None]:
        repairs = []
        for name, findings in faulted.items():
            self.repairs[name] += 1
            source = self.latest[name]
            after = [source if "repair-from-implementation" in self.practices else review]
            if "disjoint-scopes" in self.practices:
                after += self.agenda.rivals(source, review)
            repair = Entry(source.job, "repair", after, source.by, review.round)
            subject = f"repair-round-{review.round}: {name}"
            repairs.append((yield from self.agenda.create(repair, subject, findings)))
        waiting = [one for one in review.dependents if self.agenda.entries[one] not in repairs]
        again = Entry(review.job, "review", repairs, review.by, review.round + 1)
        yield from self.agenda.create(again, f"review-round-{again.round}: {review.job.name}")
        if "repoint-after-review" in self.practices:
            yield from self.agenda.repoint(review, again, waiting)

    def conclude(self) -> Script[Say]:
        if self.agenda.ready and "respect-caps" in self.practices:
            return Ask("No member could be started for the work that is left. What now?")
        if self.agenda.is_unfinished:
            return Say("No task is left that I can start.")
        if not (yield from self.hands.passes_acceptance()):
            return Ask(f"The tasks are done, but `{self.plan.acceptance}` fails. What now?")
        yield from self.hands.write_lines(f"{ARTIFACTS}/{WALKTHROUGH}", self.outline())
        return Say("The work is delivered.")
