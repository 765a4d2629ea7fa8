"""A protocol's team at rest with no ending, and the likeliest reason why."""

from collections.abc import Iterator
from typing import NamedTuple

from ...core import events as ev
from ...core.events import LEAD, MailKind, Status, Stop
from ..base import CitedLine, on
from ..ledger import Ledger
from . import notes
from .base import WorkRule

_WAIT = "{when: waiting, do: wait}, on a host whose waits time out"
_NUDGE = "for lead: {when: quiet, if: owed, do: order owner, max: 2, then: give-up}"
_ANSWERS = {
    "stale": "retry",
    "capped": "reuse",
    "no": "give-up",
    "rejected": "order owner, max: 2, then: give-up",
    "failed": "order owner, max: 2, then: give-up",
}
_USUAL_ANSWER = "order sender, max: 2, then: give-up"


class Diagnosis(NamedTuple):
    """One reason for a stall."""

    cause: str  # stalls with the same cause are one finding
    message: str
    fix: str
    place: CitedLine | None = None  # if there is a better one than the Lead's last rule
    because: tuple[tuple[ev.Event, str], ...] = ()


class Stall(WorkRule):
    """The team is at rest, and the Lead has neither finished nor given up."""

    name = "team-stalled"

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.is_over = False
        self.answered: set[str] = set()  # the events for which the Lead has followed a passage
        self.unread: dict[ev.Mail, tuple[ev.MailSent, CitedLine | None]] = {}
        self.sent_by: dict[str, CitedLine | None] = {}  # the passage behind each word's latest use
        self.noticed_at: dict[str, int] = {}  # the step of the host's latest notice about a member
        self.unanswered: list[notes.Unanswered] = []

    @on(ev.Finished, ev.GaveUp)
    def ended(self, event: ev.Event) -> None:
        self.is_over = True

    @on(notes.Followed)
    def note_answer(self, event: notes.Followed) -> None:
        if event.actor == LEAD and event.place:
            self.answered.add(event.event)

    @on(ev.MailSent)
    def sent(self, event: ev.MailSent) -> None:
        mail = event.mail
        following = self.following.get(mail.sender)
        place = following.place if following else None
        self.unread[mail] = event, place
        if mail.kind is MailKind.NOTICE:
            self.noticed_at[mail.sender] = event.step
        else:
            self.sent_by[mail.text.partition(" ")[0]] = place

    @on(ev.MailRead)
    def read(self, event: ev.MailRead) -> None:
        self.unread.pop(event.mail, None)

    @on(notes.Unanswered)
    def met_bad_news(self, event: notes.Unanswered) -> None:
        if event.event not in ("silence", "strayed"):  # neither holds anything up
            self.unanswered.append(event)

    @on(ev.WorkBegan, ev.WorkEnded)
    def went_on(self, event: ev.WorkBegan | ev.WorkEnded) -> None:
        self.unanswered = [news for news in self.unanswered if news.task != event.task]

    def at_rest(self) -> None:
        self.exercised = True
        if self.is_over or self.team.question:
            return
        reason = next(self.diagnoses())
        self.report(
            self.team.last_stop or ev.Event(LEAD),
            reason.message,
            reason.place or self.last_cited.get(LEAD),
            cause=reason.cause,
            fix=reason.fix,
            because=reason.because,
        )

    def diagnoses(self) -> Iterator[Diagnosis]:
        """The most telling first. The last always applies."""
        yield from self.unseen_stops()
        yield from self.sleeping_lead()
        yield from self.withheld_mail()
        yield from self.ignored_news()
        yield from self.lost_messages()
        yield self.what_is_left()

    def unseen_stops(self) -> Iterator[Diagnosis]:
        for name in self.team.teammates:
            member = self.team.members[name]
            stop = member.last_stop
            if member.running:
                message = f"{name} never answers, and the Lead sleeps with no clock for `silence`"
                yield Diagnosis("hung member", message, _WAIT)
            elif stop and stop.stop is Stop.ERROR and self.noticed_at.get(name, 0) < stop.step:
                yield from self.unseen_failure(name)

    def unseen_failure(self, name: str) -> Iterator[Diagnosis]:
        """A Lead that is still awake can see for itself that nobody runs."""
        what = f"{name} fails with a message unread, so the host tells the Lead nothing"
        for sent, place in self.unread_by(name):
            because = ((sent, "this is still unread when it fails"),)
            if self.is_literal:
                message = f"{what}; nobody runs, and no passage answers `quiet`"
                yield Diagnosis("lost wake", message, _NUDGE, place, because)
            else:
                message = f"{what}; the Lead has ended its turn, and no passage answers `waiting`"
                yield Diagnosis("lost wake", message, _WAIT, place, because)

    def sleeping_lead(self) -> Iterator[Diagnosis]:
        """On a host whose mail wakes no Lead, ending the turn is no way to wait."""
        members = self.team.members
        slept = members[LEAD].last_stop
        if slept is None or slept.stop is not Stop.COMPLETED or self.team.declared.needs_shutdown:
            return
        what = "the Lead ends its turn, as no passage answers `waiting`"
        fix = "for lead: {when: waiting, do: wait}"
        for sent, _ in self.unread_by(LEAD):
            if sent.mail.kind is MailKind.NOTICE:
                because = ((sent, "the Lead never reads this"),)
                message = f"{what}, and {sent.actor}'s answer does not wake it"
                yield Diagnosis("sleeping Lead", message, fix, because=because)
        for name in self.team.teammates:
            stop = members[name].last_stop
            if stop and stop.stop is Stop.ABORTED and stop.step == slept.step:
                yield Diagnosis("sleeping Lead", f"{what}, and the host cuts {name} off", fix)

    def withheld_mail(self) -> Iterator[Diagnosis]:
        """If a literal Lead let open work lie while it was awake, that is the cause instead."""
        owed = self.owed()
        if owed and self.is_literal:
            return
        loss, fix = "never answers", "give the answer first: do: [finish, dismiss all]"
        if owed:
            loss, fix = f"never gets to {owed[0]}", "start the next work before they are dismissed"
        for sent, _ in self.unread_by(LEAD):
            if sent.mail.kind is MailKind.NOTICE:
                yield Diagnosis(
                    "withheld mail",
                    "the Lead waits for its teammates to leave, but the host holds back the mail "
                    f"of the last one, so the Lead {loss}",
                    fix,
                    because=((sent, "the Lead never reads this"),),
                )

    def ignored_news(self) -> Iterator[Diagnosis]:
        for news in reversed(self.unanswered):
            who = "the Lead" if news.actor == LEAD else news.actor
            answer = _ANSWERS.get(news.event, _USUAL_ANSWER if news.actor == LEAD else "work")
            yield Diagnosis(
                f"{'Lead' if news.actor == LEAD else 'teammate'} on {news.event}",
                f"the team stops, as no passage says what {who} does on `{news.event}`",
                f"for {news.actor}: {{when: {news.event}, do: {answer}}}",
                self.sent_by.get(news.event),
                ((news, f"{news.event} gets no answer"),),
            )

    def lost_messages(self) -> Iterator[Diagnosis]:
        for mail, (sent, place) in self.unread.items():
            if mail.kind is MailKind.MESSAGE and not self.team.members[mail.to].left:
                yield Diagnosis(
                    "lost message",
                    f"{mail.to} never reads a message from {mail.sender}, and nobody notices",
                    f"write only to members that have been spawned, or {_WAIT}",
                    place,
                    ((sent, "this is never read"),),
                )

    def what_is_left(self) -> Diagnosis:
        owed = self.owed()
        started = [task for task in self.team.open_tasks() if task.status is Status.IN_PROGRESS]
        if started:
            state = f"{started[0].owner} has stopped with {started[0].subject} in progress"
            answer = "if: owed, do: order owner, max: 1, then: give-up"
            return self.left_alone("held task", state, "idle", answer)
        if owed:
            state = f"{owed[0]} waits, and nobody is told to do it"
            return self.left_alone("ready task", state, "ready", "if: idle, do: order owner")
        if task := next(iter(self.team.open_tasks()), None):
            message = f"{task.subject} is done, but no passage has anyone complete it on the board"
            return Diagnosis("open task", message, "for lead: {when: DONE, do: complete}")
        state = "the work is done, and the Lead never answers"
        return self.left_alone("no answer", state, "all done", "do: finish")

    def left_alone(self, cause: str, state: str, event: str, answer: str) -> Diagnosis:
        """If the plain event has a rule already, it is the quiet afterwards that has none."""
        if event not in self.answered:
            message = f"{state}: no passage answers `{event}`"
            return Diagnosis(cause, message, f"for lead: {{when: {event}, {answer}}}")
        message = f"{state}: the passage for `{event}` was followed, and none answers `quiet`"
        ending = "for lead: {when: quiet, if: not owed, do: finish}"
        return Diagnosis(cause, message, ending if event == "all done" else _NUDGE)

    def unread_by(self, member: str) -> list[tuple[ev.MailSent, CitedLine | None]]:
        return [entry for mail, entry in self.unread.items() if mail.to == member]
