"""The check `barred-tool`."""

from collections.abc import Iterator, Set

from ...rules.base import Severity
from ..files.markdown import Page
from ..findings import Place, SkillFinding
from ..prompts import is_in_spawn
from ..prose.calls import NAME
from ..prose.sentences import MEMBER, Sentence, sentences
from ..view import SkillView
from .base import Check
from .claims import team_pages

_TOPIC = "only|limited to|restricted to|confined to|allowed|permitted|nothing but|no tool"
_RESTRICTS = (
    r"\b(?:use|call)s? (?:only|nothing but|no tools? (?:but|except|other than))\b"
    r"|\bonly (?:ever )?(?:use|call)s?\b|\b(?:limited|restricted|confined) to\b"
    r"|\bonly (?:\w+ )?tools\b|\b(?:allowed|permitted) tools(?: are|:)"
    r"|\btools (?:allowed|permitted):"
)
# A limit for some of the time, or for somebody else, is no contradiction.
_IS_PARTIAL = (
    rf"\b(?:for|when|while|during|until|if|phase|step|mode|e\.g|etc)\b|{MEMBER}|\bto [a-z]+ "
)
_ORDERS = r"\b(?:call|use|run|invoke|with|via|using|through)(?: the)? {}\b"


class BarredTool(Check):
    """One passage limits its reader to a list of tools, and a later one orders another tool.

    The model has to break one of the two, and which it breaks varies from run to run.
    """

    name = "barred-tool"
    severity = Severity.WARNING
    fix = "add the tool to the list, or give the step to another member"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        catalogue = skill.format.catalogue
        for page in team_pages(skill):
            if page.words.isdisjoint((*skill.format.team_tools, *catalogue.aliases)):
                continue
            for sentence in sentences(page, _TOPIC):
                if sentence.block.kind != "paragraph" or not sentence.has(_RESTRICTS):
                    continue
                allowed = _listed_tools(sentence, skill)
                is_limit = len(allowed) > 1 and allowed & skill.format.team_tools.keys()
                if is_limit and not sentence.has(_IS_PARTIAL) and sentence.asserts(_RESTRICTS):
                    yield from self._outside(allowed, sentence, skill)
                    break  # a second list is another role's

    def _outside(
        self, allowed: Set[str], limit: Sentence, skill: SkillView
    ) -> Iterator[SkillFinding]:
        for tool in sorted(skill.format.team_tools.keys() - allowed):
            orders = _orders(tool, limit.page, skill)
            later = [place for place in orders if place.line > limit.block.last]
            if later:
                message = f"`{tool}` is not among the only tools that this page allows"
                yield self.finding(min(later), message)


def _listed_tools(sentence: Sentence, skill: SkillView) -> set[str]:
    """The tools that a sentence names, or the list that it leads to."""
    items = sentence.block.items if sentence.text.endswith(":") else []
    text = " ".join([sentence.plain, *(item.text for item in items)])
    tools = map(skill.format.catalogue.find, NAME.findall(text))
    return {tool.name for tool in tools if tool}


def _orders(tool: str, page: Page, skill: SkillView) -> Iterator[Place]:
    for call in skill.calls():
        if call.page is page and call.tool.name == tool and not is_in_spawn(call.use):
            yield call.place()
    for sentence in sentences(page, tool.lower()):
        is_named = f"`{tool}`" in sentence.source or f"{tool} tool" in sentence.plain
        is_for_another = sentence.has(rf"^\W*(?:\w+ )?{MEMBER}") and not sentence.has(r"^\W*spawn")
        if is_named and not is_for_another and sentence.block.kind != "code":
            place = sentence.asserts(_ORDERS.format(tool.lower()))
            if place:
                yield place
