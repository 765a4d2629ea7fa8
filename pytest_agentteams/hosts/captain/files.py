"""Antigravity's file and shell tools. They know nothing of scopes, attempts or other writers."""

from collections.abc import Container

from ...core import paths
from ...core.events import LEAD
from ...core.workspace import Workspace
from ..bounds import workspace_path
from ..toolkit import Args, View, is_below_a_file, undeclared
from .catalogue import refusal

ARTIFACTS = "/tmp/artifacts"
PLAN, WALKTHROUGH = "implementation_plan.md", "walkthrough.md"


def view_file(workspace: Workspace, actor: str, args: Args, planned: Container[str]) -> str:
    path = _resolve(workspace, actor, args["AbsolutePath"], planned)
    if path not in workspace.files:
        raise refusal("UNKNOWN_FILE", f"there is no file {paths.absolute(path)}")
    return workspace.read(actor, path).text


def write_to_file(workspace: Workspace, actor: str, args: Args, planned: Container[str]) -> str:
    path = _resolve(workspace, actor, args["TargetFile"], planned)
    if workspace.is_folder(path) or is_below_a_file(workspace, path):
        raise refusal("INVALID_ARGUMENT", f"{paths.absolute(path)} cannot be a file")
    if path in workspace.files and not args.get("Overwrite"):
        raise refusal("FILE_EXISTS", f"{paths.absolute(path)} exists; set Overwrite to replace it")
    workspace.write(actor, path, args["CodeContent"])
    return f"Wrote {paths.absolute(path)}."


def run_command(workspace: Workspace, actor: str, args: Args, planned: Container[str]) -> View:
    line = args["CommandLine"]
    command = workspace.run(actor, line)
    if command is None:
        raise refusal("UNKNOWN_COMMAND", undeclared(line))
    return {"exitCode": command.exit, "output": command.output}


FILE_TOOLS = {tool.__name__: tool for tool in (view_file, write_to_file, run_command)}


def _resolve(workspace: Workspace, actor: str, given: str, planned: Container[str]) -> str:
    """The Captain's two documents are kept apart, unless such a file exists or is planned."""
    path = workspace_path(given)
    if path not in (PLAN, WALKTHROUGH) or path in workspace.files or path in planned:
        return path
    artifact = f"{ARTIFACTS}/{path}"
    return artifact if actor == LEAD or artifact in workspace.files else path
