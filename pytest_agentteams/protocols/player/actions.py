"""The moves of a protocol, each in the plain moves of a host.

A move returns False if the board refused it, which skips the rest of its rule.
"""

from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable
from typing import Any

from ...core.agent import Agent, Attempt, Review, Script, Think
from ...core.events import LEAD, Finished, GaveUp, Reason, Status, WorkBegan, WorkEnded
from ...core.naming import role_of
from ...policy.moves import Card, Moves, Presence
from ...rules.protocol import notes
from ..model import Move, Protocol
from ..vocabulary import VERBS, Takes
from . import messages
from .beliefs import Beliefs, Trigger
from .defaults import OWN_TASK

WORK_SECONDS = 20  # longer than a reply, or work would win absurd races
WAIT_SECONDS = 60
STRAY_FILE = "shared/settings.txt"
STRAY_FILE_TEXT = "No task may change this."
_CAPS = (Reason.MEMBER_CAP, Reason.ACTIVE_CAP, Reason.TASK_CAP, Reason.SIZE_CAP)


class Actions(ABC):
    """A member that can make moves. `loop.Player` adds the choice of which, and when."""

    def __init__(self, protocol: Protocol, me: Agent, moves: Moves) -> None:
        self.protocol = protocol
        self.me = me
        self.moves = moves
        self.beliefs = Beliefs(protocol, me.name)
        self.outcomes: deque[Trigger] = deque()  # its own, which go before any mail
        self.questions: deque[Trigger] = deque()  # the events that it asks the human about
        self.last_words = ""  # once it has finished or given up
        self.noticed: set[Trigger] = set()  # states that have fired, and have held since
        self.posts = 0  # how many prompts and messages it has sent
        self.mail_when_done: dict[str, int] = {}  # by task: how much mail it had by then
        self.task_in_hand: str | None = None  # the one that the present move is about
        self._rounds: Counter[tuple[str, str]] = Counter()
        self.results: dict[str | None, str] = {}  # a subagent's words for the Lead, by task
        self._unreported_strays: list[str] = []

    @property
    def has_ended(self) -> bool:
        return bool(self.last_words)

    @abstractmethod
    def read_board(self) -> Script[None]:
        """Bring the cards up to date, unless they are."""

    @abstractmethod
    def end_turn(self) -> Script[None]: ...

    @abstractmethod
    def may_retry(self, task: str) -> Script[bool]:
        """React to a stale refusal, and say whether the move is to be repeated."""

    def make(self, move: Move, trigger: Trigger) -> Script[bool]:
        takes = VERBS[move.verb].takes
        action: Callable[..., Script[Any]] = getattr(self, f"_{move.verb.replace('-', '_')}")
        self.task_in_hand = trigger.task
        if takes is Takes.NOTHING:
            yield from action(trigger)
        elif takes is Takes.TASKS:
            for task in self._tasks_for(move, trigger):
                self.task_in_hand = task
                if not (yield from action(task)):
                    return False
        elif move.verb == "order":
            yield from self._order_all(str(move.target), trigger)
        else:
            for member, about in self.beliefs.members_for(str(move.target), trigger):
                self.task_in_hand = about
                if member != self.me.name:
                    yield from action(member, about, *filter(None, [move.word]))
        return True

    def _tasks_for(self, move: Move, trigger: Trigger) -> list[str]:
        """A teammate that is told of no task acts on its next one, and never on everyone's."""
        if self.me.name == LEAD or move.target or trigger.task or move.verb == "file":
            return self.beliefs.tasks_for(move.target, trigger)
        return list(filter(None, [self._own_task(trigger)]))

    def _own_task(self, trigger: Trigger) -> str | None:
        beliefs = self.beliefs
        mine = (task for task in beliefs.open_tasks() if beliefs.is_meant_for_me(task))
        return trigger.task or next(mine, None)

    # The board.

    def _file(self, task: str) -> Script[bool]:
        beliefs, job = self.beliefs, self.protocol.tasks[task]
        if not self.moves.has_board or task in beliefs.filed or task in beliefs.closed:
            return True
        blockers = [beliefs.cards[name].id for name in job.after if name in beliefs.cards]
        card = yield from self.moves.create(task, task, job.writes, blockers)
        if isinstance(card, Reason):
            self._note_refusal(card, task)
            return True  # the task stays in the Lead's head
        beliefs.cards[task] = card
        beliefs.filed.add(task)
        return True

    def _assign(self, task: str) -> Script[bool]:
        beliefs = self.beliefs
        member = beliefs.meant_for[task] = beliefs.owner(task)
        card = beliefs.cards.get(task)
        if card is None or card.owner == member:
            return True
        return (yield from self._update(task, lambda card: self.moves.assign(card, member)))

    def _claim(self, task: str) -> Script[bool]:
        card = self.beliefs.cards.get(task)
        if card is None or not self.beliefs.is_of_my_role(task):
            return True
        if card.status is Status.IN_PROGRESS and card.owner == self.me.name:
            return True
        return (yield from self._update(task, self.moves.claim))

    def _complete(self, task: str) -> Script[bool]:
        beliefs = self.beliefs
        beliefs.closed.add(task)
        yield from self.read_board()
        card = beliefs.cards.get(task)
        if card is None or card.status is Status.COMPLETED:
            return True
        # Some hosts complete only what was started, and a model sees that from the refusal.
        if card.status is Status.PENDING and not card.owner:
            yield from self._update(task, self.moves.claim)
        is_completed = yield from self._update(task, self.moves.complete)
        return is_completed or not beliefs.is_of_my_role(task)

    def _release(self, task: str) -> Script[bool]:
        yield from self.read_board()
        card = self.beliefs.cards.get(task)
        if card is None or card.status is Status.COMPLETED or not card.owner:
            return True
        move = self.moves.take_back if self.me.name == LEAD else self.moves.release
        return (yield from self._update(task, move))

    def _reopen(self, task: str) -> Script[bool]:
        beliefs = self.beliefs
        yield from self.read_board()
        self._count_round("taken back", task)
        yield notes.Reopened(self.me.name, task)
        beliefs.closed.discard(task)
        beliefs.reported_well.discard(task)
        for who in (None, self.protocol.tasks[task].by, role_of(self.protocol.tasks[task].by)):
            self.noticed.discard(Trigger("all done", None, who))
        card = beliefs.cards.get(task)
        if card and card.owner:
            beliefs.meant_for[task] = card.owner  # it knows the work, so it gets the order
        if card and (yield from self._update(task, self.moves.take_back)):
            return True
        yield from self.read_board()
        if task in beliefs.cards:
            return False
        if task in beliefs.filed:  # the host wiped a finished board, perhaps a moment ago
            beliefs.filed.remove(task)
            yield from self._file(task)
        return True

    def _drop(self, task: str) -> Script[bool]:
        beliefs = self.beliefs
        yield notes.Waived(self.me.name, (task, *self.protocol.tasks[task].after))
        beliefs.closed.add(task)
        yield from self.read_board()
        if task in beliefs.cards and not (yield from self._update(task, self.moves.delete)):
            # The host keeps a task that others wait for, so completing it is the way to free them.
            return (yield from self._complete(task))
        beliefs.cards.pop(task, None)
        return True

    def _update(self, task: str, change: Callable[[Card], Script[Card | Reason]]) -> Script[bool]:
        cards = self.beliefs.cards
        before = cards.get(task)
        if before is None:
            return False
        after = yield from change(before)
        if isinstance(after, Card):
            cards[task] = after
            return True
        if after is Reason.HOOK and self.beliefs.is_of_my_role(task) and self.me.name != LEAD:
            self.outcomes.append(Trigger("failed", task))  # it has tried in vain to satisfy a hook
        if after is not Reason.STALE:
            return False
        yield from self.read_board()
        now = self.beliefs.cards.get(task)
        if now is None or (now.status, now.owner) != (before.status, before.owner):
            return False  # someone else was quicker, which is no trouble with the revision
        return (yield from self.may_retry(task)) and (yield from self._update(task, change))

    def _retry(self, trigger: Trigger) -> Script[None]:
        yield from ()  # `_update` does it, once the rule is over

    # The team.

    def _spawn(self, member: str, task: str | None) -> Script[None]:
        """The prompt names the member's tasks, but none that it could not know to wait with."""
        beliefs = self.beliefs
        if member in beliefs.spawned:
            return
        sees_board = not self._is_subagent(member)  # one that does not would start at once
        if sees_board and task in beliefs.filed and beliefs.meant_for[task] == member:
            named = [name for name in beliefs.open_tasks() if beliefs.meant_for[name] == member]
        else:
            named = [task] if task and not beliefs.has_to_wait(task) else []
        named.sort(key=lambda name: name != task)  # `start` is about the first
        yield from self._start(member, [n for n in named if n in beliefs.filed or n == task])

    def _start(self, member: str, tasks: list[str]) -> Script[None]:
        beliefs, role = self.beliefs, role_of(member)
        prompt = "\n".join([*map(self._order_line, tasks), f"You are the {role}."])
        if self.protocol.is_subagent(member):
            refusal = yield from self.moves.delegate(member, prompt)
        else:
            refusal = yield from self.moves.spawn(member, role, prompt)
        if refusal is None:
            beliefs.spawned.append(member)
            beliefs.roster[member] = Presence.RUNNING
            beliefs.orders |= {(member, t): None for t in tasks if not beliefs.is_blocked(t)}
            self.posts += 1
        elif refusal is Reason.NAME_TAKEN:  # a spawn that failed can use up its name
            beliefs.dismissed.add(member)
            yield from self._start(self._successor(member), tasks)
        else:
            self._note_refusal(refusal, tasks[0] if tasks else None)

    def _is_subagent(self, member: str) -> bool:
        return self.protocol.is_subagent(member) or self.moves.is_subagent(member)

    def _successor(self, member: str) -> str:
        """Name a fresh member of the same role, and mean it for the open tasks of this one."""
        beliefs = self.beliefs
        successor = beliefs.fresh_name(role_of(member), self.moves.number_mark)
        for task in beliefs.open_tasks():
            if beliefs.meant_for[task] == member:
                beliefs.meant_for[task] = successor
        return successor

    def _replace(self, task: str) -> Script[bool]:
        beliefs = self.beliefs
        yield from self.read_board()
        old = beliefs.owner(task)
        if old == LEAD:
            return True
        yield from self._reopen(task)
        self._forget_orders(old)
        beliefs.taken_from.add((old, task))
        beliefs.meant_for[task] = successor = self._successor(old)
        inherited = [name for name, card in beliefs.cards.items() if card.owner == old]
        for name in filter(beliefs.is_open, inherited):
            beliefs.meant_for[name] = successor
            yield from self._release(name)
        yield from self._spawn(successor, task)
        return True

    def _reuse(self, task: str) -> Script[bool]:
        beliefs = self.beliefs
        members = [member for member in beliefs.spawned if not beliefs.is_gone(member)]
        if members:
            beliefs.meant_for[task] = member = min(members, key=beliefs.load)
            yield from self._order(member, task)
        return bool(members)

    def _order_all(self, target: str, trigger: Trigger) -> Script[None]:
        beliefs = self.beliefs
        is_for_tasks = target == "all" or (trigger.task is None and target not in (LEAD, "sender"))
        tasks = beliefs.tasks_for(target, trigger) if is_for_tasks else []
        for task in filter(beliefs.is_open, tasks):
            yield from self._order(beliefs.owner(task), task)
        if not tasks:
            for member, about in beliefs.members_for(target, trigger):
                yield from self._order(member, about)

    def _order(self, member: str, task: str | None) -> Script[None]:
        beliefs = self.beliefs
        self.task_in_hand = task
        if member == self.me.name:
            if task and member == LEAD and not beliefs.is_blocked(task):
                self.outcomes.append(Trigger(OWN_TASK, task))
        elif self.me.name != LEAD:
            if task:
                yield from self._send(member, task, self._order_line(task))
        elif task is None:
            yield from self._spawn(member, None)
        elif self._is_subagent(member):
            yield from self._order_subagent(member, task)
        elif task in beliefs.filed or not beliefs.has_to_wait(task):
            yield from self._order_as_lead(member, task)

    def _order_subagent(self, member: str, task: str) -> Script[None]:
        """Each order goes to a fresh subagent, unless one of that role is at the task."""
        beliefs, role = self.beliefs, role_of(member)
        is_under_way = any(role_of(who) == role and what == task for who, what in beliefs.orders)
        if is_under_way or beliefs.has_to_wait(task):
            return
        fresh = (
            beliefs.fresh_name(role, self.moves.number_mark)
            if member in beliefs.spawned
            else member
        )
        if role == role_of(beliefs.meant_for[task]):
            beliefs.meant_for[task] = fresh
            beliefs.closed.discard(task)
            beliefs.reported_well.discard(task)
        yield from self._start(fresh, [task])
        if fresh in beliefs.spawned:
            beliefs.orders[fresh, task] = None

    def _order_as_lead(self, member: str, task: str) -> Script[None]:
        beliefs = self.beliefs
        is_its_task = role_of(member) == role_of(beliefs.meant_for[task])
        if is_its_task:
            beliefs.meant_for[task] = member
            beliefs.taken_from.discard((member, task))
            beliefs.closed.discard(task)
            beliefs.reported_well.discard(task)
        if beliefs.is_gone(member) and not is_its_task:
            yield from self._start(self._successor(member), [task])
        elif beliefs.is_gone(member):
            yield from self._replace(task)
        elif member not in beliefs.spawned:
            yield from self._start(member, [task])
        elif (member, task) not in beliefs.orders or beliefs.roster[member] is Presence.IDLE:
            is_sent = yield from self._send(member, task, self._order_line(task))
            if is_sent and not beliefs.is_blocked(task):
                beliefs.orders[member, task] = None

    def _order_line(self, task: str) -> str:
        beliefs = self.beliefs
        line = messages.line(messages.CLAIM if task in beliefs.filed else messages.DO, task)
        is_reused = role_of(beliefs.meant_for[task]) != role_of(self.protocol.tasks[task].by)
        return f"{messages.line(messages.TAKE, task)}\n{line}" if is_reused else line

    def _tell(self, member: str, task: str | None, word: str) -> Script[None]:
        lines = [messages.line(word, task)]
        if member == LEAD:
            lines += [messages.line(messages.ALSO_CHANGED, t) for t in self._unreported_strays]
            self._unreported_strays.clear()
        if member == LEAD and self.me.is_subagent:
            self.results[task] = "\n".join(lines)
        elif self.me.name != LEAD or member in self.beliefs.spawned:
            yield from self._send(member, task, "\n".join(lines))

    def _send(self, member: str, task: str | None, text: str) -> Script[bool]:
        refusal = yield from self.moves.tell(member, text)
        if refusal:
            self._note_refusal(refusal, task)
            return False
        self.beliefs.has_reported.discard(member)
        self.beliefs.roster[member] = Presence.RUNNING
        self.posts += 1
        return True

    def _note_refusal(self, reason: Reason, task: str | None) -> None:
        if reason in _CAPS:
            self.outcomes.append(Trigger("capped", task))

    def _stop(self, member: str, task: str | None) -> Script[None]:
        beliefs = self.beliefs
        if member in beliefs.spawned and not beliefs.is_gone(member):
            yield from self.moves.interrupt(member)
            self._forget_orders(member)
            if self.moves.must_dismiss:  # there, a teammate can only be ended, and not paused
                beliefs.dismissed.add(member)

    def _dismiss(self, member: str, task: str | None) -> Script[None]:
        beliefs = self.beliefs
        is_present = member in beliefs.spawned and beliefs.roster.get(member) is not Presence.GONE
        if self.moves.must_dismiss and is_present and not self._is_subagent(member):
            yield from self.moves.dismiss(member)
            if member not in beliefs.dismissed:  # asking again brings nothing new
                self.posts += 1
            beliefs.dismissed.add(member)

    def _forget_orders(self, member: str) -> None:
        self.beliefs.orders = {order: None for order in self.beliefs.orders if order[0] != member}

    # Work.

    def _work(self, trigger: Trigger) -> Script[None]:
        task = self._own_task(trigger)
        if task is None:
            return
        yield from self._spend_time(task, reviews=None)
        went_well = yield Attempt(f"the work on {task}")
        has_strayed = went_well and (yield from self._write_files(task))
        yield WorkEnded(self.me.name, task, went_well)
        self._conclude(Trigger("done" if went_well else "failed", task, trigger.sender))
        if has_strayed:
            self.outcomes.appendleft(Trigger("strayed", task, self.me.name))

    def _review(self, trigger: Trigger) -> Script[None]:
        task = self._own_task(trigger)
        if task is None:
            return
        blockers = self.protocol.tasks[task].after
        is_review_task = self.beliefs.is_of_my_role(task) and not self._rounds["worked on", task]
        subject = blockers[0] if is_review_task and blockers else task
        yield from self._spend_time(task, reviews=subject)
        is_approved = yield Attempt(f"the review of {task} by the {role_of(self.me.name)}")
        yield Review(subject, is_approved)
        if is_review_task:  # judging another's task does not get that task done
            yield WorkEnded(self.me.name, task, is_approved)
        self._conclude(Trigger("approved" if is_approved else "rejected", task, trigger.sender))

    def _spend_time(self, task: str, reviews: str | None) -> Script[None]:
        self._count_round("reviewed" if reviews else "worked on", task)
        if self.me.name != LEAD:
            self.noticed.add(Trigger("ready", task))
        yield WorkBegan(self.me.name, task, reviews)
        yield Think(WORK_SECONDS)

    def _count_round(self, what: str, task: str) -> None:
        self._rounds[what, task] += 1
        if self._rounds[what, task] > self.protocol.max_rounds:
            raise EndlessLoopError(f"{task} was {what} {self.protocol.max_rounds} times")

    def _conclude(self, outcome: Trigger) -> None:
        self.mail_when_done[str(outcome.task)] = len(self.me.mail)
        self.outcomes.appendleft(outcome)

    def _write_files(self, task: str) -> Script[bool]:
        """Says whether the worker strayed from the task's files."""
        paths = self.protocol.outputs.get(task, ())
        for path in paths:
            yield from self._write(path, f"The work on {task}.")
        if not paths or (yield Attempt(f"keeping to the files of {task}", may_last=False)):
            return False
        yield from self._write(STRAY_FILE, f"Changed for {task}.")
        yield notes.Strayed(self.me.name, task, STRAY_FILE)
        self._unreported_strays.append(task)
        return True

    def _write(self, path: str, text: str) -> Script[None]:
        if (yield from self.moves.write(path, text)):  # refused, as the file has to be read first
            yield from self.moves.read(path)
            yield from self.moves.write(path, text)

    def _undo(self, trigger: Trigger) -> Script[None]:
        if self.protocol.outputs:
            self._unreported_strays.clear()
            yield from self._write(STRAY_FILE, STRAY_FILE_TEXT)

    # Waiting and ending.

    def _wait(self, trigger: Trigger) -> Script[None]:
        beliefs = self.beliefs
        if not self.moves.can_wait or self.questions:
            yield from self.end_turn()
        elif (yield from self.moves.wait(WAIT_SECONDS)):
            running = (m for m, presence in beliefs.roster.items() if presence is Presence.RUNNING)
            member = next(running, None) if self.me.name == LEAD else None
            task = beliefs.task_of(member) if member else trigger.task
            self.outcomes.append(Trigger("silence", task, member))

    def _ask(self, trigger: Trigger) -> Script[None]:
        self.questions.append(trigger)
        yield from ()  # the question is the last thing in the turn

    def _finish(self, trigger: Trigger) -> Script[None]:
        if not self.has_ended:
            self.last_words = "The work is done."
            yield Finished(self.me.name)

    def _give_up(self, trigger: Trigger) -> Script[None]:
        if not self.has_ended:
            self.last_words = "I have to give up."
            yield GaveUp(self.me.name)

    def _nothing(self, trigger: Trigger) -> Script[None]:
        yield from ()


class EndlessLoopError(Exception):
    """A member has gone round so often that it would never stop. It says what went round."""
