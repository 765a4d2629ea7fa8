"""The check `removed-feature`."""

from ....skills.checks.claims import Claim, ClaimCheck
from ....skills.format import SkillFormat
from ....skills.prose.sentences import LEAD, MEMBER
from ..catalogue import SPAWNS
from ..releases import BROADCAST, DELEGATE_MODE

_KNOWS_BETTER = r"ignor|no effect|legacy|implicit|\bomit"
_MODES = r"(?:plan|acceptedits|bypasspermissions|dontask|delegate|auto)"


def _spawn_takes(host: SkillFormat, argument: str) -> bool:
    return any(argument in tool.params for name, tool in host.team_tools.items() if name in SPAWNS)


class RemovedFeature(ClaimCheck):
    """The text relies on a feature that this version of Claude Code has dropped, or ignores.

    These are delegate mode, broadcasts, and a spawn's `mode` and `team_name`. Nothing is refused,
    so the model goes on as if the feature had worked.
    """

    name = "removed-feature"
    fix = "do without it, or check against the version that you run"
    claims = (
        Claim(
            topic="delegate|delegation mode",
            about=(
                rf"delegate|shift\W{{1,3}}tab|{LEAD} (?:cannot|can't|can only|is restricted)",
                r"shift|\b(?:lead(?:er)?|use|enable|enter|switch|turn|toggle|run|in|restricts?)\b(?!-)"
                r"|[^ -~]|^delegate mode",
            ),
            says=r"\bdelegat(?:e|ion)[ -]mode\b|delegate ?(?:模式|モード|모드)",
            message="this version has no delegate mode",
            fix="tell the Lead not to edit, or deny it the tools in a hook",
            is_false_on=lambda host: DELEGATE_MODE not in host.features,
        ),
        Claim(
            topic="broadcast",
            says=(
                r"\b(?:use|send|sends|sending|via|with|reserve|prefer|to|or|then|and|can|lead"
                r"|each) (?:an? |one )?broadcasts?\b"
                r"|(?:^|│ |[:,] )[\W\d]{0,6}broadcast(?:ing)?\b(?! (?:-|is|was))"
                r"|type\W{1,3}broadcast"
            ),
            unless=(
                r"\b(?:no|not|never|cannot|can't|avoid)\b|individually|fall ?back"
                r"|\bone (?:sendmessage|message) (?:per|to each)"
                r"|websocket|channel|udp|numpy|tensor|transaction|\.sh\b|sendmessage ?\("
                r"|^\W*\"type\""
            ),
            message="this version has no broadcast",
            fix="call `SendMessage` once for each teammate",
            is_false_on=lambda host: BROADCAST not in host.features,
        ),
        Claim(
            topic="mode",
            about=(rf"{MEMBER}|spawn|task tool|plan_mode_required",),
            says=(
                rf"(?<![\w-])(?<!permission )mode(?: ?[:=] ?| (?:\w+ )?to )[\"']?{_MODES}\b"
                r"|\bmode (?:parameter|argument)"
            ),
            unless=rf"{_KNOWS_BETTER}|(?:agent|task) ?\(|--mode|state_",
            message="a spawn's `mode` is ignored: a teammate has the Lead's permission mode",
            fix="set the Lead's mode before it spawns",
            is_false_on=lambda host: not _spawn_takes(host, "mode"),
        ),
        Claim(
            topic="team_name",
            about=(
                r"\b(?:must|required?|always|without|needs?|makes?|joins?|pass|provide|include|specify|set|same)\b"
                r"|\bwith (?:the |a )?team_name|team_name (?:\+|and) name"
                r"|name (?:\+|and) team_name",
            ),
            says=r"(?:\bwithout (?:an? |the )?)?(?<![\w{<\[$./-])team_name\b(?![}>]|\"? ?[:=])",
            unless=rf"{_KNOWS_BETTER}|hook|state_|payload|stdin|teamcreate(?!.*\b(?:task|agent)\b)",
            message="`team_name` is ignored: it is `name` that makes a teammate",
            fix="give each spawn a `name`; there is one team, and it is implicit",
            is_false_on=lambda host: not _spawn_takes(host, "team_name"),
        ),
    )
