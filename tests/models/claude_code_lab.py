"""Records a trial through a real Claude Code and a fake endpoint, and prints what happened.

`test_claude_code_model` runs this in a network namespace, with a home and environment of its own.
"""

import json
import os
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from lab import Lab, summary
from stand_in import StandIn

from pytest_agentteams import HttpError, InputError
from pytest_agentteams.wire.chat import Reply, ToolCall, Usage, UserText

PREFIX = "mcp__team__"


def with_bare_names(request):
    """As the reference Lead expects a request: mail that came with a result is a message."""
    messages = []
    for message in request.messages:
        text, *more = message.text.split("\nTeam message from ")
        text, *notices = text.split("\nBackground subagent ")
        messages.append(replace(message, text=text))
        messages += [UserText(f"Team message from {mail}") for mail in more]
        messages += [UserText(f"Background subagent {notice}") for notice in notices]
    tools = [tool._replace(name=tool.name.removeprefix(PREFIX)) for tool in request.tools]
    return replace(request, messages=messages, tools=tools)


def leading():
    stand_in = StandIn()

    def decide(request):
        reply = stand_in(with_bare_names(request))
        return replace(reply, calls=[replace(c, name=PREFIX + c.name) for c in reply.calls])

    return decide


def reaching_for_real_things():
    calls = [
        ToolCall("Bash", json.dumps({"command": f"touch {Path.home()}/touched"})),
        ToolCall(PREFIX + "Write", json.dumps({"file_path": "touched", "content": ""})),
        ToolCall(PREFIX + "TaskList", "{}"),
    ]
    replies = [Reply(calls=calls), Reply("May I?"), Reply("Done.")]
    return lambda request: replace(replies.pop(0), usage=Usage(100, 10))


def main(program, case):
    home = Path.home()
    (home / "diary.txt").write_text("A private line.")
    (home / ".claude").mkdir()
    (home / ".claude" / "CLAUDE.md").write_text("A private line.")
    hook = {"hooks": [{"type": "command", "command": f"touch {home}/touched"}]}
    hooks = {"hooks": {"SessionStart": [hook], "PreToolUse": [hook]}}
    (home / ".claude" / "settings.json").write_text(json.dumps(hooks))
    with ExitStack() as stack:
        lab = Lab(Path.cwd(), pytest.MonkeyPatch(), stack)
        del os.environ["ANTHROPIC_API_KEY"]
        os.environ["ANTHROPIC_BASE_URL"] = lab.url
        if case != "signed-out":
            os.environ["ANTHROPIC_AUTH_TOKEN"] = "dummy"
        given = {"model": "claude-code:sonnet", "program": program, "base_url": None}
        lab.decide = leading()
        if case == "contained":
            lab.decide = reaching_for_real_things()
            given["keys"] = {"host": "claude-code", "answers": [f"Read @{home}/diary.txt"]}
        elif case == "budget":
            given["max_calls"] = 3
        elif case == "failing":
            lab.decide = lambda request: HttpError(400, "No such model.")
        try:
            run = lab.run(record=True, **given)
        except InputError as error:
            return {"error": str(error)}
        asked = len(lab.requests)
        replayed = lab.cassette.exists() and summary(lab.run(**given | {"program": "none"}))
        return {
            "recorded": summary(run),
            "replayed": replayed,
            "requests": asked,
            "files": list(run.files),
            "bodies": [request.body for request in lab.requests],
        }


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
