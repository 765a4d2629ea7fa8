"""The Codex team: a tree of agents with mailboxes, a few slots, and no board.

Three things decide how a run goes.

*Reading.* A running agent reads its mail after its next tool call, or when that ends its wait.
A reply with no call ends the turn, whatever is unread.

*Waking.* Only a task wakes a child, and only the user wakes the Lead. Messages and final answers
are kept for an agent that has stopped. Each turn's final answer goes to the parent.

*Slots.* A child holds a slot while it is loaded. When one is needed, the stopped child that was
least recently sent mail is unloaded. It vanishes from the list, but keeps its name and its mail.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from ...core.chooser import Chooser, Option, first
from ...core.events import (
    LEAD,
    USER,
    Called,
    Mail,
    MailKind,
    MailSent,
    Reported,
    Spawned,
    Stop,
    TeamDeclared,
    Waited,
    WaitEnd,
)
from ...core.host import PENDING, Host, RefusalError, Seat, Setup
from ...logs.reader import json_object
from ..toolkit import Args, View, dropped_arguments, error, not_simulated
from . import addresses, catalogue
from .addresses import ROOT, member_at, path_of
from .catalogue import CATALOGUE, LIMITS, MAX_TIMEOUT, MIN_TIMEOUT, MODELS, refusal_in
from .config import CodexConfig, Role, roles_in
from .files import Files
from .mail import ERRORED, FollowUp

MAX_RESULT = 48_000  # characters
INTERRUPTED = "Your last turn was interrupted."
_FAILURE = "the model request failed"
_TEAM_TOOLS = {tool.name for tool in catalogue.TEAM_TOOLS}
_UNLISTED = ("service_tier", "environment_ids", "fork_context")  # a spawn parses these too


class Thread(Seat):
    """An agent, with what Codex keeps about it."""

    def __init__(self, name: str, model: str) -> None:
        super().__init__(name)
        self.path = path_of(name)
        self.model = model
        self.status: str | View = "running"
        self.forked_from: int | None = None  # how many events there were when it was forked

    @property
    def id(self) -> str:
        return str(uuid5(NAMESPACE_URL, self.path))

    def note(self, text: str) -> None:
        """Put Codex's own words into its history. They are no mail, and so wake nobody."""
        self.context.append(Mail(MailKind.NOTICE, self.name, self.name, text))


