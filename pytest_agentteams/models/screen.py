"""What `agentteams play` prints: a member's conversation, as text for a terminal."""

import json
from collections.abc import Iterator, Sequence

from ..text import printable
from ..wire.chat import Json, Message, Reply, Request, ToolResult, ToolSpec

_HOW_TO_PLAY = """\
You take one member's part in a simulated team of agents, and do what that member would do.
Its instructions, tools and messages are below. Each of these commands is one move:

  {command} call TOOL 'JSON'   call a tool with a JSON object of arguments
  {command} say 'TEXT'         reply without a call, which ends your turn

Each prints what you see next. After `say`, the team goes on until something wakes you.
A move cannot be taken back. For several calls in one reply, add more pairs of TOOL 'JSON'.
In place of the JSON or the text, `-` reads standard input.
`{command} show` prints all this again, with the moves so far.
Go on until the output says "The trial is over"."""


def whole_screen(request: Request, command: str) -> str:
    sections = [
        _section("How to play", _HOW_TO_PLAY.format(command=command)),
        _section("System prompt", request.system),
        _section("Tools (? marks an optional argument)", "\n".join(map(_tool, request.tools))),
        *_conversation(request.messages),
    ]
    return "\n\n".join(sections)


def news_screen(request: Request) -> str:
    return "\n\n".join(_conversation(request.news))


def _section(title: str, text: str) -> str:
    """The text is indented, so that nothing in it can pass for a heading."""
    lines = (f"  {printable(line.expandtabs())}".rstrip() for line in text.split("\n"))
    return "\n".join([f"== {title}", *lines])


def _conversation(messages: Sequence[Message]) -> Iterator[str]:
    for message in messages:
        if isinstance(message, Reply):
            calls = [f"{call.name} {call.arguments}" for call in message.calls]
            yield _section("You called" if calls else "You said", "\n".join(calls) or message.text)
        elif isinstance(message, ToolResult):
            yield _section("Error" if message.is_error else "Result", message.text)
        else:
            yield _section("Message", message.text)


def _tool(tool: ToolSpec) -> str:
    arguments = []
    for name, schema in tool.schema["properties"].items():
        mark = "" if name in tool.schema["required"] else "?"
        note = f" ({schema['description']})" if "description" in schema else ""
        arguments.append(f"{name}{mark}: {_type(schema)}{note}")
    return f"{tool.name} {{{', '.join(arguments)}}}\n    {tool.description}"


def _type(schema: Json) -> str:
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return "any"
    if "items" in schema:
        return f"{_type(schema['items'])}[]"
    return str(schema["type"])
