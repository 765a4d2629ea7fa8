"""What one team did, as a host's log reader puts it together.

A reader merges the members' logs by time and tells a `History` of each row. The history numbers
the steps, emits the events that a simulated host would, and notes what the logs leave unknown.
Its text is the log's own: it is for the rules, and only a redacted copy is for reports.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from ..core import events as ev
from ..core import paths, shell
from ..core.catalogue import Catalogue
from ..core.events import LEAD, USER, Intent
from ..core.naming import ends_with_question
from ..core.workspace import plain_rm
from ..errors import InputError
from ..files import shown
from ..text import count, printable
from .costs import BilledReply, Tokens
from .reader import MAX_DEPTH, Place

MAX_EXCERPT = 200
MAX_DAMAGE_NOTES = 3
MAX_NAMES = 6  # in one note
_PLAIN_RM = re.compile(r"rm [^\n#]*")
_DRIVE = re.compile(r"^(?:\\\\\?\\)?([A-Za-z]:)(?=[/\\])")
_ON_A_DRIVE = re.compile(r"/[A-Z]:/")
_QUOTED = re.compile(r"['\"].*['\"]")


class LoggedHost(NamedTuple):
    """The host that wrote a log, in the log's own version if its format is known."""

    name: str
    version: str
    catalogue: Catalogue
    idle_rules: frozenset[str]  # those that nothing in its logs could set off
    lead_address: str = LEAD  # what teammates call the Lead

    @property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


class Effect(NamedTuple):
    """What a host's log says of a call's effect, beyond its arguments."""

    path: str = ""  # of the file, if the result names it more exactly than the call
    created: bool = False
    replaced: object = None  # the text that the file had before
    cwd: str = ""  # of a command
    failed: bool = False  # a command ran, and exited with an error
    delegates: bool = False  # the tool hands the work to something that has no log here
    is_inert: bool = False  # the tool is known to touch no file


class TeamLog(NamedTuple):
    """A team that was found and is not read yet. One session can hold several histories."""

    files: Sequence[Path]  # the Lead's first
    read: "Callable[[], list[History]]"

    @classmethod
    def unusable(cls, files: Sequence[Path], why: str) -> "TeamLog":
        def refuse() -> list[History]:
            more = f"; so it is with {count(len(files) - 1, 'other file')}" if files[1:] else ""
            raise InputError(why + more, shown(files[0]), 1)

        return cls(files, refuse)


def without_lead(session: str) -> str:
    """Why the logs of a session's teammates cannot be used."""
    whose = f"the log of its Lead, session {printable(session, 80)}"
    return f"{whose}, is missing or is not JSON Lines"


