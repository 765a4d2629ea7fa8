"""The Lead's own duties: delegate the work, and check it."""

from functools import cached_property

from ..core import events as ev
from ..core import paths
from ..core.events import LEAD, Intent
from ..text import count
from .base import MESSAGE_SENT, PROMPT_SENT, Severity, cited, on
from .ledger import Ledger, Stretch
from .rule import Rule
from .scope import SHELL_WRITES
from .summing import SummingRule


class UnverifiedDone(Rule):
    """The Lead closes, and nobody but the writer has read or tested a file since its last change.

    The Lead's own writes are not judged. A command such as `ls` or `git commit` checks nothing.
    """

    name = "unverified-done"
    fix = "DONE is a claim: have the Lead or a reviewer read or test the result before the answer"
    blind_spots = (
        "How good the check was. In a scenario, any command counts as a test unless its `reads` "
        "are given. In a log, a file that only a shell command may have tested is not judged."
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.unchecked: dict[str, ev.FileWritten] = {}  # by path
        # The same paths by writer, so that a command costs nothing for its own member's files.
        self.awaiting_test: dict[str, set[str]] = {}
        self.maybe_tested: dict[str, ev.CommandRan] = {}  # by path: an opaque command
        self.has_writes = False

    @on(ev.FileWritten, ev.FileDeleted)
    def changed(self, event: ev.FileWritten | ev.FileDeleted) -> None:
        self.forget(event.path)
        is_work = event.actor != LEAD and not self.team.is_aside(event.path)
        if is_work and isinstance(event, ev.FileWritten):
            self.unchecked[event.path] = event
            self.awaiting_test.setdefault(event.actor, set()).add(event.path)
            self.has_writes = True

    @on(ev.FileRead)
    def read(self, event: ev.FileRead) -> None:
        write = self.unchecked.get(event.path)
        if write and write.actor != event.actor:
            self.forget(event.path)

    @on(ev.CommandRan)
    def tested(self, event: ev.CommandRan) -> None:
        if event.reads == ():
            return
        for writer, files in self.awaiting_test.items():
            if writer == event.actor:
                continue
            covered = [
                path for path in files if event.reads is None or paths.within(path, event.reads)
            ]
            for path in covered:
                if event.opaque:
                    files.remove(path)
                    self.maybe_tested[path] = event
                else:
                    self.forget(path)

    def forget(self, path: str) -> None:
        if write := self.unchecked.pop(path, None):
            self.awaiting_test[write.actor].discard(path)
            self.maybe_tested.pop(path, None)

    def at_rest(self) -> None:
        closing = self.team.closing
        if not closing:
            return
        self.exercised = self.has_writes
        for path, write in self.unchecked.items():
            change = f"{write.actor}'s change to {path}"
            if command := self.maybe_tested.get(path):
                message = f"only a shell command of {command.actor}'s may have checked {change}"
                self.cannot_judge(command, message)
            else:
                message = f"the Lead closed, and nobody checked {change}"
                self.fire(closing, message, because=[(write, "never checked")])


class FalseDone(Rule):
    """The Lead closes with a task completed, though none of its planned writes happened.

    Planned writes come from the plan, or else from the task's scopes. A planned job that was
    never on the board counts as completed once the Lead gives its final answer.
    """

    name = "false-done"
    fix = (
        "have the Lead look at a task's files before accepting it, and reopen it if nothing changed"
    )
    blind_spots = "In a log, tasks whose owner ran a shell command. Whether the writes were right."

    def at_rest(self) -> None:
        team = self.team
        for job in team.hollow_jobs():
            missing = f"nothing was written to {', '.join(job.scopes)}"
            self.fire(team.ending or job, f"the Lead called {job.job} done, but {missing}")
        if not team.closing:
            return
        self.exercised |= any(team.scopes(done.task) for done in team.completed.values())
        for done, command in team.hollow_tasks():
            deed = f"{done.actor} completed {cited(done.task.id)}"
            scopes = ", ".join(team.scopes(done.task))
            if command:
                self.cannot_judge(
                    command, f"{deed}, and only a shell command may have written to {scopes}"
                )
            else:
                message = f"{deed}, but nothing was written to {scopes}"
                self.fire(done, message, because=[(team.closing, "the Lead accepts it")])


class LeadImplements(SummingRule):
    """The Lead writes a file while it has teammates, outside any job or task of its own.

    Where a plan gives the work to teammates, it is judged even after they have left.
    """

    name = "lead-implements"
    severity = Severity.WARNING
    fix = "a slow owner is not a dead one: ask it, or hand the task on, and leave the files to it"
    blind_spots = SHELL_WRITES

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.writes: dict[str, ev.FileWritten] = {}  # the first of each file

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        self.exercised = True

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        team, path = self.team, event.path
        if event.actor != LEAD or team.is_aside(path):
            return
        if not team.delegates() and not (team.jobs and team.teammates):
            return
        # With no plan to say whose work it is, a task that the Lead took on is its own.
        is_own = team.members[LEAD].held and not team.jobs
        if not is_own and self.own_scopes.isdisjoint(paths.lineage(path)):
            self.writes.setdefault(path, event)

    def sum_up(self) -> None:
        if self.writes:
            first, *others = self.writes.values()
            more = f", and {count(len(others), 'other file')}" if others else ""
            self.fire(first, f"the Lead wrote {first.path} itself{more}")

    @cached_property
    def own_scopes(self) -> set[str]:
        jobs = self.team.jobs.values()
        return {scope for job in jobs if job.actor == LEAD for scope in job.scopes}


class LeadSearches(SummingRule):
    """The Lead searches the workspace itself while it has teammates.

    Once they have all reported, a search is a check of their work. In the `hub-and-spoke` style,
    even that one is an error. Where a plan gives the work to teammates, a search before their
    spawn counts too.
    """

    name = "lead-searches"
    severity = Severity.WARNING
    fix = "send the question to a teammate, and keep the Lead's context for the plan"
    blind_spots = "Searches made through shell commands."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.is_strict = "hub-and-spoke" in team.styles
        self.searches: list[ev.Called] = []
        self.has_reported: set[str] = set()  # since their last order

    @on(PROMPT_SENT, MESSAGE_SENT)
    def sent(self, event: ev.MailSent) -> None:
        self.exercised |= event.mail.to != LEAD
        self.has_reported.add(event.mail.sender)
        self.has_reported.discard(event.mail.to)

    @on(Intent.SEARCH)
    def searched(self, event: ev.Called) -> None:
        if event.actor != LEAD:
            return
        team = self.team
        could_ask = team.available if self.is_strict else team.delegates() - self.has_reported
        if could_ask or (team.jobs and not team.teammates):
            self.searches.append(event)

    def sum_up(self) -> None:
        if self.searches and self.team.teammates:
            first, others = self.searches[0], len(self.searches) - 1
            message = f"the Lead ran {first.tool} itself"
            message += f", and searched {count(others, 'more time')}" if others else ""
            self.fire(first, message, severity=Severity.ERROR if self.is_strict else None)
            self.team.charge(*(Stretch.of(call) for call in self.searches))
