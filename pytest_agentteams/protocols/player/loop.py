"""A member's life: noticing events, and firing the rules that fit them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from ...core.agent import Agent, Ask, Call, Choose, Result, Say, Script, Think
from ...core.catalogue import Catalogue
from ...core.events import LEAD, USER, Halted, Intent, Mail, MailKind, Status, Stop
from ...policy.moves import Moves, Presence
from ...rules.protocol import notes
from ..model import Move, Protocol, Reaction, When, is_one_of
from ..vocabulary import DONE, is_word
from . import defaults, exact, messages
from .actions import Actions, EndlessLoopError
from .beliefs import Trigger

CHOICES = 3  # of `do` against `or` for one task. After that it is `or`, so that an exit is taken
FIRINGS_PER_ROUND = 4  # of one rule for one task: the bound for a loop that has no work in it
Table = Mapping[str, Sequence[Reaction]]  # rules, by the name of an event that they wait for


class Rulebook:
    """A protocol's rules and defaults, sorted once for all the runs of a search."""

    def __init__(self, protocol: Protocol) -> None:
        self.protocol = protocol
        self._tables: dict[str, tuple[Table, Table, Table]] = {}

    def tables(self, member: str) -> tuple[Table, Table, Table]:
        """A member's own rules, its habits and its sense."""
        if member not in self._tables:
            finish = () if self.protocol.says_finish else (defaults.FINISH,)
            self._tables[member] = (
                _table(member, self.protocol.rules),
                _table(member, defaults.HABITS + finish),
                _table(member, defaults.SENSE),
            )
        return self._tables[member]


def _table(member: str, rules: Sequence[Reaction]) -> Table:
    table: dict[str, list[Reaction]] = {}
    for rule in rules:
        if is_one_of(member, rule.role):
            for name in dict.fromkeys(when.name for when in rule.when):
                table.setdefault(name, []).append(rule)
    return table


