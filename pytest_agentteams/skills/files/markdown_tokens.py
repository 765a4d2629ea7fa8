"""markdown-it, set up for skills: its block rules with tables, and no inline pass.

Left to itself, it tries each rule on each line. Here a line's first character picks the rule.
"""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it import rules_block as rules
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from ...errors import InputError

_UNDERLINE = re.compile(r"[^ \t\n][ \t]*+\n[ \t>]*+[=-]++[ \t]*+$", re.MULTILINE)


def parse(
    source: str, path: Path, max_blocks: int | None
) -> tuple[list[Token], list[tuple[str, int]]]:
    """The tokens of a text's blocks, and the target and line of each `[label]: target`."""
    found: dict[str, dict[str, dict[str, list[int]]]] = {}
    tokens = _LimitedTokens(path, max_blocks) if max_blocks else []
    parser = _parser(has_underlines=bool(_UNDERLINE.search(source)))
    parser.block.parse(source.replace("\0", "\ufffd"), parser, found, tokens)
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
    return is_alone and rules.html_block(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    has_bar = state.src.find("|", state.bMarks[start], state.eMarks[start]) >= 0
    return has_bar and rules.table(state, start, end, silent)


def _by_first_character(named: dict[str, RuleFuncBlockType]) -> RuleFuncBlockType:
    """One rule for several. Each is keyed by the characters that its blocks can start with."""
    rule_for = {character: rule for characters, rule in named.items() for character in characters}

    def picked(state: StateBlock, start: int, end: int, silent: bool) -> bool:
        begin = state.bMarks[start] + state.tShift[start]
        rule = rule_for.get(state.src[begin : begin + 1])
        return rule is not None and rule(state, start, end, silent)

    return picked


@cache
def _parser(*, has_underlines: bool) -> MarkdownIt:
    """The two groups differ in the blocks that they can end, which the library calls `alt`."""
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    strong = _by_first_character({"`~": rules.fence, ">": rules.blockquote, "-*_": rules.hr})
    weak = _by_first_character(
        {"-*+0123456789": rules.list_block, "<": _comment, "#": rules.heading}
    )
    ruler, prose = parser.block.ruler, ["paragraph", "reference"]
    ruler.at("table", _table, {"alt": prose})
    ruler.at("fence", strong, {"alt": [*prose, "blockquote", "list"]})
    ruler.at("list", weak, {"alt": [*prose, "blockquote"]})
    ruler.disable(["blockquote", "hr", "html_block", "heading"])
    if not has_underlines:  # that rule reads every paragraph a second time
        ruler.disable("lheading")
    return parser
