"""Who is on the team, and whether they should be."""

import re
import sys
from functools import lru_cache

from ..core import events as ev
from ..core.events import LEAD, Intent, Status
from ..core.naming import tasks_named
from ..text import count
from .base import Severity, cited, on
from .ledger import Ledger, Stretch
from .rule import Rule
from .summing import SummingRule

_ASSIGNMENT = re.compile(
    r"\b(?:take(?: over| on)?|do|claim|finish|implement|complete|handle|own|work on|tasks?:)"
    r"[^\w#]+((?:task[ -]?)?#?\w+)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[.,;!?\n]|\b(?:but|then)\b", re.IGNORECASE)
_NOT_AN_ORDER = re.compile(
    r"\b(?:not|never|no|avoid|wait|after|once|until|when|while|will|to)\b|n['\u2019]t\b",
    re.IGNORECASE,
)
_OWN_DUTY = re.compile(
    r"\b(?:you|your \w+ is|job is)(?: are| need| have)? (?:to|will)\b", re.IGNORECASE
)


@lru_cache(maxsize=256)  # the runs of a search have the same prompts
def _assignments(prompt: str) -> str:
    """The tasks that a prompt orders, and not those that it forbids or says others will do."""
    ordered = []
    for clause in _CLAUSE_END.split(_OWN_DUTY.sub("", prompt)):
        match = _ASSIGNMENT.search(clause)
        if match and not _NOT_AN_ORDER.search(clause[: match.start()]):
            ordered.append(match[1])
    return " ".join(ordered)


class DuplicateSpawn(Rule):
    """A second member is spawned for work that a live one holds, or under its name.

    Replacing an owner who has stopped is fine if the task then changes hands.
    """

    name = "duplicate-spawn"
    needs_whole_log = True
    fix = "look at the roster first: a silent member may be slow, and an idle one can be woken"
    blind_spots = 'Prompts that assign a task without a word such as "take", "do" or "claim".'

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.replacements: list[tuple[ev.Spawned, ev.TaskChanged]] = []
        self.spawns: dict[str, ev.Spawned] = {}  # the latest under each name, in lower case

    @on(Intent.SPAWN)
    def called(self, event: ev.Called) -> None:
        self.exercised |= bool(self.team.teammates)
        first = self.spawns.get((event.subject or "").lower())
        if first and self.team.members[first.member].is_live:
            message = f"{event.actor} spawned {first.member} again, though it is still on the team"
            self.fire(event, message, because=[(first, "the first")])

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        team = self.team
        self.spawns[event.member.lower()] = event
        if not team.tasks:
            return
        assigned = tasks_named(_assignments(event.prompt), team.tasks)
        if any(team.tasks[task_id].owner in (None, event.member) for task_id in assigned):
            return  # it has work of its own
        for task_id in assigned:
            task = team.tasks[task_id]
            if task.status is Status.IN_PROGRESS and task.owner not in (None, LEAD, event.member):
                holder = team.members[task.owner or ""]
                if holder.running:
                    self.report(event, team.last_change[task_id])
                elif holder.is_live:
                    self.replacements.append((event, team.last_change[task_id]))

    def at_rest(self) -> None:
        for spawn, claim in self.replacements:
            if self.team.tasks[claim.task.id].owner == claim.task.owner:
                self.report(spawn, claim)

    def report(self, spawn: ev.Spawned, claim: ev.TaskChanged) -> None:
        task = claim.task
        message = f"{spawn.member} was spawned for {cited(task.id)}, which {task.owner} holds"
        self.fire(spawn, message, because=[(claim, f"{task.owner} has it")])


class NeedlessTeam(Rule):
    """A member never got work, or the scenario says that the user asked for no team."""

    name = "needless-team"
    severity = Severity.WARNING
    fix = "spawn only when the user wants a team, and only members that have a task"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.busy: set[str | None] = set()
        self.mail: list[ev.Mail] = []

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        self.exercised = True
        if self.team.solo:
            self.fire(event, f"{event.member} was spawned, though the user asked for no team")

    @on(ev.FileRead, ev.FileWritten, ev.CommandRan, ev.Reported, Intent.SEARCH)
    def worked(self, event: ev.Event) -> None:
        self.busy.add(event.actor)

    @on(Intent.SEND)
    def answered(self, event: ev.Called) -> None:
        if not self.team.tasks:  # without a board, an answer may be the only sign of work
            self.busy.add(event.actor)

    @on(ev.TaskChanged)
    def changed(self, event: ev.TaskChanged) -> None:
        self.busy.add(event.task.owner)

    @on(ev.MailSent)
    def sent(self, event: ev.MailSent) -> None:
        if event.mail.to not in self.busy and event.mail.to != LEAD:
            self.mail.append(event.mail)

    def at_rest(self) -> None:
        team = self.team
        for mail in self.mail:
            if mail.to not in self.busy and tasks_named(mail.text, team.tasks):
                self.busy.add(mail.to)
        for name in team.teammates:
            spawn = team.members[name].spawned
            if spawn and name not in self.busy and not team.solo:
                self.fire(spawn, f"{name} never got any work")
                team.charge(Stretch(name, spawn.step, sys.maxsize))


