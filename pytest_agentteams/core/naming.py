"""What free text says: the jobs and tasks that it refers to, and whether it asks something."""

import re
from collections.abc import Container
from functools import lru_cache

_WORD = re.compile(r"#?\w+(?:-\w+)*")
_NUMBERED = re.compile(r"\btask[ -]?#?(\d+)", re.IGNORECASE)
_CODE = re.compile(r"`[^`]*`")
_QUESTION_MARK = re.compile(r"\?(?!\w)|[\uff1f\u061f]")  # not the one in a URL


@lru_cache(maxsize=4096)
def role_of(member: str) -> str:
    """A member's name without its number: `dev-2` is a `dev`, and so is `dev_2`."""
    return re.sub(r"[-_]\d+$", "", member)


def job_named(subject: str, jobs: Container[str]) -> str | None:
    """The job that a task's subject stands for: all of it, or else its first part that is one."""
    if subject in jobs:
        return subject
    label, _, labelled = subject.partition(": ")
    parts = [label, *_WORD.findall(label), labelled, *_WORD.findall(labelled)]
    for part in parts:
        for spelling in (part, part.lower()):
            if spelling in jobs:
                return spelling
    return None


def tasks_named(text: str, ids: Container[str]) -> list[str]:
    """The ids that a text cites. One that is a bare number needs `#` or `task` before it."""
    return [word for word in _possible_ids(text) if word in ids]


@lru_cache(maxsize=256)  # the runs of a search say the same things
def _possible_ids(text: str) -> tuple[str, ...]:
    words = [word.lstrip("#") for word in _WORD.findall(text) if not word.isdigit()]
    return tuple(dict.fromkeys(words + _NUMBERED.findall(text)))


def ends_with_question(text: str) -> bool:
    """Whether the last paragraph asks something, outside any code."""
    last_paragraph = text.strip().rpartition("\n\n")[2]
    return bool(_QUESTION_MARK.search(_CODE.sub("", last_paragraph)))
