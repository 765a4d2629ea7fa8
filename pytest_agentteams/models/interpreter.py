"""Puts a real model's messages into the few forms that the scripted members understand.

A real teammate would follow "please revert your change to NOTES.md", so a skill must not fail
because a script wanted `Undo: NOTES.md`. Only the script's copy of a message is reworded: the rules
and the reports see what the model wrote. Users' own Python fakes get it as it was written, too.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from msgspec import structs

from ..core import paths
from ..core.agent import Agent
from ..core.events import LEAD, FileWritten, Mail, MailKind, Status, Task, TaskChanged
from ..core.host import Host
from ..core.naming import ends_with_question, role_of
from ..policy import messages
from ..policy.messages import Report, ReportKind
from ..protocols.loader import ProtocolScenario
from ..protocols.player import messages as protocol_messages
from . import free_text
from .prepared import PreparedScenario

_REPORT_FOR = {"APPROVED": ReportKind.DONE, "REJECTED": ReportKind.NEEDS_REVISION}


class Interpreted(Agent):
    """A scripted member's view of itself, in which real models' mail has been reworded."""

    def __init__(self, me: Agent, host: Host, prepared: PreparedScenario) -> None:
        self._original = me.mail
        self._reworded: list[Mail] = []
        self._read = 0
        self._models = prepared.roles
        kind = _ForProtocol if isinstance(prepared.scenario, ProtocolScenario) else _ForReference
        self._interpreter = kind(me.name, host, prepared)
        super().__init__(host.seats[me.name], host.clock, was_compacted=me.was_compacted)

    @property
    def mail(self) -> Sequence[Mail]:
        for mail in self._original[self._read :]:
            if mail.sender in self._models and mail.kind is not MailKind.NOTICE:
                texts = self._interpreter.reword(mail)
                self._reworded += [structs.replace(mail, text=text) for text in texts]
            else:
                self._reworded.append(mail)
        self._read = len(self._original)
        return self._reworded


class _Interpreter(ABC):
    """Works out what a message means to one reader, who can see the board and the files."""

    def __init__(self, reader: str, host: Host, prepared: PreparedScenario) -> None:
        self.reader = reader
        self.host = host
        self.prepared = prepared
        self.plan = prepared.scenario.plan
        self.board: dict[str, Task] = {}  # by job, or by subject for a task that is no job
        self.ids: dict[str, str] = {}  # the keys of `board`, by id
        self.written: dict[str, dict[str, None]] = {}  # paths, by member
        self._events_seen = 0

    def reword(self, mail: Mail) -> list[str]:
        """One message may become several, as a script is sure only of a lone order."""
        self._catch_up()
        return list(self.forms_of(mail))

    @abstractmethod
    def forms_of(self, mail: Mail) -> Iterator[str]:
        """The texts that the reader gets in its place."""

    def _catch_up(self) -> None:
        events = self.host.trace.events
        for event in events[self._events_seen :]:
            if isinstance(event, FileWritten):
                self.written.setdefault(event.actor, {})[event.path] = None
            elif isinstance(event, TaskChanged):
                self._note_task(event.task)
        self._events_seen = len(events)

    def _note_task(self, task: Task) -> None:
        job = self.plan.job_for(task.subject)
        name = self.ids[task.id] = job.name if job else task.subject
        latest = self.board.get(name)
        # A replacement is often filed before the task that it replaces is deleted.
        if latest is None or latest.id == task.id or task.status is not Status.DELETED:
            self.board[name] = task

    def is_task_of(self, member: str, name: str) -> bool:
        task, job = self.board.get(name), self.plan.jobs.get(name)
        if task and task.owner:
            return task.owner == member
        return job is not None and role_of(job.by) == role_of(member)

    def orders_in(self, mail: Mail) -> tuple[list[str], list[str]]:
        """The tasks that the reader is to see to, and those that it is not to start."""
        orders = free_text.read_orders(mail.text, self.ids, self.plan.jobs)
        free = [name for name in orders.mentioned if name not in orders.held]
        own = [name for name in free if self.is_task_of(self.reader, name)]
        first_of_prompt = free[:1] if mail.kind is MailKind.PROMPT else []
        return orders.ordered or own or first_of_prompt, orders.held

    def subject_of(self, mail: Mail) -> str | None:
        """The task that a report is about: one that it names, or else its writer's."""
        named = free_text.tasks_in(mail.text, self.ids, self.plan.jobs)
        known = [*named, *self.board, *self.plan.jobs]
        own = [name for name in known if self.is_task_of(mail.sender, name)]
        candidates = [name for name in named if name in own] or named or own
        return candidates[0] if candidates else None

    def files_in(self, mail: Mail, writer: str) -> list[str]:
        return free_text.paths_in(mail.text, self.written.get(writer, ()))

    def strays_in(self, mail: Mail, writer: str) -> list[str]:
        """The files that the mail names, which the writer changed and had no business with."""
        own = [job for job in self.plan.jobs.values() if self.is_task_of(writer, job.name)]
        scopes = tuple(scope for job in own for scope in job.writes)
        return [path for path in self.files_in(mail, writer) if not paths.within(path, scopes)]


