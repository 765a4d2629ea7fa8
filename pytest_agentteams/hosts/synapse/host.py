"""Synapse on its harness: claims, launches, and what comes back from a doer."""

import re
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from ...core import events as ev
from ...core.chooser import Chooser, Option, first
from ...core.clock import SECOND
from ...core.events import LEAD, Called, Intent, Mail, MailKind, Status, Stop, WaitEnd
from ...core.host import PENDING, Host, RefusalError, Seat, Setup
from ..dsh.catalogue import refusal
from ..dsh.harness import Harness, admitted
from ..dsh.validation import name_problem
from ..toolkit import Args, View, free_name
from .catalogue import CATALOGUE, CLAIM, LENIENT, LIST, RELEASE, RENEW, SPAWN, STATUS, error
from .config import Config
from .events import DoerLaunched, DoerSought
from .leases import Grant, Leases
from .roster import Roster, briefing, job_briefed, short

UNSCRIPTED = 60 * SECOND  # a foreground doer that makes no move for this long has none to make
PAUSE = 30 * SECOND  # a status read after this long follows a real wait

_AGENT_NAMED = re.compile(r"\bagent-([a-z0-9]+(?:-[a-z0-9]+)*)")
_TOOLS: dict[str, Callable[["Synapse"], Callable[[str, Args], Any]]] = {
    CLAIM: attrgetter("_claim"),
    SPAWN: attrgetter("_spawn"),
    STATUS: attrgetter("_leases.status"),
    RENEW: attrgetter("_leases.renew"),
    RELEASE: attrgetter("_leases.release"),
    LIST: attrgetter("_leases.running"),
    "synapse_history": attrgetter("_leases.history"),
    "synapse_list_agents": attrgetter("_roster.listing"),
    "synapse_brief": attrgetter("_roster.brief"),
    "subagent": attrgetter("_subagent"),
}


class Doer(NamedTuple):
    """A running subagent, and the lease that it was launched for."""

    grant: Grant | None
    caller: str | None  # who is blocked until it stops


