"""Protocols that go on for ever, end too soon, or have rules that are never reached."""

from collections import Counter

from ...core import events as ev
from ...core.events import LEAD
from ..base import CitedLine, Severity, on
from ..ledger import Ledger
from . import notes
from .base import ProtocolRule

_ROUNDS_IN_STORY = 3


class EndlessLoop(ProtocolRule):
    """Work or a review keeps going badly, and no rule of the protocol ever stops the retries."""

    name = "endless-loop"
    severity = Severity.WARNING
    fix = "bound the rule that sends the work round again: max: 3, then: give-up"
    blind_spots = "A real model may tire of a loop by itself."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.firings: dict[CitedLine, list[notes.Followed]] = {}
        self.after_trouble: Counter[CitedLine] = Counter()
        self.has_trouble = False  # something went badly, and the Lead has followed no rule since

    @on(ev.WorkEnded, ev.Reviewed)
    def ended(self, event: ev.WorkEnded | ev.Reviewed) -> None:
        self.exercised = True
        went_well = event.approved if isinstance(event, ev.Reviewed) else event.went_well
        self.has_trouble |= not went_well

    @on(notes.Followed)
    def fired(self, event: notes.Followed) -> None:
        if event.place:
            self.firings.setdefault(event.place, []).append(event)
            # These two fire all the time, and so say nothing about the trouble.
            if self.has_trouble and event.actor == LEAD and event.event not in ("waiting", "idle"):
                self.after_trouble[event.place] += 1
                self.has_trouble = False

    @on(ev.Halted)
    def looped(self, event: ev.Halted) -> None:
        """The Lead's answer to the trouble is to blame if there is one, or else whatever spins."""
        answers = [place for place, times in self.after_trouble.items() if times > _ROUNDS_IN_STORY]
        place = max(answers or self.firings, key=lambda at: len(self.firings[at]), default=None)
        rounds = self.firings[place][:_ROUNDS_IN_STORY] if place else []
        trigger = f" on `{rounds[-1].event}`" if rounds else ""
        self.report(
            rounds[-1] if rounds else event,
            f"nothing bounds what is done{trigger}: {event.why}, with no end in sight",
            place,
            because=[(firing, "round again") for firing in rounds[1:-1]],
        )


class NeedlessGiveUp(ProtocolRule):
    """The Lead gives up, though nothing went wrong."""

    name = "needless-give-up"
    severity = Severity.WARNING
    fix = "have some rule close each task: `complete` it, or tell the Lead `DONE`"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.has_reason = False

    @on(ev.Setback, ev.FaultInjected, ev.Refused)
    def went_wrong(self, event: ev.Event) -> None:
        self.has_reason |= not isinstance(event, ev.Refused) or event.reason.endswith("-cap")

    @on(ev.GaveUp)
    def gave_up(self, event: ev.GaveUp) -> None:
        self.exercised = True
        if not self.has_reason:
            message = "the Lead gives up, though nothing went wrong"
            self.report(event, message, self.to_blame(LEAD), cause="no reason")


class NeverFires(ProtocolRule):
    """No run of the search fires one of the protocol's rules, so its passage has no effect.

    It is judged over a whole search, and withheld while the default schedule stalls.
    """

    name = "never-fires"
    severity = Severity.WARNING
    fix = "see whether the event can occur here, on this host and with this sample of work"
