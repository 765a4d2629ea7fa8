"""Splits Markdown into the blocks of CommonMark, and the rows of GitHub's tables.

Checking a repository is mostly this, and a general parser spends several times as long on tokens
that nothing here reads. A test holds the result to markdown-it's.

As in the specification, each line first continues the open quotes and list items, which take their
markers off it. What is left goes on with the open leaf (a paragraph, code, a comment or a table),
or opens more containers and then a new leaf. There are two departures: only a comment counts as
HTML, as skills wrap Markdown in tags such as <example>, and a link's definition is one line.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

MAX_NESTING = 50  # deeper markers are left in the text

Type = Literal[
    "heading", "paragraph", "fence", "indented", "comment", "header", "row", "rule", "definition",
    "list", "item", "quote", "end of list", "end of quote",
]  # fmt: skip

_MARKS = frozenset("#>-+*_=`~<[|:0123456789")  # a line that starts otherwise is plain text
_FENCE = re.compile(r"(`{3,}+(?=[^`]*+$)|~{3,}+)(.*)")
_HEADING = re.compile(r"(#{1,6}+)(?:[ \t]|$)")
_RULE = re.compile(r"([-*_])[ \t]*+(?:\1[ \t]*+){2,}+$")
_UNDERLINE = re.compile(r"(?:=++|-++)[ \t]*+$")
_ITEM = re.compile(r"(?:[-+*]|([0-9]{1,9})[.)])(?=[ \t]|$)")
_DELIMITERS = re.compile(r"(?!-[ \t])\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$")
_PIPE = re.compile(r"(?<!\\)\|")
_DEFINITION = re.compile(
    r"\[(?!\s*+\])[^\[\]]++\]:[ \t]*+(?:<([^<>]*+)>|([^\s<]\S*+))"
    r"(?:[ \t]++(?:\"[^\"]*+\"|'[^']*+'|\([^()]*+\)))?[ \t]*+$"
)


@dataclass(slots=True)
class Piece:
    """A leaf, or the start or end of a container. Lines count from 1."""

    type: Type
    first: int
    last: int = 0
    parts: list[str] = field(default_factory=list)  # its lines, or a row's cells
    mark: str = ""  # a heading's `#`s, a fence, or the last character of a list's marker
    info: str = ""  # what follows a fence
    indent: int = 0  # of a fence, or of an item's text


class TooManyBlocksError(Exception):
    """Short rows are padded, so even a small table can have countless cells."""


def split(text: str, first: int, limit: int) -> list[Piece]:
    """The pieces of a text that starts on line `first`, with at most `limit` blocks and cells."""
    splitter = _Splitter()
    for number, line in enumerate(text.removesuffix("\n").split("\n"), first):
        splitter.take(line, number)
        if (
            max(len(splitter.pieces) // 3, splitter.cells) > limit
        ):  # a block can be in a list and item
            raise TooManyBlocksError
    return splitter.pieces


class _Splitter:
    """The state between two lines."""

    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.cells = 0
        self._open: list[Piece] = []  # the lists, items and quotes, outermost first
        self._leaf: Piece | None = None  # for a table, its header
        self._number = 0

    def take(self, line: str, number: int) -> None:
        self._number = number
        kept = 0
        if self._open:
            line, kept = self._continue_containers(line)
        leaf = self._leaf
        if leaf and kept == len(self._open) and self._continue_verbatim(leaf, line):
            return
        if line.strip(" \t"):
            self._start(line, kept)
        else:
            self._leaf = None
            if kept < len(self._open):
                self._close(kept)

    def _continue_containers(self, line: str) -> tuple[str, int]:
        """The line without their markers, and how many of them go on."""
        for kept, container in enumerate(self._open):
            if container.type == "list":
                continue
            indent, text = _measure(line)
            if container.type == "quote":
                if not text.startswith(">"):
                    return line, kept
                line = _dedent(text[1:], 1)
                continue
            is_empty = self.pieces[-1] is container  # then a blank line ends it
            if (text and indent < container.indent) or (not text and is_empty):
                return line, kept
            line = _dedent(line, container.indent)
        return line, len(self._open)

    def _continue_verbatim(self, leaf: Piece, line: str) -> bool:
        """Give the line to open code or an open comment, if that takes it."""
        if leaf.type == "fence":
            leaf.last = self._number
            if leaf.mark in line and _measure(line)[0] < 4 and not line.strip().strip(leaf.mark[0]):
                self._leaf = None
            else:
                leaf.parts.append(_dedent(line, leaf.indent) if leaf.indent else line)
        elif leaf.type == "comment":
            leaf.last = self._number
            leaf.parts.append(line)
            if "-->" in line:
                self._leaf = None
        elif leaf.type == "indented":
            indent, text = _measure(line)
            if text and indent < 4:
                return False
            leaf.parts.append(_dedent(line, 4))
            leaf.last = self._number if text else leaf.last
        else:
            return False
        return True

    def _start(self, line: str, kept: int) -> None:
        """Open the containers that a line starts, and give the rest of it to a leaf."""
        indent, text = _measure(line)
        while text and text[0] in _MARKS and indent < 4 and kept < 2 * MAX_NESTING:
            paragraph = self._leaf if self._leaf and self._leaf.type == "paragraph" else None
            if kept < len(self._open):
                paragraph = None
            if paragraph and self._retype(paragraph, text):
                return
            if text[0] == ">":
                self._add(Piece("quote", self._number), kept)
                line = _dedent(text[1:], 1)
            elif self._start_marked_leaf(line, indent, text, kept):
                return
            elif (item := _ITEM.match(text)) and not (paragraph and _cannot_interrupt(item)):
                line = self._start_item(item, indent, kept)
            else:
                break
            kept = len(self._open)
            indent, text = _measure(line)
        if text:
            self._take_text(line, indent, kept)

    def _retype(self, paragraph: Piece, text: str) -> bool:
        """A line of dashes makes a table's header, or a heading, of what stands above it."""
        above = paragraph.parts[-1]
        if "|" in above and _DELIMITERS.match(text) and len(_cells(above)) == len(_cells(text)):
            paragraph.parts.pop()
            paragraph.last -= 1
            if not paragraph.parts:
                self.pieces.pop()
            self._leaf = Piece("header", self._number - 1, self._number - 1, _cells(above))
            self.pieces.append(self._leaf)
        elif _UNDERLINE.match(text):
            paragraph.type, paragraph.last = "heading", self._number
            paragraph.mark = "#" if text[0] == "=" else "##"
            self._leaf = None
        else:
            return False
        return True

    def _start_marked_leaf(self, line: str, indent: int, text: str, kept: int) -> bool:
        mark, number = text[0], self._number
        if mark == "#" and (heading := _HEADING.match(text)):
            title = _without_closing_hashes(text[heading.end() :])
            self._add(Piece("heading", number, number, [title], heading[1]), kept)
        elif mark in "`~" and (fence := _FENCE.match(text)):
            piece = Piece("fence", number, number, [], fence[1], fence[2], indent)
            self._add(piece, kept)
            self._leaf = piece
        elif mark in "-*_" and _RULE.match(text):
            self._add(Piece("rule", number), kept)
        elif text.startswith("<!--") and (text.rstrip().endswith("-->") or "-->" not in text):
            piece = Piece("comment", number, number, [line])
            self._add(piece, kept)
            self._leaf = None if "-->" in text else piece
        elif mark == "[" and not self._leaf and (link := _DEFINITION.match(text)):
            self._add(Piece("definition", number, number, [link[1] or link[2] or ""]), kept)
        else:
            return False
        return True

    def _start_item(self, item: re.Match[str], indent: int, kept: int) -> str:
        """Returns the rest of the line."""
        mark, rest = item[0][-1], item.string[item.end() :]
        gap, text = _measure(rest)
        gap = gap if text and gap <= 4 else 1
        around = self._open[kept - 1] if kept else None
        if around and around.type == "list" and around.mark == mark:
            self._close(kept, keeps_list=True)
        else:
            self._add(Piece("list", self._number, mark=mark), kept)
        piece = Piece("item", self._number, indent=indent + item.end() + gap)
        self._open.append(piece)
        self.pieces.append(piece)
        return _dedent(rest, gap)

    def _take_text(self, line: str, indent: int, kept: int) -> None:
        leaf, number = self._leaf, self._number
        if leaf and leaf.type == "paragraph":  # even without the markers of its containers
            leaf.parts.append(line if kept == len(self._open) else line.lstrip(" \t"))
            leaf.last = number
        elif leaf and leaf.type == "header" and kept == len(self._open) and indent < 4:
            width = len(leaf.parts)
            cells = _cells(line)[:width]
            self.pieces.append(Piece("row", number, number, cells + [""] * (width - len(cells))))
            self.cells += width
        else:
            is_code = indent >= 4
            parts = [_dedent(line, 4) if is_code else line]
            piece = Piece("indented" if is_code else "paragraph", number, number, parts)
            self._add(piece, kept)
            self._leaf = piece

    def _add(self, piece: Piece, kept: int) -> None:
        self._close(kept)
        self.pieces.append(piece)
        if piece.type in ("list", "quote"):
            self._open.append(piece)

    def _close(self, kept: int, *, keeps_list: bool = False) -> None:
        """End the leaf, the containers that do not go on, and a list that has no open item."""
        self._leaf = None
        if kept and not keeps_list and self._open[kept - 1].type == "list":
            kept -= 1
        while len(self._open) > kept:
            ended = self._open.pop().type
            if ended != "item":
                end: Type = "end of list" if ended == "list" else "end of quote"
                self.pieces.append(Piece(end, self._number))


def _measure(line: str) -> tuple[int, str]:
    """The columns of a line's indentation, and what follows it."""
    text = line.lstrip(" \t")
    width = len(line) - len(text)
    return len(line[:width].expandtabs(4)) if "\t" in line else width, text


def _dedent(line: str, columns: int) -> str:
    head = line[:columns]
    if "\t" not in head:
        return head.lstrip(" ") + line[columns:]
    column = at = 0
    while column < columns and line[at : at + 1] in (" ", "\t"):
        column += 4 - column % 4 if line[at] == "\t" else 1
        at += 1
    return " " * (column - columns) + line[at:]


def _cannot_interrupt(item: re.Match[str]) -> bool:
    """In a paragraph, a list starts only with an item that has text, and counts from 1."""
    return not item.string[item.end() :].strip() or int(item[1] or 1) != 1


def _without_closing_hashes(title: str) -> str:
    bare = title.rstrip(" \t").rstrip("#")
    return bare if not bare or bare[-1] in " \t" else title


def _cells(line: str) -> list[str]:
    cells = _PIPE.split(line.strip())
    cells = cells[not cells[0] : len(cells) - (not cells[-1])]
    return [cell.strip().replace("\\|", "|") for cell in cells]
