"""Messages that are lost, repeated, missing or misrouted."""

from collections import OrderedDict, defaultdict
from collections.abc import Mapping
from difflib import get_close_matches

from msgspec import Struct

from ..core.events import (
    LEAD,
    Called,
    Event,
    FileRead,
    FileWritten,
    Intent,
    Left,
    Mail,
    MailKind,
    MailRead,
    MailSent,
    Reason,
    Refused,
    Reported,
    Status,
    Stop,
    SubagentEnded,
    TaskChanged,
    TurnEnded,
)
from ..core.naming import tasks_named
from .base import MESSAGE_READ, MESSAGE_SENT, TASK_COMPLETED, Severity, on
from .ledger import Ledger, Stretch
from .rule import Rule
from .summing import SummingRule


class Missing(Struct):
    """A message that has not reached its recipient."""

    sender: str
    event: Event
    to: str | None  # None if nobody knows who was meant, so that any recipient can make up for it
    text: str
    why: str


def _is_protocol(call: Called) -> bool:
    """Whether a message is in a form that the host defines, and not in a member's own words."""
    return any(isinstance(value, Mapping) for value in call.args.values())


class UndeliveredMessage(SummingRule):
    """A message is refused or never read, and nothing makes up for it.

    A later message that gets through does, and so does finishing the open tasks that it cites.
    So does dismissing its recipient.
    """

    name = "undelivered-message"
    fix = (
        "check the result of each send; mail to a running member is lost to view if its model fails"
    )
    blind_spots = "Whether the later message says what the lost one did. Protocol requests."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        # By recipient, then by sender, oldest first. The last key is the mail or the refused call.
        self.missing: defaultdict[str | None, defaultdict[str, OrderedDict[object, Missing]]]
        self.missing = defaultdict(lambda: defaultdict(OrderedDict))
        self.subagents: set[str] = set()  # that had ended when they were written to

    @on(SubagentEnded)
    def subagent_ended(self, event: SubagentEnded) -> None:
        self.subagents.add(event.actor)

    @on(MESSAGE_SENT)
    def sent(self, event: MailSent) -> None:
        mail = event.mail
        lost = Missing(mail.sender, event, mail.to, mail.text, f"{mail.to} never read")
        self.missing[mail.to][mail.sender][mail] = lost

    @on(Refused)
    def refused(self, event: Refused) -> None:
        call = event.call
        if call.intent is Intent.SEND and not _is_protocol(call):
            is_addressed = event.reason not in (Reason.UNKNOWN_MEMBER, Reason.INVALID)
            to = call.subject if is_addressed else self.meant(event.actor, call.subject or "")
            lost = Missing(event.actor, call, to, call.text, "the host refused")
            self.missing[to][event.actor][call] = lost

    def meant(self, sender: str, address: str) -> str | None:
        """Whom a wrong address was for: its likeness, or else a teammate's Lead."""
        others = [name for name in (LEAD, *self.team.teammates) if name != sender]
        alike = get_close_matches(address.lower(), others, n=1, cutoff=0.8)
        if alike:
            return alike[0]
        return None if sender == LEAD else LEAD

    @on(MESSAGE_READ)
    def read(self, event: MailRead) -> None:
        mail = event.mail
        arrived = self.missing[mail.to][mail.sender].pop(mail, None)
        if arrived is None:
            return
        self.exercised = True
        for to in (event.actor, None):
            earlier = self.missing[to][mail.sender]
            while earlier and next(iter(earlier.values())).event.step < arrived.event.step:
                earlier.popitem(last=False)

    @on(Left)
    def left(self, event: Left) -> None:
        self.missing.pop(event.actor, None)

    def sum_up(self) -> None:
        """Mail for a subagent that has ended is lost, however the team goes on."""
        for name in sorted(self.subagents.difference(self.team.teammates)):
            for messages in self.missing.pop(name, {}).values():
                for lost in list(messages.values())[:1]:
                    why = "was a subagent that had ended, so nobody reads its inbox"
                    self.fire(lost.event, f"{lost.sender} wrote to {name}, which {why}")

    def at_rest(self) -> None:
        for by_sender in self.missing.values():
            for messages in by_sender.values():
                for lost in messages.values():
                    self.exercised = True
                    if not self.was_overtaken(lost):
                        self.report(lost)

    def report(self, lost: Missing) -> None:
        stop = self.team.members[lost.to].last_stop if lost.to else None
        because = []
        if stop and isinstance(lost.event, MailSent) and stop.step > lost.event.step:
            because.append((stop, "stops with it unread"))
        message = f"{lost.why} this message from {lost.sender}, and nothing made up for it"
        self.fire(lost.event, message, because=because)

    def was_overtaken(self, lost: Missing) -> bool:
        """Whether the tasks that it cites are all finished, and one of them since it was sent."""
        team = self.team
        cited = [team.last_change[task] for task in tasks_named(lost.text, team.tasks)]
        finished = [change.step for change in cited if not change.task.is_open]
        return len(finished) == len(cited) and max(finished, default=0) > lost.event.step


