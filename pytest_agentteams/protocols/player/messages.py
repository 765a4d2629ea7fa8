"""What members write to each other: lines that hold a word and a task, such as `DONE parser`.

An author's words are in capitals, so they never clash with these.
"""

from collections.abc import Iterator

DO = "Do"  # an order for a task that is on no board
CLAIM = "Claim"  # an order for one that is
TAKE = "Take"  # comes before an order for a task that was meant for another role
ALSO_CHANGED = "Changed"  # in a report: the writer strayed from this task's files
ORDERS = (DO, CLAIM)


def line(word: str, task: str | None) -> str:
    return f"{word} {task}" if task else word


def read(text: str) -> Iterator[tuple[str, str]]:
    """The first word of each line, and the rest of it."""
    for row in text.split("\n"):
        word, _, rest = row.strip().partition(" ")
        yield word.rstrip(":"), rest.strip()
