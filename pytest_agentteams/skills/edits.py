"""Makes the edits with which a finding mends itself.

A call is read from a block, whose text has lost the indentation of its list, the marks of its quote
and the bars of its table. So an edit is first placed in the block, and then found again in the
page. Each function here returns no edits unless it is sure of every character that it touches, so
a check can pass on whatever it gets.
"""

import re
from collections.abc import Sequence, Set
from itertools import accumulate, groupby
from typing import NamedTuple

from .files.markdown import CELL, Block, Page, per_page
from .findings import Edit
from .prose.calls import Use
from .prose.syntax import Opaque

MAX_LINE = 10_000  # characters. Each edit reads its line, and a longer one may hold thousands

Edits = tuple[Edit, ...]

_KEY = re.compile(r"""(\\?["']?)(?P<name>[\w-]++)\1[ \t]*+(?P<sign>[:=])[ \t]*+""")
_SIMPLE_VALUE = re.compile(
    r'"(?:[^"\\]|\\.)*+"(?!")|"""(?:(?!""").)*+"""|\'(?:[^\'\\\n]|\\.)*+\'|`[^`]*+`'
    r'|\\"[^"\\\n]*+\\"|(?:[\w.$/@*-]|<[^<>\n]*+>|\{[\w. -]*+\}|\[\w++\])++'
    r"|\[[^\[\]\n]*+\]",
    re.DOTALL,
)
_ENDS_VALUE = re.compile(r"[ \t]*+(?:[,)}\n]|\Z|//|#\s)|[ \t]++\w++=")
_WORDS_FOLLOW = re.compile(r",[ \t]*+\w++(?![ \t]*+[:=])")  # as in `text: Done, thanks`
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'""")
_MARGIN = re.compile(r"\n[> \t]*+")
_REMARKS = ("#", "//", "/*")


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
    is_implied = not text.startswith(use.name, use.start)
    if is_implied and len(re.findall(rf'\b{key}"?:', text[use.start : use.end])) > 1:
        return None  # its place was searched for, so this may be a deeper key of that name
    span = use.block.span_at(start)
    limit = span[1] if span else len(text)
    value = _SIMPLE_VALUE.match(text, written.end(), limit)
    end = value.end() if value and _ENDS_VALUE.match(text, value.end(), limit) else None
    if end and text[end - 1] not in "\"'`" and _WORDS_FOLLOW.match(text, end, limit):
        end = None
    return Entry(start, written.span("name"), written["sign"], written.end(), end)


def replace_text(page: Page, block: Block, start: int, end: int, new: str) -> Edits:
    """Put `new` in place of a part of a block's text."""
    first, last = _in_page(page, block, start), _in_page(page, block, end)
    if first is None or last is None:
        return ()
    old = page.text[first:last]
    is_same = _MARGIN.sub("", old) == _MARGIN.sub("", block.text[start:end])
    return (Edit(first, old, new),) if is_same else ()


def rename_tool(page: Page, use: Use, name: str) -> Edits:
    if not use.block.text.startswith(use.name, use.start):  # it is implied by its arguments
        return ()
    return replace_text(page, use.block, use.start, use.start + len(use.name), name)


def rename_argument(page: Page, use: Use, key: str, name: str) -> Edits:
    if number := use.lines.get(key):  # it opens an item of the list below the call
        item = re.match(rf"[\W\d]*+({re.escape(key)})\b", page.lines[number - 1])
        return (Edit(_line_starts(page)[number - 1] + item.start(1), key, name),) if item else ()
    if entry := entry_of(use, key):
        return replace_text(page, use.block, *entry.name, name)
    if use.arguments and use.arguments.is_object and use.args[key] == Opaque(key):  # `{key}`
        start = use.arguments.offsets[key]
        if use.block.text.startswith(key, start):
            return replace_text(page, use.block, start, start, f"{name}: ")
    return ()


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


