"""The reference team's moves on files, in Antigravity's tools."""

from ...core import paths
from ...core.agent import Call, Script
from ...policy.moves import FileMoves


class AntigravityMoves(FileMoves):
    """No write here is ever refused as stale."""

    def read(self, path: str) -> Script[str | None]:
        result = yield Call("view_file", AbsolutePath=paths.absolute(path))
        text: str | None = result.value
        return text

    def write(self, path: str, text: str) -> Script[None]:
        target = paths.absolute(path)
        yield Call("write_to_file", TargetFile=target, CodeContent=text, Overwrite=True)

    def run(self, command: str) -> Script[bool]:
        result = yield Call("run_command", CommandLine=command)
        return bool(result.ok and result.value["exitCode"] == 0)
