# ruff: noqa: RUF001 (skills are written in many scripts)
"""Reads arguments in the loose mix of JSON, JavaScript, Python and shorthand that skills use.

Reading never fails and never goes back. What it cannot read is `Opaque`, which no check judges.
"""

import re
import textwrap
from dataclasses import dataclass, field
from typing import Any

MAX_DEPTH = 20

_GAP = re.compile(r"(?:\s+|//[^\n]*|/\*[^*]*\*/|(?:#|<-|←)(?=\s)[^\n]*)*+")
_KEY = re.compile(r"""(\\?["']?)([A-Za-z_][\w-]*+)\1\??[ \t]*(?::(?!//)|=(?!=))[ \t]*""", re.ASCII)
_STRING = re.compile(
    r'"""(?:(?!""").)*+"""|"(?:[^"\\]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\'|`(?:[^`\\]|\\.)*+`'
    r'|“[^“”]*+”|\\"[^"\\\n]*+\\"',
    re.DOTALL,
)
_ESCAPED_QUOTE = re.compile(r'\\["`]')
_NUMBER = re.compile(r"-?\d[\d_]{0,30}+(\.\d{1,30})?", re.ASCII)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ANGLED = re.compile(r"<[^<>\n]*+>|<[^<>\n]*+$", re.MULTILINE)
_MORE_WORDS = re.compile(r"[ \t]++(?![\w-]++[:=]|#|//)[^\n,]++")
_SPACES = re.compile(r"[ \t]*")
_WORD = re.compile(r"[^\s,;]*+")
_VALUE_END = re.compile(r"[ \t]*+(?:[,，)\]}\n]|//|/\*|#\s|<-|←|\Z)|[ \t]++(?=\w++=)")
_GOES_ON = re.compile(r"\s*+(?:[+|?%]|\.[\w.]|or\b|if\b|…)")
_PAIR_GAP = re.compile(r"[ \t]*+[,，]?[ \t]*+(?:\n[ \t]*+- |\\?\n[ \t]++)?")
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z|#|//|→|->|=>|;)")
_BLOCK_SCALAR = re.compile(r"[|>][-+]?[ \t]*+\n(?P<indent>[ \t]++).*+(?:\n++(?P=indent).*+)*+")
_ELLIPSIS = re.compile(r"\.\.\.|…")
_PLACEHOLDER = re.compile(
    r"[<>{}\[\]$…|]|\.\.\.|^[A-Z_]*$|[-_ ][IKNXYZ]$|(?i:(?<![a-z])(?:name|id)|名称|名字|名前|이름)$"
)
_CONSTANTS = {"true": True, "True": True, "false": False, "False": False}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Opaque:
    """A variable, a placeholder or an expression."""

    text: str = ""


@dataclass
class Arguments:
    """What could be read of one call's arguments."""

    values: dict[str, Any] = field(default_factory=dict)
    offsets: dict[str, int] = field(default_factory=dict)  # of each key
    unnamed: list[Any] = field(default_factory=list)
    is_cut: bool = False  # it trails off, so what it lacks means nothing
    is_object: bool = False
    texts: list[tuple[int, int]] = field(default_factory=list)  # where its strings lie


def is_literal(value: object) -> bool:
    """Whether a value is meant as written, and does not stand for another."""
    return not (
        isinstance(value, Opaque) or (isinstance(value, str) and _PLACEHOLDER.search(value))
    )


