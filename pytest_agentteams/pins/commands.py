"""The `agentteams pin` commands that reports offer for pasting."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from ..files import shown
from .passages import Passage, is_letter, quoting

QUOTE_LENGTH = 48  # characters, give or take a word


def pin_command(folder: Path, *more: str) -> str:
    place = shown(folder)
    return shlex.join(["agentteams", "pin", f"./{place}" if place[0] == "-" else place, *more])


def accepting_moves(folder: Path, *options: str) -> str:
    return pin_command(folder, "--accept-moved", *options)


def accepting(
    folder: Path, practice: str, passage: Passage, among: Sequence[Passage], *options: str
) -> str:
    """The quote is cut down to letters, digits and spaces, which no shell acts on."""
    plain = " ".join("".join(one if is_letter(one) else " " for one in passage.text).split())
    start = plain[:QUOTE_LENGTH]
    quote = plain if start == plain else start.rpartition(" ")[0] or start
    which = quote if quoting(quote, among) == [passage] else f"--at={passage.place}"
    return pin_command(folder, practice, which, *options)
