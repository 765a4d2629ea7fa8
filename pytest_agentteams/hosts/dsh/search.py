"""DSH's `glob` and `grep`."""

import re
from collections.abc import Callable

from ...core.patterns import Matcher, PatternError, glob, regex
from ...core.workspace import Workspace
from ..bounds import workspace_path
from ..toolkit import Args
from .catalogue import refusal
from .files import MAX_LINE_LENGTH, filled, lines_of

MAX_PATHS = 100
MAX_MATCHES = 250
_BRACES = re.compile(r"\{[^{}]*\}")


class SearchTools:
    """The tools that find files and lines."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def glob(self, actor: str, args: Args) -> str:
        workspace = self._workspace
        fits = _checked(glob, filled(args, "pattern"))
        root, prefix = _root(workspace, args)
        found = [path for path in workspace.under(root) if path == root or fits(path)]
        more = f"\n\n({MAX_PATHS} of {len(found)} paths)" if len(found) > MAX_PATHS else ""
        if not found:
            return "No file matches."
        return "\n".join(prefix + path for path in found[:MAX_PATHS]) + more

    def grep(self, actor: str, args: Args) -> str:
        workspace = self._workspace
        if not args["pattern"]:
            raise refusal(None, "pattern cannot be empty")
        include = filled(args, "include") if "include" in args else None
        if include and (include.startswith("!") or "," in _BRACES.sub("", include)):
            raise refusal(None, "include takes one glob, without `!`; write several as {a,b}")
        included = _checked(glob, include) if include else None
        fits = _checked_regex(args["pattern"])
        root, prefix = _root(workspace, args)
        hits = [
            (path, f"Line {number}: {line[:MAX_LINE_LENGTH]}")
            for path in workspace.under(root)
            if _is_searched(path, root, included) and "\0" not in workspace.files[path].text
            for number, line in enumerate(lines_of(workspace.files[path].text), 1)
            if fits(line)
        ]
        by_file: dict[str, list[str]] = {}
        for path, row in hits[:MAX_MATCHES]:
            by_file.setdefault(path, [prefix + path]).append(row)
        shown = f", the first {MAX_MATCHES} shown" if len(hits) > MAX_MATCHES else ""
        return "\n\n".join(
            [f"Matching lines: {len(hits)}{shown}", *map("\n".join, by_file.values())]
        )


def _root(workspace: Workspace, args: Args) -> tuple[str, str]:
    """Where to search, and the `./` that results keep if the path has it."""
    given = filled(args, "path") if "path" in args else ""
    root = workspace_path(given)
    if root not in workspace.files and not workspace.is_folder(root):
        raise refusal("SEARCH_FAILED", f'the path "{given}" was not found')
    return root, "./" if given == "." or given.startswith("./") else ""


def _is_searched(path: str, root: str, included: Matcher | None) -> bool:
    *folders, name = path.removeprefix(f"{root}/").split("/")
    if path == root:
        return True
    if any(folder.startswith(".") for folder in folders):
        return False
    return included(path) if included else not name.startswith(".")


def _checked(read: Callable[[str], Matcher], pattern: str) -> Matcher:
    try:
        return read(pattern)
    except PatternError as error:
        raise refusal("SEARCH_INVALID_PATTERN", f"the pattern is invalid: {error}") from None


def _checked_regex(pattern: str) -> Matcher:
    if "\n" in pattern or r"\n" in pattern.replace("\\\\", ""):
        raise refusal("SEARCH_FAILED", "a pattern cannot match across lines")
    return _checked(regex, pattern)
