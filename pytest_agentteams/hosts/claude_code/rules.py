"""Rules about Claude Code's hooks and plan approval, which often do less than they seem to."""

from collections.abc import Mapping

from ...core import events as ev
from ...core.events import LEAD, Intent
from ...rules.base import Severity, on
from ...rules.ledger import Ledger
from ...rules.rule import Rule
from ...rules.summing import SummingRule
from .events import APPROVED, HookRan, HookSkipped, Verdict

_ROUNDS = 3  # of a call and a hold, after which a teammate is taken to be going in circles
_GATES = ("PreToolUse", "TaskCreated", "TaskCompleted", "TeammateIdle", "SubagentStop", "Stop")


class HeldByHook(SummingRule):
    """A hook keeps a teammate from ending its turn, so a shutdown request never reaches it.

    The host overrides the ninth refusal in a row, but any tool call starts that count again. The
    rule fires if the record ends after three such rounds, with the request still unread.
    """

    name = "held-by-hook"
    needs_event = HookRan
    fix = (
        "have the hook pass once it has refused a few times, or have the Lead use TaskStop on a "
        "teammate that does not answer"
    )
    blind_spots = "Logs, in which hooks are not read."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.requests: dict[str, ev.MailSent] = {}  # unread, by teammate
        self.calls: dict[str, int] = {}  # the step of each one's latest, since it was last held
        self.rounds: dict[str, list[HookRan]] = {}

    @on(ev.MailSent)
    def sent(self, event: ev.MailSent) -> None:
        if event.mail.form == "shutdown_request":
            self.requests.setdefault(event.mail.to, event)

    @on(ev.TurnEnded)
    def ended(self, event: ev.TurnEnded) -> None:
        if self.requests:
            self.requests.pop(event.actor, None)
            self.rounds.pop(event.actor, None)

    @on(ev.Called)
    def called(self, event: ev.Called) -> None:
        if event.actor in self.requests:
            self.calls[event.actor] = event.step

    @on(HookRan)
    def ran(self, event: HookRan) -> None:
        name = event.actor
        if event.verdict is Verdict.REFUSED and name in self.requests:
            self.exercised = True
            # A refusal in the step of a call is about that call, and not about the turn's end.
            if self.calls.get(name, event.step) < event.step:
                del self.calls[name]
                self.rounds.setdefault(name, []).append(event)

    def sum_up(self) -> None:
        for name, holds in self.rounds.items():
            if len(holds) >= _ROUNDS:
                hold = holds[_ROUNDS - 1]
                message = f"the {hold.event} hook holds {name}, which never reads its shutdown"
                self.fire(hold, message, because=[(self.requests[name], "the request")])


class HookFailedOpen(Rule):
    """A hook that could have refused exits with an error or times out, and the host lets it pass.

    Only exit status 2 refuses, and no member is told of any other.
    """

    name = "hook-failed-open"
    needs_event = HookRan
    severity = Severity.WARNING
    fix = "have the script exit with 2 whenever it cannot tell, and finish within its `timeout`"
    blind_spots = "Logs, in which hooks are not read."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.reported: set[tuple[str, str]] = set()

    @on(HookRan)
    def ran(self, event: HookRan) -> None:
        if event.event not in _GATES:
            return
        self.exercised = True
        hook = event.event, event.command
        if event.verdict in (Verdict.FAILED, Verdict.TIMED_OUT) and hook not in self.reported:
            self.reported.add(hook)
            how = "failed" if event.verdict is Verdict.FAILED else "timed out"
            self.fire(event, f"the {event.event} hook {how}, so {event.actor} went on unchecked")


class HookMissesTeammate(Rule):
    """A hook in the frontmatter of a skill or an agent file does not run for a teammate."""

    name = "hook-misses-teammate"
    severity = Severity.WARNING
    fix = "declare the hook in the plugin's hooks/hooks.json, or in settings.json"
    blind_spots = "A skill's hooks on tools, which may be meant for the Lead alone. Logs."

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.reported: set[tuple[str, str]] = set()

    @on(HookRan)
    def ran(self, event: HookRan) -> None:
        self.exercised |= event.actor != LEAD

    @on(HookSkipped)
    def skipped(self, event: HookSkipped) -> None:
        if (event.event, event.file) not in self.reported:
            self.reported.add((event.event, event.file))
            self.fire(
                event, f"the {event.event} hook in {event.file} does not run for {event.actor}"
            )


class LateRejection(SummingRule):
    """The Lead rejects a plan that the runtime has already approved. The teammate is never told.

    It is no mistake if the Lead then tells that teammate in a message, or stops it.
    """

    name = "late-rejection"
    fix = (
        "the runtime approves plans by itself, so have the teammate send its plan as a message "
        "and wait for the Lead's answer"
    )

    def __init__(self, team: Ledger) -> None:
        super().__init__(team)
        self.approvals: dict[str, ev.MailSent] = {}  # of each teammate's latest plan
        self.rejections: dict[str, ev.Called] = {}

    @on(ev.MailSent)
    def sent(self, event: ev.MailSent) -> None:
        mail = event.mail
        if mail.sender != LEAD:
            return
        if mail.text.startswith(APPROVED):
            self.approvals[mail.to] = event
        elif mail.kind is ev.MailKind.MESSAGE:
            self.rejections.pop(mail.to, None)

    @on(Intent.SEND)
    def answered(self, event: ev.Called) -> None:
        answer = event.args.get("message")
        if not isinstance(answer, Mapping) or answer.get("type") != "plan_approval_response":
            return
        self.exercised = True
        if event.ok and not answer.get("approve") and event.subject in self.approvals:
            self.rejections[str(event.subject)] = event

    @on(Intent.INTERRUPT)
    def stopped(self, event: ev.Called) -> None:
        self.rejections.pop(str(event.subject), None)

    def sum_up(self) -> None:
        for name, rejection in self.rejections.items():
            message = f"the Lead rejected the plan of {name}, which never hears of it"
            self.fire(rejection, message, because=[(self.approvals[name], "already approved")])
