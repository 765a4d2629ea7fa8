"""A Markdown file as a flat list of blocks, each with its lines and the headings above it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, wraps
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.token import Token

from ...errors import InputError
from .frontmatter import Frontmatter, read_frontmatter

MAX_BLOCKS = 100_000  # with table cells, at three tokens each
MAX_TITLE = 1000  # characters of a heading or column that count for each block under it

P = ParamSpec("P")
T = TypeVar("T")
Kind = Literal["heading", "paragraph", "row", "code", "comment"]
_KINDS: dict[str, Kind] = {"fence": "code", "code_block": "code", "html_block": "comment"}
_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_WORDED_LINE = re.compile(r"^(?! {0,3}#{1,6}\s)[^\w\n]*+\w", re.MULTILINE)
# Underlined headings, the lines that open a fence, and the numbers of a list.
_FRAMES = re.compile(r"^(?:.*+\n {0,3}[=-]++ *+$| *+(?:```|~~~).*| *+\d++[.)])", re.MULTILINE)
_STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])(?:(?!~~).)+~~|<(del|s)>(?:(?!<\1>).)*?</\1>", re.DOTALL)
CELL = " │ "  # between the cells of a row, whose own text may hold a `|`


@dataclass(eq=False)
class Block:
    """A heading, paragraph, table row, code block or comment.

    A list item or a quote counts as the blocks inside it, without its markers.
    """

    kind: Kind
    text: str
    first: int  # lines count from 1, and `last` is included
    last: int
    headings: tuple[str, ...]  # outermost first
    lead_in: "Block | None" = field(default=None, repr=False)  # the text that introduces it
    language: str | None = None  # None unless it is fenced
    columns: tuple[str, ...] = ()  # the header of a row's table
    sections: tuple[str, ...] = ()  # `headings`, less the page's title and those of past quotes
    numbers: tuple[tuple[int, int], ...] = ()  # each ordered list's first line, and its item there
    items: "list[Block]" = field(default_factory=list, repr=False)  # of the list that follows it

    def line_at(self, offset: int) -> int:
        return self.first + (self.language is not None) + bisect_left(self._breaks, offset)

    def line_around(self, offset: int) -> tuple[int, int]:
        """Where the line that holds an offset starts and ends."""
        index = bisect_left(self._breaks, offset)
        end = self._breaks[index] if index < len(self._breaks) else len(self.text)
        return self._breaks[index - 1] + 1 if index else 0, end

    def span_at(self, offset: int) -> tuple[int, int] | None:
        index = bisect_left(self.spans, (offset + 1, 0))
        return self.spans[index - 1] if index and offset < self.spans[index - 1][1] else None

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where the text of each piece of inline code starts and ends."""
        return [] if self.kind == "code" else [span.span(2) for span in _SPAN.finditer(self.text)]

    @cached_property
    def visible(self) -> str:
        """The text, with spaces in place of HTML comments."""
        if self.kind == "code":
            return self.text
        if self.kind == "comment" and "-->" not in self.text:  # it runs to the end of the page
            return " " * len(self.text)
        return blank(COMMENT, self.text)

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]


class Page:
    """One Markdown file. It is parsed when it is first looked into, since most teach no team."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        self.text = text
        self.derived: dict[Hashable, Any] = {}  # see `per_page`

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def front(self) -> Frontmatter:
        return read_frontmatter(self.text)

    @cached_property
    def blocks(self) -> list[Block]:
        return self._parsed[0]

    @property
    def references(self) -> list[tuple[str, int]]:
        """The target and line of each `[label]: target`."""
        return self._parsed[1]

    def vet(self) -> None:
        """Raise now if the page is over the limit of blocks. Only a few are large enough to be."""
        widest = max(line.count("|") for line in self.lines) if "|" in self.text else 0
        if max(len(self.text), 2 * widest * len(self.lines)) > MAX_BLOCKS:
            _ = self._parsed

    @cached_property
    def _parsed(self) -> tuple[list[Block], list[tuple[str, int]]]:
        if self.path.suffix == ".json":
            return [], []
        found: dict[str, dict[str, dict[str, list[int]]]] = {}
        source, tokens = "\n" * self.front.length + self.front.body, _Tokens(self.path)
        _parser().block.parse(source.replace("\0", "\ufffd"), _parser(), found, tokens)
        links = found.get("references", {}).values()
        return list(_blocks(tokens)), [(str(link["href"]), link["map"][0] + 1) for link in links]


def blank(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match, so that offsets stay as they were."""
    return pattern.sub(lambda found: " " * len(found[0]), text)


