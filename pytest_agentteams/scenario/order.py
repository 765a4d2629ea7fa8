"""Reads `expect.order`: the gates that have to hold in every run."""

from collections.abc import Collection, Iterator, Sequence

from ..core.events import LEAD
from ..core.naming import role_of
from ..errors import InputError, pick, unknown
from ..hosts.profile import Profile
from ..rules.protocol.order import MILESTONES, Milestone, OrderExpected
from ..yamlfile import Document


def expected_orders(
    chains: Sequence[Sequence[str]],
    names: Collection[str],
    hosts: Sequence[Profile],
    document: Document,
) -> Iterator[OrderExpected]:
    """`names` are the members and tasks that a milestone can be about."""
    known = list(dict.fromkeys([LEAD, *names, *map(role_of, names)]))
    tools = {tool for host in hosts for tool in host.catalogue.tools}
    for chain in chains:
        with document.at("expect", "order"):
            yield OrderExpected(LEAD, tuple(_milestone(text, known, tools) for text in chain))


def _milestone(text: str, names: Collection[str], tools: Collection[str]) -> Milestone:
    """`approved`, `approved from reviewer`, `work on api`, or a call as `assert_order` takes it."""
    first, *rest = text.split() or [""]
    if rest and rest[0] in tools:
        member = None if first == "*" else _name(first, names)
        return Milestone(text, rest[0], member, tuple(rest[1:]))
    kind = first if first.isupper() or first in tools else pick("milestone", first, MILESTONES)
    if rest[1:] and rest[0] in ("from", "by", "on", "of"):
        del rest[0]
    return Milestone(text, kind, _name(" ".join(rest), names) if rest else None)


def _name(name: str, names: Collection[str]) -> str:
    if name not in names:
        raise InputError(unknown("member or task", name, names))
    return name
