"""What the DSH harness gives any session, with or without a team: files, search and skills."""

from collections.abc import Callable, Mapping
from functools import partial

from ...core.catalogue import Catalogue, Tool
from ...core.events import Called, Event
from ...core.workspace import Workspace
from ..toolkit import Args, dropped_arguments, not_simulated
from .catalogue import refusal
from .files import FileTools
from .search import SearchTools
from .skills import Skills

_INVALID_ARGS = partial(refusal, "INVALID_ARGS")


class Harness:
    """The tools that are not the team's, by name in `tools`."""

    def __init__(
        self, workspace: Workspace, skills: Mapping[str, str], emit: Callable[[Event], None]
    ) -> None:
        self.files = files = FileTools(workspace)
        self.skills = Skills(workspace, skills, emit)
        search = SearchTools(workspace)
        self.tools: dict[str, Callable[[str, Args], object]] = {
            "read": files.read,
            "write": files.write,
            "edit": files.edit,
            "bash": files.bash,
            "glob": search.glob,
            "grep": search.grep,
            "skill": self.skills.load,
        }


def admitted(catalogue: Catalogue, call: Called) -> tuple[Tool, list[str]]:
    """The tool of a call that the harness lets through, and the arguments that it drops."""
    tool = catalogue.tools.get(call.tool) or catalogue.find(call.tool)
    if tool is None:
        if call.tool in catalogue.others:
            raise refusal(None, not_simulated(call.tool))
        raise refusal("UNKNOWN_TOOL", f'there is no tool named "{call.tool}"')
    return tool, dropped_arguments(tool, call.args, refuse=_INVALID_ARGS)
