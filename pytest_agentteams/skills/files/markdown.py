"""A Markdown file as a flat list of blocks, each with its lines and the headings above it."""

import re
import string
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Literal, ParamSpec, TypeVar

from .frontmatter import Frontmatter, read_frontmatter

if TYPE_CHECKING:
    from markdown_it.token import Token

MAX_BLOCKS = 100_000  # with table cells
MAX_TITLE = 1000  # characters of a heading or column that count for each block under it

P = ParamSpec("P")
T = TypeVar("T")
Kind = Literal["heading", "paragraph", "row", "code", "comment"]
_KINDS: dict[str, Kind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "tr_open": "row",
    "fence": "code",
    "code_block": "code",
    "html_block": "comment",
}
_OF_INTEREST = {
    *_KINDS,
    *("bullet_list_open", "ordered_list_open", "bullet_list_close", "ordered_list_close"),
    *("list_item_open", "blockquote_open", "blockquote_close", "thead_open"),
}
_SPAN = re.compile(r"(?<![`\\])(`{1,3})(?!`)(.+?)(?<!`)\1(?!`)", re.DOTALL)
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_WORDED_LINE = re.compile(r"^(?! {0,3}#{1,6}\s)[^\w\n]*+\w", re.MULTILINE)
# Underlined headings, the lines that open a fence, and the numbers of a list.
_FRAMES = re.compile(r"^(?:.*+\n {0,3}[=-]++ *+$| *+(?:```|~~~).*| *+\d++[.)])", re.MULTILINE)
_STRUCK = re.compile(r"(?<!~)~~(?=[^\s~])(?:(?!~~).)+~~|<(del|s)>(?:(?!<\1>).)*?</\1>", re.DOTALL)
_MARKERS = re.compile(r"^[ \t]*+([-+*>\d][-+*>\d.) \t]*+)", re.MULTILINE)
_WORD_BYTES = f"{string.ascii_letters}{string.digits}_".encode()
_ONLY_WORDS = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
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
        return blank(COMMENT, self.text) if "<!--" in self.text else self.text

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
    def words(self) -> set[str]:
        """Its runs of ASCII letters, digits and `_`."""
        return set(self.text.encode(errors="replace").translate(_ONLY_WORDS).decode().split())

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
        if self._may_be_too_large:
            _ = self._parsed

    @cached_property
    def _may_be_too_large(self) -> bool:
        text = self.text
        roughly = 2 * len(text) + (text.count("\n") + 1) * (text.count("|") + 1)
        return roughly > MAX_BLOCKS and _most_blocks(text) > MAX_BLOCKS

    @cached_property
    def _parsed(self) -> tuple[list[Block], list[tuple[str, int]]]:
        if self.path.suffix == ".json":
            return [], []
        from .markdown_tokens import parse  # slow to import, and many commands parse no page

        source = "\n" * self.front.length + self.front.body
        tokens, references = parse(
            source, self.path, MAX_BLOCKS if self._may_be_too_large else None
        )
        return list(_blocks(tokens)), references


def _most_blocks(text: str) -> int:
    """No text has more blocks and table cells than this, which takes no parser to work out."""
    cells = 0
    for chunk in text.split("\n\n"):  # a blank line ends a table
        if "|" in chunk:
            rows = chunk.split("\n")
            cells += len(rows) * (1 + max(row.count("|") for row in rows))
    if len(text) + cells < MAX_BLOCKS // 2:
        return len(text) + cells
    markers = sum(map(len, _MARKERS.findall(text)))  # each may open a list or a quote
    return 2 * text.count("\n") + markers + cells


def blank(pattern: re.Pattern[str], text: str) -> str:
    """The text with spaces in place of each match, so that offsets stay as they were."""
    return pattern.sub(lambda found: " " * len(found[0]), text)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))


def in_force(text: str) -> str:
    """The text with spaces in place of what is commented out or struck through."""
    return blank(_STRUCK, blank(COMMENT, text)) if "<" in text or "~~" in text else text


def is_blank(body: str) -> bool:
    """Whether a body has nothing but headings and comments, and so teaches nothing."""
    text = COMMENT.sub("", body)
    start = text[:2000].rpartition("\n\n")[0]  # which settles it for nearly every skill
    return not any(_WORDED_LINE.search(_FRAMES.sub("", part)) for part in (start, text))