def in_force(text: str) -> str:
    """The text with spaces in place of what is commented out or struck through."""
    return blank(_STRUCK, blank(COMMENT, text))


def is_blank(body: str) -> bool:
    """Whether a body has nothing but headings and comments, and so teaches nothing."""
    return not _WORDED_LINE.search(_FRAMES.sub("", COMMENT.sub("", body)))


def per_page(derive: Callable[Concatenate[Page, P], T]) -> Callable[Concatenate[Page, P], T]:
    """A cache that goes with the page, since thousands of skills may link to the same one."""

    @wraps(derive)
    def once(page: Page, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := (derive, *args, *kwargs.items())) not in page.derived:
            page.derived[key] = derive(page, *args, **kwargs)
        found: T = page.derived[key]
        return found

    return once


class _Tokens(list[Token]):
    """Stops the parser in time: it pads short rows, so a small table can have countless cells."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def append(self, token: Token) -> None:
        if len(self) >= 3 * MAX_BLOCKS:
            message = f"the file is over the limit of about {MAX_BLOCKS:,} blocks and table cells"
            raise InputError(message, self._path)
        super().append(token)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    parser.block.ruler.at("html_block", _comment, {"alt": ["paragraph", "reference", "blockquote"]})
    return parser


def _comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Skills wrap Markdown in tags such as <example>, so only a comment counts as HTML."""
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]].rstrip()
    is_alone = line.startswith("<!--") and (line.endswith("-->") or "-->" not in line)
    return is_alone and html_block(state, start, end, silent)


def _blocks(tokens: Sequence[Token]) -> Iterator[Block]:
    outline: dict[str, str] = {}
    openers: list[Block | None] = [None]  # what introduces each list that is open
    previous: Block | None = None  # the text just above, in the same list item
    columns: tuple[str, ...] = ()
    scopes: list[dict[str, str]] = [{}]  # the outline in each open quote, which ends with it
    titles = 0
    items: list[tuple[int, int] | None] = []  # as in `Block.numbers`, with None for bullets
    for index, token in enumerate(tokens):
        kind, text, language = _KINDS.get(token.type), token.content, None
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                openers.append(previous or openers[-1])
                items.append((token.map[0] + 1, 0) if token.tag == "ol" and token.map else None)
            case "bullet_list_close" | "ordered_list_close":
                openers.pop()
                items.pop()
                previous = None
            case "list_item_open":
                items[-1] = items[-1] and (items[-1][0], items[-1][1] + 1)
                previous = None
            case "blockquote_open":
                scopes.append(dict(scopes[-1]))
            case "blockquote_close":
                scopes.pop()
            case "heading_open":
                outline, scopes[-1] = _above(token.tag, outline), _above(token.tag, scopes[-1])
                kind, text = "heading", tokens[index + 1].content
            case "paragraph_open":
                kind, text = "paragraph", tokens[index + 1].content
            case "tr_open":
                cells = tuple(_cells(tokens, index))
                if tokens[index - 1].type == "thead_open":
                    columns = tuple(cell[:MAX_TITLE] for cell in cells)
                kind, text = "row", CELL.join(cells)
            case "fence":
                language = token.info.strip().partition(" ")[0].lower()
        if kind is None or token.map is None:
            continue
        block = Block(kind, text, token.map[0] + 1, token.map[1], tuple(outline.values()))
        block.language, block.columns = language, columns if kind == "row" else ()
        block.numbers = tuple(filter(None, items))
        is_titled = titles == 1 and "h1" in scopes[-1] and scopes[-1]["h1"] == scopes[0].get("h1")
        block.sections = tuple(scopes[-1].values())[is_titled:]
        is_led = kind in ("code", "row") or (kind == "paragraph" and _announces(previous))
        block.lead_in = (previous if is_led else None) or openers[-1]
        if openers[-1] and tokens[index - 1].type == "list_item_open":
            openers[-1].items.append(block)
        if kind == "heading":
            outline[token.tag] = scopes[-1][token.tag] = text[:MAX_TITLE]
            titles += token.tag == "h1" and len(scopes) == 1
        if kind in ("heading", "paragraph", "code"):
            previous = None if kind == "code" else block
        yield block


def _above(level: str, outline: dict[str, str]) -> dict[str, str]:
    return {tag: title for tag, title in outline.items() if tag < level}


def _announces(block: Block | None) -> bool:
    return block is not None and block.text.rstrip("*_").endswith((":", "\N{FULLWIDTH COLON}"))


def _cells(tokens: Sequence[Token], index: int) -> Iterator[str]:
    while tokens[index := index + 1].type != "tr_close":
        if tokens[index].type == "inline":
            yield tokens[index].content
