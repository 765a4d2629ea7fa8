"""The MCP server through which Claude Code gets the simulated host's tools.

Claude Code starts it as a process of its own. It does nothing itself: it passes each call on to the
trial that is running, and waits for the result.
"""

import os
from multiprocessing.connection import Client, Connection
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server


async def serve(trial: "Connection[Any, Any]") -> None:
    tools = [
        types.Tool(name=name, description=description, input_schema=schema)
        for name, description, schema in trial.recv()
    ]
    one_at_a_time = anyio.Lock()

    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        async with one_at_a_time:
            trial.send((params.name, params.arguments or {}))
            texts, is_error = await anyio.to_thread.run_sync(trial.recv)
        content: list[types.ContentBlock] = [types.TextContent(text=text) for text in texts]
        return types.CallToolResult(content=content, is_error=is_error)

    server = Server("team", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


if __name__ == "__main__":
    key = os.environ["AGENTTEAMS_TRIAL_KEY"].encode()
    anyio.run(serve, Client(os.environ["AGENTTEAMS_TRIAL"], authkey=key))
