"""Our quick readers of Markdown and of flat YAML, held to the libraries."""

import random

from markdown_it import MarkdownIt

from pytest_agentteams.skills.files.commonmark import split
from pytest_agentteams.skills.files.yaml_events import parse_mapping
from pytest_agentteams.skills.files.yaml_scalars import flat_mapping

MARKERS = ["", "", "", "", "- ", "1. ", "2) ", "> ", "  ", "   ", "    ", "* - "]
LINES = ["text", "more", "", "", "# Title", "```", "````js", "~~~", "---", "===", "***", "-"]
TYPES = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "fence": "fence",
    "code_block": "indented",
    "list_item_open": "item",
    "blockquote_open": "quote",
}


def test_blocks_start_where_markdown_it_starts_them():
    chance, parser = random.Random(0), MarkdownIt("commonmark")
    for _ in range(1000):
        text = "".join(f"{chance.choice(MARKERS)}{chance.choice(LINES)}\n" for _ in range(6))
        theirs = [(TYPES[t.type], t.map[0] + 1) for t in parser.parse(text) if t.type in TYPES]
        pieces = split(text, 1, 1000)
        assert [(p.type, p.first) for p in pieces if p.type in TYPES.values()] == theirs, text


def test_a_table_has_the_columns_of_its_header():
    pieces = split("Text\n| a | b \\| c |\n|:--|--:|\n| 1 |\n1 | 2 | 3\n\nafter", 1, 1000)
    rows = [["a", "b | c"], ["1", ""], ["1", "2"]]
    assert [piece.parts for piece in pieces] == [["Text"], *rows, ["after"]]


def test_a_flat_mapping_is_what_the_parser_gives():
    chance, read = random.Random(0), 0
    parts = [*"ab1 :#'\"[{,-.é\t\\*&", "true", "1e3", "null", "word", "word"]
    for _ in range(3000):
        value = "".join(chance.choices(parts, k=chance.randint(1, 4)))
        source = f"name: a\n{chance.choice(['key', 'name', 'True'])}: {value}\n"
        if (flat := flat_mapping(source)) is not None:
            read += 1
            assert flat == parse_mapping(source), source
    assert read > 100
