"""The reference team's moves on files, in the tools of the app that holds the board."""

from ...core.agent import Call, Script
from ...policy.moves import FileMoves
from .catalogue import BASH, READ, WRITE


class AppMoves(FileMoves):
    """No write here is ever refused as stale."""

    def read(self, path: str) -> Script[str | None]:
        result = yield Call(READ, path=path)
        text: str | None = result.value
        return text

    def write(self, path: str, text: str) -> Script[None]:
        yield Call(WRITE, path=path, content=text)

    def run(self, command: str) -> Script[bool]:
        result = yield Call(BASH, command=command)
        return bool(result.ok and not result.value["exit"])
