"""What the checks of prose share: the pages that they read, and tables of false claims."""

from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

from ...rules.base import Severity
from ..files.markdown import Page, per_page
from ..findings import Place, SkillFinding
from ..format import SkillFormat
from ..prose.sentences import Sentence, mentions, sentences, sentences_of
from ..view import Declared, SkillView, ToolCall
from .base import PageCheck

_OF_TEAMS = (
    "teammate|team-lead|team lead|agent team|sendmessage|send_message|teamcreate|team_task"
    "|spawn_agent|wait_agent|队友|团队|チーム|팀"
)


class Claim(NamedTuple):
    """A kind of sentence that is false on some host.

    It is given as parts that may stand in any order, so that it fits other wordings too. All but
    `topic` are patterns for `Sentence.text`.
    """

    topic: str  # keywords, with `|` between: the sentence holds one
    says: str  # the predicate, which the sentence must assert
    message: str = ""  # what is so instead
    fix: str = ""
    about: tuple[str, ...] = ()  # the sentence has each of these too
    unless: str = "(?!)"  # a sign that it is about something else, or knows better
    is_false_on: Callable[[SkillFormat], bool] = lambda host: True  # which versions

    def places(self, page: Page) -> Iterator[Place]:
        for sentence in sentences(page, self.topic):
            if all(map(sentence.has, self.about)) and not sentence.has(self.unless):
                place = sentence.asserts(self.says)
                if place:
                    yield place


class ClaimCheck(PageCheck):
    """A check that looks for each of a table of claims. A host's subclass gives the table."""

    severity = Severity.WARNING
    claims: ClassVar[tuple[Claim, ...]] = ()

    def judge(self, page: Page, host: SkillFormat, declared: Declared) -> Iterator[SkillFinding]:
        if not speaks_of_teams(page):
            return
        for claim in self.claims:
            if claim.is_false_on(host):
                for place in claim.places(page):
                    yield self.finding(place, claim.message, claim.fix, is_minor=True)


@per_page
def speaks_of_teams(page: Page) -> bool:
    """On any other page, a worker, a task or a timeout is some other thing."""
    return mentions(page, _OF_TEAMS)


def team_pages(skill: SkillView) -> list[Page]:
    return list(filter(speaks_of_teams, skill.pages))


def skill_mentions(skill: SkillView, topic: str) -> bool:
    return any(mentions(page, topic) for page in skill.pages)


def prompt_sentences(spawn: ToolCall) -> list[Sentence]:
    """Those of the prompt that a spawn spells out."""
    arguments = spawn.use.arguments
    assert arguments is not None
    prompt_start = arguments.offsets.get(spawn.tool.text, spawn.use.end)
    span = next((span for span in arguments.texts if span[0] > prompt_start), None)
    return sentences_of(spawn.page, spawn.use.block, *span) if span else []
