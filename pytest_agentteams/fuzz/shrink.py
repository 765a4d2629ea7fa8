"""Makes a failing run short by running variants of it, and keeping those that fail alike.

Ids count up and so do revisions, so taking a call out shifts those of every later one. Each
variant is therefore aimed afresh as it is played.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from ..fuzzkit.model import BoardCall, Opening
from .session import Session, Step

MAX_CALLS = 12_000  # over all the variants of one failure

Variant = tuple[Opening, Sequence[Step], range]  # the range is of the steps to leave out
_NONE = range(0)


def shrink(failed: Session, attempts: int) -> Session:
    """The smallest run found that fails in the same way. Each attempt starts a new board."""
    return _Shrinker(failed, attempts).run()


class _Shrinker:
    """Tries smaller variants of the best failing run so far, until none fails or none is left."""

    def __init__(self, failed: Session, attempts: int) -> None:
        self.best = failed
        self._attempts = attempts
        self._calls = MAX_CALLS

    def run(self) -> Session:
        before = None
        while self.best is not before:
            before = self.best
            width = len(self.best.steps) // 2
            while width:
                self._cut(width)
                width //= 2
            self._exhaust(self._smaller_openings)
            for index in reversed(range(len(self.best.steps))):
                self._simplify(index)
        return self.best

    def _cut(self, width: int) -> None:
        """Leave out stretches of calls, from the end backwards."""
        for stop in range(len(self.best.steps) - 1, 0, -width):
            if stop < len(self.best.steps):
                self._improves((self.best.opening, self.best.steps, range(stop)[-width:]))

    def _simplify(self, index: int) -> None:
        def variants() -> Iterator[Variant]:
            steps = self.best.steps
            for step in steps[index : index + 1]:  # none, if the run has become shorter
                for call in _simpler_calls(step.call):
                    changed = [*steps[:index], step._replace(call=call), *steps[index + 1 :]]
                    yield self.best.opening, changed, _NONE

        self._exhaust(variants)

    def _smaller_openings(self) -> Iterator[Variant]:
        opening, steps = self.best.opening, self.best.steps
        actors = {step.call.actor for step in steps}
        for idle in (name for name in opening.members[1:] if name not in actors):
            members = [name for name in opening.members if name != idle]
            yield opening._replace(members=members), steps, _NONE
        for name, value in opening.limits.items():
            default = self.best.target.profile.limits[name]
            if value != default:
                for other in (default, *range(1, value)):
                    yield opening._replace(limits=opening.limits | {name: other}), steps, _NONE

    def _exhaust(self, variants: Callable[[], Iterator[Variant]]) -> None:
        while any(map(self._improves, variants())):
            pass

    def _improves(self, variant: Variant) -> bool:
        if self._attempts <= 0 or self._calls <= 0:
            return False
        opening, steps, left_out = variant
        session = Session(self.best.target, opening)
        session.play(_aimed(steps, left_out, session))
        self._attempts -= 1
        self._calls -= len(session.steps)
        assert self.best.problem is not None
        if session.problem is None or session.problem.kind != self.best.problem.kind:
            return False
        self.best = session
        return True


def _aimed(steps: Sequence[Step], left_out: range, session: Session) -> Iterator[BoardCall]:
    """A task that is left out hands its part to the one before it, which keeps chains whole."""
    ids: dict[str, str] = {}

    def renamed(value: Any) -> Any:
        if isinstance(value, list):
            return [renamed(item) for item in value]
        return ids.get(value, value) if isinstance(value, str) else value

    for index, (call, revision, made) in enumerate(steps):
        if index not in left_out:
            call = call._replace(args={key: renamed(value) for key, value in call.args.items()})
            key = session.target.profile.catalogue.tools[call.tool].revision
            if type(call.args.get(key)) in (int, float):
                call.args[key] += session.revision_named(call) - revision
            yield call
        if made and session.model.tasks:
            ids[made] = next(reversed(session.model.tasks))


def _simpler_calls(call: BoardCall) -> Iterator[BoardCall]:
    for key, value in call.args.items():
        yield call._replace(args={name: kept for name, kept in call.args.items() if name != key})
        for simpler in _simpler_values(value):
            yield call._replace(args=call.args | {key: simpler})


def _simpler_values(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        yield from (value[:index] + value[index + 1 :] for index in range(len(value)))
    elif isinstance(value, str) and len(value) > 1:
        yield "a"
    elif isinstance(value, float) and value.is_integer():
        yield int(value)
