"""The check `missing-wake`."""

import re
from collections.abc import Iterator

from ...core.events import Intent
from ...rules.base import Severity
from ..findings import Place, SkillFinding
from ..prose.sentences import MEMBER
from ..view import SkillView, ToolCall
from .base import Check
from .claims import Claim, prompt_sentences, team_pages

_UNAIDED = (
    r"(?:automatically|by (?:itself|themselves)|on (?:its|their) own|unprompted"
    r"|without (?:being told|a message|prompting|(?:\w+ )?intervention))"
)
_STARTS = (
    r"\b(?:start|begin|resume|wake|proceed|advance|progress|continue|kick|pick|claim|trigger|run)"
    r"(?:s|e?d)?\b"
)
_BLOCKER = (
    r"block|depend|prerequisite|predecessor|upstream|pipeline|\bidle\b|(?:previous|next) "
    r"(?:stage|task)"
)
_OTHER_AGENCY = (
    r"\bhook|teammateidle|\bci\b|script|sendmessage|send_message|\b(?:on|by|a|the) messag"
)
_IS_TOLD = r"messag|signal|notif|\bci\b|\bpr\b|install|\blead"
_AFTER = (
    r"\b(?:after|once|wait (?:for|until)) (?:the )?(?:{}) (?:and [\w#-]+ )?"
    r"(?:to |is |are |has |have )?(?:complete|finish|done)"
)

_STARTS_UNAIDED = Claim(
    topic=(
        "auto|itself|themselves|its own|their own|unprompted|being told|without a m|prompting"
        "|intervention|自动|自動|자동"
    ),
    about=(
        rf"{_BLOCKER}|as soon as|依赖|依存|의존",
        rf"{MEMBER}|\btasks?\b|stage|pipeline|任务|タスク|작업",
    ),
    says=(
        rf"{_STARTS}(?: [\w#]+){{0,4}} {_UNAIDED}|{_UNAIDED} {_STARTS}"
        r"|\bauto-?(?:start|resume|wake|advance|progress|claim|trigger)"
        r"|自[动動]的?に?(?:开始|启动|唤醒|认领|開始|起動)|자동(?:으로)? ?(?:시작|진행)"
    ),
    unless=rf"{_OTHER_AGENCY}(?!e\W*$)|after (?:finish|complet)ing|(?:un)?blocked automatically",
    message="an idle teammate does not start when its blocker completes; only a message wakes it",
)
_WAKES_ON_BOARD = Claim(
    topic="block|dependenc|prerequisite",
    says=(
        r"\b(?:idle|waiting|blocked|dependent) [\w-]+ (?:will |then |is |are |be |gets? )*"
        r"(?:wakes?|woken|notified)\b|\b(?:idle|waiting) [\w-]+ (?:will|then) (?:start|begin|pick)"
        r"|\b(?:completing|unblocking) (?:[\w#]+ ){1,3}(?:wakes|notifies|starts)\b"
    ),
    unless=rf"{_OTHER_AGENCY}|\blead",
    message=_STARTS_UNAIDED.message,
)
_CLAIMS_WHILE_IDLE = Claim(
    topic="idle",
    says=rf"\bidle {MEMBER} (?:will|then|automatically) (?:auto-|self-)?(?:claim|pick|take)",
    unless=_OTHER_AGENCY,
    message="an idle teammate claims nothing until a message wakes it",
)
_WAITS_FOR_BLOCKER = Claim(
    topic="wait|idle until",
    says=(
        r"(?:^|[\"':,.-] ?|\b(?:and|then|must|should|will|to) )(?:wait|(?:stay|go|remain) idle) "
        r"(?:for|until|till) (?:[\w#{}<>'-]+ ){0,6}(?:unblock|blockers?\b|blockedby"
        r"|dependenc(?:y|ies))"
        r"|\bblocked\b[^.;]{0,30}, (?:just )?wait\b"
    ),
    unless=_IS_TOLD,
    message="a teammate is to wait for its blocker, and no message ends that wait",
)
# Any order to message whoever comes next, or to spawn it only then, ends such a wait.
_HANDS_ON = Claim(
    topic="unblock|depend|downstream|next|waiting|ready",
    about=(
        r"unblock|\bdependents?\b|downstream|\bnext (?:\w+ )?(?:teammate|worker|agent|owner"
        r"|stage)|is ready|now ready",
    ),
    says=(
        r"\b(?:message|notify|tell|wake|ping|nudge|sendmessage|send_message|spawn)s?\b(?! "
        r"(?:to )?(?:the )?(?:team.)?lead)"
    ),
    unless=r"\bwait (?:for|until)",
)


class MissingWake(Check):
    """A teammate is expected to start when its blocker completes, and nobody tells it.

    On DSH and Claude Code a change on the board wakes nobody. A teammate that ends its turn to wait
    for a blocker stays idle until it gets a message, so the team stalls.
    """

    name = "missing-wake"
    severity = Severity.WARNING
    fix = "have whoever completes the blocker, or the Lead, message the teammate that waits"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        if not skill.format.behaviour.wakes_only_on_mail:
            return
        pages = team_pages(skill)
        for page in pages:
            for claim in (_STARTS_UNAIDED, _WAKES_ON_BOARD, _CLAIMS_WHILE_IDLE):
                for place in claim.places(page):
                    yield self.finding(place, claim.message)
        waits = [place for page in pages for place in _WAITS_FOR_BLOCKER.places(page)]
        waits += [place for spawn in skill.calls(Intent.SPAWN) for place in _waits_in(spawn)]
        if waits and not any(any(_HANDS_ON.places(page)) for page in pages):
            for place in waits:
                yield self.finding(place, _WAITS_FOR_BLOCKER.message)


def _waits_in(spawn: ToolCall) -> Iterator[Place]:
    """Where a teammate's prompt has it start only when another, or another's task, is done."""
    peers = sorted(spawn.skill.spawned - {spawn.use.subject})
    awaited = "|".join([*(re.escape(peer.lower()) for peer in peers), r"tasks? #?\d+"])
    for sentence in prompt_sentences(spawn):
        if not sentence.has(_IS_TOLD) and (place := sentence.asserts(_AFTER.format(awaited))):
            yield place
