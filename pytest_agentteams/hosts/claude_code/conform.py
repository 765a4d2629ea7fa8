"""Replays a recording of the real Claude Code on ours. `recorded_facts` says what is compared."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pydantic import BaseModel, Field

from ...core import paths
from ...core.clock import SECOND
from ...core.driver import Driver
from ...core.events import LEAD, USER, Called, Mail, Spawned
from ...core.host import Setup
from ...core.workspace import Command
from ...errors import InputError
from ..profile import Profile
from ..recording import Difference, Recording, compare
from . import recorded_facts as facts
from .config import DEFAULT_TIMEOUT, ClaudeCodeConfig
from .events import HookRan
from .hooked import FEEDBACK, HOOK
from .host import ClaudeCode
from .legacy import HeadlessClaudeCode, LegacyClaudeCode
from .names import address
from .plans import PLAN_MODE, plan_file
from .team import RESULT
from .toolbox import deferred_for, tools_of

_NUMBERED = re.compile(r"<(msg|request):(\d+)>")
_AGENT = re.compile(r"<agent:([^>]+)>")
_PLAN = re.compile(r"<config>/plans/<plan:([^>]+)>\.md")
_GATE = re.compile(r"gate\.sh (\d+)")  # the recorder's hook, with its place in the header
_AT_TURN_START = ("SubagentStart", "UserPromptSubmit")
_USUAL_EFFORT = "medium"
_NOT_IN_EVERY_BUILD = {"Glob", "Grep"}


class RecordedHook(BaseModel):
    """A hook of the recorded session."""

    event: str
    matcher: str = ""
    timeout: float = DEFAULT_TIMEOUT
    answers: list[dict[str, Any]] = []


class Config(BaseModel):
    """How the recorded session was set up."""

    model: str
    files: dict[str, str] = {}
    headless: bool = False
    hooks: list[RecordedHook] = []
    plugins: list[str] = []
    permission_mode: str = "acceptEdits"
    tool_search: bool = False
    git: bool = False


class Header(BaseModel):
    """A recording's first line."""

    config: Config


class HookRun(BaseModel):
    """A hook that ran in a step."""

    hook: int
    input: dict[str, Any]


class NewAgent(BaseModel):
    """What a new member's first request showed."""

    actor: str
    effort: str | None = None
    tools: list[str]
    deferred: list[str] = []


class Step(BaseModel):
    """A recorded call, or with a `$` in front, the end of a turn, a waking, a wait or typing."""

    actor: str
    tool: str
    args: dict[str, Any]
    ok: bool
    soft: bool = False
    result: Any = None
    message: str | None = None
    hooks: list[HookRun] = []
    shown: list[str] | None = None
    ends_turn: bool = False
    spawned: NewAgent | None = None


class Wait(BaseModel):
    """The arguments of `$wait`."""

    seconds: float = Field(ge=0, le=10**9)


class Typing(BaseModel):
    """The arguments of `$type`."""

    to: str
    text: str


def replay(profile: Profile, recording: Recording) -> Difference | None:
    kind = ClaudeCode if profile.catalogue is ClaudeCode.catalogue else LegacyClaudeCode
    config = recording.header(Header).config
    if config.headless and kind is not LegacyClaudeCode:
        raise recording.bad_header("this version has no teammates when it is headless")
    commands: dict[str, Command] = {}
    try:
        setup = _setup(config, profile, recording, commands)
        host = (HeadlessClaudeCode if config.headless else kind)(setup, model=config.model)
    except InputError as error:
        raise recording.bad_header(error.message) from None
    words = facts.words_of([hook.answers for hook in config.hooks])
    return next(_Replay(host, recording, words, commands).differences(), None)


def _setup(
    config: Config, profile: Profile, recording: Recording, commands: dict[str, Command]
) -> Setup:
    files = {paths.relative(path): text for path, text in config.files.items()}
    folders = {folder for path in files for folder in paths.lineage(path)[1:]}
    keys = config.model_dump(include={"permission_mode", "tool_search", "git"})
    # A plugin with nothing but hooks may have no file in the recording.
    keys["plugins"] = [folder for folder in config.plugins if paths.relative(folder) in folders]
    keys["hooks"] = [
        hook.model_dump() | {"command": f"gate.sh {index}"}
        for index, hook in enumerate(config.hooks)
    ]
    ours = recording.parse(ClaudeCodeConfig, recording.lines[0][0], keys)
    return Setup(files=files, commands=commands, config={profile.name: ours})


