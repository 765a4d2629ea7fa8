"""The mistake that only a host which never wakes its Lead allows."""

from ...core import events as ev
from ...core.events import LEAD, Intent, MailKind, Stop
from ...rules.base import Severity, on
from ...rules.ledger import Ledger
from ...rules.protocol.base import STYLE as PROTOCOL
from ...rules.rule import Rule
from .addresses import parent_of


class NeverWaited(Rule):
    """The team is at rest, and a parent has not read how its child's last turn ended.

    The answer lies unread, or the child was cut off when the program closed. It is a warning if
    the child had reported by message since its last write. A child that was interrupted on purpose
    owes no answer, and nothing is owed once the Lead has asked the user or given up.
    """

    name = "never-waited"
    needs_whole_log = True
    fix = "nothing wakes an idle Lead: call wait_agent until every child's final answer is read"
    blind_spots = "Whether the answer mattered. In a log, whether the session will be resumed."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.owing: dict[str, ev.Event] = {}  # by child: its turn's start, or its latest write
        self.sent_at: dict[ev.Mail, int] = {}
        self.has_reported: set[str] = set()

    @on(ev.TurnStarted, ev.FileWritten)
    def worked(self, event: ev.Event) -> None:
        if event.actor != LEAD:
            self.exercised = True
            self.owing[event.actor] = event
            self.has_reported.discard(event.actor)

    @on(Intent.INTERRUPT)
    def interrupted(self, event: ev.Called) -> None:
        if event.refusal is None:
            self.owing.pop(event.subject or "", None)

    @on(ev.MailSent)
    def sent(self, event: ev.MailSent) -> None:
        if event.actor in self.owing:
            self.sent_at[event.mail] = event.step

    @on(ev.MailRead)
    def read(self, event: ev.MailRead) -> None:
        mail = event.mail
        work, sent_at = self.owing.get(mail.sender), self.sent_at.pop(mail, 0)
        # A turn that follows at once starts in the step that sent the last one's answer.
        if work is None or sent_at <= work.step:
            return
        if mail.kind is MailKind.NOTICE:
            del self.owing[mail.sender]
        elif mail.kind is MailKind.MESSAGE:
            self.has_reported.add(mail.sender)

    def at_rest(self) -> None:
        members = self.team.members
        # A protocol knows which work was done, so `false-done` and `team-stalled` judge it better.
        if self.team.is_escalated or PROTOCOL in self.team.styles:
            return
        for child in self.owing:
            parent = parent_of(child)
            stop, parents_stop = members[child].last_stop, members[parent].last_stop
            if stop is None or parents_stop is None or parents_stop.stop is not Stop.COMPLETED:
                continue
            who = "the Lead" if parent == LEAD else parent
            fate = "which was cut off" if stop.stop is Stop.ABORTED else "and never read its answer"
            self.fire(
                parents_stop,
                f"{who} stopped without waiting for {child}, {fate}",
                because=[(stop, f"{child} stops")],
                severity=Severity.WARNING if child in self.has_reported else None,
            )