class Player(Actions):
    """One member of the team."""

    def __init__(self, rulebook: Rulebook, catalogue: Catalogue, me: Agent, moves: Moves) -> None:
        super().__init__(rulebook.protocol, me, moves)
        self._rules, self._habits, self._sense = rulebook.tables(me.name)
        self._catalogue = catalogue
        moves.left_to_script = self.protocol.spelt_tools
        self._is_lead = me.name == LEAD
        self._uses_board = self.protocol.uses_board and moves.has_board and not me.is_subagent
        self._is_sensible: bool | None = None  # the search decides, when it first matters
        self._acts = 0  # its moves, other than looks at the board and the roster
        self._board_seen_at = self._roster_seen_at = (-1, -1)
        self._is_looking = False
        self._is_asleep = False  # its turn has ended, or is about to, by its own will
        self._is_question_out = False
        self._held_in = 0  # the last turn that a hook would not let end
        self._mail_read = 0
        self._past: set[Trigger] = set()
        self._firings: Counter[tuple[Reaction, str | None]] = Counter()

    def play(self) -> Script[None]:
        """The script. It watches for a turn that ended in the middle of a rule."""
        me, life = self.me, self._live()
        seen: Any = None
        while True:
            try:
                action = life.send(seen)
            except EndlessLoopError as loop:
                yield Halted(me.name, str(loop))
                return
            turn = me.turn
            seen = yield action
            if not self._is_looking and isinstance(action, (Call, Think, Say)):
                self._acts += 1
            if me.turn != turn and not self._is_asleep and not self._is_lead:
                self._acts += 1
                self._is_looking = False
                if not (yield from self._may_carry_on()):
                    life, seen = self._live(), None
                    self.outcomes.clear()

    def _may_carry_on(self) -> Script[bool]:
        """After an error or an interrupt: not if it is to leave, or has lost its task."""
        if any(map(self.moves.is_dismissal, self.me.mail[self._mail_read :])):
            return False
        task = self.task_in_hand
        before = self.beliefs.cards.get(task or "")
        if before is None or before.owner != self.me.name:
            return True
        yield from self.read_board()
        now = self.beliefs.cards.get(task or "")
        return now is None or now.owner == self.me.name

    def _live(self) -> Script[None]:
        while True:
            if self.outcomes:
                yield from self._react(self.outcomes.popleft())
            elif self._has_mail:
                self._mail_read += 1
                yield from self._read(self.me.mail[self._mail_read - 1])
            elif not (yield from self._look()) and not self._has_mail:
                yield from self.end_turn()

    @property
    def _has_mail(self) -> bool:
        return self._mail_read < len(self.me.mail)

    def end_turn(self) -> Script[None]:
        self._is_asleep = True
        if self.questions and not self._is_question_out:
            self._is_question_out = True
            about = self.questions[0].task or "the plan"
            yield Ask(f"May I go on with {about}?", yes_or_no=True)
        else:
            yield from self._say_last_words()
        self._is_asleep = False

    def _say_last_words(self) -> Script[None]:
        """Held by a hook, a member looks around once. After that it only says its words again."""
        me, turn = self.me, self.me.turn
        words = "\n".join(self.results.values()) or self.last_words or "Nothing more for now."
        while True:
            mail_before = len(me.mail)
            yield Say(words)
            if me.turn != turn:
                self.results.clear()
                return
            is_held = any(map(self.moves.is_hold, me.mail[mail_before:]))
            if not is_held or self._held_in != turn:
                self._held_in = turn
                return

    def read_board(self) -> Script[None]:
        if self._uses_board and self._board_seen_at != self._moment:
            acts = self._acts  # it has risen by the end, if the turn was cut off meanwhile
            self._is_looking = True
            cards = yield from self.moves.board()
            self._is_looking = False
            self.beliefs.cards = {c.subject: c for c in cards if c.subject in self.protocol.tasks}
            self.beliefs.filed.update(self.beliefs.cards)
            self._board_seen_at = acts, len(self.me.mail)

    def _read_roster(self) -> Script[None]:
        if self._is_lead and self.beliefs.spawned and self._roster_seen_at != self._moment:
            self._is_looking = True
            self.beliefs.roster = yield from self.moves.roster()
            self._is_looking = False
            self._roster_seen_at = self._moment

    @property
    def _moment(self) -> tuple[int, int]:
        """What a member has seen is fresh until it acts, or more mail comes."""
        return self._acts, len(self.me.mail)

    # Mail.

    def _read(self, mail: Mail) -> Script[None]:
        if self.moves.is_dismissal(mail):
            yield from self.moves.leave(mail)
        elif mail.sender == USER and self._is_question_out:
            self._is_question_out = False
            answer = "yes" if mail.text.startswith("Yes") else "no"
            yield from self._react(Trigger(answer, self.questions.popleft().task))
        elif mail.sender == USER:
            yield from self._react(Trigger("start"))
        elif self.moves.is_result(mail):
            yield from self._read_result(mail)
        elif mail.kind is not MailKind.NOTICE:
            yield from self._read_words(mail)
        elif (stop := self.moves.stop_shown(mail)) in (Stop.COMPLETED, Stop.ERROR):
            yield from self._read_stop(mail.sender, "error" if stop is Stop.ERROR else "idle")

    def _read_result(self, mail: Mail) -> Script[None]:
        """A subagent's last words count as its messages, and its end as a stop."""
        yield from self._read_roster()
        for line in mail.text.split("\n"):
            yield from self._read_words(replace(mail, text=line))
        has_failed = self.moves.stop_shown(mail) is Stop.ERROR
        yield from self._read_stop(mail.sender, "error" if has_failed else "idle")

    def _read_words(self, mail: Mail) -> Script[None]:
        beliefs, sender, tasks = self.beliefs, mail.sender, self.protocol.tasks
        lines = [(word, rest if rest in tasks else None) for word, rest in messages.read(mail.text)]
        orders = [(word, task) for word, task in lines if word in messages.ORDERS and task]
        beliefs.has_reported.add(sender)
        for word, task in lines:
            if task and word == messages.TAKE:
                beliefs.meant_for[task] = self.me.name
            elif task and word == messages.ALSO_CHANGED:
                yield from self._react(Trigger("strayed", task, sender))
        if mail.kind is MailKind.PROMPT:
            yield from self._react(Trigger("start", orders[0][1] if orders else None, sender))
            yield from self._deal_with_outcomes()
        for word, task in orders:
            yield from self._take_order(word, task, sender)
            yield from self._deal_with_outcomes()
        if is_word(lines[0][0]):
            yield from self._hear(Trigger(*lines[0], sender))

    def _deal_with_outcomes(self) -> Script[None]:
        while self.outcomes:
            yield from self._react(self.outcomes.popleft())

    def _take_order(self, word: str, task: str, sender: str) -> Script[None]:
        """An order makes a task `ready` for this member, unless it is finished or blocked."""
        beliefs = self.beliefs
        if self._mail_read <= self.mail_when_done.get(task, 0):
            return  # it came while the member was at that very task
        if word == messages.CLAIM and not self.me.is_subagent:
            beliefs.filed.add(task)
        yield from self.read_board()
        if beliefs.is_of_my_role(task):
            beliefs.meant_for[task] = self.me.name
            beliefs.closed.discard(task)
            self.noticed.discard(Trigger("ready", task))
            if not beliefs.is_open(task) or beliefs.shows_blocked(task):
                return
            self.noticed.add(Trigger("ready", task))
        yield from self._react(Trigger("ready", task, sender))

    def _hear(self, message: Trigger) -> Script[None]:
        beliefs, (word, task, sender) = self.beliefs, message
        if (sender, task) in beliefs.taken_from:
            return  # that is another member's business now
        beliefs.heard.add((str(sender), word))
        if task and word in self.protocol.good_news:
            beliefs.reported_well.add(task)
        if task and word == DONE:
            beliefs.closed.add(task)
            if self.protocol.is_subagent(str(sender)) and self.protocol.completes_unasked:
                yield from self._complete(task)
        if word in self.protocol.good_news or word in self.protocol.bad_news:
            beliefs.orders.pop((str(sender), str(task)), None)
        yield from self._react(message)

    def _read_stop(self, member: str, event: str) -> Script[None]:
        beliefs = self.beliefs
        if member in beliefs.dismissed and event == "error":
            yield from self._dismiss(member, None)  # it failed before it could agree to leave
        if member in beliefs.dismissed or self.has_ended:
            return
        if event == "error" or event in self._rules:
            yield from self.read_board()
        yield from self._read_roster()
        if beliefs.roster.get(member) is Presence.RUNNING:
            return  # the notice is old news: the member has been woken since
        task = beliefs.task_of(member)
        self._forget_orders(member)
        if any(trigger.name == "capped" for trigger in self._past):
            # A stop may have made room, so work that found none is worth another try.
            self.noticed = {state for state in self.noticed if state.name != "ready"}
        yield from self._react(Trigger(event, task, member))

    # States.

    def _look(self) -> Script[bool]:
        """React to one state that is new, and say whether there was any."""
        if self.has_ended and "all gone" not in self._rules:
            return False
        if not self.has_ended:
            yield from self.read_board()
        yield from self._read_roster()
        if self._has_mail:
            return True
        states = list(self._lead_states() if self._is_lead else self._ready_tasks())
        self._forget_what_has_passed(states)
        for state in states:
            if state not in self.noticed:
                posts = self.posts
                self.noticed.add(state)
                has_reacted = yield from self._react(state)
                # After sending mail, the Lead will have to look at a quiet team afresh.
                is_renewed = state.name == "quiet" and (self.posts > posts or self.outcomes)
                if is_renewed or not has_reacted:
                    self.noticed.discard(state)
                if has_reacted:
                    return True
        if states and states[-1].name == "quiet" and states[-1] in self.noticed:
            return (yield from self._go_beyond_rules(states[-1]))
        return (yield from self._keep_waiting())

    def _go_beyond_rules(self, quiet: Trigger) -> Script[bool]:
        """The rules for a quiet team woke nobody, so sense steps in, unless they say to wait."""
        rules = self._rules.get("quiet", ())
        if self.has_ended or any(rule.can("nothing", "wait") for rule in rules):
            return False
        return (yield from self._fire_all(self._sense, quiet))

    def _keep_waiting(self) -> Script[bool]:
        if not self._is_lead or self.questions or not self.beliefs.waits_for_someone():
            return False
        has_reacted = yield from self._react(Trigger("waiting"))
        return has_reacted and any(rule.can("wait") for rule in self._rules["waiting"])

    def _ready_tasks(self) -> Iterator[Trigger]:
        for task in filter(self.beliefs.is_ready, self.protocol.tasks):
            yield Trigger("ready", task)

    def _lead_states(self) -> Iterator[Trigger]:
        beliefs = self.beliefs
        for ready in self._ready_tasks():
            if beliefs.meant_for[str(ready.task)] != LEAD:
                yield ready
            elif not self.questions:
                does_it_by_rule = any(r.can("work", "review") for r in self._rules.get("ready", ()))
                yield ready if does_it_by_rule else Trigger(defaults.OWN_TASK, ready.task)
        for when in self.protocol.lead_states:
            if beliefs.is_true_of_all(when):
                yield Trigger(when.name, None, when.source)
        if not self.questions and not beliefs.waits_for_someone():
            yield Trigger("quiet", next(beliefs.open_tasks(), None))

    def _forget_what_has_passed(self, states: list[Trigger]) -> None:
        """A state fires again once it has been false. A teammate's own hold does not count, or it
        would take up again at once any task that it gave back."""
        if self._is_lead:
            self.noticed.intersection_update(states)
            return
        for state in self.noticed.difference(states):
            card = self.beliefs.cards.get(str(state.task))
            if card and card.owner not in (None, self.me.name):
                self.noticed.remove(state)

    # Rules.

    def _react(self, trigger: Trigger) -> Script[bool]:
        """Fire every rule that fits, or else the defaults that do. Says whether any did."""
        if self.has_ended and trigger.name != "all gone":
            return False
        self._past.add(trigger)
        for table in (self._rules, self._habits, self._sense):
            if trigger.name in table and (yield from self._fire_all(table, trigger)):
                return True
        is_moot = trigger.name == "error" and not self._holds("owed", trigger)
        if trigger.name in self.protocol.bad_news and not is_moot:
            yield notes.Unanswered(self.me.name, trigger.name, trigger.task)
        return False

    def _fire_all(self, table: Table, trigger: Trigger) -> Script[bool]:
        is_sense = table is self._sense
        fitting = yield from self._fitting(table[trigger.name], trigger)
        if not fitting or (is_sense and not (yield from self._has_sense())):
            return False
        for rule in fitting:
            yield from self._fire(rule, trigger, is_sense=is_sense)
        return True

    def _has_sense(self) -> Script[bool]:
        if self._is_sensible is None:
            self._is_sensible = yield Choose(False, True)
            if not self._is_sensible:
                yield notes.TakenLiterally(self.me.name)
        return self._is_sensible

    def may_retry(self, task: str) -> Script[bool]:
        has_reacted = yield from self._react(Trigger("stale", task))
        rules = self._rules.get("stale", ())
        return has_reacted and not any(rule.can("nothing") for rule in rules)

    def _fitting(self, rules: Sequence[Reaction], trigger: Trigger) -> Script[list[Reaction]]:
        fitting = []
        for rule in rules:
            if self.beliefs.fits(trigger, *rule.when) and self._has_met(rule.after):
                if self._is_lead and not self.has_ended and trigger.name != "start":
                    yield from self.read_board()
                if not rule.condition or self._holds(rule.condition, trigger) != rule.is_negated:
                    fitting.append(rule)
        return fitting

    def _has_met(self, when: When | None) -> bool:
        return when is None or any(self.beliefs.fits(trigger, when) for trigger in self._past)

    def _holds(self, condition: str, trigger: Trigger) -> bool:
        beliefs, task = self.beliefs, trigger.task
        if condition == "idle":
            member = beliefs.owner(task) if task else trigger.sender
            return beliefs.roster.get(member or "") is not Presence.RUNNING
        if task is None or not beliefs.is_open(task):
            return False
        if condition == "owed":
            return True
        card = beliefs.cards.get(task)
        is_started = card.status is Status.IN_PROGRESS if card else not beliefs.is_blocked(task)
        return is_started and trigger.sender not in beliefs.has_reported

    def _fire(self, rule: Reaction, trigger: Trigger, *, is_sense: bool) -> Script[None]:
        self._firings[rule, trigger.task] += 1
        firings = self._firings[rule, trigger.task]
        yield notes.Followed(self.me.name, trigger.name, rule.place, is_sense)
        tasks = 1 if trigger.task else 2 * len(self.protocol.tasks)  # it may fire for any of them
        if firings > FIRINGS_PER_ROUND * self.protocol.max_rounds * tasks:
            raise EndlessLoopError(f"{self.me.name} met `{trigger.name}` {firings} times")
        moves = rule.do
        if rule.limit and firings > rule.limit:
            moves = rule.past_limit
        elif rule.alternative and firings > CHOICES:
            moves = rule.alternative
        elif rule.alternative:
            moves = yield Choose(rule.do, rule.alternative)
        for move in moves:
            script = self._make_exactly(move, trigger) if move.call else self.make(move, trigger)
            if not (yield from script):
                break

    # Exact calls.

    def _make_exactly(self, move: Move, trigger: Trigger) -> Script[bool]:
        assert move.call is not None
        self.task_in_hand = trigger.task
        variables = partial(self._variables, trigger)
        attempt = partial(self._attempt_call, has_fallback=bool(move.verb))
        if not move.verb:
            yield from attempt(exact.filled(move.call, variables(None)))
            yield from self._remember_wiped_tasks(move.call.tool)
            return True
        plain = self.make(move, trigger)
        catalogue = self._catalogue
        return (
            yield from exact.in_place_of(plain, move.verb, move.call, catalogue, variables, attempt)
        )

    def _remember_wiped_tasks(self, called: str) -> Script[None]:
        """Making or deleting a team can empty the board. The Lead still knows what was open."""
        beliefs, tool = self.beliefs, self._catalogue.find(called)
        were_open = list(filter(beliefs.is_open, beliefs.cards))
        if were_open and self._is_lead and tool and tool.intent is Intent.OTHER:
            yield from self.read_board()
            if wiped := tuple(task for task in were_open if task not in beliefs.cards):
                beliefs.filed.difference_update(wiped)
                yield notes.Wiped(self.me.name, called, wiped)

    def _variables(self, trigger: Trigger, own: Call | None) -> dict[str, Any]:
        task = self.task_in_hand or ""
        card = self.beliefs.cards.get(task)
        tool = self._catalogue.find(own.tool) if own else None
        who = own.args.get(tool.subject) if own and tool else None
        is_about_task = card is not None and who == card.id
        if who is None or is_about_task:
            who = self.beliefs.owner(task) if task else trigger.sender
        return {
            "$me": self.me.name,
            "$who": who or "",
            "$task": card.id if card else "",
            "$about": task,
            "$revision": card.revision if card else 0,
        }

    def _attempt_call(self, call: Call, *, has_fallback: bool) -> Script[Result]:
        yield notes.SpeltCall(self.me.name, has_fallback)
        result: Result = yield call
        self.moves.note_call(call, result)
        return result
