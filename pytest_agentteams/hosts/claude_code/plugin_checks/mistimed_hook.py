"""The check `mistimed-hook`."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ....errors import InputError
from ....rules.base import Severity
from ....skills.checks.base import Check
from ....skills.findings import Place, SkillFinding
from ....skills.view import SkillView
from ..matchers import listed_names
from ..plugins import Hook
from .dead_hook import DeadHook
from .names import hooks_of

_MEMBER = r"(?:teammate|team member|worker)s?"
_LEFT = (
    r"(?:left|leaves|exit(?:s|ed)|quits?|gone|depart(?:s|ed)|died|dies|dead|terminat(?:es|ed)"
    r"|shuts? ?down|for good|permanently|no longer)"
)
_TAKES_FOR_LEAVING = (
    rf"(?i)\b{_MEMBER}(?:(?!not\b|n't)[^.\n]){{0,30}}?\b{_LEFT}\b"
    rf"|\b(?:remove|unregister|deregister|departed|dead)[^.\n]{{0,20}}?{_MEMBER}"
    r"|\b(?:reassign|release|orphan)[^.\n]{0,20}?tasks"
)
_IS_TO_A_TEAMMATE = rf"(?i)\b(?:this|the|each|every|you are a) {_MEMBER}\b(?<!s)"
_OF_THE_BOARD = r"tool_input\W{1,4}(?:subject|taskId|status|owner)\b|(?i:task (?:board|list))"
_SCRIPT = r"[\w.-]++(?:/[\w.-]++)++"
_UNMATCHED = ("TeammateIdle", "TaskCreated", "TaskCompleted")
_EVERY_TURN = ("SubagentStop", "TeammateIdle")


class MistimedHook(Check):
    """A hook fires at another time, or for another member, than its text or its matcher assumes.

    `SubagentStop` and `TeammateIdle` fire at the end of every turn of a teammate, which then lives
    on. `Stop` fires only for the Lead. A matcher on `TeammateIdle`, `TaskCreated` or
    `TaskCompleted` is ignored, and the matcher `Task` selects spawns, and no board tool. A script
    that the hook names is read, and never run.
    """

    name = "mistimed-hook"
    severity = Severity.WARNING
    fix = "have the hook tell the cases apart by its input"
    kinds = DeadHook.kinds

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        for hook in hooks_of(skill):
            for message, fix in _assumptions(hook, skill):
                yield self.finding(Place.at_line(skill.main, hook.line), message, fix)


def _assumptions(hook: Hook, skill: SkillView) -> Iterator[tuple[str, str]]:
    event = hook.event
    if event in _UNMATCHED and hook.matcher not in ("", "*", ".*"):
        yield f"a matcher on `{event}` is ignored, so the hook always runs", ""
    if event in _EVERY_TURN and re.search(_TAKES_FOR_LEAVING, _text(hook, skill)):
        message = f"`{event}` fires after each turn of a teammate, and not only when it leaves"
        yield message, "have the Lead act when a teammate approves its shutdown"
    if event == "Stop" and re.search(_IS_TO_A_TEAMMATE, str(hook.handler.get("prompt", ""))[:40]):
        yield "`Stop` fires for the Lead, and never for a teammate", "use `TeammateIdle`"
    is_on_spawns = event.endswith("ToolUse") and listed_names(hook.matcher) == ["Task"]
    if is_on_spawns and re.search(_OF_THE_BOARD, _text(hook, skill)):
        yield (
            "the matcher `Task` selects spawns, and no board tool",
            "match `TaskCreate|TaskUpdate`",
        )


def _text(hook: Hook, skill: SkillView) -> str:
    """Its prompt or command, with the scripts of its plugin or project that a command names."""
    command = str(hook.handler.get("command", ""))
    texts = [str(hook.handler.get("prompt", "")), re.sub("[-_]", " ", command)]
    root = skill.bundle.root if skill.bundle else skill.repository.root
    for script in re.findall(_SCRIPT, re.sub(r"\$\{?\w++\}?\"?/", " ./", command)):
        with suppress(InputError):
            texts.append(skill.repository.read(root / script))
    return "\n".join(texts)
