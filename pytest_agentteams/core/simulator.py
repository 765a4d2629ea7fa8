"""The simulator, which plays scripted models on a host.

A run is a pure function of its inputs and of the chooser's answers. It goes like this:

1. The host keeps a queue of the members whose models owe a reply, and the clock keeps timers.
2. Each step offers the chooser all that could happen next: a reply, a timer that is due, the
   human's answer, or a fault. If nobody can move, the clock jumps to the next timer.
3. To get a reply, the member's script is resumed until it yields a move. The host carries that out,
   and the script sees the result when it is next resumed. So others can move between any two calls.
4. A script may also yield things that take no step: a question to the chooser (`Choose`, `Attempt`)
   or a fact for the rules (`Review`, or any event).

The run is over when nothing can happen. Nothing is judged here: rules read the events afterwards.
"""

from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..errors import InputError
from .agent import (
    Action,
    Agent,
    Ask,
    Attempt,
    Call,
    Choose,
    Crash,
    Model,
    Result,
    Review,
    Say,
    Think,
)
from .chooser import CHOICE, LASTING_SETBACK, PROCEED, SETBACK, Option
from .clock import SECOND, Timer
from .consent import is_consent
from .events import USER, Called, Event, Halted, Reviewed, Setback, Thought, UserDecided
from .faults import COMPACTION, FAULTS, MODEL_ERROR, NO_FAULTS, Fault, FaultPlan
from .host import Host, Seat

REPLY_TIME = SECOND
_NOT_RUN = Result(False, error="Error: the turn ended before this call ran")
_HUMAN_DECIDES = Option("decision", USER)
_NO_TIMERS: Mapping[Option, Timer] = {}


class _Offers(dict[str, Option | None]):
    """By member, the option of striking it with one fault. None if the plan spares it."""

    def __init__(self, plan: FaultPlan, fault: Fault) -> None:
        self._plan = plan
        self._fault = fault

    def __missing__(self, actor: str) -> Option | None:
        may_hit = self._plan.may_hit(self._fault, actor)
        self[actor] = Option(self._fault.name, actor) if may_hit else None
        return self[actor]


