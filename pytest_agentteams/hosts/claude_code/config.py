"""What a scenario's or a protocol's `config` can say on Claude Code."""

import json
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from ...errors import InputError, pick, unknown
from ...policy.review import ApprovalConfig
from ...schema import Many, Schema

EVENTS = (
    *("PreToolUse", "PostToolUse", "PostToolUseFailure", "TaskCreated", "TaskCompleted"),
    *("TeammateIdle", "SubagentStart", "SubagentStop", "Stop", "SessionStart", "UserPromptSubmit"),
)
REFUSING_EXIT = 2
DEFAULT_TIMEOUT = 600
_EXITS = {"pass": 0, "fail": 1, "refuse": REFUSING_EXIT}


def _event(name: object) -> str:
    for event in EVENTS:
        if event.lower() == str(name).lower():
            return event
    raise ValueError(unknown("hook event", str(name), EVENTS))


def _as_printed(stdout: object) -> object:
    return json.dumps(stdout, default=str) if isinstance(stdout, dict) else stdout


Seconds = Annotated[float, Field(ge=0, le=24 * 3600)]


class Answer(Schema):
    """What a hook's command does when it runs once."""

    exit: int = Field(default=0, ge=0, le=255)
    stdout: Annotated[str, BeforeValidator(_as_printed)] = ""  # a mapping is printed as JSON
    stderr: str = ""
    sleep: Seconds = 0  # before it answers

    @model_validator(mode="before")
    @classmethod
    def _in_a_word(cls, data: Any) -> Any:
        """`pass`, `fail` or `refuse`; or with the text on stderr, as in `refuse: Run the tests`."""
        if isinstance(data, str):
            try:
                return {"exit": _EXITS[pick("answer", data, _EXITS)]}
            except InputError as error:
                raise ValueError(error.message) from None
        if isinstance(data, dict) and len(data) == 1 and data.keys() <= _EXITS.keys():
            [(word, text)] = data.items()
            return {"exit": _EXITS[word], "stderr": text}
        return data


class HookEntry(Schema):
    """A hook, and what it answers.

    With `command`, it gives the answers of each hook of this event that a plugin or a file of the
    scenario declares with that text in its command. If there is none, it is a hook of its own.
    """

    event: Annotated[str, BeforeValidator(_event)]
    matcher: str = ""
    command: str = ""
    timeout: Seconds = DEFAULT_TIMEOUT
    answers: Many[Answer] = ()  # one for each time that it runs, and the last repeats


class ClaudeCodeConfig(ApprovalConfig):
    """How the session is set up."""

    hooks: Many[HookEntry] = ()
    plugins: Many[str] = ()  # folders of the scenario's `files`
    permission_mode: Literal["acceptEdits", "default", "auto", "bypassPermissions", "plan"] = (
        "acceptEdits"
    )
    tool_search: bool = True
    max_refusals: PositiveInt = 8  # CLAUDE_CODE_STOP_HOOK_BLOCK_CAP
    git: bool = True  # whether the workspace is a repository, which a worktree needs
