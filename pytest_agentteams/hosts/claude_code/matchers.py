"""Which tools or members a hook's matcher selects."""

import re
import warnings

_OLD_NAMES = {"Agent": "Task"}  # which a matcher may still use
_LONGEST = 1000  # characters of a pattern


def listed_names(matcher: str) -> list[str] | None:
    """The whole names in a matcher such as `A|B`. None if it is a regular expression."""
    is_plain = re.fullmatch(r"[\w\s|,:-]+", matcher)
    return re.findall(r"[\w:-]+", matcher) if is_plain else None


def is_broken(matcher: str) -> bool:
    return matcher not in ("", "*") and _compiled(matcher) is None


def matches(matcher: str, name: str) -> bool:
    """A pattern is not anchored, and a broken one matches nothing."""
    if matcher in ("", "*"):
        return True
    spellings = (name, _OLD_NAMES.get(name, name))
    if (names := listed_names(matcher)) is not None:
        return any(spelling in names for spelling in spellings)
    pattern = _compiled(matcher)
    return pattern is not None and any(map(pattern.search, spellings))


def _compiled(matcher: str) -> re.Pattern[str] | None:
    source = re.sub(r"\(\?<(?=\w)", "(?P<", matcher[:_LONGEST])  # JavaScript's named groups
    with warnings.catch_warnings(action="ignore"):
        try:
            return re.compile(source)
        except (re.error, RecursionError, OverflowError):
            return None
