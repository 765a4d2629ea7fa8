# ruff: noqa: RUF001 (skills are written in many scripts)
"""What a negation governs, within one sentence.

A negative word rules out only what lies in its scope, and there are three kinds of scope:

- A negated verb ("never", "do not") governs the rest of its clause, and any series that ends in
  "or". A new clause ends that: "Do not poll; call X", "Use no tool except X".
- A word that takes an object ("avoid", "instead of", "no") governs that object alone. In "Avoid
  deadlocks with X" the object is "deadlocks", and in "Avoid waiting with X" it is all the rest.
- A word of omission or avoidance that is itself negated makes a demand: "Never skip X".
"""

import re

from ..files.markdown import blank
from .patterns import LazyPattern, words
from .wording import NEUTRAL

_NEGATED_VERB = words(
    r"never|(?:do|does|did|must|shall|should|may|can|could|will|would|need)[\s*_]*not"
    r"|(?:do|does|did|must|should|ca|could|wo|would|need|is|are|was|were|has|have)n['’]?t|not|nor"
    r"|no longer|no need|nobody|no one|(?:under|in|at|on) no \w+|refrain from|stop(?= \w+ing\b)"
    r"|(?:forbidden|prohibited|wrong|unnecessary|mistake|mistake is|is an error|tempting) (?:to"
    r"|from)"
    r"|resist the \w+ to|(?:abstain|desist) from|(?:no|little) (?:point|sense|reason)"
    r"|(?:quit|resist)(?= \w+ing\b)"
    r"|(?:pointless|useless|unwise|unsafe|bad idea|bad practice) to"
    r"|mistake is(?=\W*$)|nicht|nie(?:mals)?|kein\w*|jamais|pas|nunca|não|jamás|no (?:us|ll|inv)\w+"
    r"|non(?!-)|mai|niet|nooit|không|đừng|jangan|не|никогда|нельзя",
    "不要|不得|禁止|严禁|嚴禁|勿|(?<![分区识类级特个性])[别別](?=[用调調再把让去])|不[能可应應用再是该需必准许]"
    "|[绝从永决]不|无需|無需|无须|没有|沒有",
)
_TAKES_OBJECT = words(
    r"avoid(?:s|ing)?|instead of|rather than|in place of|unlike|none of"
    r"|(?:steer|stay|keep)s? (?:well )?(?:clear of|away from)|shy away from|beware of|shun|eschew"
    r"|hold off(?: on)?|get rid of|do away with|ditch|as opposed to|in lieu of|forgo"
    r"|forbidden|neither|(?:an)?statt|vermeide\w*|[ée]vit\w+|au lieu|en (?:lugar|vez) de"
    r"|em vez de|invece di|вместо",
    "避免|而非",
)
_NO = words(r"no|нет", "[不无無没沒](?=.{0,2}$)")
_OMITS = words(
    r"without|skip(?:ping)?|omit(?:ting)?|(?:ignore|disregard)(?= (?:th|all|any)\w+)|leave out"
    r"|forget about"
    r"|ohne|sans|sin|sem|без",
    "跳过|省略",
)
_FORGETS = words(
    r"forget|miss|ignore|neglect|hesitate|hurt|fail to|delay|wait to|afraid|go wrong", "忘|생략"
)
PROHIBITION = LazyPattern(f"{_NEGATED_VERB.pattern}|{_TAKES_OBJECT.pattern}", re.IGNORECASE)
OMISSION = LazyPattern(f"{_OMITS.pattern}|{_FORGETS.pattern}", re.IGNORECASE)
NEGATIVE = LazyPattern(
    rf"(?<!-)(?:(?P<verb>{_NEGATED_VERB.pattern})|{_TAKES_OBJECT.pattern}|{_NO.pattern}"
    rf"|{_OMITS.pattern})(?!-\w)",  # and not a part of a word, as in "no-op"
    re.IGNORECASE,
)
_IDIOM = words(
    r"not (?:only|just)|(?:or|why) not|no (?:matter|(?:more|less|fewer|later|sooner) than)"
)