class Synapse(Host):
    """The simulated Synapse server, with the DSH harness that its agents run in."""

    catalogue = CATALOGUE
    call_faults = frozenset({"failed-spawn"})

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        config: Config = setup.config.get("synapse") or Config()
        self._roster = Roster(config.agents, setup.files)
        self._leases = Leases(config, self.clock, self.emit)
        self._doers: dict[str, Doer] = {}  # those that run
        self._unheard: dict[str, str] = {}  # background doers, by the id that their launch gave
        self._polls: dict[str, Called] = {}  # each member's latest
        self._harness = Harness(self.workspace, setup.skills, self.emit)
        self.emit(ev.TeamDeclared(LEAD, has_board=False, skills=self._harness.skills.offered()))

    def execute(self, seat: Seat, call: Called) -> Any:
        self._note_life(seat.name)
        tool, dropped = admitted(CATALOGUE, call)
        if tool.name in _TOOLS:
            result = _TOOLS[tool.name](self)(seat.name, call.args)
        elif use := self._harness.tools.get(tool.name):
            result = use(seat.name, call.args)
        else:
            return self._shell_jobs(call)
        if dropped and tool not in LENIENT:
            for name in dropped:
                self.emit(ev.ArgumentIgnored(seat.name, call, name))
        if tool.intent is Intent.STATUS:
            self._note_pause(call, result)
        return result

    # Turns.

    def post(self, mail: Mail) -> None:
        self.emit(ev.MailSent(mail.sender, mail))
        seat = self.seats[mail.to]
        seat.inbox.append(mail)
        if not seat.running:
            self.start_turn(seat)

    def after_reply(self, seat: Seat) -> None:
        if seat.inbox:
            self.deliver(seat)

    def delay(self, actor: str, duration: int) -> None:
        self._note_life(actor)
        super().delay(actor, duration)

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        if seat.name != LEAD:
            self._finish(seat, why, text or "")
        elif why is Stop.COMPLETED and seat.inbox:
            self.deliver(seat)
            self.ask_model(seat)
        else:
            self.end_turn(seat, why)

    def _finish(self, seat: Seat, why: Stop, answer: str) -> None:
        name, is_done = seat.name, why is Stop.COMPLETED
        grant, caller = self._doers.pop(name)
        if is_done:
            self.emit(ev.Reported(name))
        if grant and grant.task and grant.task.is_open:
            self._leases.move(name, grant, Status.COMPLETED if is_done else Status.FAILED)
        if grant and grant.heartbeat is not None:
            grant.ended = grant.ended or ("done" if is_done else "failed")
        self.end_turn(seat, why)
        self.emit(ev.Left(name))
        self._harness.files.forget(name)
        if caller:
            failure = RefusalError(ev.Reason.OTHER, None, "Error: the subagent failed")
            self.resume(self.seats[caller], answer if is_done else failure)

    def _note_life(self, actor: str) -> None:
        if doer := self._doers.get(actor):
            if doer.caller:
                self.clock.cancel(doer.caller)
            elif doer.grant and doer.grant.heartbeat is not None:
                doer.grant.heartbeat = self.clock.now

    def _note_pause(self, call: Called, result: object) -> None:
        """There is no wait tool, so letting time pass between two reads is how a member waits."""
        last, self._polls[call.actor] = self._polls.get(call.actor), call
        if last and last.result != result:
            self.emit(ev.Waited(call.actor, call, WaitEnd.CHANGE))
        elif last and call.time - last.time >= PAUSE:
            self.emit(ev.Waited(call.actor, call, WaitEnd.TIMEOUT))

    # Claims and launches.

    def _claim(self, actor: str, args: Args) -> View:
        if obstacle := self._leases.obstacle(actor, args):
            return obstacle
        grant = self._take(actor, args)
        return self._leases.record(actor, grant) | {
            "launcher": "harness",
            "next": f"Nothing runs yet. Launch the doer with subagent, and then call {RELEASE}.",
            "briefing": briefing(grant.agent, args),
            **self._leases.prior_run(grant.job),
        }

    def _spawn(self, actor: str, args: Args) -> View:
        if obstacle := self._leases.obstacle(actor, args):
            return obstacle
        grant = self._take(actor, args)
        if self.strikes("failed-spawn", actor):
            raise error("launch-failed", job=grant.job, detail="the process did not start")
        result = self._leases.record(actor, grant)
        self._leases.detach(grant)
        self._launch(actor, f"{briefing(grant.agent, args)}\n---\n{grant.text}", Doer(grant, None))
        return result | {
            "pid": 1000 + grant.token,
            "cli": args.get("cli", "cursor"),
            "statusFile": f"/tmp/{grant.spawn_id}.status",
            "note": f"The doer runs by itself. Follow it with {STATUS}.",
        }

    def _take(self, actor: str, args: Args) -> Grant:
        grant = self._leases.take(actor, short(args["agent"]), args)
        self._roster.require(grant.agent, job=grant.job)
        return grant

    def _subagent(self, actor: str, args: Args) -> object:
        if self.strikes("failed-spawn", actor):
            raise refusal("NO_PROVIDER", "the subagent could not be started")
        prompt, is_awaited = args["prompt"], args.get("run_in_background") is False
        doer = Doer(self._grant_for(actor, prompt), actor if is_awaited else None)
        seat = self._launch(actor, prompt, doer)
        if is_awaited:
            give_up = partial(self._finish, seat, Stop.COMPLETED, "")
            self.clock.after(UNSCRIPTED, Option("unscripted", actor), give_up)
            return PENDING
        handle = f"subagent-{len(self._unheard) + 1}"
        self._unheard[handle] = seat.name
        return {"id": handle}

    def _grant_for(self, actor: str, prompt: str) -> Grant | None:
        """The harness knows nothing of leases. This tells the rules which one a launch is for."""
        if job := job_briefed(prompt):
            return self._leases.live(job)
        own = [
            grant
            for job, grant in self._leases.held.items()
            if grant.claimant == actor and self._leases.live(job)
        ]

        def fit(grant: Grant) -> tuple[bool, bool, bool]:
            is_waiting = grant.task is not None and grant.task.status is Status.PENDING
            return grant.job in prompt, grant.text in prompt, is_waiting

        return max(own, key=fit, default=None)

    def _launch(self, actor: str, prompt: str, doer: Doer) -> Seat:
        """A doer is named after its agent. Each launch is a new session, with nothing read."""
        grant, named = doer.grant, _AGENT_NAMED.search(prompt)
        agent = named[1] if named else ""
        if grant:
            agent = grant.agent
        name = free_name("doer" if name_problem(agent) else agent, self._doers.__contains__)
        self._doers[name] = doer
        if name not in self.seats:
            self.seats[name] = Seat(name)
            self.emit(ev.Spawned(actor, name, prompt, agent_type=agent))
        is_heard = bool(doer.caller or (grant and grant.heartbeat is not None))
        self.emit(DoerLaunched(actor, name, grant.job if grant else None, is_heard))
        if grant and grant.task:
            self._leases.move(actor, grant, Status.IN_PROGRESS, name)
        self.post(Mail(MailKind.PROMPT, actor, name, prompt))
        return self.seats[name]

    def _shell_jobs(self, call: Called) -> list[View]:
        """No command runs in the background here, so there never are any."""
        is_list = call.tool == "job_list"
        for handle, name in self._unheard.items():
            if is_list or handle in call.args.values():
                self.emit(DoerSought(call.actor, call, name))
                break
        if is_list:
            return []
        raise refusal(None, "there is no job with that id")
