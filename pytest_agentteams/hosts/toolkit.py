"""What the tools of several hosts have in common."""

from collections.abc import Callable, Mapping
from typing import Any

from ..core import paths
from ..core.catalogue import Tool
from ..core.events import Reason
from ..core.host import RefusalError
from ..core.workspace import Workspace

Args = Mapping[str, Any]
View = dict[str, Any]  # a result, or part of one


def error(sentence: str, reason: Reason = Reason.INVALID) -> RefusalError:
    """A refusal that has no code."""
    return RefusalError(reason, None, sentence)


def dropped_arguments(
    tool: Tool,
    args: Args,
    *,
    is_strict: bool = False,
    refuse: Callable[[str], RefusalError] = error,
) -> list[str]:
    """Refuses what breaks the schema. A strict tool also refuses what others would drop."""
    if tool.takes(args):
        return []
    problems, unused = list(tool.problems(args)), tool.unused(args)
    if is_strict:
        problems += (f'"{name}" is unexpected' for name in unused)
    if problems:
        raise refuse(f"the arguments are invalid: {'; '.join(problems)}")
    return unused


def not_simulated(tool: str) -> str:
    return f'the tool "{tool}" exists, but is not simulated'


def undeclared(command: str) -> str:
    return f"the scenario's `commands` do not say what {command!r} does"


def is_below_a_file(workspace: Workspace, path: str) -> bool:
    return not workspace.files.keys().isdisjoint(paths.lineage(path)[1:])


def free_name(wanted: str, is_taken: Callable[[str], bool]) -> str:
    """The name itself, or else the first of `-2`, `-3` and so on that makes it free."""
    name, number = wanted, 1
    while is_taken(name):
        number += 1
        name = f"{wanted}-{number}"
    return name