class DuplicateMessage(Rule):
    """A member sends the same text again before its recipient has answered or stopped."""

    name = "duplicate-message"
    needs_whole_log = True
    severity = Severity.WARNING
    fix = "a message that was accepted will be read; wait for the answer"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.unanswered: dict[tuple[str, str], MailSent] = {}

    @on(MESSAGE_SENT)
    def sent(self, event: MailSent) -> None:
        mail = event.mail
        self.exercised = True
        self.unanswered.pop((mail.to, mail.sender), None)
        earlier = self.unanswered.get((mail.sender, mail.to))
        if earlier and earlier.mail.text == mail.text and not self.stopped_since(mail, earlier):
            message = f"{mail.sender} sent {mail.to} the same message twice"
            self.fire(event, message, because=[(earlier, "the first")])
            self.team.charge(Stretch(mail.sender, event.step, event.step))
        self.unanswered[mail.sender, mail.to] = event

    def stopped_since(self, mail: Mail, earlier: MailSent) -> bool:
        stop = self.team.members[mail.to].last_stop
        return stop is not None and stop.step > earlier.step


class SilentFinish(SummingRule):
    """A teammate writes or completes a task, and ends its turn without sending a message.

    So does one that only reads, if its last words reach nobody, and the Lead then asks for them or
    never hears from it.
    """

    name = "silent-finish"
    severity = Severity.WARNING
    fix = (
        "name the message tool in the spawn prompt, and ask for a report before the teammate stops"
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.unreported: dict[str, Event] = {}
        self.spoke: set[str] = set()  # in their present turn
        self.unshared: dict[str, Event] = {}  # each reader's latest, since it last spoke
        self.mute: dict[str, MailSent] = {}  # the notices, without words, of their stops
        self.noticed: set[str] = set()  # whose such notice the Lead has read in its present turn
        self.asked: dict[str, list[Stretch]] = {}  # the Lead's moves to get a report

    @on(FileRead, Intent.SEARCH)
    def researched(self, event: Event) -> None:
        if event.actor != LEAD and event.actor not in self.spoke:
            self.unshared[event.actor] = event

    @on(FileWritten)
    def written(self, event: FileWritten) -> None:
        self.unreported[event.actor] = event

    @on(TASK_COMPLETED)
    def completed(self, event: TaskChanged) -> None:
        if event.actor not in self.spoke:
            self.unreported[event.actor] = event

    @on(MESSAGE_SENT)
    def messaged(self, event: MailSent) -> None:
        mail = event.mail
        self.reported(event)
        if mail.sender == LEAD and mail.to in self.noticed and mail.to in self.mute:
            self.asks(event)

    @on(MailSent)
    def sent(self, event: MailSent) -> None:
        mail = event.mail
        if mail.sender in self.unshared and mail.stop is Stop.COMPLETED:
            self.idled(event)
        if mail.sender == LEAD and not self.team.members[mail.to].is_logged:
            is_order = mail.kind is MailKind.PROMPT or (mail.to in self.asked and not mail.frame)
            if is_order:
                self.unshared[mail.to] = event  # with no log, its work is taken on trust

    def idled(self, event: MailSent) -> None:
        mail = event.mail
        reaches_someone = mail.frame is None or "result" in mail.frame or "summary" in mail.frame
        del self.unshared[mail.sender]
        if not reaches_someone and not self.is_waiting(mail.sender):
            self.mute[mail.sender] = event

    def is_waiting(self, name: str) -> bool:
        """Whether it has only looked around, ahead of a task that it cannot start yet."""
        return any(map(self.team.open_blockers, self.team.members[name].owned.values()))

    @on(MailRead)
    def read(self, event: MailRead) -> None:
        notice = self.mute.get(event.mail.sender)
        if notice and notice.mail is event.mail:
            self.noticed.add(event.mail.sender)

    def asks(self, event: MailSent) -> None:
        name, team = event.mail.to, self.team
        notice = self.mute.pop(name)
        named = tasks_named(event.mail.text, team.tasks)
        if any(team.tasks[task_id].status is Status.PENDING for task_id in named):
            return  # an order for new work
        stretch = Stretch(LEAD, team.members[LEAD].turn_began + 1, event.step)
        if name in self.asked:
            self.asked[name].append(stretch)
            return
        message = f"{name} stopped without a report, and the Lead had to ask for one"
        self.fire(event, message, because=[(notice, "it stops")], actor=name)
        self.team.charge(stretch)
        self.asked[name] = team.wasted[self.name, event.step]

    @on(Reported)
    def reported(self, event: Event) -> None:
        self.spoke.add(event.actor)
        self.unshared.pop(event.actor, None)
        self.mute.pop(event.actor, None)
        self.exercised |= self.unreported.pop(event.actor, None) is not None

    @on(TurnEnded)
    def stopped(self, event: TurnEnded) -> None:
        self.spoke.discard(event.actor)
        work = self.unreported.pop(event.actor, None)
        if event.actor == LEAD:
            self.noticed.clear()
        elif work and event.stop is Stop.COMPLETED:
            self.unshared.pop(event.actor, None)
            self.fire(
                event, f"{event.actor} stopped without a report", because=[(work, "its work")]
            )

    def at_rest(self) -> None:
        for name, notice in self.mute.items():
            if name not in self.asked:
                self.fire(notice, f"{name} stopped without a report, and what it found was lost")


class PeerMessage(Rule):
    """One teammate messages another."""

    name = "peer-message"
    style = "hub-and-spoke"
    fix = "have teammates report to the Lead, which passes on what others need"

    @on(MESSAGE_SENT)
    def sent(self, event: MailSent) -> None:
        mail = event.mail
        if mail.sender != LEAD:
            self.exercised = True
            if mail.to not in (LEAD, mail.sender):
                self.fire(event, f"{mail.sender} messaged {mail.to} directly")
