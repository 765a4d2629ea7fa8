"""The check `text-shutdown`."""

import re
from collections.abc import Iterator

from ....core.events import Intent
from ....rules.base import Severity
from ....skills.checks.base import Check
from ....skills.checks.claims import Claim, skill_mentions, team_pages
from ....skills.findings import SkillFinding
from ....skills.prose.sentences import LEAD, MEMBER
from ....skills.view import SkillView, ToolCall
from ..catalogue import LEAD_ADDRESS
from ..plugin_checks.names import bodies_in, declarations

_REQUESTS = "shutdown_re|shutdown request|requestshutdown|taskstop"
_LEAVE = r"(?:shut ?down|exit|terminate|quit|sign off|log off|stand down|end your session)"
_ASKS_TO_LEAVE = (
    rf"(?:^|[.,;:!—-] ?|\b(?:please|now|can|may|and|to) ){_LEAVE}(?: now| gracefully| please)?\W*"
    r"(?:$|[.,!—])"
    r"|\byou(?: are|'re) dismissed|^\W*shutdown\b|请(?:退出|关闭)|終了して|종료(?:해|하세요)"
)
_TELLS_TO_LEAVE = Claim(
    topic="shut|exit|terminat|quit|dismiss",
    about=(rf"{MEMBER}|everyone|\bteam\b",),
    says=(
        rf"\b(?:tell|ask|message|instruct)(?:ing)? (?:[\w-]+ ){{1,4}}to {_LEAVE}\b"
        r"|\bsend (?:[\w-]+ ){0,3}an? [\"']?(?:shutdown|exit|goodbye)[\"']? message"
        r"|\b(?:shut down|dismiss|terminate) (?:[\w-]+ ){1,3}(?:via|with|using|by) (?:an? )?"
        r"(?:send ?|plain )?messag"
    ),
    unless=rf"\buser\b|\b(?:tell|ask) the {LEAD}",
)


class TextShutdown(Check):
    """Teammates are told in plain text to leave, and nothing teaches `shutdown_request`.

    A teammate cannot end itself. It answers, goes idle and stays, so a Lead that waits for it to
    exit waits for ever.
    """

    name = "text-shutdown"
    severity = Severity.WARNING
    fix = 'send `message: {type: "shutdown_request"}`'

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        if skill_mentions(skill, _REQUESTS):
            return
        places = [call.place("message") for call in skill.calls(Intent.SEND) if _dismisses(call)]
        orders = [place for page in team_pages(skill) for place in _TELLS_TO_LEAVE.places(page)]
        if orders and not _is_taught_nearby(skill):
            places += orders
        for place in places:
            yield self.finding(place, "plain text does not end a teammate")


def _is_taught_nearby(skill: SkillView) -> bool:
    """If its plugin or project teaches the request, "ask them to shut down" is short for that."""
    bundle = declarations(skill)
    bodies = bodies_in(bundle, skill.repository) if bundle else ()
    return any(re.search(_REQUESTS, body.lower()) for body in bodies)


def _dismisses(call: ToolCall) -> bool:
    text = call.use.args.get("message", call.use.args.get("content"))
    if not isinstance(text, str) or call.use.subject == LEAD_ADDRESS:
        return False
    return bool(re.search(_ASKS_TO_LEAVE, text[-300:].lower()))