class _Replay:
    """Makes each recorded step on our host, and compares what comes of it.

    A recording puts the start of a turn in a `$wake` step of its own. Our host may start that turn
    in an earlier step, so the mail and the hooks of such a start are kept until then.
    """

    def __init__(
        self,
        host: ClaudeCode,
        recording: Recording,
        hooks_words: list[str],
        commands: dict[str, Command],
    ) -> None:
        self.host, self.recording, self.driver = host, recording, Driver(host)
        self.steps = recording.steps(Step)
        self.has_shown = any(step.shown for _, step in self.steps)  # older recordings do not
        self.hooks_words = hooks_words
        self.commands = commands  # the host's, which each Bash step declares for itself
        self.woken: dict[str, int] = {}  # the line in which each member was
        self.early_hooks: list[HookRan] = []
        self.loaded: set[tuple[str, str]] = set()  # members, with the texts of their skills
        host.prompt("")
        self.seen = {LEAD: len(host.seats[LEAD].context)}  # how much of each context was compared

    def differences(self) -> Iterator[Difference]:
        for line, step in self.steps:
            actor = self._member(step.actor)
            if problem := self._why_not(actor, step):
                yield Difference(line, "actor", f"{step.actor} makes this move", problem)
                return
            yield from self._compare_step(line, actor, step)
        for member, line in self.woken.items():
            yield Difference(line, "turns", f"{member} sleeps on", f"{member} is woken")

    def _member(self, recorded: str) -> str:
        """A recording numbers its subagents, even those with a name."""
        numbered = {f"sub{n}": name for n, name in enumerate(self.host.subagents, 1)}
        return numbered.get(recorded, recorded)

    def _why_not(self, actor: str, step: Step) -> str | None:
        if step.tool == "$type":
            to = str(step.args.get("to"))
            is_known = to == LEAD or self.host.is_teammate(to)
            return None if actor == USER and is_known else f"{actor} cannot type to {to}"
        seat = self.host.seats.get(actor)
        if seat is None:
            return f"there is no {actor}"
        is_in_turn = seat.running and actor not in self.woken
        if step.tool != "$wake":
            return None if is_in_turn or step.tool == "$wait" else f"{actor} is not in a turn"
        if is_in_turn:
            return f"{actor} is still in its turn"
        is_due = seat.running or self.host.clock.timer_of(actor)
        return None if is_due else f"nothing wakes {actor}"

    def _compare_step(self, line: int, actor: str, step: Step) -> Iterator[Difference]:
        host = self.host
        start = len(host.trace.events)
        turns = {name: seat.turn for name, seat in host.seats.items()}
        call = self._perform(line, actor, step)
        timer = host.clock.timer_of(actor)
        if timer and timer.option.kind == HOOK:  # a step lasts until its hooks have answered
            self.driver.wait(timer.deadline - host.clock.now)
        self.woken |= {name: line for name, turn in turns.items() if host.seats[name].turn > turn}
        if step.tool == "$wake":
            self.woken.pop(actor, None)
        is_going_on = actor in turns and host.seats[actor].running and actor not in self.woken
        news = self._news(actor) if is_going_on and step.tool != "$wait" else []

        result: Any = call.result if call else {}
        if step.tool == "$wake":
            mail = [item for item in news if item.sender != HOOK and item.form != PLAN_MODE]
            result = {"messages": list(map(_item, mail))}
        elif step.tool == "$end_turn" and any(item.form == FEEDBACK for item in news):
            result = {"continues": True}
        ok = call is None or call.ok
        yield from compare(line, "ok", step.ok, ok)
        yield from compare(line, "soft", step.soft, not ok and result is not None)
        yield from compare(line, "result", self._facts(step.result), self._facts(result))
        if call and host.has_hooks and host.is_present(actor):
            yield from compare(line, "ends_turn", step.ends_turn, not is_going_on)
        events = host.trace.events[start:]
        runs = [event for event in events if isinstance(event, HookRan)]
        yield from self._compare_hooks(line, step, runs)
        spawns = [event.member for event in events if isinstance(event, Spawned)]
        for name in spawns:  # a first turn has no `$wake`, and what it shows may go unrecorded
            self.woken.pop(name, None)
            opening = self._news(name)
            news += opening if step.shown else []
        yield from self._compare_shown(line, step, call, news)
        if step.spawned:
            yield from self._compare_spawned(line, step.spawned, spawns)

    def _perform(self, line: int, actor: str, step: Step) -> Called | None:
        match step.tool:
            case "$end_turn":
                self.driver.say(actor, str(step.args.get("text", "")))
            case "$wait":
                seconds = self.recording.parse(Wait, line, step.args).seconds
                self.driver.wait(round(seconds * SECOND))
            case "$wake":
                if actor not in self.woken:
                    self.driver.time_out(actor)
            case "$type":
                typing = self.recording.parse(Typing, line, step.args)
                self.driver.prompt(typing.text, typing.to)
            case _:
                if step.tool == "Bash":
                    self._declare_command(step)
                return self.driver.call(actor, step.tool, self._filled(step.args))
        return None

    def _declare_command(self, step: Step) -> None:
        """No shell is started, so what a command prints is taken from the recording."""
        printed = step.result.get("stdout", "") if isinstance(step.result, dict) else ""
        line = str(self._filled(step.args.get("command"))).strip()
        self.commands[line] = Command(str(self._filled(printed)), exit=0 if step.ok else 1)

    def _news(self, actor: str) -> list[Mail]:
        """What a member's model has been shown since this was last asked."""
        context = self.host.seats[actor].context
        start, self.seen[actor] = self.seen.get(actor, 0), len(context)
        return context[start:]

    def _compare_hooks(self, line: int, step: Step, runs: list[HookRan]) -> Iterator[Difference]:
        recorded = [(run.hook, self._filled(run.input)) for run in step.hooks]
        events = [stdin.get("hook_event_name") for _, stdin in recorded]
        runs = [run for run in self.early_hooks + runs if _GATE.search(run.command)]
        self.early_hooks = [
            run
            for run in runs
            if run.event in _AT_TURN_START and run.actor in self.woken and run.event not in events
        ]
        ours = _numbered([run for run in runs if run not in self.early_hooks])
        is_whole = any("tool_response" in stdin for _, stdin in recorded)
        sides = (
            [
                {"hook": hook, "input": facts.of_stdin(stdin, with_response=is_whole)}
                for hook, stdin in side
            ]
            for side in (recorded, ours)
        )
        yield from compare(line, "hooks", *sides)

    def _compare_shown(
        self, line: int, step: Step, call: Called | None, news: list[Mail]
    ) -> Iterator[Difference]:
        words = self.hooks_words
        shown = [mail.text for mail in news if mail.sender == HOOK]
        if call and call.tool == "Skill" and call.ok and "status" not in call.result:
            body = self._skill_text(call)
            shown += [body] if self.has_shown else []
        recorded = facts.of_shown(step.shown or (), words)
        yield from compare(line, "shown", recorded, facts.of_shown(shown, words))
        if call and call.refusal and step.message is not None:
            sentences = (step.message, call.refusal.message)
            said = ([phrase for phrase in words if phrase in sentence] for sentence in sentences)
            yield from compare(line, "message", *said)

    def _skill_text(self, call: Called) -> str:
        skill = self.host.installed.skills()[call.result["commandName"]]
        text = skill.text(call.args.get("args", ""))
        is_repeat = (call.actor, text) in self.loaded
        self.loaded.add((call.actor, text))
        return facts.ALREADY_LOADED if is_repeat else text

    def _compare_spawned(
        self, line: int, recorded: NewAgent, spawns: list[str]
    ) -> Iterator[Difference]:
        yield from compare(line, "spawned.actor", [self._member(recorded.actor)], spawns)
        for member in map(self.host.members.__getitem__, spawns):
            has_search = self.host.config.tool_search
            deferred = deferred_for(member) if has_search else set()
            tools = tools_of(member) - deferred - (set() if has_search else {"ToolSearch"})
            sides = ({*recorded.tools}, tools)
            listed = (sorted(side - _NOT_IN_EVERY_BUILD) for side in sides)
            yield from compare(line, "spawned.tools", *listed)
            yield from compare(line, "spawned.deferred", recorded.deferred, sorted(deferred))
            if recorded.effort:  # some models take none
                effort = member.type.effort or _USUAL_EFFORT
                yield from compare(line, "spawned.effort", recorded.effort, effort)

    def _filled(self, value: Any) -> Any:
        """A recorded value with our own names in place of the placeholders."""
        if isinstance(value, dict):
            return {key: self._filled(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(self._filled, value))
        if not isinstance(value, str) or "<" not in value:
            return value
        text = _PLAN.sub(lambda match: plan_file(match[1]), _NUMBERED.sub(r"\1-\2", value))
        text = _AGENT.sub(lambda match: self._member(match[1]), text)
        return text.replace("<team>", self.host.team_name)

    def _facts(self, result: Any) -> Any:
        return facts.without_wording(self._filled(result))


def _numbered(runs: list[HookRan]) -> list[tuple[int, Any]]:
    """Each run's hook and input. The hooks of one event run side by side, so they are sorted."""
    numbered = []
    for _, together in groupby(runs, key=lambda run: id(run.stdin)):
        places = {int(_GATE.findall(run.command)[0]): run.stdin for run in together}
        numbered += sorted(places.items())
    return numbered


def _item(mail: Mail) -> dict[str, Any]:
    if mail.frame is None:
        return {"from": address(mail.sender), "text": mail.text}
    if mail.form == RESULT:
        return {"from": "system", "notification": dict(mail.frame)}
    sender = "system" if mail.form == facts.TERMINATED else address(mail.sender)
    return {"from": sender, "frame": dict(mail.frame)}
