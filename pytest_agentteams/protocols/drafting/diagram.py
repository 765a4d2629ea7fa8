"""Draws a protocol as a Mermaid flowchart: a box for each rule, and an arrow to those it raises."""

from collections.abc import Iterator, Sequence

from ..model import Move, Protocol, Reaction, When, is_one_of
from ..vocabulary import TEAMMATE

_OUTCOMES = {  # the events that a member's own move can lead to
    "work": ("done", "failed", "strayed"),
    "review": ("approved", "rejected"),
    "ask": ("yes", "no"),
    "wait": ("silence",),
    "dismiss": ("all gone",),
}
_RAISES = {"spawn": ("start", "ready"), "order": ("ready",)}  # in the member that it is aimed at


def diagram(protocol: Protocol) -> Iterator[str]:
    """Its lines. Nodes are numbered, so that the author's names appear only inside labels."""
    rules = protocol.rules
    yield "flowchart LR"
    for number, role in enumerate(dict.fromkeys(rule.role for rule in rules)):
        yield f"  subgraph role{number}[{_label(role)}]"
        for index, rule in enumerate(rules):
            if rule.role == role:
                yield f"    rule{index}[{_label(*_description(rule))}]"
        yield "  end"
    for source, cause in enumerate(rules):
        for target, effect in enumerate(rules):
            events = [
                when.name for when in effect.when if _leads_to(cause, effect.role, when, protocol)
            ]
            if events:
                yield f"  rule{source} -->|{_label(', '.join(events))}| rule{target}"
    yield from _sample(protocol)


def _sample(protocol: Protocol) -> Iterator[str]:
    nodes = {name: f"task{index}" for index, name in enumerate(protocol.tasks)}
    yield '  subgraph tasks["sample of work"]'
    for name, task in protocol.tasks.items():
        yield f"    {nodes[name]}([{_label(name, f'by {task.by}')}])"
        yield from (f"    {nodes[blocker]} --> {nodes[name]}" for blocker in task.after)
    yield "  end"


def _description(rule: Reaction) -> Iterator[str]:
    yield f"when {' or '.join(map(str, rule.when))}"
    if rule.after:
        yield f"after {rule.after}"
    if rule.condition:
        yield f"if {'not ' * rule.is_negated}{rule.condition}"
    yield f"do {_listed(rule.do)}"
    if rule.alternative:
        yield f"or {_listed(rule.alternative)}"
    if rule.limit:
        yield f"max {rule.limit}, then {_listed(rule.past_limit) or 'nothing'}"
    yield f"“{rule.says}”"


def _listed(moves: Sequence[Move]) -> str:
    return ", ".join(map(str, moves))


def _leads_to(cause: Reaction, role: str, when: When, protocol: Protocol) -> bool:
    """Whether a move of that rule can raise this event for a member of this role."""
    if when.source and not when.name.startswith("all ") and not _overlap(cause.role, when.source):
        return False
    for move in cause.moves:
        if when.name in _OUTCOMES.get(move.verb, ()) and _overlap(cause.role, role):
            return True
        raised = (move.word, f"all {move.word}") if move.word else _RAISES.get(move.verb, ())
        if when.name in raised and _reaches(str(move.target), role, protocol):
            return True
    return False


def _reaches(target: str, role: str, protocol: Protocol) -> bool:
    owners = [task.by for task in protocol.tasks.values()]
    meant = {"owner": owners, "next": owners, "all": protocol.team, "sender": [TEAMMATE]}
    return any(_overlap(name, role) for name in meant.get(target, [target]))


def _overlap(first: str, second: str) -> bool:
    return is_one_of(first, second) or is_one_of(second, first)


def _label(*lines: str) -> str:
    return '"' + "<br>".join("".join(map(_escaped, " ".join(line.split()))) for line in lines) + '"'


def _escaped(character: str) -> str:
    """Mermaid reads HTML, Markdown and directives in a label, but not in an entity."""
    if character.isalnum() or character in " ,-“”":
        return character
    return f"#{ord(character)};" if character.isprintable() else " "
