"""Numbered steps that put an effect before its cause, or a gate after what it guards.

Rules for different events cannot swap places in the play, since each waits for its own. But a model
that follows the steps by their numbers would do them the wrong way round.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..core.events import LEAD
from ..rules.base import Finding, Severity
from ..rules.protocol.order import Milestone, OrderExpected, OutOfOrder
from .citations import CitedRules
from .loader import ProtocolScenario
from .model import Reaction

_REFERENCE = re.compile(r"\b(?:step|phase) (\d+)\b", re.IGNORECASE)
# The events of a smooth run, each with the moves that bring it about.
_CAUSES = {
    "done": ("work",),
    "approved": ("review",),
    "yes": ("ask",),
    "all done": ("spawn",),
    "all gone": ("dismiss",),
}


def steps_out_of_order(scenario: ProtocolScenario) -> list[Finding]:
    """One finding for each step that comes too early."""
    return list({finding.cause: finding for finding in _early_steps(scenario)}.values())


def _early_steps(scenario: ProtocolScenario) -> Iterator[Finding]:
    rules = [rule for rule in scenario.protocol.rules if rule in scenario.cited.citations]
    for rule in rules:
        for when in rule.when:
            verbs = _CAUSES.get(when.name)
            if verbs and not when.source:
                causes = [other for other in rules if other.role == rule.role and other.can(*verbs)]
                yield from _if_too_early(scenario, rule, causes, f"it waits for `{when}`")
    orders = [event for event in scenario.declarations if isinstance(event, OrderExpected)]
    for order in orders:
        for earlier, later in pairwise(order.milestones):
            guards = _rules_behind(earlier, rules)
            why = f"`expect.order` has `{earlier.text}` before `{later.text}`"
            for rule in _rules_behind(later, rules):
                yield from _if_too_early(scenario, rule, guards, why)


def _rules_behind(milestone: Milestone, rules: Sequence[Reaction]) -> list[Reaction]:
    """Only a milestone that is about nobody in particular can be traced to rules for sure."""
    if milestone.of:
        return []
    verbs = _CAUSES.get(milestone.kind, (milestone.kind,))
    return [
        rule
        for rule in rules
        if rule.can(*verbs) or any(move.word == milestone.kind for move in rule.moves)
    ]


def _if_too_early(
    scenario: ProtocolScenario, rule: Reaction, needed: Sequence[Reaction], why: str
) -> Iterator[Finding]:
    """It is too early if each of the rules that it needs cites a later step."""
    cited = scenario.cited
    is_early = needed and all(cited.compare(rule, other) < 0 for other in needed)
    if is_early and not any(_is_called_before(cited, other, rule) for other in needed):
        yield Finding(
            OutOfOrder.name,
            Severity.ERROR,
            LEAD,
            0,
            f'the step "{rule.says}" comes before "{needed[0].says}", but {why}',
            fix="put the steps in the order in which they have to happen",
            place=rule.place,
            cause=rule.name,
        )


def _is_called_before(cited: CitedRules, called: Reaction, rule: Reaction) -> bool:
    """A section can call on a later one, as in "2. Build (step 4). 3. Then report"."""
    own, theirs = cited.citations[rule], cited.citations[called]
    blocks = [block for block in cited.pages[own.file].blocks if block.first <= own.line]
    section = (block for block in blocks[:-1] if block.headings == blocks[-1].headings)
    text = " ".join(block.text for block in section if block.kind != "heading")
    later = next(step for step in theirs.steps if step not in own.steps)
    return later is theirs.steps[0] and str(later.place[0]) in _REFERENCE.findall(text)
