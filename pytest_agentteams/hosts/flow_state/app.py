"""What a real app would supply: tools for files and commands, tool seats, and stand-in agents."""

from collections.abc import Mapping
from typing import Any

from ...core.events import Reason
from ...core.workspace import Workspace
from ..bounds import workspace_path
from ..toolkit import Args, View, error, is_below_a_file
from .board import Entry
from .catalogue import BASH, READ

FAILING_GOAL = "FAIL"


def use_tool(workspace: Workspace, actor: str, tool: str, args: Args) -> Any:
    if tool == BASH:
        command = workspace.run(actor, args["command"])
        if command is None:
            raise error("the scenario does not declare this command", Reason.OTHER)
        return {"output": command.output, "exit": command.exit}
    path = workspace_path(args["path"])
    if workspace.is_folder(path):
        raise error(f"{path} is a folder")
    if is_below_a_file(workspace, path):
        raise error(f"a parent of {path} is not a folder", Reason.NOT_FOUND)
    if tool != READ:
        workspace.write(actor, path, args["content"])
        return f"Wrote {path}."
    if path not in workspace.files:
        raise error(f"there is no file {path}", Reason.NOT_FOUND)
    return workspace.read(actor, path).text


def tool_seat_outcome(task: Entry) -> View:
    """A tool seat echoes the task's input, and is given nothing else."""
    given = task.payload.get("input")
    if isinstance(given, Mapping) and given.get("fail") is True:
        return {"error": "scripted tool failure"}
    return {"output": {"tool": task.assignee, "got": given}}


def stand_in_outcome(task: Entry, agent: str) -> View:
    if task.goal.startswith(FAILING_GOAL):
        return {"error": "scripted failure"}
    return {"output": f"{agent} finished {task.id} [{','.join(task.deps)}]"}
