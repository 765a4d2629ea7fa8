"""Things that go wrong from outside a script. The chooser decides whether and when."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from .clock import SECOND
from .events import LEAD, FaultInjected, Intent
from .host import Host

SLOWNESS = 300 * SECOND


def _nobody(host: Host) -> Iterable[str]:
    return ()


@dataclass(frozen=True)
class Fault:
    """A kind of mishap that the search can inject.

    It strikes one of its `targets` between moves, or else a call with the intent `before`.
    One without an `effect` is armed, for the host or the simulator to act on: see `Host.strikes`.
    """

    name: str
    doc: str
    is_real: bool  # the host's own behaviour, as opposed to a defect that users have reported
    targets: Callable[[Host], Iterable[str]] = _nobody
    before: Intent | None = None
    effect: Callable[[Host, str], None] | None = None
    spares_lead: bool = False  # unless the scenario names the members that it may hit

    def inject(self, host: Host, actor: str) -> None:
        host.emit(FaultInjected(actor, self.name))
        if self.effect:
            self.effect(host, actor)
        else:
            host.armed.add((self.name, actor))


@dataclass(frozen=True)
class FaultPlan:
    """What may go wrong in one run."""

    kinds: tuple[Fault, ...] = ()
    members: frozenset[str] | None = None
    at_most: int = 2
    setbacks: int = 2  # how many of the scripts' attempts may go badly

    def may_hit(self, fault: Fault, actor: str) -> bool:
        if self.members is None:
            return not (fault.spares_lead and actor == LEAD)
        return actor in self.members


NO_FAULTS = FaultPlan()


def _awaiting_model(host: Host) -> list[str]:
    names = []
    for seat in host.ready.values():  # a hot path, and a comprehension is slower on so few
        if not seat.mid_reply:
            names.append(seat.name)
    return names


def _waiting_while_others_work(host: Host) -> list[str]:
    timers = host.clock.timers if host.ready else ()
    return [timer.option.actor for timer in timers if timer.option.kind == "timeout"]


def _hang(host: Host, actor: str) -> None:
    del host.ready[host.seats[actor].move]


MODEL_ERROR = Fault(
    "model-error",
    "A model request fails and the host does not retry it, which ends the member's turn.",
    is_real=True,
    targets=_awaiting_model,
    effect=lambda host, actor: host.fail(actor),
    spares_lead=True,
)
EARLY_TIMEOUT = Fault(
    "early-timeout",
    "A wait runs out while other members are still working.",
    is_real=True,
    targets=_waiting_while_others_work,
    effect=lambda host, actor: host.clock.fire_for(actor),
)
COMPACTION = Fault(
    "compaction",
    "The Lead's memory is compacted: its script starts again, with `me.was_compacted` set.",
    is_real=True,
    targets=lambda host: [LEAD] if LEAD in _awaiting_model(host) else (),
)
_ALL = (
    MODEL_ERROR,
    Fault(
        "slow-member",
        "A model takes five minutes over one reply.",
        is_real=True,
        targets=_awaiting_model,
        effect=lambda host, actor: host.delay(actor, SLOWNESS),
        spares_lead=True,
    ),
    Fault(
        "crashed-member",
        "A model's reply never comes, and the member shows as running until it is interrupted.",
        is_real=False,
        targets=_awaiting_model,
        effect=_hang,
        spares_lead=True,
    ),
    Fault(
        "failed-spawn",
        "A spawn passes its checks and then fails.",
        is_real=True,
        before=Intent.SPAWN,
    ),
    EARLY_TIMEOUT,
    Fault(
        "revision-bump",
        "A task's revision rises between a member's read of it and its write.",
        is_real=False,
        before=Intent.UPDATE_TASK,
    ),
    Fault(
        "lost-wake",
        "A message reaches an idle member's inbox, and does not wake it.",
        is_real=False,
        before=Intent.SEND,
    ),
    Fault(
        "dropped-message",
        "A message is accepted, and never arrives.",
        is_real=False,
        before=Intent.SEND,
    ),
    COMPACTION,
)
FAULTS = {fault.name: fault for fault in _ALL}
