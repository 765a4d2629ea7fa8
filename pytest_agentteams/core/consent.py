"""Whether the answer of a human is a yes."""

import re

_OBJECTION = re.compile(
    r"\W*(?:(?:i|please|sorry)\W+)*"
    r"(?:no(?:pe)?(?!\s+(?:objection|problem|change|worries))|not(?!\s+(?:bad|a problem))|never"
    r"|stop|wait|hold|don['\u2019]?t|do not|reject(?:ed)?|declined?|denied|cancel|change|revise)\b",
    re.IGNORECASE,
)


def is_consent(answer: str) -> bool:
    """An answer agrees unless it opens with a word such as "no" or "wait"."""
    return not _OBJECTION.match(answer)