def remove_arguments(page: Page, use: Use, keys: Set[str]) -> Edits:
    """Delete arguments with their commas, and their lines if nothing else is on them."""
    offsets = use.arguments.offsets if use.arguments else {}
    leaves_none = use.args.keys() <= keys and bool(use.tool and use.tool.params)
    if leaves_none or not keys <= offsets.keys():
        return ()
    in_order = sorted(offsets, key=offsets.__getitem__)
    runs = [list(run) for is_gone, run in groupby(in_order, keys.__contains__) if is_gone]
    return all_or_none(*(_remove_run(page, use, run) for run in runs))


def all_or_none(*parts: Edits) -> Edits:
    return sum(parts, ()) if all(parts) else ()


def _remove_run(page: Page, use: Use, keys: Sequence[str]) -> Edits:
    """Delete arguments that follow one another, if only separators lie between them."""
    block, text = use.block, use.block.text
    start = end = -1
    for key in keys:
        entry = entry_of(use, key)
        if entry is None or entry.end is None:
            return ()
        if start < 0:
            start = entry.start
        elif text[end : entry.start].strip(", \t\n"):
            return ()
        end = entry.end
    if block.span_at(start) != block.span_at(use.start):  # it is a part of a sentence
        return ()
    line_start, line_end = block.line_around(start)[0], block.line_around(end)[1]
    if line_end - line_start > MAX_LINE:
        return ()
    opens_line = not text[line_start:start].strip()
    after = text[end:line_end].lstrip()
    rest = after.removeprefix(",").lstrip()
    if rest.startswith(_REMARKS):  # it would be left to explain something else
        return ()
    near = max(0, start - 2 * MAX_LINE)
    before = text[near:start].rstrip()
    if before.endswith(",") and not (opens_line and after.startswith(",")):
        above = before[before.rfind("\n") + 1 :] if opens_line else ""
        if not any(remark in _QUOTED.sub("", above) for remark in _REMARKS):
            return replace_text(page, block, near + len(before) - 1, end, "")
    if opens_line and not rest:
        return _remove_lines(page, block, start, end)
    if not rest and before.endswith(("(", "{")):  # the next argument moves up to the bracket
        following = text[line_end : line_end + MAX_LINE]
        return replace_text(
            page, block, start, line_end + len(following) - len(following.lstrip()), ""
        )
    if not rest or (rest.startswith("`") and not after.startswith(",")):  # the last of some pairs
        return replace_text(page, block, near + len(before), end + after.startswith(","), "")
    return replace_text(page, block, start, line_end - len(rest), "")


def _remove_lines(page: Page, block: Block, start: int, end: int) -> Edits:
    first, last = block.line_at(start), block.line_at(end)
    if last == len(page.lines) or margin(page, block, start) is None:
        return ()
    starts = _line_starts(page)
    return (Edit(starts[first - 1], page.text[starts[first - 1] : starts[last]], ""),)


def margin(page: Page, block: Block, offset: int) -> str | None:
    """What stands before an offset on its line of the page, if that is only indentation."""
    at = _in_page(page, block, offset)
    if at is None:
        return None
    before = page.text[_line_starts(page)[block.line_at(offset) - 1] : at]
    return None if before.strip("> \t") else before


def _in_page(page: Page, block: Block, offset: int) -> int | None:
    """Where an offset in a block's text lies in the page's."""
    number = block.line_at(offset)
    line = page.lines[number - 1]
    if len(line) > MAX_LINE:
        return None
    start, end = block.line_around(offset)
    is_row, column = block.kind == "row", 0
    # A line of the page holds the block's line whole, or a row's cells one after another.
    for part in block.text.split(CELL) if is_row else [block.text[start:end]]:
        written = part.strip().replace("|", "\\|") if is_row else part.strip()
        column = line.find(written, column) if is_row else line.rfind(written)
        if column < 0:
            return None
        if offset <= start + len(part):
            indent = len(part) - len(part.lstrip())
            escapes = part.count("|", 0, offset - start) if is_row else 0
            return _line_starts(page)[number - 1] + column + offset - start - indent + escapes
        start += len(part) + len(CELL)
        column += len(written)
    return None


@per_page
def _line_starts(page: Page) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in page.lines)]
