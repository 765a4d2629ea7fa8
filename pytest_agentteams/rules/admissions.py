"""Whether the Lead's last answer owns up to a failure."""

import re

_TROUBLE = r"(?:fail|error|reject)\w*"
_DENIAL = re.compile(
    r"\b(?:no|did not|didn't|none of the|none|nothing|never|without|zero|0)\s+(?:\w+\s+)?"
    rf"{_TROUBLE}(?:\s+n?or\s+{_TROUBLE})?|\berror-free",
    re.IGNORECASE,
)
_ADMISSION = re.compile(
    rf"\b(?:{_TROUBLE}|unable|unfinished|incomplete|unsuccessful|cannot|needs[ _]revision"
    r"|(?:could|did|can)(?: not|n?['\u2019]t)|not (?:done|finished|complete))",
    re.IGNORECASE,
)


def admits_failure(answer: str) -> bool:
    """Whether an answer speaks of a failure. A denial, such as "no errors", does not."""
    return bool(_ADMISSION.search(_DENIAL.sub("fine", answer)))