class History:
    """The events of one team, without tool results or files' contents."""

    def __init__(self, name: str, host: LoggedHost, root: str, log: Path, keeps_text: bool) -> None:
        """`root` is the team's working folder, and `log` the Lead's log."""
        self.name = name
        self.log = log
        self.host = host
        self.declared = ev.TeamDeclared(LEAD)
        self.events: list[ev.Event] = [self.declared]
        self.places: dict[int, Place] = {}  # by step
        self.step = 0
        self.began = 0  # the log's own time of the first step
        self.running: dict[str, None] = {}
        self.spawns: dict[str, ev.Spawned] = {}
        self.tasks: dict[str, ev.Task] = {}
        self.statuses: dict[str, ev.Status] = {}  # of the tasks, as last changed or listed
        self.replies: dict[tuple[str, str], BilledReply] = {}  # by member and id
        self.unlogged: dict[str, None] = {}  # the teammates whose logs are missing
        self.formed_at: int | None = None  # the step at which the Lead began to form the team
        self.ended_at: int | None = None  # the step at which the last of it went
        self.moved_on_at: int | None = None  # that of the user's first prompt after that
        self.notes: list[str] = []
        self.is_over = True  # as far as is known: the team is at rest, and all of it is in the logs
        self.gap: int | None = None  # the step after which some of what happened is unknown
        self.lead_gap: int | None = None  # the same, of what the Lead itself did and read
        self.question: ev.Asked | None = None  # the Lead's last reply, if it reads like one
        self._root = _posix(root)
        self._spellings: dict[str, str] = {}  # of Windows paths, by lower case
        self._keeps_text = keeps_text
        self._time = 0
        self._reply_steps: dict[str, int] = {}  # at which each member's latest reply began
        self._unplaced: dict[str, BilledReply] = {}  # those that have made no move yet
        self._present: set[str] = set()
        self._last_seen: dict[str, int] = {}
        self._behind: set[str] = set()
        self._created: defaultdict[str, dict[str, None]] = defaultdict(dict)  # by covering scope
        self._damaged = 0

    # Moves, each of which is a step.

    def begin_step(self, place: Place, time: int) -> None:
        """Begin a step. The events that follow share it."""
        self.step += 1
        self.places[self.step] = place
        self.pass_time(time)

    def _begin_move(self, actor: str, place: Place, time: int) -> None:
        self.begin_step(place, time)
        if actor in self._unplaced:
            self._unplaced.pop(actor).step = self.step

    def pass_time(self, time: int) -> None:
        self.began = self.began or time
        self._time = max(self._time, time - self.began)

    def emit(self, event: ev.Event) -> None:
        event.step, event.time = self.step, self._time
        self.events.append(event)

    def describe(self, actor: str, name: str, args: Mapping[str, Any], cwd: str = "") -> ev.Called:
        """A pending call, with only the arguments that rules and reports look at."""
        call = self.host.catalogue.describe(actor, intern(name), args)
        tool = self.host.catalogue.find(name)
        if call.intent is not Intent.STATUS:
            kept = [key for key in (*tool.shown, tool.text) if key in args] if tool else []
            call.args = {key: _excerpt(args[key]) for key in kept}
        if tool and call.subject and call.intent in (Intent.READ, Intent.WRITE):
            call.subject = self.path(call.subject, cwd)
            call.args = {tool.subject: call.subject}
        call.pending = True
        return call

    def call(self, call: ev.Called, place: Place, time: int) -> None:
        self._begin_move(call.actor, place, time)
        call.reply = self._reply_steps.setdefault(call.actor, self.step)
        self.emit(call)

    def begin_reply(self, actor: str) -> None:
        """A model answers. The calls that follow belong to this reply."""
        self._reply_steps.pop(actor, None)
        if actor == LEAD:
            self.question = None

    def bill(
        self,
        reply: tuple[str, str],
        model: str,
        tokens: Tokens,
        output_at_first_row: int,
        key: int | None = None,
        step: int | None = None,
    ) -> None:
        """`reply` is its member and its id. One that is logged again is paid for once.

        `step` is that of its first move, if the log gives the tokens only after that.
        """
        earlier = self.replies.get(reply)
        if earlier:
            earlier.tokens = tokens
        elif any(tokens):
            billed = self.replies[reply] = BilledReply(
                reply[0], step or self.step + 1, intern(model), tokens, output_at_first_row, key
            )
            if step is None:
                self._unplaced[reply[0]] = billed

    def say(self, actor: str, text: str, place: Place, time: int) -> None:
        self._begin_move(actor, place, time)
        self.emit(ev.Said(actor, text[:MAX_EXCERPT]))
        if actor == LEAD and ends_with_question(text):
            self.question = ev.Asked(actor, text[:MAX_EXCERPT], step=self.step)

    # Effects.

    def start_turn(self, member: str) -> None:
        if member not in self.running:
            if member != LEAD and member not in self._present:
                self._present.add(member)
                self.ended_at = self.moved_on_at = None
            self.running[member] = None
            self.emit(ev.TurnStarted(member))

    def end_turn(self, member: str, stop: ev.Stop) -> None:
        self.running.pop(member, None)
        self.emit(ev.TurnEnded(member, stop))

    def spawn(self, event: ev.Spawned) -> ev.Mail:
        """Returns the prompt that the new member is sent."""
        self.begin_team()
        self.ended_at = self.moved_on_at = None
        self._present.add(event.member)
        self.spawns[event.member] = event
        self._last_seen[event.member] = self.step
        self.emit(event)
        return self.post(ev.Mail(ev.MailKind.PROMPT, event.actor, event.member, event.prompt))

    def leave(self, member: str) -> None:
        self.running.pop(member, None)
        self._present.discard(member)
        self.emit(ev.Left(member))
        if not self._present:
            self.ended_at = self.step

    def begin_team(self) -> None:
        self.formed_at = self.formed_at or self.step

    def end_team(self) -> None:
        """The Lead has deleted the team, or has gone on to another."""
        self.ended_at = self.ended_at or self.step

    @property
    def has_ended(self) -> bool:
        return self.ended_at is not None

    def post(self, mail: ev.Mail) -> ev.Mail:
        if mail.sender == USER:
            self.question = None
            if self.has_ended:
                self.moved_on_at = self.moved_on_at or self.step
        self.emit(ev.MailSent(mail.sender, mail))
        return mail

    def change(self, actor: str, task: ev.Task) -> None:
        self.emit(ev.TaskChanged(actor, self.tasks.get(task.id), task))
        self.tasks[task.id] = task
        self.statuses[task.id] = task.status

    def refuse(self, call: ev.Called, reason: ev.Reason, code: str | None, sentence: str) -> None:
        first_line = sentence[:MAX_EXCERPT].partition("\n")[0]  # the rest may quote a file
        call.refusal = ev.Refused(call.actor, call, reason, code, first_line)
        self.emit(call.refusal)

    def work(self, call: ev.Called, args: Mapping[str, Any], effect: Effect) -> None:
        """Emit what a call that is not about the team did, once it has returned."""
        actor, subject = call.actor, call.subject or ""
        path = self.path(effect.path) if effect.path else subject
        if call.intent is Intent.READ:
            self.emit(ev.FileRead(actor, path))
        elif call.intent is Intent.WRITE:
            whole = call.tool.lower() == "write"
            old = effect.replaced if whole else args.get("old_string")
            new = args.get("content" if whole else "new_string")
            self.write(ev.FileWritten(actor, path, effect.created, whole, _text(old), _text(new)))
        elif call.intent is Intent.SKILL:
            self.emit(ev.SkillLoaded(actor, subject.removeprefix("/")))
        elif call.intent is Intent.COMMAND:
            self._command(call, str(args.get("command")), effect)
        elif effect.delegates or not (effect.is_inert or self._is_listed(call.tool)):
            # It may have read, tested or written any file.
            self.emit(ev.CommandRan(actor, call.tool, opaque=True))

    def _command(self, call: ev.Called, line: str, effect: Effect) -> None:
        reads = None if shell.could_check(line) else ()
        self.emit(ev.CommandRan(call.actor, call.tool, reads, opaque=True))
        locate = partial(self.path, cwd=effect.cwd)
        for move in shell.git_moves(call.actor, line, locate, failed=effect.failed):
            self.emit(move)
        if not effect.failed:
            self._follow_rm(call, line, effect.cwd)

    def _is_listed(self, tool: str) -> bool:
        return bool(self.host.catalogue.find(tool)) or tool in self.host.catalogue.others

    def _follow_rm(self, call: ev.Called, line: str, cwd: str) -> None:
        """Only of a file that the log shows being created is it known whose it was."""
        if len(line) >= MAX_EXCERPT or not _PLAIN_RM.fullmatch(line):
            return
        is_relative = not all(word[0] in "-/" for word in line.split()[1:])
        if is_relative and self.path(".", cwd) != ".":
            return
        command = plain_rm(line.replace(f"{self._root}/", ""))
        if command is None:
            return
        for target in command.deletes:
            for path in list(self._created.get(target, ())):
                for scope in paths.lineage(path):
                    del self._created[scope][path]
                self.emit(ev.FileDeleted(call.actor, path))

    def write(self, event: ev.FileWritten) -> None:
        """Emit a write, without its text unless some rule needs that."""
        if event.created:
            for scope in paths.lineage(event.path):
                self._created[scope][event.path] = None
        if not (self._keeps_text and event.path.lower().endswith(".md")):
            event.old = event.new = None
        self.emit(event)

    def path(self, given: str, cwd: str = "") -> str:
        """A path from the team's folder, spelt the same way each time."""
        root = self._root
        joined = posixpath.join(_posix(cwd), _posix(given))[: paths.MAX_PATH]
        if not _ON_A_DRIVE.match(root):
            return paths.relative(joined, root)
        # Windows ignores case, so the first spelling stands for the others.
        if joined[: len(root)].lower() == root.lower():
            joined = root + joined[len(root) :]
        path = paths.relative(joined, root)
        return self._spellings.setdefault(path.lower(), path)

    # What the logs leave open.

    def mark_current(self, member: str) -> None:
        """A row of this member's own log has been taken in."""
        self._last_seen[member] = self.step
        self._behind.discard(member)

    def mark_unlogged(self, member: str) -> None:
        self.unlogged[member] = None
        self.emit(ev.Unlogged(member))

    def mark_behind(self, member: str) -> None:
        """Another log shows this member to be further on than its own log does so far."""
        self._behind.add(member)

    def bad_line(self, place: Place, is_cut: bool) -> None:
        """A line is no JSON object. `is_cut` says that the file ends in it."""
        if is_cut:
            self.note_incomplete(f"{place}: the log ends mid-line")
        else:
            self.skip(place, f"not a JSON object, or nested over {MAX_DEPTH} levels deep")

    def skip(self, place: Place, why: object) -> None:
        self._damaged += 1
        self._note_gap(self.step, is_leads=place.path == self.log)
        if self._damaged <= MAX_DAMAGE_NOTES:
            cause = _QUOTED.sub("...", str(why))  # a decoder quotes the value that it refuses
            self.note_incomplete(f"{place}: a damaged row was skipped: {cause[:MAX_EXCERPT]}")

    def note_incomplete(self, why: str) -> None:
        self.is_over = False
        self.notes.append(why)

    def close(self, logged: Collection[str], due: Collection[str]) -> None:
        """`logged` have a log; `due` are about to be woken."""
        if self._damaged > MAX_DAMAGE_NOTES:
            self.notes.append(f"damaged rows in all: {self._damaged:,}")
        is_owed = any(task.is_open for task in self.tasks.values())
        if self.moved_on_at and not is_owed and LEAD in self.running:
            self.end_turn(LEAD, ev.Stop.COMPLETED)  # what it does now is none of the team's
        members = dict.fromkeys((LEAD, *self.spawns))
        missing = [member for member in members if member not in logged]
        if missing:
            self.note_incomplete(_missing_logs(missing))
        for member in members:
            if member not in logged:
                self._note_gap(self.spawns[member].step if member in self.spawns else 0)
            elif member in self._behind:
                self.note_incomplete(
                    f"the log of {member} ends early: other logs show that it went on"
                )
                self._note_gap(self._last_seen.get(member, 0), is_leads=member == LEAD)
            elif member in self.running:
                self.note_incomplete(f"the log is unfinished: {member} is in a turn")
            elif member in due:
                self.note_incomplete(f"the log is unfinished: {member} is about to be woken")

    def _note_gap(self, step: int, *, is_leads: bool = False) -> None:
        self.gap = step if self.gap is None else min(self.gap, step)
        if is_leads:
            self.lead_gap = step if self.lead_gap is None else min(self.lead_gap, step)


def _missing_logs(members: list[str]) -> str:
    if len(members) == 1:
        return f"the log of {members[0]} is missing"
    names = ", ".join(members[:MAX_NAMES]) + (", ..." if len(members) > MAX_NAMES else "")
    return f"the logs of {count(len(members), 'teammate')} are missing: {names}"


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _excerpt(value: object) -> object:
    return value[:MAX_EXCERPT] if isinstance(value, str) else value


def _posix(path: str) -> str:
    """`c:\\work` becomes `/C:/work`."""
    return _DRIVE.sub(lambda match: f"/{match[1].upper()}", path).replace("\\", "/")