class ArgumentReader:
    """A cursor in a text. Once it meets what it cannot read, it is lost and reads no further."""

    def __init__(self, text: str, at: int, end: int) -> None:
        self.at = at
        self._text = text
        self._end = end
        self._texts: list[tuple[int, int]] = []
        self._is_lost = False

    def bracketed(self) -> Arguments:
        """Read `(k=v)`, `({k: v})` or `{k: v}`."""
        is_wrapped = self._next() == "("
        if is_wrapped:
            opener = self.at
            self.at += 1
            self._take(_GAP)
            if self._next() != "{":
                self.at, is_wrapped = opener, False
        found = self._entries(0)
        if is_wrapped and self._next() == ")":
            self.at += 1
        found.texts = self._texts
        return found

    def pairs(self) -> Arguments:
        """Read `k=v k=v`, which may go on in indented lines."""
        found = Arguments(texts=self._texts)
        end = self.at
        while not self._is_lost and (key := self._take(_KEY)):
            found.offsets[key[2]] = key.start()
            found.values[key[2]] = self._bare_value(key[2])
            if ":" in key[0] and self._take(_MORE_WORDS):
                found.values[key[2]] = Opaque()
            end = self.at
            self._take(_PAIR_GAP)
        self.at = end
        found.is_cut = self._is_lost or not self._sees(_LINE_END)
        return found

    def _bare_value(self, key: str) -> Any:
        if lines := self._take(_BLOCK_SCALAR):
            self._texts.append((lines.start("indent"), lines.end()))
            return textwrap.dedent(lines[0].partition("\n")[2])
        if self._next() == "\n":
            self._take(_GAP)
        if self._sees(_STRING):
            return self._string()
        if self._next() in _CLOSERS:
            return self._collection(1)
        word = self._take(_ANGLED) or self._take(_WORD)
        value = _scalar(word[0].rstrip(".)") if word and word[0] != "..." else "")
        return bare(key, value.text) if isinstance(value, Opaque) else value

    def _entries(self, depth: int) -> Arguments:
        opener = self._next()
        found = Arguments(is_object=opener == "{")
        self.at += 1
        is_open = True  # another entry is due
        while not self._is_lost:
            start = self.at
            gap = self._take(_GAP)
            found.is_cut |= bool(gap and _ELLIPSIS.search(gap[0]))
            if self._next() in (",", "，"):
                self.at, is_open = self.at + 1, True
            elif self._next() == _CLOSERS[opener]:
                self.at += 1
                return found
            elif self._next() in ("", ")", "]", "}"):
                break
            elif opener != "[" and (key := self._take(_KEY)):
                found.offsets[key[2]] = key.start()
                self._take(_GAP)
                found.values[key[2]], is_open = self._value(depth), False
            elif is_open or self._sees(_ELLIPSIS):
                self._unnamed(found, depth)
                is_open = False
            else:
                self.at = start
                break
        self._is_lost = found.is_cut = True
        return found

    def _unnamed(self, found: Arguments, depth: int) -> None:
        start, value = self.at, self._value(depth)
        if found.is_object and isinstance(value, Opaque) and _NAME.fullmatch(value.text):
            found.values[value.text], found.offsets[value.text] = value, start
        else:
            found.unnamed.append(value)

    def _value(self, depth: int) -> Any:
        start = self.at
        if self._sees(_STRING):
            value: Any = self._string()
            if not self._sees(_VALUE_END) and not self._sees(_GOES_ON):
                # Quotes inside quotes: there is no telling where the string ends.
                self._texts.pop()
                self.at, self._is_lost = start + 1, True
                return Opaque()
        elif self._next() in ("[", "{") and depth < MAX_DEPTH:
            value = self._collection(depth + 1)
        else:
            self._skip_expression()
            return _scalar(self._text[start : self.at].strip())
        if self._is_lost or (self._sees(_VALUE_END) and not self._sees(_GOES_ON)):
            return value
        self._take(_GAP)
        self._skip_expression()
        return Opaque()

    def _collection(self, depth: int) -> Any:
        found = self._entries(depth)
        if self._is_lost:
            return Opaque()
        if found.is_object:  # `{name}` is a placeholder more often than it is an object
            is_known = any(Opaque(key) != value for key, value in found.values.items())
            return found.values if is_known else Opaque()
        is_known = not found.unnamed or any(not isinstance(item, Opaque) for item in found.unnamed)
        return found.unnamed if is_known and not found.values else Opaque()

    def _string(self) -> str:
        match = self._take(_STRING)
        assert match is not None
        width = 3 if match[0].startswith('"""') else 2 if match[0][0] == "\\" else 1
        self._texts.append((match.start() + width, match.end() - width))
        return re.sub(r"\\([\"'\\])", r"\1", match[0][width:-width])

    def _skip_expression(self) -> None:
        depth = 0
        while (char := self._next()) and (depth or not self._sees(_VALUE_END)):
            if char in '"`' and self._sees(_STRING):
                self._string()
            elif self._take(_ESCAPED_QUOTE):
                continue  # it opens no string, and a search for its end would cross the whole text
            elif char != "<" or not self._take(_ANGLED):
                depth += (char in "([{") - (char in ")]}")
                self.at += 1
                if char in " \t":
                    self._take(_SPACES)

    def _next(self) -> str:
        return self._text[self.at] if self.at < self._end else ""

    def _sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self.at, self._end)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self._sees(pattern):
            self.at = match.end()
        return match


def whole_value(text: str) -> Any:
    """The value of a text that is one string or constant and no more."""
    is_string = _STRING.fullmatch(text) and text[0] != "\\"
    return text.strip(text[0] + text[-1]) if is_string else _scalar(text)


def _scalar(word: str) -> Any:
    if number := _NUMBER.fullmatch(word):
        return (float if number[1] else int)(word.replace("_", ""))
    return _CONSTANTS.get(word, Opaque(word))


class Bare(str):
    """An unquoted word, in a notation where that is text. Its type proves nothing."""


def bare(key: str, word: str) -> Bare | Opaque:
    """In `target=ada` the word is meant as written, and in `target=reviewer_name` it is not."""
    is_variable = not re.fullmatch(r"[\w*|-]+", word) or "name" in word.lower() or key in word
    return Opaque(word) if is_variable else Bare(word)
