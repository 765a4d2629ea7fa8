"""The check `false-belief`."""

from ..prose.sentences import LEAD, MEMBER
from .claims import Claim, ClaimCheck

# Both Claude Code and DSH contradict these.
NO_STOP_NOTICE = Claim(
    topic="notif|notice|told|signal|informed|silently",
    about=(MEMBER, r"\b(?:stop|finish|idle|done\b|complet|exit|end(?:s|ed)\b|fail|crash)"),
    says=(
        rf"(?:{LEAD}|\byou) (?:\w+ )?(?:(?:is|are|will|does|do) ?n[o']t|won't|never"
        r"|(?:is|are) never)"
        r" (?:\w+ ){0,2}(?:notified|told|informed|(?:get|receive) an? (?:\w+ )?(?:noti|signal))"
        r"|\b(?:there is|there's|gets?|receives?|sends?) no (?:[\w-]+ ){0,2}(?:notification|notice)"
        rf"|\bnothing (?:tells|notifies|informs) (?:you|the {LEAD})"
        rf"|(?:does|do|will) ?n[o']t (?:automatically )?notify (?:you|the {LEAD})"
    ),
    unless=r"\b(?:if|unless) (?:you|the lead|there)|hook|task(?:update|list)|board|unread|shell",
    message="the Lead does get a notice each time that a teammate stops",
    fix="have the Lead act on that notice",
)
STOP_RELEASES_TASKS = Claim(
    topic="taskstop|interrupt|crash|killed|dies",
    about=(r"\btasks?\b",),
    says=(
        r"\b(?:releases|frees|unassigns)\b|\b(?:is|are|be|gets?) (?:automatically )?"
        r"(?:released|freed|unassigned)|(?:returns?|go(?:es)? back|reverts?|resets) to (?:the )?"
        r"(?:pending|pool|board)"
    ),
    unless=(
        rf"\b(?:must|should|manually|then)\b|{LEAD} (?:\w+ )?(?:releases|frees|unassigns|resets)"
    ),
    message="a teammate that is stopped, or that fails, keeps its tasks",
    fix="have the Lead reassign them",
)


class FalseBelief(ClaimCheck):
    """The skill states something of the host that is not so.

    A model that believes that blockers are enforced, or that a write scope locks files, leaves out
    the step that would make it true. Each host has a table of such claims.
    """

    name = "false-belief"
    fix = "say what the host does, and add the step that the claim stood in for"
