"""The reading of Markdown tables and of flat YAML."""

import random
from pathlib import Path

from markdown_it import MarkdownIt

from pytest_agentteams.skills.files.markdown import CELL, Page
from pytest_agentteams.skills.files.markdown_tokens import parse
from pytest_agentteams.skills.files.yaml_events import parse_mapping
from pytest_agentteams.skills.files.yaml_scalars import flat_mapping

MARKERS = ["", "", "", "", "- ", "1. ", "2) ", "> ", ">", "  ", "    ", "\t", "* - ", "+ "]
LINES = ["text", "", "# Title", "```", "~~~", "---", "===", "***", "-", "a | b", "-|-", "[a]: b"]


def test_picking_rules_by_their_first_character_changes_no_token():
    chance, usual = random.Random(0), MarkdownIt("commonmark").enable("table")
    for _ in range(1000):
        text = "".join(f"{chance.choice(MARKERS)}{chance.choice(LINES)}\n" for _ in range(6))
        tokens = []
        usual.block.parse(text, usual, {}, tokens)
        assert parse(text, Path("SKILL.md"), 1000)[0] == tokens, text


def test_a_table_has_the_columns_of_its_header():
    text = "Text\n| a | b \\| c |\n|:--|--:|\n| 1 |\n1 | 2 | 3\n\nafter"
    blocks = Page(Path("SKILL.md"), text).blocks
    rows = [["a", "b | c"], ["1", ""], ["1", "2"]]
    assert [block.text.split(CELL) for block in blocks] == [["Text"], *rows, ["after"]]
    assert blocks[2].columns == ("a", "b | c")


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
