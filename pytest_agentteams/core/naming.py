"""What free text says: the jobs and tasks that it refers to, and whether it asks something."""

import re
from collections.abc import Container

_WORD = re.compile(r"#?\w+(?:-\w+)*")
_NUMBERED = re.compile(r"\btask[ -]?#?(\d+)", re.IGNORECASE)
_QUESTION_MARK = re.compile(r"\?(?!\w)|[\uff1f\u061f]")  # not the one in a URL


def job_named(subject: str, jobs: Container[str]) -> str | None:
    """The job that a task's subject stands for: all of it, what follows a label, or a word."""
    if subject in jobs:
        return subject
    if (labelled := subject.partition(": ")[2]) in jobs:
        return labelled
    words = _WORD.findall(subject)
    return next((form for word in words for form in (word, word.lower()) if form in jobs), None)


def tasks_named(text: str, ids: Container[str]) -> list[str]:
    """The ids that a text cites. One that is a bare number needs `#` or `task` before it."""
    words = [word.lstrip("#") for word in _WORD.findall(text) if not word.isdigit()]
    return [word for word in dict.fromkeys(words + _NUMBERED.findall(text)) if word in ids]


def ends_with_question(text: str) -> bool:
    return bool(_QUESTION_MARK.search(text.strip().rpartition("\n\n")[2]))