class Codex(Host):
    """The simulated Codex, with the v2 tools."""

    catalogue = CATALOGUE
    call_faults = frozenset({"failed-spawn", "lost-wake", "dropped-message"})

    def __init__(self, setup: Setup, choose: Chooser = first, model: str = MODELS[0]) -> None:
        super().__init__(setup, choose)
        self._config: CodexConfig = setup.config.get("codex") or CodexConfig()
        self._slots = setup.limits.get("active", LIMITS["active"])
        self._files = Files(self.workspace, setup.skills, self.emit)
        self.threads = {LEAD: Thread(LEAD, model)}
        self.seats[LEAD] = self.threads[LEAD]
        self.loaded: dict[str, Thread] = {}  # the children, least recently used first
        self.emit(TeamDeclared(LEAD, skills=self._files.skills, has_board=False))

    def execute(self, seat: Seat, call: Called) -> Any:
        thread, tool = self.threads[seat.name], CATALOGUE.find(call.tool)
        if call.tool == "wait" and "cell_id" not in call.args:
            raise _unparsed('"cell_id" is required; this tool waits for a script, not an agent')
        if call.tool in CATALOGUE.others:
            raise _refusal(not_simulated(call.tool))
        if tool is None or (thread.model in catalogue.V1_MODELS and tool.name in _TEAM_TOOLS):
            raise _refusal(f"unsupported call: {call.tool}")
        args = call.args
        if not tool.takes(args) or type(args.get("timeout_ms")) is float:
            args = _parsed(tool.name, args)
        if tool.name == "apply_patch":
            return self._files.patch(call)
        if tool.name == "exec_command":
            return self._files.run(seat.name, args["cmd"], str(args.get("workdir", "")))
        return _TOOLS[tool.name](self, thread, call, args)

    # Turns and mail.

    def post(self, mail: Mail) -> None:
        self.emit(MailSent(mail.sender, mail))
        thread = self.threads[mail.to]
        thread.inbox.append(mail)
        if mail.to in self.loaded:
            self.loaded[mail.to] = self.loaded.pop(mail.to)
        if thread.blocked_in:
            self._end_wait(thread, WaitEnd.CHANGE)
        elif not thread.running and self._wakes(mail):
            self._wake(thread)

    def _wakes(self, mail: Mail) -> bool:
        if mail.kind is MailKind.PROMPT or isinstance(mail, FollowUp):
            return True
        return mail.to == LEAD and self._config.wake_on_agent_messages

    def _wake(self, thread: Thread) -> None:
        if thread.status == "interrupted":
            thread.note(INTERRUPTED)
        thread.status = "running"
        # The first request after the user's prompt lacks the mail that was kept.
        prompts = [mail for mail in thread.inbox if mail.sender == USER]
        kept = [mail for mail in thread.inbox if prompts and mail.sender != USER]
        thread.inbox = prompts or thread.inbox
        self.start_turn(thread)
        thread.inbox = kept

    def after_reply(self, seat: Seat) -> None:
        if seat.inbox:
            self.deliver(seat)

    def comment(self, actor: str) -> bool:
        """A reply opens with text. Says whether its calls are run: unread mail drops them."""
        seat = self.seats[actor]
        if not seat.inbox:
            return True
        self.deliver(seat)
        self.ask_model(seat)
        return False

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        thread = self.threads[seat.name]
        if why is Stop.COMPLETED and seat.name != LEAD:
            self.emit(Reported(seat.name))
        self._halt(thread, why, text)
        if seat.name == LEAD and self._config.exec:
            self.restart()
            return
        if seat.name != LEAD and why is not Stop.ABORTED:
            answer = f"{ERRORED} {_FAILURE}" if why is Stop.ERROR else text or ""
            self.post(Mail(MailKind.NOTICE, seat.name, addresses.parent_of(seat.name), answer, why))
        if any(map(self._wakes, thread.inbox)):
            self._wake(thread)

    def _halt(self, thread: Thread, why: Stop, text: str | None = None) -> None:
        self.end_turn(thread, why)
        if why is Stop.ABORTED:
            thread.status = "interrupted"
        elif why is Stop.ERROR:
            thread.status = {"errored": _FAILURE}
        else:
            thread.status = {"completed": text or None}
        if thread.blocked_in:
            self.resume(thread, _refusal("the wait was aborted by user or agent"))

    def restart(self) -> None:
        """The program exits. If it is resumed, every child is unloaded and unread mail is gone."""
        for thread in self.threads.values():
            if thread.running:
                self._halt(thread, Stop.ABORTED)
            thread.inbox.clear()
        self.loaded.clear()

    # Spawning.

    def _spawn(self, parent: Thread, call: Called, args: Args) -> View:
        is_fork = _is_fork(args)
        prompt = _message(args)
        role = self._role(args)
        if problem := addresses.name_problem(args["task_name"]):
            raise _refusal(problem)
        name = call.subject = member_at(f"{parent.path}/{args['task_name']}")
        self._make_room()
        if name in self.threads:
            raise _refusal(f"an agent at {path_of(name)} already exists")
        if self.strikes("failed-spawn", parent.name):
            raise _refusal("the spawn failed")
        child = Thread(name, role.model or args.get("model") or parent.model)
        self.seats[name] = self.threads[name] = self.loaded[name] = child
        if is_fork:
            child.forked_from = len(self.trace.events)
        if role.instructions:
            child.note(role.instructions)
        inherits = child.model == self.threads[LEAD].model
        agent_type = args.get("agent_type", "")
        self.emit(Spawned(parent.name, name, prompt, child.model, agent_type, "", inherits))
        self.post(Mail(MailKind.PROMPT, parent.name, name, prompt))
        return {"task_name": child.path}

    def _role(self, args: Args) -> Role:
        """The role that a spawn asks for, once its model and effort have passed."""
        if args.get("model", MODELS[0]) not in MODELS:
            raise _refusal(f"Unknown model; choose from {', '.join(MODELS)}")
        if args.get("reasoning_effort", "low") not in catalogue.EFFORTS:
            raise _refusal(f"Reasoning effort has to be one of {', '.join(catalogue.EFFORTS)}")
        name = args.get("agent_type", "").strip()
        role = roles_in(self.setup.files).get(name) if name else Role()
        if role is None:
            raise _refusal(f"unknown agent_type {name!r}")
        return role

    def _make_room(self) -> None:
        if len(self.loaded) < self._slots:
            return
        stopped = next((name for name, child in self.loaded.items() if not child.running), None)
        if stopped is None:
            raise _refusal(f"thread limit reached: {self._slots} children are running")
        del self.loaded[stopped]

    # Messages and interrupts.

    def _send(self, sender: Thread, call: Called, args: Args) -> None:
        text = _message(args)
        target = self._target(sender, call, args)
        self._dispatch(Mail(MailKind.MESSAGE, sender.name, target.name, text))

    def _follow_up(self, sender: Thread, call: Called, args: Args) -> None:
        text = _message(args)
        target = self._target(sender, call, args)
        if target.name == LEAD:
            raise _refusal("a follow-up can't target the root agent")
        if target.name not in self.loaded:
            self._make_room()
            self.loaded[target.name] = target
        self._dispatch(FollowUp(MailKind.MESSAGE, sender.name, target.name, text))

    def _dispatch(self, mail: Mail) -> None:
        if not (self.armed and self.goes_astray(mail)):
            self.post(mail)

    def _interrupt(self, caller: Thread, call: Called, args: Args) -> View:
        target = self._target(caller, call, args)
        if target.name == LEAD:
            raise _refusal("root is not a spawned agent, and so cannot be interrupted")
        if target is caller:
            raise _refusal("an agent cannot interrupt itself")
        status = target.status if target.name in self.loaded else "not_found"
        if target.running:
            self.stop(target, Stop.ABORTED)
        return {"previous_status": status}

    def _target(self, caller: Thread, call: Called, args: Args) -> Thread:
        """The agent that a call is for. Its event is given that agent's name, for the rules."""
        target = args["target"]
        if addresses.THREAD_ID.fullmatch(target):
            found = next((t for t in self.threads.values() if t.id == target.lower()), None)
            missing = f"there is no agent with id {target}"
        else:
            path = _path(caller, target)
            found = self.threads.get(member_at(path))
            missing = f"there is no live agent path {path}"
        if found is None:
            raise _refusal(missing)
        call.subject = found.name
        return found

    # Looking and waiting.

    def _list(self, caller: Thread, call: Called, args: Args) -> View | str:
        prefix = f"{_path(caller, args['path_prefix']) if 'path_prefix' in args else ROOT}/"
        threads = sorted((self.threads[LEAD], *self.loaded.values()), key=lambda t: t.path)
        agents = [
            {"agent_name": thread.path, "agent_status": thread.status}
            for thread in threads
            if f"{thread.path}/".startswith(prefix)
        ]
        return _cut_to_size({"agents": agents})

    def _list_models(self, caller: Thread, call: Called, args: Args) -> str:
        return f"A child can run on {', '.join(MODELS)}."

    def _wait(self, thread: Thread, call: Called, args: Args) -> object:
        """It blocks even if nobody else runs."""
        timeout = args.get("timeout_ms", catalogue.DEFAULT_TIMEOUT)
        if timeout > MAX_TIMEOUT:
            raise _refusal(f"timeout_ms must be at most {MAX_TIMEOUT}")
        return self._block(thread, call, max(timeout, MIN_TIMEOUT))

    def _sleep(self, thread: Thread, call: Called, args: Args) -> object:
        return self._block(thread, call, max(int(args["duration_ms"]), 0))

    def _block(self, thread: Thread, call: Called, duration: int) -> object:
        if thread.inbox:
            return self._waited(thread, call, WaitEnd.CHANGE)
        time_out = partial(self._end_wait, thread, WaitEnd.TIMEOUT)
        self.clock.after(duration, Option("timeout", thread.name), time_out)
        return PENDING

    def _end_wait(self, thread: Thread, end: WaitEnd) -> None:
        assert thread.blocked_in is not None
        self.resume(thread, self._waited(thread, thread.blocked_in, end))

    def _waited(self, thread: Thread, call: Called, end: WaitEnd) -> View | str:
        """The result of a wait, which names nobody and holds no answer."""
        self.emit(Waited(thread.name, call, end))
        is_timeout = end is WaitEnd.TIMEOUT
        if call.tool == "sleep":
            return "The sleep completed." if is_timeout else "The sleep was interrupted by mail."
        if any(mail.sender == USER for mail in thread.inbox):
            message = "The wait was interrupted by the user."
        else:
            message = "The wait timed out." if is_timeout else "The wait completed."
        timeout = call.args.get("timeout_ms")
        if timeout is not None and timeout < MIN_TIMEOUT:
            message += f" Its timeout was clamped to {MIN_TIMEOUT} ms."
        return {"message": message, "timed_out": is_timeout}


