"""Keeps users' text from acting on a terminal."""

import re

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object, width: int | None = None) -> str:
    """One line, with control characters spelt out, cut to `width`."""
    line = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))
    return line if width is None or len(line) <= width else f"{line[: width - 3]}..."


def duration(milliseconds: int) -> str:
    """Such as `45s`, `4m 10s` or `1h 18m`."""
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours}h {minutes:02}m"
    return f"{minutes}m {seconds:02}s" if minutes else f"{seconds}s"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
