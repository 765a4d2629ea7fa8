"""Hypothesis strategies for calls, task graphs and whole plans."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeVar

from hypothesis import strategies as st

from ..core.agent import Call
from ..errors import InputError
from ..fuzzkit.arguments import arguments, breakable, spoil
from ..fuzzkit.draw import Draw
from ..fuzzkit.model import BoardCall, Opening
from ..hosts import find_host
from ..scenario.foreign import not_here, tools_of
from .plans import draw_graph, draw_plan
from .session import Session, Target

__all__ = ["call_sequences", "calls", "plans", "task_graphs"]

T = TypeVar("T")
_MOST_TASKS = 40  # Hypothesis takes too few steps to fill a larger board


class CallSequence(NamedTuple):
    """A team, its limits and its calls, as `replay_calls` takes them."""

    members: list[str]
    limits: dict[str, int]
    calls: list[BoardCall]


def calls(host: str, *tools: str, valid: bool = True) -> st.SearchStrategy[Call]:
    """A call to one of these tools, or to any of the host's. It fits the tool's schema, or with
    `valid=False`, misses it by one argument."""
    profile = find_host(host)
    known = profile.catalogue.tools
    for name in tools:
        if name not in known:
            raise InputError(not_here("tool", name, [profile], tools_of))
    chosen = [known[name] for name in tools or known if valid or breakable(known[name], {})]
    if not chosen:
        raise InputError(f"no arguments can break the schema of {', '.join(tools)}")

    def call(draw: Draw) -> Call:
        tool = draw.pick(chosen)
        args = arguments(draw, tool)
        return Call(tool.name, args if valid else spoil(draw, tool, args))

    return drawing(call)


def call_sequences(host: str, *, max_calls: int = 50) -> st.SearchStrategy[CallSequence]:
    """`members`, `limits` and board `calls`, each drawn knowing the state that the others left."""
    target = Target.of(host)
    if max_calls < 1:
        raise InputError("a sequence needs room for at least one call")

    def sequence(opening: Opening, draw: Draw) -> CallSequence:
        session = Session(target, opening)
        shortfall = draw.below(max_calls)
        length = max_calls - shortfall if draw.chance(50) else max_calls
        session.play(session.model.next_call(draw) for _ in range(length))
        return CallSequence(opening.members, opening.limits, [step.call for step in session.steps])

    return openings(host).flatmap(lambda opening: drawing(lambda draw: sequence(opening, draw)))


def task_graphs(*, max_tasks: int = 8) -> st.SearchStrategy[dict[str, list[str]]]:
    """Each task's blockers, which come before it: chains, fans, diamonds and mixtures."""
    return drawing(lambda draw: draw_graph(draw, max_tasks))


def plans(
    host: str | Sequence[str],
    *,
    max_jobs: int = 8,
    max_members: int = 4,
    faults: str | Iterable[str] = (),
) -> st.SearchStrategy[dict[str, Any]]:
    """Scenarios for `run_scenario(**plan)`, all of which a sound team delivers."""
    labels, kinds = ([names] if isinstance(names, str) else list(names) for names in (host, faults))
    profiles = [find_host(label) for label in labels]
    fixed = {"host": labels, "faults": kinds, "expect": {"outcome": "delivered"}}
    return drawing(lambda draw: fixed | draw_plan(draw, profiles, max_jobs, max_members))


def openings(host: str) -> st.SearchStrategy[Opening]:
    target = Target.of(host)
    profile, model = target.profile, target.model
    themes = [
        name
        for name, theme in model.themes.items()
        if theme.tasks <= _MOST_TASKS and not theme.sweeps
    ]
    return drawing(lambda draw: model.opening(profile, draw, draw.pick(themes)))


@st.composite
def drawing(draw: st.DrawFn, generate: Callable[[Draw], T]) -> T:
    """Let Hypothesis make a generator's choices."""
    return generate(Draw(lambda bound: draw(_below(bound))))


@cache
def _below(bound: int) -> st.SearchStrategy[int]:
    return st.sampled_from(range(bound))
