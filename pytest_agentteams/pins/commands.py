"""The `agentteams pin` commands that reports offer for pasting."""

import shlex
from pathlib import Path

from ..files import shown
from ..skills.quotes.passages import Passage
from ..skills.quotes.words import split
from .pinfile import passages_quoted
from .skill import PinnedSkill

_QUOTE_WORDS = 8


def pin_command(folder: Path, *more: str) -> str:
    place = shown(folder)
    return shlex.join(["agentteams", "pin", f"./{place}" if place[0] == "-" else place, *more])


def pin_passage_command(skill: PinnedSkill, practice: str, passage: Passage, *options: str) -> str:
    """The quote has only letters, digits and spaces, which no shell acts on."""
    quote = " ".join(word[0] for word in split(passage.text)[:_QUOTE_WORDS])
    is_plain = quote.replace(" ", "").isalnum()
    is_clear = is_plain and passages_quoted(quote, skill.finder) == [passage]
    where = quote if is_clear else f"--at={passage.place}"
    return pin_command(skill.folder, practice, where, *options)
