"""Plays scripted models on a host. A run is a pure function of its inputs and its choices."""

from collections.abc import Generator, Iterable, Iterator, Sequence

from ..errors import InputError
from .agent import (
    Action,
    Agent,
    Answer,
    Ask,
    Call,
    Crash,
    GiveUp,
    Model,
    Result,
    Review,
    Say,
    Think,
)
from .chooser import PROCEED, Option
from .clock import SECOND, Timer
from .consent import is_consent
from .events import USER, Asked, Called, Finished, GaveUp, Reviewed, Thought, UserDecided
from .faults import COMPACTION, FAULTS, MODEL_ERROR, NO_FAULTS, FaultPlan
from .host import Host, Seat

REPLY_TIME = SECOND
_NOT_RUN = Result(False, error="Error: the turn ended before this call ran")


class Simulator:
    def __init__(
        self,
        host: Host,
        cast: Model,
        *,
        budget: int,
        answers: Iterable[str] = (),
        faults: FaultPlan = NO_FAULTS,
    ) -> None:
        """`cast` gives each member its script; `answers` are the human's replies, in order."""
        self.host = host
        self._cast = cast
        self._budget = budget
        self._answers = iter(answers)
        self._faults = faults
        self._faults_left = faults.at_most if faults.kinds else 0
        self._call_faults = [one for one in faults.kinds if one.name in host.call_faults]
        self._players: dict[str, Iterator[None]] = {}
        self._asked = False

    def run(self, prompt: str) -> bool:
        """Play until nothing more can happen (True) or the step budget is spent (False)."""
        host = self.host
        host.prompt(prompt)
        try:
            while host.ready or host.clock.timers or self._human_answers():
                if host.trace.step >= self._budget:
                    return False
                self._advance()
            return True
        finally:
            self._players.clear()  # ends the scripts now, not at some later garbage collection

    def _advance(self) -> None:
        host, clock = self.host, self.host.clock
        options = list(host.ready)
        due: dict[Option, Timer] = {}
        # With nobody to move, time jumps to the next deadline.
        if clock.timers and (not options or clock.timers[0].deadline <= clock.now):
            horizon = max(clock.now, clock.timers[0].deadline)
            due = {timer.option: timer for timer in clock.timers if timer.deadline <= horizon}
            options[:0] = due
        if self._faults_left:
            options += self._possible_faults()
        option = options[host.choose(options)]

        host.trace.step += 1
        if seat := host.ready.get(option):
            # Models work side by side: a reply takes its time from when it was asked for.
            if clock.now < seat.asked_at + REPLY_TIME:
                clock.now = seat.asked_at + REPLY_TIME
            if seat.name not in self._players:
                self._players[seat.name] = self._play(seat, Agent(seat, clock))
            next(self._players[seat.name])
        elif option in due:
            clock.fire(due[option])
        else:
            self._inject(option)

    def _possible_faults(self) -> list[Option]:
        plan = self._faults
        return [
            Option(fault.name, actor)
            for fault in plan.kinds
            for actor in fault.targets(self.host)
            if plan.may_hit(fault, actor)
        ]

    def _inject(self, option: Option) -> None:
        host = self.host
        self._faults_left -= 1
        FAULTS[option.kind].inject(host, option.actor)
        if host.strikes(COMPACTION.name, option.actor):
            seat = host.seats[option.actor]
            seat.context.clear()
            self._players[seat.name] = self._play(seat, Agent(seat, host.clock, was_compacted=True))

    def _human_answers(self) -> bool:
        answer = next(self._answers, None) if self._asked else None
        if answer is not None:
            self._asked = False
            self.host.trace.step += 1
            self.host.emit(UserDecided(USER, is_consent(answer)))
            self.host.prompt(answer)
        return answer is not None

    def _play(self, seat: Seat, me: Agent) -> Iterator[None]:
        """Make one move of the seat's script each time that this is resumed."""
        script = self._cast(me)
        seen: Result | list[Result] | None = None
        while True:
            try:
                action = script.send(seen)
            except StopIteration:
                action = Say("Done.")
            if isinstance(action, Call):
                call = self._call(seat.name, action, False)
                yield
                seen = _as_seen(call)
            elif isinstance(action, (list, tuple)) and _is_batch(action):
                seen = yield from self._batch(seat, action)
            elif isinstance(action, Review):
                self.host.emit(Reviewed(seat.name, action.task, action.approved))
                seen = None
            else:
                self._perform(seat.name, action)
                yield
                seen = None

    def _batch(self, seat: Seat, calls: Sequence[Call]) -> Generator[None, None, list[Result]]:
        turn = seat.turn
        self.host.plan_reply(seat.name, calls)
        results = [_NOT_RUN] * len(calls)
        for index, action in enumerate(calls):
            if seat.turn != turn:
                break
            call = self._call(seat.name, action, index + 1 < len(calls))
            yield
            results[index] = _as_seen(call)
        return results

    def _call(self, actor: str, action: Call, more: bool) -> Called:
        host = self.host
        if self._call_faults and self._faults_left and (tool := host.catalogue.find(action.tool)):
            fitting = (one for one in self._call_faults if one.before is tool.intent)
            options = [
                Option(one.name, actor) for one in fitting if self._faults.may_hit(one, actor)
            ]
            if options and (index := host.choose([Option(PROCEED, actor), *options])):
                self._inject(options[index - 1])
                host.trace.step += 1
        return host.call(actor, action.tool, action.args, more=more)

    def _perform(self, actor: str, action: Action) -> None:
        match action:
            case Say(text):
                if isinstance(action, Ask):
                    self._asked = True
                    self.host.emit(Asked(actor, text))
                elif isinstance(action, Answer):
                    self.host.emit(Finished(actor))
                elif isinstance(action, GiveUp):
                    self.host.emit(GaveUp(actor))
                self.host.say(actor, text)
            case Think(seconds):
                duration = max(0, round(seconds * SECOND))
                self.host.emit(Thought(actor, duration))
                self.host.delay(actor, duration)
            case Crash():
                MODEL_ERROR.inject(self.host, actor)
            case _:
                raise InputError(
                    f"the script of {actor} yielded {action!r}; "
                    "yield a Call, a list of Calls, Say, Ask, Think or Crash"
                )


def _is_batch(actions: Sequence[object]) -> bool:
    return bool(actions) and all(isinstance(action, Call) for action in actions)


def _as_seen(call: Called) -> Result:
    return Result(False, None, call.refusal.message) if call.refusal else Result(True, call.result)