_TOOLS: dict[str, Callable[[Codex, Thread, Called, Args], Any]] = {
    "spawn_agent": Codex._spawn,
    "send_message": Codex._send,
    "followup_task": Codex._follow_up,
    "interrupt_agent": Codex._interrupt,
    "list_agents": Codex._list,
    "list_agent_models": Codex._list_models,
    "wait_agent": Codex._wait,
    "sleep": Codex._sleep,
}


def _refusal(sentence: str) -> RefusalError:
    return error(sentence, refusal_in(sentence).reason)


def _unparsed(why: str) -> RefusalError:
    return _refusal(f"failed to parse function arguments: {why}")


def _parsed(name: str, given: Args) -> Args:
    """Arguments less their nulls. A team's tool refuses any key that it does not know."""
    tool = CATALOGUE.tools[name]
    unlisted = _UNLISTED if name == "spawn_agent" else ()
    known = {*tool.params, *unlisted}
    args = {key: value for key, value in given.items() if value is not None or key not in known}
    listed = {key: value for key, value in args.items() if key not in unlisted}
    dropped_arguments(tool, listed, is_strict=name in _TEAM_TOOLS, refuse=_unparsed)
    if type(args.get("timeout_ms")) is float:
        raise _unparsed('"timeout_ms" has to be an integer')
    return args


def _is_fork(args: Args) -> bool:
    if "fork_context" in args:
        raise _refusal("fork_context is not supported by the v2 tools; use fork_turns")
    turns: str = args.get("fork_turns", "")
    if not catalogue.FORK_TURNS.fullmatch(turns):
        raise _refusal("fork_turns must be `all` or `none`")
    return turns.strip().lower() != "none"


def _message(args: Args) -> str:
    if not args["message"].strip():
        raise _refusal("Empty message: there is nothing to send")
    return str(args["message"])


def _path(caller: Thread, target: str) -> str:
    if problem := addresses.path_problem(target):
        raise _refusal(problem)
    return addresses.resolved(caller.path, target)


def _cut_to_size(result: View) -> View | str:
    """A long result loses its middle. It is still JSON if that lay within one answer."""
    text = json.dumps(result)
    if len(text) <= MAX_RESULT:
        return result
    text = f"{text[: MAX_RESULT // 2]}…truncated…{text[-MAX_RESULT // 2 :]}"
    return json_object(text) or text
