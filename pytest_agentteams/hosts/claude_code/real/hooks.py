"""The hooks of a real run: which commands may run, what scripted ones answer, and what came of it.

The program starts every command through `hook_runner.py`, which asks here first. Only a hook of a
plugin that the user has named is run. A hook of the scenario gets its written answers.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path
from threading import Lock

from ....core.events import LEAD
from ....core.host import Setup
from ....logs.reader import json_object
from ....skills.files.repository import Repository
from ....wire.chat import Json
from ..config import Answer, ClaudeCodeConfig, HookEntry
from ..events import HookRan, Verdict
from ..hooks import is_meant, verdict_of
from ..names import member_at
from ..plugins import read_plugin

_SESSION_FIELDS = ("session_id", "transcript_path", "cwd", "prompt_id")
_NOT_ALLOWED = Answer(exit=1, stderr="A real run starts only the hooks of a plugin that you name.")


@dataclass
class HookRun:
    """One run of a hook's command."""

    command: str
    stdin: Json
    answer: Answer | None = None  # None while it runs, and if the program gives up on it

    def as_event(self) -> HookRan:
        event = self.stdin.get("hook_event_name", "")
        name = self.stdin.get("teammate_name") or self.stdin.get("agent_type")
        verdict, text = verdict_of(event, self.answer) if self.answer else (Verdict.TIMED_OUT, "")
        actor = member_at(name) if name else LEAD
        stdin = {key: value for key, value in self.stdin.items() if key not in _SESSION_FIELDS}
        return HookRan(actor, event, self.command, verdict, text, stdin)


class HookGate:
    """Answers `hook_runner.py`, from the server's threads."""

    def __init__(self, setup: Setup, config: ClaudeCodeConfig) -> None:
        self.has_any = bool(setup.plugins or config.hooks)
        self._plugins = setup.plugins
        scripted = [entry for entry in config.hooks if not self._is_in_a_plugin(entry)]
        # `:` does nothing, should a release ever run it. The scenario's own text stays out.
        self._scripted = {f": hook {number}": entry for number, entry in enumerate(scripted, 1)}
        self._answers = {command: _answers(entry) for command, entry in self._scripted.items()}
        self._runs: dict[int, HookRun] = {}  # by the runner's process id
        self._lock = Lock()

    def settings(self) -> defaultdict[str, list[Json]]:
        """The scenario's hooks, as the program's settings declare them."""
        declared: defaultdict[str, list[Json]] = defaultdict(list)
        for command, entry in self._scripted.items():
            handler = {"type": "command", "command": command}
            declared[entry.event].append({"matcher": entry.matcher, "hooks": [handler]})
        return declared

    def hear(self, message: Json) -> Json | None:
        """The answer to give for a command, or None to have it run."""
        command = message["command"]
        with self._lock:
            if "answer" in message:
                if run := self._runs.get(message["id"]):
                    run.answer = Answer(**message["answer"])
                return None
            entry = self._scripted.get(command)
            shown = (entry.command or "hook") if entry else command
            self._runs[message["id"]] = HookRun(shown, json_object(message["stdin"]) or {})
            if entry:
                return next(self._answers[command]).model_dump()
        origin = Path(message["plugin"])
        is_named = any(origin.is_relative_to(plugin) for plugin in self._plugins)
        return None if is_named else _NOT_ALLOWED.model_dump()

    def take_events(self, members: Container[str]) -> list[HookRan]:
        """The runs that are over. One event's hooks run side by side, so they are sorted."""
        found = []
        with self._lock:
            for runner, run in list(self._runs.items()):
                ran = run.as_event()
                is_over = run.answer or not Path(f"/proc/{runner}/cwd").exists()
                if is_over and ran.actor in members:  # a teammate's first can precede its spawn
                    found.append(ran)
                    del self._runs[runner]
        order = [(ran.actor, ran.event) for ran in found]
        return sorted(found, key=lambda ran: (order.index((ran.actor, ran.event)), ran.command))

    def _is_in_a_plugin(self, entry: HookEntry) -> bool:
        """Then the real script runs in place of the written answers."""
        for folder in self._plugins:
            for hook in read_plugin(Repository(folder, folder), folder).hooks:
                command = str(hook.handler.get("command", ""))
                if is_meant(hook.event, command, entry):
                    return True
        return False


def _answers(entry: HookEntry) -> Iterator[Answer]:
    answers = entry.answers or [Answer()]
    return chain(answers, repeat(answers[-1]))
