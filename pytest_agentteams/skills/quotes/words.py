"""Text as a row of words, with case, punctuation and Markdown taken out, and how rows compare."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from ..files.markdown import blank, in_force

MAX_GAP = 4  # words added at one place in a sentence
MAX_BETWEEN_SENTENCES = 60  # words added between two sentences of a quote
_MAX_STARTS = 500  # places from which a quote is tried with added words
_CONTEXT = 6  # unchanged words that a diff shows either side of a change

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff"  # a word a letter
_MARKS = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff\u3099\u309a"
_WORD = re.compile(
    rf"[{_UNSPACED}][\u3099\u309a]?|(?i:[a-z]+(?=n['\u2019]t\b)|n['\u2019]t\b)"
    rf"|(?:[^\W_{_UNSPACED}]|[{_MARKS}])+"
)
_MARKUP = re.compile(
    r"(?<=\])\([^\s()]*\)|</?(?:b|i|u|em|strong|code|kbd|br) ?/?>|&[a-z]{2,6};"
    r"|\\n"  # a line break in a quoted prompt
)
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLINGS = {"n't": "not", "n\u2019t": "not"} | {
    word: str(number) for number, word in enumerate(_NUMBERS, 2)
}

_Path = tuple[int, "_Path | None"]  # the places of the words that were found, last first
_Paths = dict[int, tuple[int, _Path]]  # by the latest place: the fewest added words, and that path


def split(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(blank(_MARKUP, text)))


def fold(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).casefold()
    return _SPELLINGS.get(word, word)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(fold(word[0]) for word in split(in_force(text)))


class WordIndex:
    """A long row of words, in which shorter rows are looked for. A result is a list of indexes."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._letters = "".join(words)
        self._offsets = [0, *accumulate(map(len, words))]
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            self._places[word].append(index)

    def verbatim(self, wanted: Sequence[str]) -> Iterator[list[int]]:
        """Letters are compared, so that "re-read" finds "reread"."""
        letters = "".join(wanted)
        start = self._letters.find(letters)
        while letters and start >= 0:
            end = start + len(letters)
            first, last = bisect_left(self._offsets, start), bisect_left(self._offsets, end)
            if (self._offsets[first], self._offsets[last]) == (start, end):
                yield list(range(first, last))
            start = self._letters.find(letters, start + 1)

    def with_additions(self, sentences: Sequence[Sequence[str]]) -> Iterator[list[int]]:
        """The words in order, with a few others among them, and more between two sentences."""
        wanted = [word for sentence in sentences for word in sentence]
        if not wanted or not all(word in self._places for word in wanted):
            return
        openings = set(accumulate(map(len, sentences)))
        allowed = min(len(wanted), MAX_GAP) + len(wanted) // 4
        for start in self._places[wanted[0]][:_MAX_STARTS]:
            paths: _Paths = {start: (0, (start, None))}
            for position, word in enumerate(wanted[1:], 1):
                paths = self._extend(paths, word, position in openings, allowed)
                if not paths:
                    break
            else:
                yield _unwind(min(paths.values(), key=lambda path: path[0])[1])

    def _extend(self, paths: _Paths, word: str, opens_sentence: bool, allowed: int) -> _Paths:
        places, reach = self._places[word], MAX_BETWEEN_SENTENCES if opens_sentence else MAX_GAP
        longer: _Paths = {}
        for last, (added, path) in paths.items():
            low, high = bisect_left(places, last + 1), bisect_left(places, last + reach + 2)
            for place in places[low:high]:
                total = added if opens_sentence else added + place - last - 1
                if total <= allowed and (place not in longer or total < longer[place][0]):
                    longer[place] = total, (place, path)
        return dict(sorted(longer.items(), key=lambda item: item[1][0])[:MAX_BETWEEN_SENTENCES])

    def nearest(self, wanted: Sequence[str]) -> range | None:
        """The stretch that is most like the words, if it shares about half of them."""
        # Only the windows that have the most of the words are compared with care.
        width = len(wanted) + MAX_GAP
        votes: Counter[int] = Counter()
        for word in dict.fromkeys(wanted):
            buckets = {place // width for place in self._places.get(word, ())}
            votes.update(buckets | {bucket - 1 for bucket in buckets if bucket})
        best, best_score = None, 0.45
        for bucket, _ in votes.most_common(12):
            start = bucket * width
            stretch = self._words[start : start + 2 * width]
            runs = SequenceMatcher(None, wanted, stretch).get_matching_blocks()[:-1]
            if not runs:
                continue
            longest = max(runs, key=lambda run: run.size)
            slack = MAX_GAP + len(wanted) // 2
            runs = [run for run in runs if abs(run.b - run.a - longest.b + longest.a) <= slack]
            first, last = runs[0], runs[-1]
            low = max(0, start + first.b - first.a)
            high = min(len(self._words), start + last.b + len(wanted) - last.a)
            score = 2 * sum(run.size for run in runs) / (len(wanted) + high - low)
            if score > best_score:
                best, best_score = range(low, high), score
        return best


def _unwind(path: _Path | None) -> list[int]:
    places = []
    while path:
        place, path = path
        places.append(place)
    return places[::-1]


def word_diff(old: str, new: str) -> str:
    """One line, as `git diff --word-diff` has it: `claim [-the-] {+any+} task`."""
    before, after = split(old), split(new)
    old_words, new_words = ([fold(word[0]) for word in side] for side in (before, after))
    parts = []
    for change, i1, i2, j1, j2 in SequenceMatcher(None, old_words, new_words).get_opcodes():
        if change == "equal" and j2 - j1 > 3 * _CONTEXT:
            parts += [_text(after[j1 : j1 + _CONTEXT]), "...", _text(after[j2 - _CONTEXT : j2])]
        elif change == "equal":
            parts.append(_text(after[j1:j2]))
        else:
            parts += [f"[-{_text(before[i1:i2])}-]"] if i1 < i2 else []
            parts += [f"{{+{_text(after[j1:j2])}+}}"] if j1 < j2 else []
    return " ".join(parts)


def _text(words: Sequence[re.Match[str]]) -> str:
    return " ".join(words[0].string[words[0].start() : words[-1].end()].split())