class Simulator:
    """One run of a team's scripts on one host."""

    def __init__(
        self,
        host: Host,
        script_for: Model,
        *,
        budget: int,
        answers: Iterable[str] = (),
        faults: FaultPlan = NO_FAULTS,
    ) -> None:
        """`budget` is in steps. `answers` are the human's replies to open questions, in order."""
        self.host = host
        self._script_for = script_for
        self._budget = budget
        self._answers = iter(answers)
        self._faults = faults
        self._faults_left = faults.at_most if faults.kinds else 0
        self._call_faults = [fault for fault in faults.kinds if fault.name in host.call_faults]
        self._faulty_intents = {fault.before for fault in self._call_faults}
        self._offers = [(kind, _Offers(faults, kind)) for kind in faults.kinds if not kind.before]
        self._setbacks_left = faults.setbacks
        self._hopeless: set[str] = set()  # the attempts that have had a lasting setback
        self._players: dict[str, Iterator[None]] = {}
        self._is_halted = False
        self._has_open_question = False
        self._awaited_decision: str | None = None  # a question that takes a yes or a no

    def run(self, prompt: str) -> bool:
        """Play until nothing more can happen (True) or the step budget is spent (False)."""
        host = self.host
        host.prompt(prompt)
        try:
            while host.ready or host.clock.timers or self._awaited_decision or self._answer():
                if host.trace.step >= self._budget:
                    return False
                self._advance()
                if self._is_halted:
                    break
            return True
        finally:
            self._players.clear()  # ends the scripts now, not at some later garbage collection

    # One step.

    def _advance(self) -> None:
        host, clock = self.host, self.host.clock
        if clock.timers and (not host.ready or clock.timers[0].deadline <= clock.now):
            due: Mapping[Option, Timer] = clock.next_due()
            options = [*due, *host.ready]
        else:
            due = _NO_TIMERS
            options = [*host.ready]
        if self._awaited_decision:
            options.append(_HUMAN_DECIDES)
        if self._faults_left and self._offers:
            options += self._possible_faults()
        option = options[host.choose(options)]

        host.trace.step += 1
        seat = host.ready.get(option)
        if seat:
            # Models work side by side: a reply takes its time from when it was asked for.
            if clock.now < seat.asked_at + REPLY_TIME:
                clock.now = seat.asked_at + REPLY_TIME
            player = self._players.get(seat.name)
            if player is None:
                player = self._players[seat.name] = self._play(seat, Agent(seat, clock))
            next(player)
        elif option in due:
            clock.fire(due[option])
        elif option is _HUMAN_DECIDES:
            self._decide()
        else:
            self._inject(option)

    # Faults and setbacks.

    def _possible_faults(self) -> list[Option]:
        options = []
        for fault, offers in self._offers:
            for actor in fault.targets(self.host):
                option = offers[actor]
                if option:
                    options.append(option)
        return options

    def _inject(self, option: Option) -> None:
        host = self.host
        self._faults_left -= 1
        FAULTS[option.kind].inject(host, option.actor)
        if host.strikes(COMPACTION.name, option.actor):
            seat = host.seats[option.actor]
            seat.context.clear()
            self._players[seat.name] = self._play(seat, Agent(seat, host.clock, was_compacted=True))

    def _goes_well(self, actor: str, attempt: Attempt) -> bool:
        if attempt.name in self._hopeless:
            return False
        if not self._setbacks_left:
            return True
        options = [Option(PROCEED, actor), Option(SETBACK, actor)]
        if attempt.may_last:
            options.append(Option(LASTING_SETBACK, actor))
        kind = options[self.host.choose(options)].kind
        if kind == PROCEED:
            return True
        self._setbacks_left -= 1
        if kind == LASTING_SETBACK:
            self._hopeless.add(attempt.name)
        self.host.emit(Setback(actor, attempt.name, is_lasting=kind == LASTING_SETBACK))
        return False

    # The human.

    def _answer(self) -> bool:
        """Give the next written answer to an open question. That happens only at rest."""
        answer = next(self._answers, None) if self._has_open_question else None
        if answer is None:
            return False
        self._has_open_question = False
        self.host.trace.step += 1
        self._reply_as_human(answer)
        return True

    def _decide(self) -> None:
        """A refusal is a setback like any other, so the search decides it."""
        attempt = Attempt(f"approval of {self._awaited_decision}")
        self._awaited_decision = None
        self._reply_as_human("Yes." if self._goes_well(USER, attempt) else "No.")

    def _reply_as_human(self, answer: str) -> None:
        self.host.emit(UserDecided(USER, is_consent(answer)))
        self.host.prompt(answer)

    # Scripts.

    def _play(self, seat: Seat, me: Agent) -> Iterator[None]:
        """Make one move of the seat's script each time that this is resumed."""
        script = self._script_for(me)
        seen: Any = None
        while True:
            try:
                action = script.send(seen)
            except StopIteration:
                action = Say("Done.")
            if isinstance(action, Call):
                call = self._call(seat.name, action, False)
                yield
                seen = _as_seen(call)
            elif isinstance(action, Say):
                self._say(seat.name, action)
                yield
                seen = None
            elif isinstance(action, (Event, Attempt, Choose, Review)):
                seen = self._without_a_step(seat.name, action)
                if isinstance(action, Halted):
                    self._is_halted = True
                    yield
            elif isinstance(action, (list, tuple)) and _is_batch(action):
                seen = yield from self._batch(seat, action)
            else:
                self._perform(seat.name, action)
                yield
                seen = None

    def _without_a_step(self, actor: str, action: Event | Attempt | Choose | Review) -> Any:
        if isinstance(action, Event):
            self.host.emit(action)
        elif isinstance(action, Review):
            self.host.emit(Reviewed(actor, action.task, action.approved))
        elif isinstance(action, Attempt):
            return self._goes_well(actor, action)
        else:
            options = [Option(f"{CHOICE}{place}", actor) for place in range(len(action.options))]
            return action.options[self.host.choose(options)]
        return None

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
        if self._call_faults and self._faults_left:
            self._offer_call_faults(actor, action)
        return self.host.call(actor, action.tool, action.args, more=more)

    def _offer_call_faults(self, actor: str, action: Call) -> None:
        tool = self.host.catalogue.find(action.tool)
        if tool is None or tool.intent not in self._faulty_intents:
            return
        faults = [
            Option(fault.name, actor)
            for fault in self._call_faults
            if fault.before is tool.intent and self._faults.may_hit(fault, actor)
        ]
        index = self.host.choose([Option(PROCEED, actor), *faults]) if faults else 0
        if index:
            self._inject(faults[index - 1])
            self.host.trace.step += 1

    def _say(self, actor: str, words: Say) -> None:
        meaning = words.meaning(actor)
        if meaning:
            self.host.emit(meaning)
            if isinstance(words, Ask) and words.yes_or_no:
                self._awaited_decision = words.text or "the question"
            elif isinstance(words, Ask):
                self._has_open_question = True
        self.host.say(actor, words.text)

    def _perform(self, actor: str, action: Action) -> None:
        match action:
            case Think(seconds):
                duration = max(0, round(seconds * SECOND))
                self.host.emit(Thought(actor, duration))
                self.host.delay(actor, duration)
            case Crash():
                MODEL_ERROR.inject(self.host, actor)
            case _:
                raise InputError(
                    f"the script of {actor} yielded {action!r}; yield a Call, a list of Calls, "
                    "Say, Ask, Answer, GiveUp, Think, Crash, Review, Choose or Attempt"
                )


def _is_batch(actions: Sequence[object]) -> bool:
    return bool(actions) and all(isinstance(action, Call) for action in actions)


def _as_seen(call: Called) -> Result:
    return Result(False, None, call.refusal.message) if call.refusal else Result(True, call.result)
