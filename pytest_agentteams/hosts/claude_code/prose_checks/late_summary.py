"""The check `late-summary`."""

from collections.abc import Iterator

from ....rules.base import Severity
from ....skills.checks.base import PageCheck
from ....skills.checks.claims import Claim, speaks_of_teams
from ....skills.files.markdown import Page
from ....skills.findings import SkillFinding
from ....skills.format import SkillFormat
from ....skills.view import Declared
from ..releases import WITHHELD_MAIL

_MAX_GAP = 12  # lines from the wait to a summary that is a later step of the same procedure
_AWAITS_SHUTDOWN = Claim(
    topic="shut|exit|terminat",
    says=(
        r"\b(?:a?wait|after|once|when)\b(?: [\w-]+){0,6} (?:shutdown[ _](?:respon|approv|confirm"
        r"|ack|repl)"
        r"|(?:confirm|approve|acknowledge)\w* (?:the |its |their )?shutdown|(?:has|have|are|is) "
        r"(?:exited|shut down|terminated)"
        r"|to (?:exit|shut down|terminate))"
    ),
)
_SUMS_UP = Claim(
    topic="summar|report|result|finding",
    says=(
        r"\b(?:present|give|show|print|write|output|deliver|display|send|report) (?:[\w-]+ ){0,3}"
        r"(?:summary|final report|(?:results?|findings|report) to the user)"
        r"|\b(?:summari[sz]e|report)(?: \w+){0,3} (?:to|for) the user"
    ),
    unless=r"\bbefore\b|\bfirst\b|team-lead",
)


class LateSummary(PageCheck):
    """The Lead is to sum up for the user only after the teammates have confirmed their shutdown.

    If the last teammate leaves while the Lead is still in its turn, the host withholds the Lead's
    mail. The confirmation never wakes the Lead, and the user gets no summary.
    """

    name = "late-summary"
    severity = Severity.WARNING
    fix = "give the summary before the shutdown, or in the turn that asks for it"

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        if WITHHELD_MAIL not in host.features or not speaks_of_teams(page):
            return
        waits = {place.line for place in _AWAITS_SHUTDOWN.places(page)}
        for place in _SUMS_UP.places(page) if waits else ():
            if not waits.isdisjoint(range(place.line - _MAX_GAP, place.line + 1)):
                yield self.finding(
                    place, "the summary waits for replies that the host can withhold"
                )
