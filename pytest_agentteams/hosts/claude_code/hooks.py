"""A session's hooks: which of them run for an event, and what their answers come to.

No command is ever started. A hook gives the answers that the scenario wrote for it, and otherwise
passes. What an answer does to a call or a turn is for `hooked.py`.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from ...core import paths
from ...core.clock import SECOND
from ...core.events import LEAD, Event
from ...skills.bundle import Kind
from .config import DEFAULT_TIMEOUT, EVENTS, REFUSING_EXIT, Answer, HookEntry
from .events import HookRan, HookSkipped, Verdict
from .installed import Source
from .matchers import matches
from .plugins import Hook

TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PostToolUseFailure")
_PASS = Answer()


class Subject(NamedTuple):
    """The member that an event is about."""

    name: str
    is_teammate: bool = False
    agent_file: Path | None = None  # of its type


class Handler(Struct):
    """One hook of the session."""

    event: str
    matcher: str
    command: str
    timeout: float
    answers: Sequence[Answer] | None = None  # None if the scenario does not speak of it
    frontmatter: Path | None = None  # the file that declares it there
    is_of_agent: bool = False  # that file is an agent's, and not a skill's
    loaded_by: set[str] = set()  # who has loaded that skill
    runs: int = 0

    def next_answer(self) -> Answer:
        self.runs += 1
        return self.answers[min(self.runs, len(self.answers)) - 1] if self.answers else _PASS

    def reaches(self, subject: Subject) -> bool:
        if self.is_of_agent:
            return self.frontmatter == subject.agent_file and not subject.is_teammate
        return self.frontmatter is None or subject.name in self.loaded_by

    def is_meant_for_teammate(self, subject: Subject) -> bool:
        """A skill's hook on a tool may well be meant for the Lead alone."""
        if self.is_of_agent:
            return self.frontmatter == subject.agent_file
        return LEAD in self.loaded_by and self.event not in TOOL_EVENTS


class Ruling(Struct):
    """What all the hooks of one event have answered."""

    refusals: list[str] = []  # as the member is shown them
    stop_reason: str | None = None
    context: list[str] = []
    new_input: Mapping[str, Any] | None = None
    duration: int = 0  # they run side by side


class Hooks:
    """The hooks that settings, plugins, frontmatter and the scenario declare."""

    def __init__(
        self, sources: Sequence[Source], entries: Sequence[HookEntry], emit: Callable[[Event], None]
    ) -> None:
        self._emit = emit
        declared = [handler for source in sources for handler in _handlers_of(source)]
        self.handlers = list(declared)
        for entry in entries:
            meant = [
                handler for handler in declared if is_meant(handler.event, handler.command, entry)
            ]
            for handler in meant:
                handler.answers = entry.answers
            if not meant:
                command = entry.command or "hook"
                own = Handler(entry.event, entry.matcher, command, entry.timeout, entry.answers)
                self.handlers.append(own)

    def load(self, skill: Path | None, member: str) -> None:
        """Switch on the hooks in a skill's frontmatter."""
        for handler in self.handlers:
            if skill and handler.frontmatter == skill:
                handler.loaded_by.add(member)

    def run(self, subject: Subject, stdin: Mapping[str, Any], match: str | None) -> Ruling:
        """`match` is what matchers are tried on, or None for an event that ignores them."""
        event, ruling = stdin["hook_event_name"], Ruling()
        for handler in self.handlers:
            if handler.event != event or not (match is None or matches(handler.matcher, match)):
                continue
            if handler.reaches(subject):
                verdict, text = _take_answer(handler, ruling)
                self._emit(HookRan(subject.name, event, handler.command, verdict, text, stdin))
            elif subject.is_teammate and handler.is_meant_for_teammate(subject):
                file = paths.relative(Path(handler.frontmatter or "").as_posix())
                self._emit(HookSkipped(subject.name, event, handler.command, file))
        return ruling

    def notes(self) -> Iterator[str]:
        for handler in self.handlers:
            hook = f"the {handler.event} hook `{handler.command}`"
            if handler.event not in EVENTS:
                yield f"{hook} did not run, as that event is not simulated"
            elif handler.runs and handler.answers is None:
                yield f"{hook} was taken to pass; `config.hooks` can give it other answers"
            elif handler.answers and not handler.runs:
                yield f"{hook} never ran, so its answers had no effect"