def per_page(derive: Callable[Concatenate[Page, P], T]) -> Callable[Concatenate[Page, P], T]:
    """A cache that goes with the page, since thousands of skills may link to the same one."""

    @wraps(derive)
    def once(page: Page, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if (key := (derive, *args, *kwargs.items())) not in page.derived:
            page.derived[key] = derive(page, *args, **kwargs)
        found: T = page.derived[key]
        return found

    return once


def _blocks(tokens: "Sequence[Token]") -> Iterator[Block]:
    outline = _Outline()
    openers: list[Block | None] = [None]  # what introduces each list that is open
    previous: Block | None = None  # the text just above, in the same list item
    columns: tuple[str, ...] = ()
    items: list[tuple[int, int] | None] = []  # as in `Block.numbers`, with None for bullets
    for index, token in enumerate(tokens):
        if token.type not in _OF_INTEREST:
            continue
        first, last = token.map or (0, 0)
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                openers.append(previous or openers[-1])
                items.append((first + 1, 0) if token.tag == "ol" else None)
            case "bullet_list_close" | "ordered_list_close":
                openers.pop()
                items.pop()
                previous = None
            case "list_item_open":
                items[-1] = items[-1] and (items[-1][0], items[-1][1] + 1)
                previous = None
            case "blockquote_open":
                outline.enter_quote()
            case "blockquote_close":
                outline.leave_quote()
            case "heading_open":
                outline.end_sections(token.tag)
            case "thead_open":
                columns = tuple(cell[:MAX_TITLE] for cell in _cells(tokens, index))
        kind = _KINDS.get(token.type)
        if kind is None:
            continue
        block = Block(kind, _text(kind, tokens, index), first + 1, last, outline.headings)
        if token.type == "fence":
            block.language = token.info.strip().partition(" ")[0].lower()
        block.columns = columns if kind == "row" else ()
        block.numbers = tuple(filter(None, items))
        block.sections = outline.sections
        is_led = kind in ("code", "row") or (kind == "paragraph" and _announces(previous))
        block.lead_in = (previous if is_led else None) or openers[-1]
        if openers[-1] and tokens[index - 1].type == "list_item_open":
            openers[-1].items.append(block)
        if kind == "heading":
            outline.start_section(token.tag, block.text[:MAX_TITLE])
        if kind in ("heading", "paragraph", "code"):
            previous = None if kind == "code" else block
        yield block


def _text(kind: Kind, tokens: "Sequence[Token]", index: int) -> str:
    if kind == "row":
        return CELL.join(_cells(tokens, index))
    return tokens[index + 1 if kind in ("heading", "paragraph") else index].content


def _cells(tokens: "Sequence[Token]", index: int) -> Iterator[str]:
    """The texts of the row that starts at a token."""
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            yield tokens[index].content
        index += 1


class _Outline:
    """The headings above the current block. A level is written as its tag, such as `h2`."""

    def __init__(self) -> None:
        self.headings: tuple[str, ...] = ()  # as in `Block`, and so are the sections
        self.sections: tuple[str, ...] = ()
        self._all: dict[str, str] = {}
        self._scopes: list[dict[str, str]] = [{}]  # that of each open quote ends with it
        self._titles = 0

    def enter_quote(self) -> None:
        self._scopes.append(dict(self._scopes[-1]))

    def leave_quote(self) -> None:
        self._scopes.pop()
        self._update()

    def end_sections(self, level: str) -> None:
        self._all, self._scopes[-1] = _above(level, self._all), _above(level, self._scopes[-1])
        self._update()

    def start_section(self, level: str, title: str) -> None:
        self._all[level] = self._scopes[-1][level] = title
        self._titles += level == "h1" and len(self._scopes) == 1
        self._update()

    def _update(self) -> None:
        scope = self._scopes[-1]
        is_titled = self._titles == 1 and "h1" in scope and scope["h1"] == self._scopes[0].get("h1")
        self.headings = tuple(self._all.values())
        titles = tuple(scope.values())
        self.sections = titles[1:] if is_titled else titles


def _above(level: str, outline: dict[str, str]) -> dict[str, str]:
    return {tag: title for tag, title in outline.items() if tag < level}


def _announces(block: Block | None) -> bool:
    return block is not None and block.text.rstrip("*_").endswith((":", "\N{FULLWIDTH COLON}"))
