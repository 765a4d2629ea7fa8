"""Makes the edits with which a finding mends itself.

A call is read from a block, whose text has lost the indentation of its list, the marks of its quote
and the bars of its table. So an edit is first placed in the block, and then found again in the
page. Each function here returns no edits unless it is sure of every character that it touches, so
a check can pass on whatever it gets.
"""

import re
from itertools import accumulate
from typing import NamedTuple

from .files.markdown import CELL, Block, Page, per_page
from .findings import Edit
from .prose.calls import Use

Edits = tuple[Edit, ...]

_KEY = re.compile(r"""(\\?["']?)(?P<name>[\w-]++)\1[ \t]*+(?P<sign>[:=])[ \t]*+""")
_SIMPLE_VALUE = re.compile(
    r'"(?:[^"\\]|\\.)*+"(?!")|"""(?:(?!""").)*+"""|\'(?:[^\'\\\n]|\\.)*+\'|`[^`]*+`'
    r'|\\"[^"\\\n]*+\\"|(?:[\w.$/@*-]|<[^<>\n]*+>|\{[\w. -]*+\}|\[\w++\])++',
    re.DOTALL,
)
_ENDS_VALUE = re.compile(r"[ \t]*+(?:[,)}\n]|\Z|//|#\s)|[ \t]++\w++=")
_SEPARATOR = re.compile(r"[ \t]*+,?[ \t]*+")


class Entry(NamedTuple):
    """Where one `key: value` of a call lies in its block."""

    start: int
    name: tuple[int, int]  # the key, without its quotes
    sign: str  # `:` or `=`
    value: int
    end: int | None  # None if the value is too involved to be sure where it ends


def entry_of(use: Use, key: str) -> Entry | None:
    start = use.arguments.offsets.get(key) if use.arguments else None
    if start is None or key in use.lines:
        return None
    text = use.block.text
    if text.startswith(f'"{key}"', start - 1):
        start -= 1
    written = _KEY.match(text, start)
    if not written or written["name"] != key:
        return None
    span = use.block.span_at(start)
    limit = span[1] if span else len(text)
    value = _SIMPLE_VALUE.match(text, written.end(), limit)
    end = value.end() if value and _ENDS_VALUE.match(text, value.end(), limit) else None
    return Entry(start, written.span("name"), written["sign"], written.end(), end)


def replace_text(page: Page, block: Block, start: int, end: int, new: str) -> Edits:
    """Put `new` in place of a part of a block's text, which lies within one line."""
    old, at = block.text[start:end], _in_page(page, block, start)
    return (Edit(at, old, new),) if at is not None and page.text.startswith(old, at) else ()


def rename_tool(page: Page, use: Use, name: str) -> Edits:
    if not use.block.text.startswith(use.name, use.start):  # it is implied by its arguments
        return ()
    return replace_text(page, use.block, use.start, use.start + len(use.name), name)


def rename_argument(page: Page, use: Use, key: str, name: str) -> Edits:
    entry = entry_of(use, key)
    return replace_text(page, use.block, *entry.name, name) if entry else ()


def replace_value(page: Page, use: Use, key: str, old: str, new: str) -> Edits:
    """Change a text that is an argument's whole value, or a whole item of its list."""
    entry = entry_of(use, key)
    if entry is None:
        return ()
    text = use.block.text
    quoted = rf"""(?:\[(?:[^\]]*?,)??\s*+)?\\?(["'`])(?P<old>{re.escape(old)})\\?\1"""
    found = re.compile(quoted).match(text, entry.value)
    if found:
        return replace_text(page, use.block, *found.span("old"), new)
    if entry.end and text[entry.value : entry.end] == old:
        return replace_text(page, use.block, entry.value, entry.end, new)
    return ()


def remove_argument(page: Page, use: Use, key: str) -> Edits:
    """Delete an argument with its comma, and its line if nothing else is on it."""
    entry, block = entry_of(use, key), use.block
    if entry is None or entry.end is None or len(use.args) < 2:
        return ()
    if block.span_at(entry.start) != block.span_at(use.start):  # a sentence holds it
        return ()
    line_start, line_end = block.line_around(entry.start)
    if entry.end > line_end:
        return ()
    before, after = block.text[line_start : entry.start], block.text[entry.end : line_end]
    rest = _SEPARATOR.sub("", after, count=1)
    if not before.strip() and not rest:
        return _remove_line(page, block, entry.start)
    if rest.startswith(("#", "//")):  # the remark would be left to explain something else
        return ()
    if after.lstrip().startswith(",") and rest:
        return replace_text(page, block, entry.start, line_end - len(rest), "")
    gap = before[len(before.rstrip(", \t")) :]
    if before.strip() and before.removesuffix(gap)[-1:] not in "({":
        return replace_text(page, block, entry.start - len(gap), entry.end, "")
    return replace_text(page, block, entry.start, line_end - len(rest), "") if rest else ()


def all_or_none(*parts: Edits) -> Edits:
    return sum(parts, ()) if all(parts) else ()


def _remove_line(page: Page, block: Block, offset: int) -> Edits:
    """A line that also opens a list item cannot go."""
    number = block.line_at(offset)
    line = page.lines[number - 1]
    own = block.text[slice(*block.line_around(offset))].strip()
    if line.strip("> \t") != own or number == len(page.lines):
        return ()
    return (Edit(_line_starts(page)[number - 1], f"{line}\n", ""),)


def _in_page(page: Page, block: Block, offset: int) -> int | None:
    """Where an offset in a block's text lies in the page's."""
    number = block.line_at(offset)
    line = page.lines[number - 1]
    start, end = block.line_around(offset)
    column = 0
    # A line of the page holds the block's line whole, or a row's cells one after another.
    for part in block.text.split(CELL) if block.kind == "row" else [block.text[start:end]]:
        words = part.strip()
        column = line.find(words, column) if block.kind == "row" else line.rfind(words)
        if column < 0:
            return None
        if offset <= start + len(part):
            indent = len(part) - len(part.lstrip())
            return _line_starts(page)[number - 1] + column + offset - start - indent
        start += len(part) + len(CELL)
        column += len(words)
    return None


@per_page
def _line_starts(page: Page) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in page.lines)]