_BRACKETED = LazyPattern(r"[(（][^()（）]*[)）]")
_INTERJECTION = LazyPattern(r"[\s*_]*(?:,[^,;]{1,40},|, ever\b|[—–][^—–;]{1,40}[—–])")
_NEW_CLAUSE = words(
    r"but|instead(?! of)|then|until|before|unless|except|other (?:\w+ )?than|apart from|besides"
    r"|beyond|outside(?=(?: (?:of|the|your|its|their))*\W*\w?$)"
    r"|always|just|so(?! much| many)|because|since|if|when|whenever|while|once|by \w+ing"
    r"|and (?:must|should|only)|sondern|außer|mais|sauf|sino|excepto",
    r"[;；:：—–→]|\s-+>?\s|[(（](?!e\.g|such as|like|`)"
    r"|而是|而要|改用|除非|말고(?= \w)|ずに(?=\w)",
)
_COMMA = LazyPattern(r"(?<!`)[,，](?!\s*(?:or|nor|like|such as)\b)|,(?=\s*and \w)")
_SERIES = LazyPattern(r"(?:(?!\s*(?:and|but|then)\b)[^,;:—–]{1,40},){0,6}?\s*n?or\b", re.IGNORECASE)
_SUBORDINATE = words(r"if|when|whenever|once|unless|who|whose|that|which|where|so|wenn|falls")
_MAIN_VERB = words(r"is|are|gets?|must|should|needs?|call|use|run|invoke|send|via")
_GERUND = LazyPattern(r"\W*(?:\w+ly )?\w+ing\b")
_NEXT_ORDER = words("and (?:call|use|run|invoke)")
_CANCELS = LazyPattern(r"(?i)(?:\b(?:do not|never|no reason)|\bdon['’]t)[\s*_]{1,5}$")
_AFTER_OBJECT = words(r"with|by|via|through|using|and|to|in|on|for|use|call", "[请就则]")

_BANNED = (
    r"forbidden|prohibited|banned|disallowed|discouraged|wrong|unnecessary|obsolete|deprecated"
    r"|an? (?:mistake|anti-?pattern|trap|no-go|bad idea|dead end|waste|thing of the past)"
    r"|to be avoided|best avoided|off[ -]limits|out of bounds|ruled out|pointless|useless"
    r"|unavailable"
    r"|(?:not|never|no longer) (?:allowed|permitted|needed|required|necessary|recommended)"
)
_BANNING_PREDICATE = words(
    rf"(?:is|are) (?:now |\w+ly )?(?:{_BANNED})|(?:is|are)n['’]t (?:allowed|needed|required)"
    r"|(?:must|should) (?:be avoided|(?:not|never) (?:happen|be (?:done|used|called)))",
    "是禁止的|是不允许的|ないで|てはいけ|てはなら|지 ?마",
)
_RETRACTION = LazyPattern(
    r"[\s*_`]{0,5}[-—–:;,(.][\s*_(-]{0,5}"
    r"(?:(?:never|do not|don['’]t)(?: ever)?(?: do (?:this|that|so|it))?"
    rf"|(?:(?:this|that)(?: step| rule)? is )?(?:{_BANNED})|(?:skip|ignore) this(?: step| rule)?)"
    r"(?: any ?more)?[\s*_]*(?:[.!)]|$)|^[\s*_`]*(?:nicht|nie|niemals)\b",
    re.IGNORECASE,
)


def governing(before: str, rest: str = "") -> re.Match[str] | None:
    """The negative word in `before` that governs the start of `rest`, in the same sentence."""
    for aside in (_BRACKETED, _IDIOM):
        before = blank(aside.compiled, before)
    for negative in reversed(list(NEGATIVE.finditer(before))):
        if _reaches(negative, rest):
            is_demand = _OMITS.fullmatch(negative[0]) and _is_demand(negative)
            return None if is_demand or _is_doubled(negative) else negative
    return None


