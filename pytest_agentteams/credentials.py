"""Finds what looks like a credential in a text.

There are three signs, since no one of them finds every key:

- its form, such as a vendor's prefix or a PEM block;
- its place, such as after `password=` or before the `@` of a URL;
- its randomness: a long run of letters and digits that does not read as words.

Ids that logs are full of (UUIDs, the 17 hex digits of an agent) are let through, unless their place
gives them away. A plain word in mid-sentence, as in "log in with hunter first", is not found.
Every pattern takes linear time, because the text is not ours.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

Span = tuple[int, int]

_VENDORS = (
    r"[spr]k[-_]|gh[pousr]_|github_pat_|gl[a-z]{2,4}-|xox[a-z]-|xapp-|hf_|npm_|pypi-|gsk_|xai-|r8_"
    r"|do[opr]_v1_|shp[a-z]{2}_|sq0[a-z]{3}-|dckr_pat_|lin_api_|ntn_|sbp_|tok_|whsec_|key-|pplx-"
    r"|SG\.|hv[sbr]\.|ya29\.|dp\.[a-z]{2}\.|AGE-SECRET-KEY-|GOCSPX-"
)
_UUID_FORM = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"

# Labels, from the most telling to the least. Each takes in those before it.
_PASSWORD = (
    r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])pwd?|(?<=_)pass(?![a-z])"
    r"|(?<![a-z])(?-i:PASS)(?==)|(?-i:(?<=[a-z])(?:Pass|Pwd?))|密码|パスワード|비밀번호)"
)
_SECRET = (
    rf"(?:{_PASSWORD}|secret|token|credentials?|cookie|[_-](?:key|auth)|(?-i:(?<=[a-z])Key)"
    r"|(?:api|access|account|private|secret|licen[cs]e) ?key)"
)
_MAYBE_SECRET = rf"(?:{_SECRET}|(?<![a-z])(?:auth|authorization|key|sig|pat)|signature|session_?id)"

_GAP = r"[ \t]{0,40}+"
_LABEL_END = rf"""[\\"'`*\]]{{0,4}}+{_GAP}"""  # what closes a label in JSON, code or Markdown
_COLON = rf"{_LABEL_END}[:\uff1a]\*{{0,2}}{_GAP}"
_QUOTED = r"""\\?"[^"\n]+"?|'[^'\n]+'?|`[^`\s][^`\n]*`"""
_VALUE = rf"""(?P<secret>{_QUOTED}|[^\s"'&;,]+)"""
# A value that has a digit or a sign among its letters, and so is no word of a sentence.
_ODD_VALUE = r"""["'`]?(?P<secret>(?=[^\s"']{0,64}[\d!@#$%^+])[^\s"'`]{6,})"""
# A value after which its sentence does not go on.
_LAST_VALUE = r"""["'`]?(?P<secret>[^\s"'`,;)}]{4,200}+)(?![ \t]{1,40}[\w$])"""

_FORMS = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?s:.*?)(?:-----END [A-Z ]{0,40}-----|\Z)",
    # The look-ahead spares names such as `sk-learn-notes` and `hf_hub_download`.
    rf"(?<![A-Za-z0-9])(?:{_VENDORS})(?=[\w-]{{0,24}}(?:\d\w{{3}}|[A-Z]{{2}}|[a-z]{{14}}))"
    r"[\w-]{8,}(?:\.[\w-]{8,})*",
    r"(?:AKIA|ASIA)[A-Z0-9]{8,}|AIza[\w-]{8,}|eyJ[\w-]{8,}(?:\.[\w-]+)*",
    r"(?<!\d)\d{8,10}:AA[\w-]{8,}",  # a Telegram bot
    r"\$(?:2[aby]|argon2id?|[156y])\$\S{8,}",  # a hashed password
)
_PLACES = (
    r"://?[^\s/:@]{0,100}:(?P<secret>[^\s/]{1,200})@",  # a path keeps only one of the slashes
    r"://?[^\s/:@]{0,100}:(?!\d+/)(?P<secret>\S{1,200})@",  # a password with a slash in it
    r"://(?P<secret>[^\s/:@]{12,200})@",
    r"(?:hooks\.slack\.com/\w{1,20}|/api/webhooks)/(?P<secret>[\w/-]+)",
    r"\b(?:bearer|basic) +(?P<secret>(?=\S{0,64}(?:[\d=]|(?-i:[a-z][A-Z])))[\w.~+/=-]{8,})",
    r"authorization: {0,3}\w{1,20} +(?P<secret>[\w.~+/=-]{8,})",
    rf"-pass(?:in|out)? pass:{_VALUE}",
    rf"\becho {_VALUE} ?\| ?(?:sudo -S|[^\n|;&]{{0,100}}--password-stdin)",
    r"(?<!\S)(?:-u|--user)[ =]?[^\s:]{1,100}:(?P<secret>\S+)",
    rf"\b(?:mysql\w{{0,9}}|sshpass|login|redis-cli)\b[^\n|;&]{{0,100}}? -[pa] ?{_VALUE}",
)
# These are slow to compile and to run, so they wait for a text that has a label.
_AFTER_A_LABEL = (
    rf"{_MAYBE_SECRET}(?:[_-]\w{{1,60}})?(?:: ?str)?{_LABEL_END}(?::=|=>?){_GAP}{_VALUE}",
    rf"<[\w-]{{0,30}}{_MAYBE_SECRET}>(?P<secret>[^<\n]{{1,200}})</",
    rf"""{_MAYBE_SECRET}\\?["']{_GAP}:{_GAP}{_VALUE}""",
    rf"(?:{_SECRET}|(?:{_PASSWORD}|secret)(?:_\w{{1,60}}| for \S{{1,60}}?)){_COLON}{_VALUE}",
    rf"(?:{_MAYBE_SECRET}|\bpass){_COLON}{_LAST_VALUE}",
    rf"{_SECRET} is:? (?P<secret>{_QUOTED})",
    rf"(?:{_PASSWORD} is:?|(?-i:_(?:PASSWORD|SECRET|TOKEN|KEY))) {_LAST_VALUE}",
    rf"\| ?[*`]{{0,2}}{_PASSWORD}{_LABEL_END}\|{_GAP}(?P<secret>[^\s|]{{1,200}}){_GAP}\|",
    rf"{_MAYBE_SECRET}(?![a-z])[^\n/]{{1,40}}?(?P<secret>{_UUID_FORM})",
    rf"--[\w-]{{0,30}}{_MAYBE_SECRET} +(?!-){_VALUE}",
    rf"{_MAYBE_SECRET}(?:{_COLON}|(?: is| to)?[ :] {{0,3}}){_ODD_VALUE}",
)
_LABEL = re.compile(rf"{_MAYBE_SECRET}|\bpass", re.IGNORECASE)
_PATTERNS = [
    *(re.compile(f"(?P<secret>{form})") for form in _FORMS),
    *(re.compile(place, re.IGNORECASE) for place in _PLACES),
]

