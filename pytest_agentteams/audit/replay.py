"""Plays what a real team did again, on a simulated host and under made-up names.

Nothing of the log's text is copied. Each member, path and task gets a number, each message is a
stock sentence, and any other word is taken from the host's own list of tools and choices.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..core import events as ev
from ..core.agent import Agent, Call
from ..core.catalogue import Tool
from ..core.clock import SECOND, Clock
from ..core.driver import Driver
from ..core.events import LEAD, USER, Intent, MailKind, Stop
from ..core.faults import FAULTS
from ..core.host import Seat
from ..core.paths import ROOT, is_temporary
from ..errors import InputError
from ..hosts.profile import Profile
from ..rules.roles import role_named
from ..scenario.loader import Scenario
from ..scenario.play import stage
from ..scenario.run import Run
from ..scenario.steps import OPENING_PROMPT

Step = dict[str, Any]

FILE_TEXT = "start\n"
AGENT_FILE = ".claude/agents/checker.md"
UNKNOWN_TYPE = "chekcer"
_PAUSE = 60 * SECOND  # shorter ones are left out
_FORMS = ("shutdown_request", "shutdown_response")
_TASK_LISTS = ("addBlockedBy", "addBlocks", "blocked_by")
_TASK_IDS = ("taskId", "task_id")
_KEPT_TYPES = ("Explore", "Plan")


class Move(NamedTuple):
    """A step of a scenario, whose task ids are still the log's."""

    step: Step
    origin: int  # the step in the log
    creates: str | None = None  # a task