def opening(text: str) -> re.Match[str] | None:
    """The negation that makes a prohibition of the text's first clause."""
    negative = PROHIBITION.search(text) or re.match(r"(?i)\W*(?:no\b|不)", text)
    if negative is None:
        return None
    subject = text[: negative.start()]
    is_first_clause = len(subject.split()) <= 3 and not re.search("[,，.;]", subject)
    return negative if is_first_clause and not _SUBORDINATE.search(subject) else None


def banning(after: str) -> str | None:
    """The words that rule out what stands before them: "… is forbidden", "… (never do this)"."""
    retraction = _RETRACTION.search(after)
    if retraction:
        between = after[: retraction.start()]
        if not (NEGATIVE.search(between) or re.search(r"[.!?](?:\s|$)|[。│|]", between)):
            return retraction[0]
    clause = re.split(r"[,，.。!?│|]|\b(?:that|which|who|whose|and|what|whether)\b", after)[0]
    predicate = _BANNING_PREDICATE.search(_NEW_CLAUSE.split(clause)[0])
    return predicate[0] if predicate else None


def is_retraction(after: str) -> bool:
    return bool(_RETRACTION.match(after))


def last_clause(text: str) -> str:
    """The text from the last place where a negation's scope would end, with any "if" there."""
    start = 0
    for found in (*_NEW_CLAUSE.finditer(text), *_COMMA.finditer(text)):
        start = max(start, found.start() if _SUBORDINATE.match(found[0]) else found.end())
    return text[start:]


def _reaches(negative: re.Match[str], rest: str) -> bool:
    between = negative.string[negative.end() :]
    if negative["verb"] and (interjection := _INTERJECTION.match(between)):
        is_answer = negative[0].lower() == "not" and _SUBORDINATE.search(_clause_before(negative))
        between = between if is_answer else between[interjection.end() :]  # "If not, …"
    ending = _NEW_CLAUSE.search(between + rest[:1])
    if (ending and ending.start() < len(between)) or _FORGETS.search(between):
        return False
    comma = _COMMA.search(between + rest[:10])
    if comma and comma.start() < len(between):
        is_series = negative["verb"] and _SERIES.match(between + rest, comma.end())
        if not is_series:
            return False
    if _SUBORDINATE.search(_clause_before(negative)):
        # "If it does not answer call X" needs no comma.
        own_verb = re.match(r"\W*\w*", between)
        assert own_verb is not None
        if comma or _MAIN_VERB.search(between, own_verb.end()):
            return not between[own_verb.end() :].strip()
    if negative["verb"]:
        return True
    if _GERUND.match(between):
        return not _NEXT_ORDER.search(between)
    # "Avoid calls to X" has no object but X.
    return not _AFTER_OBJECT.search(between) or not re.search(r"\w", NEUTRAL.sub("", between))


def _is_demand(omission: re.Match[str]) -> bool:
    """As in "never skip X", or in a warning such as "without X, …" and "if you skip X"."""
    clause = _clause_before(omission)
    is_warning = omission[0].lower() in ("without", "skipping") and not clause.strip(" *_")
    is_supposed = _SUBORDINATE.search(clause)
    return bool(is_warning or is_supposed or governing(omission.string[: omission.start()]))


def _is_doubled(negative: re.Match[str]) -> bool:
    """As in "do not avoid X" and "never stop calling X", but not in "never never"."""
    before = negative.string[max(0, negative.start() - 20) : negative.start()]
    return negative[0].lower() != "never" and bool(_CANCELS.search(before))


def _clause_before(negative: re.Match[str]) -> str:
    return re.split(r"[,，;；:：—–→]", negative.string[: negative.start()])[-1]