class _ForReference(_Interpreter):
    """Rewords for the reference team: see `policy.messages`."""

    def forms_of(self, mail: Mail) -> Iterator[str]:
        if self.reader == LEAD:
            return self._reports(mail)
        return self._orders(mail) if mail.sender == LEAD else iter([mail.text])

    def _orders(self, mail: Mail) -> Iterator[str]:
        wanted, held = self.orders_in(mail)
        opening = []
        if mail.kind is MailKind.PROMPT:
            skill = free_text.tasks_in(mail.text, {}, self.prepared.bodies)
            if skill and "skill" in mail.text.lower():
                opening.append(messages.load_first(skill[0]))
        if free_text.asks_to_undo(mail.text):
            opening += [messages.UNDO + path for path in self.strays_in(mail, self.reader)]
        opening += [messages.NOTE + self._cite(name) for name in held]
        for order in [self._cite(name) for name in wanted if name in self.board] or [""]:
            yield "\n".join([*opening, order])

    def _reports(self, mail: Mail) -> Iterator[str]:
        keywords = free_text.keywords_in(mail.text, ReportKind)
        word = keywords[0] if keywords else free_text.outcome_in(mail.text)
        if word is None and ends_with_question(mail.text):
            word = ReportKind.QUESTION
        subject = self.subject_of(mail)
        if word == "UNDONE":
            yield messages.UNDONE
        elif word and subject:
            kind = _REPORT_FOR.get(word) or ReportKind(word)
            changed = tuple(self.files_in(mail, mail.sender))
            faulty = tuple(free_text.paths_in(mail.text, self.host.workspace.files))
            detail = " ".join(mail.text.split())
            yield str(Report(self._cite(subject), kind, detail, changed, faulty))
        else:
            yield mail.text

    def _cite(self, name: str) -> str:
        moves = self.prepared.profile.moves
        assert moves is not None
        if name not in self.board:
            return name
        return moves(Agent(self.host.seats[self.reader], self.host.clock)).cite(self.board[name].id)


class _ForProtocol(_Interpreter):
    """Rewords for the players of a protocol: see `protocols.player.messages`."""

    def forms_of(self, mail: Mail) -> Iterator[str]:
        word = self._word_in(mail)
        lines = [protocol_messages.line(word, self._task_of_word(mail))] if word else []
        if self.reader == LEAD:
            if self.strays_in(mail, mail.sender):
                lines.append(f"{protocol_messages.ALSO_CHANGED} {self.subject_of(mail)}")
        elif not word or mail.kind is MailKind.PROMPT:
            lines += self._order_lines(mail)
        yield "\n".join(lines)

    def _word_in(self, mail: Mail) -> str | None:
        scenario = self.prepared.scenario
        assert isinstance(scenario, ProtocolScenario)
        if mail.kind is MailKind.PROMPT:  # which may well say what words to answer with
            return None
        words = scenario.protocol.words_heard_by(self.reader)
        spelt = free_text.keywords_in(mail.text, words)
        if spelt:
            return spelt[0]
        if mail.sender != LEAD:
            outcome = free_text.outcome_in(mail.text)
            return outcome if outcome in words else None
        if free_text.asks_to_undo(mail.text) and self.strays_in(mail, self.reader):
            undoing = [rule for rule in scenario.protocol.rules if rule.can("undo")]
            return next((on.name for rule in undoing for on in rule.when if on.name in words), None)
        return None

    def _task_of_word(self, mail: Mail) -> str | None:
        if mail.sender != LEAD:
            return self.subject_of(mail)
        named = free_text.tasks_in(mail.text, self.ids, self.plan.jobs)
        return next(iter([*named, *self._open_tasks_of_reader()]), None)

    def _order_lines(self, mail: Mail) -> Iterator[str]:
        wanted, held = self.orders_in(mail)
        if not wanted and not held and mail.sender == LEAD:
            wanted = self._open_tasks_of_reader()[:1]  # such as "please carry on"
        for name in wanted:
            if not self.is_task_of(self.reader, name):
                yield protocol_messages.line(protocol_messages.TAKE, name)
            verb = protocol_messages.CLAIM if name in self.board else protocol_messages.DO
            yield protocol_messages.line(verb, name)

    def _open_tasks_of_reader(self) -> list[str]:
        own = [name for name in self.plan.jobs if self.is_task_of(self.reader, name)]
        return [name for name in own if name not in self.board or self.board[name].is_open]