_UUID = re.compile(_UUID_FORM, re.IGNORECASE)
_UNBROKEN = re.compile(r"[A-Za-z0-9]{16,}")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{20,}={0,2}")
_PART = re.compile(r"[^/]+")
_HEX = re.compile(r"[0-9a-f]+", re.IGNORECASE)
_WORD = re.compile(r"[A-Z][a-z]{2,}|[a-z]{3,}")
_UNSPEAKABLE = re.compile(r"[^aeiouy]{5}|^[^aeiouy]*$|q[^ul]|[jvz][^aeiouyz]", re.IGNORECASE)
_CHANGE = re.compile(r"[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])")


def credentials_in(text: str) -> list[Span]:
    """Where they are, in order and without overlaps."""
    patterns = _PATTERNS + _labelled_patterns() if _LABEL.search(text) else _PATTERNS
    spans = [match.span("secret") for pattern in patterns for match in pattern.finditer(text)]
    spans += _random_runs(_UUID.sub(lambda match: " " * len(match[0]), text))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    return merged


def masked(text: str, mask_of: Callable[[str], str] = lambda credential: "[masked]") -> str:
    """The text with a mask in place of each credential."""
    pieces, done = [], 0
    for start, end in credentials_in(text):
        pieces += [text[done:start], mask_of(text[start:end])]
        done = end
    return "".join(pieces) + text[done:]


@cache
def _labelled_patterns() -> list[re.Pattern[str]]:
    return [re.compile(place, re.IGNORECASE) for place in _AFTER_A_LABEL]


def _random_runs(text: str) -> Iterator[Span]:
    for run in _UNBROKEN.finditer(text):
        if _is_random(run[0]):
            yield run.span()
    # Base64 has slashes, as a path has. Folders with plain names at either end are no part of it.
    for run in _BASE64.finditer(text):
        parts = [part for part in _PART.finditer(text, *run.span()) if not _is_plain(part[0])]
        if parts:
            start, end = parts[0].start(), parts[-1].end()
            if end - start >= 20 and _is_base64(text[start:end]):
                yield start, end


def _is_random(run: str) -> bool:
    if _HEX.fullmatch(run):
        return len(run) >= 20
    changes = len(_CHANGE.findall(run))
    if run.islower() or run.isupper():
        return changes >= 4 or len(run) >= (20 if changes else 28)
    return changes >= 0.3 * len(run) or (changes > 0 and _share_of_words(run) < 0.5)


def _is_base64(run: str) -> bool:
    has_both_cases = sum(map(str.isupper, run)) >= 4 and sum(map(str.islower, run)) >= 4
    return has_both_cases and len(_CHANGE.findall(run)) >= 4 and _share_of_words(run) < 0.5


def _is_plain(name: str) -> bool:
    return name.islower() or _share_of_words(name) >= 0.7


def _share_of_words(run: str) -> float:
    words = [word for word in _WORD.findall(run) if not _UNSPEAKABLE.search(word)]
    return sum(map(len, words)) / len(run)