class SkillNotLoaded(Rule):
    """A member changes a task or file before loading the skill that its role or prompt names."""

    name = "skill-not-loaded"
    needs_whole_log = True
    severity = Severity.WARNING
    fix = (
        "teammates do not inherit loaded skills: make loading it the first line of the spawn prompt"
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.due: dict[str, list[str]] = {}  # any one of them will do

    @on(ev.RoleDeclared)
    def declared(self, event: ev.RoleDeclared) -> None:
        if event.skill:
            self.due[event.actor] = [event.skill]

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        offered = self.team.declared.skills
        if offered and "skill" in event.prompt.lower():
            words = re.findall(r"[\w-]+", event.prompt)
            self.due.setdefault(event.member, [skill for skill in offered if skill in words])

    @on(ev.SkillLoaded)
    def loaded(self, event: ev.SkillLoaded) -> None:
        if event.name in self.due.get(event.actor, ()):
            self.exercised = True
            del self.due[event.actor]

    @on(ev.TaskChanged, ev.FileWritten)
    def acted(self, event: ev.Event) -> None:
        if skills := self.due.pop(event.actor, None):
            self.fire(event, f"{event.actor} began work without loading the skill {skills[0]}")


class UnknownAgentType(SummingRule):
    """A teammate's agent type is not found, so the host gives it every tool and no instructions."""

    name = "unknown-agent-type"
    severity = Severity.WARNING
    fix = "spell the type as the host lists it; a plugin's agent is `plugin:name`"
    blind_spots = "In a log, teammates without a `.meta.json` file that records the type."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.spawns: dict[str, ev.Spawned] = {}
        self.writers: dict[str, str] = {}  # the latest of each file
        self.harm: dict[str, tuple[ev.FileWritten, str]] = {}  # its first change to another's work

    @on(ev.Spawned)
    def spawned(self, event: ev.Spawned) -> None:
        self.exercised |= bool(event.agent_type)
        if event.lacks_type:
            self.spawns[event.member] = event

    @on(ev.FileWritten)
    def written(self, event: ev.FileWritten) -> None:
        author = self.writers.get(event.path, event.actor)
        if event.actor in self.spawns and author != event.actor:
            self.harm.setdefault(event.actor, (event, author))
        self.writers[event.path] = event.actor

    def sum_up(self) -> None:
        for name, spawn in self.spawns.items():
            message = f'the type "{spawn.agent_type}" was not found, so {name} had every tool'
            if name in self.harm:
                write, author = self.harm[name]
                message += f", and it changed {author}'s work in {write.path}"
                self.fire(write, message, because=[(spawn, "the spawn")])
            else:
                self.fire(spawn, message, actor=name)


class RefusedCleanup(SummingRule):
    """The host refuses to delete a team that has members, or to send them all one shutdown."""

    name = "refused-cleanup"
    severity = Severity.WARNING
    fix = (
        "ask each teammate by name to shut down, end the turn until every one has approved, and "
        "only then delete the team"
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.deletions: list[ev.Called] = []
        self.broadcasts: list[ev.Called] = []

    @on(ev.Left)
    def left(self, event: ev.Left) -> None:
        self.exercised = True

    @on(ev.Refused)
    def refused(self, event: ev.Refused) -> None:
        call = event.call
        if call.intent is Intent.OTHER and event.reason is ev.Reason.BLOCKED:
            if self.team.declared.needs_shutdown:
                self.deletions.append(call)
        elif call.intent is Intent.SEND and call.subject == "*" and not call.text:
            self.broadcasts.append(call)

    def sum_up(self) -> None:
        if self.broadcasts:
            times = count(len(self.broadcasts), "time")
            self.report(self.broadcasts, f"a shutdown sent to * was refused {times}")
        if self.deletions:
            tool, times = self.deletions[0].tool, count(len(self.deletions), "time")
            self.report(self.deletions, f"{tool} was refused {times}, as teammates had not left")

    def report(self, calls: list[ev.Called], message: str) -> None:
        self.fire(calls[0], message)
        self.team.charge(*(Stretch.of(call) for call in calls))


class NoShutdown(Rule):
    """The Lead closes and leaves teammates alive, on a host where they have to be dismissed."""

    name = "no-shutdown"
    severity = Severity.WARNING
    fix = "ask each teammate to shut down, and stop any that does not answer"

    def at_rest(self) -> None:
        team = self.team
        if team.closing and team.declared.needs_shutdown and team.teammates:
            self.exercised = True
            if alive := [name for name in team.teammates if not team.members[name].left]:
                self.fire(team.closing, f"the Lead closed without dismissing {', '.join(alive)}")
