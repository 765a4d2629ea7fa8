"""Regular expressions that cost nothing until they are used.

The long lists of words take a millisecond each to compile, and most runs need only some of them.
"""

import re
import sys
from collections.abc import Iterator
from functools import cached_property


class LazyPattern:
    """As much of `re.Pattern` as we use, compiled on first use."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        self.pattern = pattern
        self._flags = flags

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern, self._flags)

    def search(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self.compiled.search(text, start, end)

    def match(self, text: str, start: int = 0, end: int = sys.maxsize) -> re.Match[str] | None:
        return self.compiled.match(text, start, end)

    def fullmatch(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.compiled.fullmatch(text, start)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text)

    def split(self, text: str, maxsplit: int = 0) -> list[str]:
        return self.compiled.split(text, maxsplit)

    def sub(self, replacement: str, text: str) -> str:
        return self.compiled.sub(replacement, text)


def words(spaced: str, unspaced: str = "(?!)") -> LazyPattern:
    """Whole words, in any case. Some scripts put no space between words, so those are apart."""
    # Only Latin and Cyrillic letters join a word. One class for both is slower to compile.
    start, end = "(?-i:(?<![a-zA-ZÀ-ÿ_])(?<![\u0410-я]))", "(?-i:(?![a-zA-ZÀ-ÿ_])(?![\u0410-я]))"
    return LazyPattern(f"{start}(?:{spaced}){end}|{unspaced}", re.IGNORECASE)