class LoggedMoves:
    """The moves of a log, with the files and commands that they need."""

    def __init__(self, events: Sequence[ev.Event], profile: Profile, lead_address: str) -> None:
        self.moves: list[Move] = []
        self.files: dict[str, str] = {}
        self._catalogue = profile.catalogue
        self._plain_moves = profile.moves
        self._has_paths = lead_address.startswith("/")  # a member's name is then a path below it
        self._lead_address = lead_address
        self._members = {LEAD: LEAD, USER: USER}
        self._parts: dict[str, str] = {}  # of paths
        self._created: set[str] = set()
        self._unlogged: set[str] = set()
        calls = (event for event in events if isinstance(event, ev.Called))
        self._interrupted = {call.subject for call in calls if call.intent is Intent.INTERRUPT}
        by_step: defaultdict[int, list[ev.Event]] = defaultdict(list)
        for event in events:
            by_step[event.step].append(event)
        time = 0
        for number, group in by_step.items():
            if group[0].time - time >= _PAUSE:
                self.moves.append(Move({"wait": (group[0].time - time) // SECOND}, number))
                time = group[0].time
            made = (e.task.id for e in group if isinstance(e, ev.TaskChanged) and not e.before)
            creates = next(made, None)
            for event in group:
                self.moves += [Move(step, number, creates) for step in self._steps(event, group)]

    def member(self, name: str) -> str:
        """A role is kept, since the styles' rules tell it from the name."""
        if name not in self._members:
            role = (role_named(name) or "mate").lower()
            mark = self._plain_moves.number_mark if self._plain_moves else "-"
            parent = name.rpartition("/")[0] if self._has_paths else ""
            above = f"{self._members[parent]}/" if parent in self._members else ""
            self._members[name] = f"{above}{role}{mark}{len(self._members) - 1}"
        return self._members[name]

    def _address(self, name: str) -> str:
        if name in (LEAD, self._lead_address):
            return self._lead_address
        if self._has_paths:
            return f"{self._lead_address}/{self.member(name)}"
        return name if name == "*" else self.member(name)

    def _path(self, path: str) -> str:
        if path == ".":
            return path
        parts = [part for part in path.split("/") if part]
        names = [self._parts.setdefault(part, f"p{len(self._parts) + 1}") for part in parts]
        return "/".join(["/tmp", *names] if is_temporary(path) else names)

    def _steps(self, event: ev.Event, group: list[ev.Event]) -> Iterator[Step]:
        """`group` has all the events of its step."""
        if isinstance(event, ev.Unlogged):
            self._unlogged.add(event.actor)
        elif isinstance(event, ev.Called):
            yield from self._call(event, group)
        elif isinstance(event, ev.TurnEnded) and self._is_plain_stop(event):
            yield {"by": self.member(event.actor), "say": "Stopping."}
        elif isinstance(event, ev.TurnEnded) and event.stop is Stop.ERROR:
            yield {"by": self.member(event.actor), "fault": "model-error"}
        elif isinstance(event, ev.MailSent) and event.actor == USER and event.step > 1:
            yield {"by": USER, "say": "Go on."}
        elif event.actor in self._unlogged:
            yield from self._unseen_calls(event)

    def _is_plain_stop(self, stop: ev.TurnEnded) -> bool:
        """One that was cut off by the program's exit has to stop somehow, for the team to rest."""
        if stop.stop is Stop.ABORTED:
            return stop.actor != LEAD and stop.actor not in self._interrupted
        return stop.stop is Stop.COMPLETED

    def _unseen_calls(self, event: ev.Event) -> Iterator[Step]:
        """What a teammate without a log must have called. One read stands for its work."""
        by = event.actor
        if isinstance(event, ev.TurnStarted):
            self.files["notes"] = FILE_TEXT
            yield self._step(by, self._tool(Intent.READ), {"file_path": f"{ROOT}/notes"})
        elif isinstance(event, ev.MailSent) and event.mail.kind is MailKind.MESSAGE:
            tool = self._tool(Intent.SEND)
            yield self._step(by, tool, {tool.subject: self._address(event.mail.to)})
        elif isinstance(event, ev.Left):
            tool = self._tool(Intent.SEND)
            answer = {"type": "shutdown_response", "approve": True}
            yield self._step(by, tool, {tool.subject: self._lead_address, tool.text: answer})

    def _tool(self, intent: Intent) -> Tool:
        return next(tool for tool in self._catalogue.tools.values() if tool.intent is intent)

    def _call(self, call: ev.Called, group: list[ev.Event]) -> Iterator[Step]:
        tool = self._catalogue.find(call.tool)
        if tool is None or call.intent is Intent.SKILL:
            return
        if call.intent is Intent.COMMAND:
            for line in self._commands(group):
                yield self._step(call.actor, tool, {tool.shown[0]: line})
        elif call.intent is Intent.WRITE and not tool.subject:
            yield from self._writes(call, group)
        elif call.intent in (Intent.READ, Intent.WRITE):
            if call.ok and call.subject:
                yield self._step(call.actor, tool, {tool.subject: self._file(call.subject, group)})
        elif call.subject or call.intent is not Intent.SPAWN:
            args = self._args(call, tool) | dict(self._effects(tool, group))
            yield self._step(call.actor, tool, args)

    def _writes(self, call: ev.Called, group: list[ev.Event]) -> Iterator[Step]:
        """A tool with no argument for a path, such as a patch, is spelt by the host's own move."""
        assert self._plain_moves is not None
        moves = self._plain_moves(Agent(Seat(call.actor), Clock()))
        for event in group:
            if isinstance(event, ev.FileWritten):
                spelt = next(moves.write(self._path(event.path), f"change {event.step}"))
                assert isinstance(spelt, Call)
                yield {"by": self.member(call.actor), "call": spelt.tool, "args": dict(spelt.args)}

    def _file(self, path: str, group: list[ev.Event]) -> str:
        name = self._path(path)
        is_replaced = any(isinstance(event, ev.FileWritten) and event.whole for event in group)
        if is_replaced and name not in self.files:
            self._created.add(name)
        elif name not in self._created and not is_temporary(name):
            self.files[name] = FILE_TEXT
        return name if is_temporary(name) else f"{ROOT}/{name}"

    def _commands(self, group: list[ev.Event]) -> Iterator[str]:
        for event in group:
            if isinstance(event, ev.GitRan):
                yield _git_line(event, " ".join(map(self._path, event.paths)))
            elif isinstance(event, ev.FileDeleted):
                yield f"rm {self._path(event.path)}"
            elif isinstance(event, ev.FileRead):
                yield f"cat {self._path(event.path)}"
            elif isinstance(event, ev.CommandRan) and event.reads is None:
                yield "make test"

    def _args(self, call: ev.Called, tool: Tool) -> Step:
        args: Step = {}
        for key, value in call.args.items():
            param = tool.params.get(key)
            is_member = call.intent in (Intent.SPAWN, Intent.SEND, Intent.INTERRUPT)
            if param is None:
                continue
            if self._has_paths and call.intent is Intent.SPAWN and key == tool.subject:
                args[key] = self.member(str(call.subject)).rpartition("/")[2]
            elif self._has_paths and is_member and key == tool.subject:
                args[key] = self._address(str(call.subject))
            elif key == "owner" or (is_member and key == tool.subject):
                args[key] = value and self._address(str(value))
            elif key in _TASK_IDS or key in _TASK_LISTS or value in param.choices:
                args[key] = value  # a task's id is replaced when it is played
            elif isinstance(value, Mapping) and value.get("type") in _FORMS:
                args[key] = {"type": value["type"]}
                if value["type"] == "shutdown_response":
                    args[key]["approve"] = value.get("approve") is not False
        return args

    def _effects(self, tool: Tool, group: list[ev.Event]) -> Iterator[tuple[str, object]]:
        """The arguments that the log's events show and its calls do not."""
        for event in group:
            if isinstance(event, ev.ArgumentIgnored):
                yield "unknown_argument", True
            elif isinstance(event, ev.Spawned) and event.agent_type in _KEPT_TYPES:
                yield "subagent_type", event.agent_type
            elif isinstance(event, ev.Spawned) and event.lacks_type:
                self.files[AGENT_FILE] = "---\nname: checker\ndescription: Checks.\n---\n"
                yield "subagent_type", UNKNOWN_TYPE
            elif isinstance(event, ev.TaskChanged) and "write_scopes" in tool.params:
                task, before = event.task, event.before or ev.Task("", "")
                if task.scopes != before.scopes:
                    yield "write_scopes", list(map(self._path, task.scopes))
                if task.blockers != before.blockers:
                    yield "blocked_by", list(task.blockers)

    def _step(self, by: str, tool: Tool, args: Step) -> Step:
        """With stock text for what else the tool needs."""
        needed = [name for name, param in tool.params.items() if param.required]
        if tool.intent is Intent.CREATE_TASK:
            needed.append("subject")
        if tool.intent is Intent.SEND and "summary" in tool.params and tool.text not in args:
            needed.append("summary")
        stock = {name: "Text." for name in needed if name not in args}
        return {"by": self.member(by), "call": tool.name, "args": args | stock}


def _git_line(event: ev.GitRan, paths: str) -> str:
    match event.action, event.verb:
        case ev.GitAction.COMMIT, _:
            return "git commit -a"
        case ev.GitAction.UNSTASH, _:
            return "git stash pop"
        case ev.GitAction.STASH, _:
            return "git stash -u" if event.new_files else "git stash"
        case _, "clean":
            return f"git clean -fd {paths}"
    return "git reset --hard" if paths == "." else f"git restore {paths}"


class Replay:
    """One play of some moves. A move that the host has no place for is left out."""

    def __init__(
        self, scenario: Scenario, profile: Profile, moves: Iterable[Move], same_text: bool
    ) -> None:
        """With `same_text`, every message says the same. Otherwise each is different."""
        self.steps: list[Step] = []  # as they were played
        self._host = stage(scenario, profile)
        self._driver = Driver(self._host, scripts_workers=True)
        self._same_text = same_text
        self._seen = 0  # events
        self._ids: dict[str, str] = {}  # by the log's id
        self._revisions: dict[str, int] = {}
        self._requests: dict[str, str] = {}  # for a shutdown, by member
        self._host.prompt(OPENING_PROMPT)
        for move in moves:
            try:
                self._make(move)
            except InputError:
                continue
            self._catch_up(move)
        self.run = Run(scenario, profile, self._host)

    def _make(self, move: Move) -> None:
        step, driver = dict(move.step), self._driver
        if "wait" in step:
            driver.wait(step["wait"] * SECOND)
            if self.steps and "wait" in self.steps[-1]:
                step["wait"] += self.steps.pop()["wait"]
        elif step["by"] == USER:
            driver.prompt(step["say"])
        elif "say" in step:
            driver.say(step["by"], step["say"])
        elif "fault" in step:
            driver.inject(step["by"], FAULTS[step["fault"]])
        else:
            step["args"] = self._filled_in(step["by"], step["args"])
            if driver.call(step["by"], step["call"], step["args"]).refusal:
                step["refused"] = True
        self.steps.append(step)

    def _filled_in(self, by: str, given: Step) -> Step:
        args, number = dict(given), len(self.steps) + 1
        for key, value in given.items():
            if key in _TASK_IDS and "expected_revision" in args:
                args["expected_revision"] = self._revisions.get(self._task(value), 1)
            if key in _TASK_LISTS:
                args[key] = list(map(self._task, value if isinstance(value, list) else ()))
            elif key == "taskId" or (key == "task_id" and str(value) not in self._host.seats):
                args[key] = self._task(value)
            elif isinstance(value, dict) and "approve" in value:
                args[key] = value | {"request_id": self._requests.get(by, "none")}
            elif key == "message" and isinstance(value, str) and not self._same_text:
                args[key] = f"Message {number}."
            elif key == "old_string":
                args[key] = FILE_TEXT
            elif key in ("content", "new_string"):
                args[key] = f"{FILE_TEXT}change {number}\n"
        return args

    def _task(self, logged_id: object) -> str:
        if str(logged_id) not in self._ids:
            raise InputError("the task was left out")
        return self._ids[str(logged_id)]

    def _catch_up(self, move: Move) -> None:
        events = self._host.trace.events
        for event in events[self._seen :]:
            if isinstance(event, ev.TaskChanged):
                self._revisions[event.task.id] = event.task.revision
                if move.creates and event.before is None:
                    self._ids[move.creates] = event.task.id
            elif isinstance(event, ev.MailSent) and event.mail.form == "shutdown_request":
                self._requests[event.mail.to] = (event.mail.frame or {})["requestId"]
        self._seen = len(events)
