"""The check `polling-loop`."""

import re
from collections.abc import Iterator

from ....rules.base import Severity
from ....skills.checks.base import PageCheck
from ....skills.checks.claims import Claim, speaks_of_teams
from ....skills.files.markdown import Page
from ....skills.findings import Place, SkillFinding
from ....skills.format import SkillFormat
from ....skills.prose.sentences import sentences
from ....skills.view import Declared

_LOOP_REACH = 600  # characters after a loop's first line that count as its body
_AWAITED = r"tasklist|taskget|task list|inbox|\bmessages?\b|\breports?\b|\brepl(?:y|ies)\b"
_LOOP = r"^[\W\d]{0,8}(?:while|until|loop|repeat|do \{|for \w+ in (?:range|\$\(seq|\{1))"
_PAUSE = r"\bsleep\b|\bwait\W{1,2}\d|settimeout"
_ORDERS = (
    Claim(
        topic="poll|轮询|ポーリング|폴링",
        about=(r"tasklist|taskget|task list|inbox|for (?:new )?(?:messages|reports|replies)",),
        says=r"(?<![\w-])poll(?:s|ing (?:tasklist|loop))?\b(?!-)|轮询|ポーリング|폴링",
        unless=r"\b(?:no|not|never|cannot|don't|without|instead|once)\b|不要|无需|없|\bci\b|\bprs?\b",
    ),
    Claim(
        topic="sleep|loop|keep c|repeatedly",
        about=(_AWAITED, r"\buntil\b|\bagain\b|\brepeat|\bretry|\bre-?check|\bbetween"),
        says=(
            r"\bsleep\b|\b(?:keep (?:call|check)ing|loop (?:on|over)|repeatedly (?:call|check)) "
            r"(?:\w+ )?(?:tasklist|inbox)|(?:tasklist|inbox)\S{0,2} in a loop"
        ),
        unless=r"\bci\b|\bprs?\b|\bgh\b|curl",
    ),
)


class PollingLoop(PageCheck):
    """A member is told to wait for the team by polling or sleeping in a loop.

    Mail arrives only between turns. For as long as the loop runs, the member gets no report,
    question or shutdown request, and a loop that waits for one never ends.
    """

    name = "polling-loop"
    severity = Severity.WARNING
    fix = "end the turn; a teammate's message starts the next"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        if not speaks_of_teams(page):
            return
        places = [place for order in _ORDERS for place in order.places(page)]
        for place in (*places, *_loops_in_code(page)):
            yield self.finding(place, "no mail arrives while this loop keeps the turn going")


def _loops_in_code(page: Page) -> Iterator[Place]:
    for header in sentences(page, "while|until|loop|repeat|do {|range|seq|{1.."):
        if header.block.kind != "code" or not header.has(_LOOP):
            continue
        body = header.block.text[header.start : header.start + _LOOP_REACH].lower()
        awaits_team = re.search(r"tasklist|taskget|inbox", body) or header.has(_AWAITED)
        if awaits_team and re.search(_PAUSE, body):
            place = header.asserts(_LOOP)
            if place:
                yield place
