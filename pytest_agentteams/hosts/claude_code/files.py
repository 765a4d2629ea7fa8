"""Claude Code's file tools. Whether a file is stale goes by what its writer remembers."""

from collections.abc import Callable

from ...core import paths
from ...core.events import Reason
from ...core.patterns import Matcher, PatternError, glob, regex
from ...core.workspace import Workspace
from ..bounds import replaced, workspace_path
from ..toolkit import Args, View, error, is_below_a_file, undeclared
from .memory import Memories, Memory
from .refusals import Phrase


class FileTools:
    """The tools that read, change and search files, and run commands."""

    def __init__(self, workspace: Workspace) -> None:
        self.memories = Memories(workspace)
        self.must_read_first: set[str] = set()  # the members on an older model
        self._workspace = workspace

    def read(self, actor: str, args: Args) -> View:
        path = self._existing(args)
        offset, limit = args.get("offset", 1), args.get("limit")
        if offset < 0 or offset % 1 or (limit is not None and (limit < 1 or limit % 1)):
            raise error("the offset and the limit have to be whole numbers of lines")
        file = self._workspace.read(actor, path)
        self.memories.keep(actor, path, Memory(file, (offset, limit)))
        lines = file.text.split("\n")
        shown = lines[max(0, int(offset) - 1) :]
        if limit:
            shown = shown[: int(limit)]
        view = {
            "filePath": paths.absolute(path),
            "content": "\n".join(shown),
            "numLines": len(shown),
            "startLine": offset,
            "totalLines": len(lines),
        }
        return {"type": "text", "file": view}

    def write(self, actor: str, args: Args) -> View:
        path, text = self._file_path(args), args["content"]
        before = self._workspace.files.get(path)
        if before and self._is_stale(actor, path):
            raise _stale()
        self.memories.keep(actor, path, Memory(self._workspace.write(actor, path, text), None))
        return {
            "type": "update" if before else "create",
            "filePath": paths.absolute(path),
            "content": text,
            "originalFile": before.text if before else None,
        }

    def edit(self, actor: str, args: Args) -> View:
        old, new, everywhere = args["old_string"], args["new_string"], args.get("replace_all")
        if old == new:
            raise error("old_string and new_string are the same, so there is nothing to change")
        path = self._existing(args) if old else self._file_path(args)
        file = self._workspace.files.get(path)
        text = file.text if file else ""
        if not old and text.strip():
            raise error("an empty old_string creates a file, and this one exists")
        is_stale = bool(old) and self._is_stale(actor, path)
        found = text.count(old) if old else 1
        if is_stale and not self._can_recover(found):
            raise _stale()
        if not found:
            raise error("the string to replace is not in the file")
        if found > 1 and not everywhere:
            raise error(f"the string to replace occurs {found} times; add to it, or replace_all")
        edited = replaced(text, old, new) if old else new
        file = self._workspace.write(actor, path, edited, whole=False)
        self.memories.keep(actor, path, Memory(file, None))
        return {
            "filePath": paths.absolute(path),
            "oldString": old,
            "newString": new,
            "originalFile": text,
            "replaceAll": bool(everywhere),
            **({"staleRecovered": True} if is_stale else {}),
        }

    def bash(self, actor: str, args: Args) -> View:
        line = args["command"]
        command = self._workspace.run(actor, line)
        if command is None:
            raise error(undeclared(line))
        if command.exit:
            raise error(f"Exit code {command.exit}\n{command.output}".rstrip(), Reason.OTHER)
        return {"stdout": command.output, "stderr": "", "interrupted": False}

    def glob(self, actor: str, args: Args) -> View:
        found = self._select(args, args["pattern"])
        return {"filenames": found, "numFiles": len(found)}

    def grep(self, actor: str, args: Args) -> View:
        fits = _checked(regex, f"{'(?i)' if args.get('-i') else ''}{args['pattern']}")
        hits = [
            (path, f"{path}:{number}:{line}")
            for path in self._select(args, args.get("glob"))
            for number, line in enumerate(self._workspace.files[path].text.splitlines(), 1)
            if fits(line)
        ]
        found = list(dict(hits))
        result: View = {"filenames": found, "numFiles": len(found)}
        if args.get("output_mode") == "content":
            result["content"] = "\n".join(row for _, row in hits)
        elif args.get("output_mode") == "count":
            result["numMatches"] = len(hits)
        return result

    def _select(self, args: Args, pattern: str | None) -> list[str]:
        workspace, root = self._workspace, workspace_path(args.get("path", "."))
        if root not in workspace.files and not workspace.is_folder(root):
            raise Phrase.MISSING.error(f"the path {paths.absolute(root)} ")
        fits = _checked(glob, pattern or "*")
        return [path for path in workspace.under(root) if fits(path.removeprefix(f"{root}/"))]

    def _is_stale(self, actor: str, path: str) -> bool:
        """Whether a file differs from how the actor knows it. An older model has to know it."""
        known = self.memories.recall(actor, path)
        if known is None and actor in self.must_read_first:
            raise Phrase.UNREAD_FILE.error("File has ", ". Read it first.")
        return known is not None and known.file.text != self._workspace.files[path].text

    def _can_recover(self, anchors: int) -> bool:
        return anchors == 1

    def _file_path(self, args: Args) -> str:
        workspace, path = self._workspace, workspace_path(args["file_path"])
        if workspace.is_folder(path):
            raise error(f"{paths.absolute(path)} is a folder")
        if is_below_a_file(workspace, path):
            raise error(f"a parent of {paths.absolute(path)} is not a folder", Reason.NOT_FOUND)
        return path

    def _existing(self, args: Args) -> str:
        path = self._file_path(args)
        if path not in self._workspace.files:
            raise Phrase.MISSING.error("File ", f": {paths.absolute(path)}")
        return path


class LegacyFileTools(FileTools):
    """In 2.1.177 no stale edit goes through, and a repeated read shows nothing."""

    def read(self, actor: str, args: Args) -> View:
        path = self._existing(args)
        known = self.memories.recall(actor, path)
        result = super().read(actor, args)
        if known == self.memories.recall(actor, path):
            return {"type": "file_unchanged", "file": {"filePath": paths.absolute(path)}}
        return result

    def _can_recover(self, anchors: int) -> bool:
        return False


def _checked(read: Callable[[str], Matcher], pattern: str) -> Matcher:
    try:
        return read(pattern)
    except PatternError as problem:
        raise error(f"the pattern is invalid: {problem}") from None


def _stale() -> Exception:
    return Phrase.STALE_FILE.error("File has been ", ". Read it again first.")
