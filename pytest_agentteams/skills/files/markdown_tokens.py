"""markdown-it, set up for skills: its block rules with tables, and no inline pass."""

from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from ...errors import InputError


def parse(source: str, path: Path, max_blocks: int) -> tuple[list[Token], list[tuple[str, int]]]:
    """The tokens of a text's blocks, and the target and line of each `[label]: target`."""
    found: dict[str, dict[str, dict[str, list[int]]]] = {}
    tokens = _LimitedTokens(path, max_blocks)
    _PARSER.block.parse(source.replace("\0", "\ufffd"), _PARSER, found, tokens)
    links = found.get("references", {}).values()
    return tokens, [(str(link["href"]), link["map"][0] + 1) for link in links]


class _LimitedTokens(list[Token]):
    """Stops the parser in time: it pads short rows, so a small table can have countless cells."""

    def __init__(self, path: Path, max_blocks: int) -> None:
        self._path = path
        self._max_blocks = max_blocks

    def append(self, token: Token) -> None:
        if len(self) >= 3 * self._max_blocks:  # a block or a cell takes three tokens
            limit = f"the limit of about {self._max_blocks:,} blocks and table cells"
            raise InputError(f"the file is over {limit}", self._path)
        list.append(self, token)


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Skills wrap Markdown in tags such as <example>, so only a comment counts as HTML."""
    begin = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<!--", begin):
        return False
    line = state.src[begin : state.eMarks[start]].rstrip()
    is_alone = line.endswith("-->") or "-->" not in line
    return is_alone and html_block(state, start, end, silent)


_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
_PARSER.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