def _handlers_of(source: Source) -> Iterator[Handler]:
    yield from map(_handler, source.declared.hooks)
    for hook, kind in source.frontmatter_hooks():
        handler = _handler(hook)
        handler.frontmatter, handler.is_of_agent = hook.path, kind is Kind.AGENT
        if handler.is_of_agent and handler.event == "Stop":
            handler.event = "SubagentStop"
        yield handler


def _handler(hook: Hook) -> Handler:
    keys = hook.handler
    command = keys.get("command") or keys.get("url") or keys.get("prompt") or "hook"
    timeout = keys.get("timeout")
    seconds = timeout if isinstance(timeout, int | float) and timeout > 0 else DEFAULT_TIMEOUT
    return Handler(hook.event, hook.matcher, str(command), seconds)


def is_meant(event: str, command: str, entry: HookEntry) -> bool:
    """Whether an entry names a declared hook. `gate 1` does not name `gate 12`."""
    if not entry.command or event != entry.event:
        return False
    return bool(re.search(rf"(?<!\w){re.escape(entry.command)}(?!\w)", command))


def verdict_of(event: str, answer: Answer) -> tuple[Verdict, str]:
    """What the host makes of an answer that came in time, and the hook's own words in it."""
    return _take_answer(Handler(event, "", "", answer.sleep, [answer]), Ruling())


def _take_answer(handler: Handler, ruling: Ruling) -> tuple[Verdict, str]:
    answer = handler.next_answer()
    ruling.duration = max(ruling.duration, round(min(answer.sleep, handler.timeout) * SECOND))
    if answer.sleep > handler.timeout:
        return Verdict.TIMED_OUT, ""
    if answer.exit == REFUSING_EXIT:
        ruling.refusals.append(f"[{handler.command}]: {answer.stderr or 'No stderr output'}")
        return Verdict.REFUSED, answer.stderr
    if answer.exit:
        return Verdict.FAILED, answer.stderr
    printed = _object_in(answer.stdout)
    if not printed and handler.event in ("SessionStart", "UserPromptSubmit") and answer.stdout:
        ruling.context.append(answer.stdout)
    return _take_json(handler.event, printed, ruling)


def _take_json(event: str, printed: Mapping[str, Any], ruling: Ruling) -> tuple[Verdict, str]:
    specific = printed.get("hookSpecificOutput")
    specific = specific if isinstance(specific, dict) else {}
    if specific.get("additionalContext"):
        ruling.context.append(str(specific["additionalContext"]))
    if event == "PreToolUse" and isinstance(specific.get("updatedInput"), dict):
        ruling.new_input = specific["updatedInput"]
    verdict, text = Verdict.PASSED, ""
    if printed.get("continue") is False:
        ruling.stop_reason = str(printed.get("stopReason", ""))
        verdict, text = Verdict.STOPPED, ruling.stop_reason
    is_denied = event == "PreToolUse" and specific.get("permissionDecision") == "deny"
    if is_denied or printed.get("decision") == "block":
        reason = specific.get("permissionDecisionReason") if is_denied else printed.get("reason")
        verdict, text = Verdict.REFUSED, str(reason or "Blocked by a hook")
        ruling.refusals.append(text)
    return verdict, text


def _object_in(stdout: str) -> Mapping[str, Any]:
    """Plain text and broken JSON count as no answer."""
    try:
        printed = json.loads(stdout)
    except (ValueError, RecursionError):
        return {}
    return printed if isinstance(printed, dict) else {}
