"""The cases of `false-belief` on DSH."""

from ....skills.checks.claims import Claim
from ....skills.checks.false_belief import NO_STOP_NOTICE, STOP_RELEASES_TASKS, FalseBelief
from ....skills.prose.sentences import LEAD, MEMBER


class DshBeliefs(FalseBelief):
    """What skills say of DSH, and its recordings contradict."""

    claims = (
        Claim(
            topic="scope",
            about=(r"write[ _]?scope|\bscopes?\b.*\b(?:writ|edit|file)|\b(?:writ|edit).*\bscope",),
            says=(
                r"(?:scopes?|host|runtime|board|dsh) (?:\w+ ){0,2}(?:enforce[sd]?|locks?"
                r"|prevents?|refuses?|rejects?|blocks)\b"
                r"|\b(?:is|are|be|gets?) (?:refused|rejected|blocked|denied)\b"
            ),
            unless=(
                r"advisory|absolute|empty|invalid|\.\.|review|\blead\b|\b(?:not|never) "
                r"(?:enforce|lock|prevent|a lock)"
            ),
            message="a write scope only warns of an overlap, and no write is held to it",
            fix="tell each teammate to keep to its scope, and have the Lead check",
        ),
        Claim(
            topic="complet",
            about=(r"owner",),
            says=(
                r"\bcomplet\w+ (?:\w+ ){0,3}(?:releases|clears|frees|drops|gives up)\b"
                r"|ownership is (?:released|cleared)"
            ),
            unless=r"reopen",
            message="a completed task keeps its owner, and cannot be released",
            fix="leave completed tasks as they are",
        ),
        Claim(
            topic="assign",
            says=(
                r"\b(?:re)?assign\w* (?:\w+ ){0,4}(?:notifies|wakes|tells|starts|alerts)\b"
                r"|\b(?:assignee|new owner) (?:is|gets|will be) (?:automatically )?(?:notified"
                r"|woken|told)"
            ),
            unless=rf"send_message|messag|{LEAD} (?:\w+ ){{0,4}}assigns",
            message="`reassign` neither tells nor wakes the new owner",
            fix="follow it with `send_message`",
        ),
        Claim(
            topic="reopen",
            says=(
                r"\b(?:keeps?|retains?|preserves?) (?:its|the) (?:\w+ )?owner"
                r"|\b(?:stays|remains) (?:with|owned)"
            ),
            message="a reopened task has no owner",
            fix="have the teammate claim it again, or reassign it",
        ),
        Claim(
            topic="only",
            says=rf"\bonly the {LEAD} (?:can|is able to) (?:create|add) (?:\w+ )?tasks",
            message="any member can create a task",
            fix='if only the Lead should, write "may"',
        ),
        Claim(
            topic="model",
            about=(rf"{MEMBER}", r"spawn|default|\bgive|\bassign"),
            says=r"\b(?:cheaper|smaller|faster|flash|different|stronger|lighter)[ -]model",
            message="every teammate has the Lead's model",
            fix="leave out the choice of model",
        ),
        Claim(
            topic="send_message",
            says=(
                r"send_message (?:\w+ )?(?:does not|doesn't|never|won't|will not|cannot) "
                r"(?:wake|start)"
            ),
            message="`send_message` does start an inactive member on this version",
            fix="use it to wake a teammate",
            is_false_on=lambda host: "followup_task" not in host.team_tools,
        ),
        NO_STOP_NOTICE,
        STOP_RELEASES_TASKS,
    )
