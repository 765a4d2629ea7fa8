"""Where hooks come into a member's calls and turns, and what their answers do there.

A call runs PreToolUse, then the tool with any TaskCreated or TaskCompleted inside it, then
PostToolUse or PostToolUseFailure. The hooks of a turn that the call began or ended come last.

A teammate's turn ends with SubagentStop, TaskCompleted for each task that it has in progress, and
TeammateIdle. A refusal there *holds* it: the same turn goes on, and its mail stays unread. Only so
many holds in a row are honoured, but any tool call starts that count again.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec import Struct

from ...core.chooser import Chooser, Option, first
from ...core.events import LEAD, USER, Mail, Stop
from ...core.host import RefusalError, Seat, Setup
from ..toolkit import Args, View
from .hooks import Hooks, Ruling, Subject
from .refusals import Phrase, SoftError
from .team import Team

HOOK = "hook"  # the sender of a hook's feedback, and the kind of the timer of a slow one
CONTEXT, FEEDBACK = "hook_context", "hook_feedback"  # the types of those frames


class _Turn(Struct):
    """What hooks have done in a member's present turn."""

    holds: int = 0  # in a row, with no call between them
    was_held: bool = False
    is_cut_short: bool = False  # by `continue: false` before a call
    delay: int = 0  # the time that the hooks of its present reply have taken
    for_next_turn: list[str] = []


class HookedTeam(Team):
    """A team whose calls and turns run hooks. Without any, it is just a `Team`."""

    def __init__(self, setup: Setup, choose: Chooser = first) -> None:
        super().__init__(setup, choose)
        self.hooks = Hooks(self.installed.sources(), self.config.hooks, self.emit)
        self.has_hooks = bool(self.hooks.handlers)
        self._turns: defaultdict[str, _Turn] = defaultdict(_Turn)
        self._after_call: list[Callable[[], None]] | None = None  # a list while a call is made

    def notes(self) -> Iterator[str]:
        return self.hooks.notes()

    def _run(self, actor: str, event: str, match: str | None = None, **fields: Any) -> Ruling:
        member = self.members.get(actor)
        subject, stdin = Subject(actor), {"hook_event_name": event, **fields}
        if member:
            subject = Subject(actor, not member.parent, member.agent_file)
            stdin |= {"agent_id": actor, "agent_type": self._type_in_hooks(actor)}
        ruling = self.hooks.run(subject, stdin, match)
        self._turns[actor].delay += ruling.duration
        return ruling

    def _type_in_hooks(self, name: str) -> str:
        """A teammate goes by its name, whatever type it was given."""
        member = self.members[name]
        return member.type_name if member.parent else name

    def _teammate_fields(self, actor: str) -> View:
        return {} if actor == LEAD else {"teammate_name": actor, "team_name": self.team_name}

    def _show(self, actor: str, frame_type: str, lead_in: str, texts: list[str]) -> None:
        for text in texts:
            self.remind(actor, HOOK, frame_type, f"{lead_in}{text}")

    # Calls.

    def call_with_hooks(
        self, actor: str, tool: str, args: Args, perform: Callable[[Args], View]
    ) -> View:
        stdin = {"tool_name": tool, "tool_input": _with_added_keys(tool, args)}
        ruling = self._run(actor, "PreToolUse", tool, **stdin)
        self._show_context(actor, f"PreToolUse:{tool}", ruling)
        if ruling.refusals:
            raise Phrase.HOOK_ERROR.error(f"PreToolUse:{tool} ", f": {_joined(ruling)}")
        if ruling.stop_reason is not None:
            turn = self._turns[actor]
            turn.is_cut_short = True
            turn.for_next_turn.append(_stopped(f"PreToolUse:{tool}", ruling))
        args = args if ruling.new_input is None else ruling.new_input
        self._after_call = []
        try:
            result = perform(args)
        except SoftError as soft:
            self._after_success(actor, tool, args, soft.result)
            raise
        except RefusalError as refusal:
            stdin = {"tool_name": tool, "tool_input": args, "error": refusal.sentence}
            ruling = self._run(actor, "PostToolUseFailure", tool, **stdin, is_interrupt=False)
            self._show_late_answer(actor, f"PostToolUseFailure:{tool}", ruling)
            raise
        else:
            self._after_success(actor, tool, args, result)
            return result
        finally:
            waiting, self._after_call = self._after_call, None
            for run_hooks in waiting:
                run_hooks()

    def restart_holds(self, actor: str) -> None:
        self._turns[actor].holds = 0

    def _after_success(self, actor: str, tool: str, args: Args, result: View) -> None:
        stdin = {"tool_name": tool, "tool_input": args, "tool_response": result}
        ruling = self._run(actor, "PostToolUse", tool, **stdin)
        self._show_late_answer(actor, f"PostToolUse:{tool}", ruling)

    def _show_late_answer(self, actor: str, hook: str, ruling: Ruling) -> None:
        """The call stands, whatever the answer."""
        self._show(actor, CONTEXT, f"{hook} hook blocking error: ", ruling.refusals)
        self._show_context(actor, hook, ruling)

    def _show_context(self, actor: str, hook: str, ruling: Ruling) -> None:
        self._show(actor, CONTEXT, f"{hook} hook additional context: ", ruling.context)

    def task_feedback(self, actor: str, event: str, task_id: str, text: Args) -> str | None:
        """What the hooks of TaskCreated or TaskCompleted say against a task, if anything."""
        ruling = self._run_on_task(actor, event, task_id, text)
        return _feedback(event, _joined(ruling)) if ruling.refusals else None

    def _run_on_task(self, actor: str, event: str, task_id: str, text: Args) -> Ruling:
        task = {"task_subject": text["subject"], "task_description": text["description"]}
        return self._run(actor, event, task_id=task_id, **task, **self._teammate_fields(actor))

    def after_reply(self, seat: Seat) -> None:
        super().after_reply(seat)
        if not self.has_hooks:
            return
        turn = self._turns[seat.name]
        if turn.is_cut_short:
            turn.is_cut_short = False
            self.stop(seat, Stop.COMPLETED)
        elif turn.delay:
            self._when_hooks_end(seat, partial(self.ask_model, seat))

    def _when_hooks_end(self, seat: Seat, action: Callable[[], None]) -> None:
        turn = self._turns[seat.name]
        delay, turn.delay = turn.delay, 0
        if delay:
            del self.ready[seat.move]
            self.clock.after(delay, Option(HOOK, seat.name), action)
        else:
            action()

    def _outside_call(self, run_hooks: Callable[[], None]) -> None:
        if self._after_call is None:
            run_hooks()
        else:
            self._after_call.append(run_hooks)

    # The start of a turn.

    def _begin(self, seat: Seat, batch: list[Mail]) -> None:
        super()._begin(seat, batch)
        if self.has_hooks:
            self._outside_call(partial(self._run_at_start, seat, batch[-1]))

    def _run_at_start(self, seat: Seat, mail: Mail) -> None:
        name = seat.name
        self._show(name, CONTEXT, "", self._turns.pop(name, _Turn()).for_next_turn)
        if name != LEAD:
            ruling = self._run(name, "SubagentStart", self._type_in_hooks(name))
            self._show_context(name, "SubagentStart", ruling)
            return
        if seat.turn == 1:
            ruling = self._run(name, "SessionStart", "startup", source="startup")
            self._show_context(name, "SessionStart", ruling)
        if mail.sender == USER:
            ruling = self._run(name, "UserPromptSubmit", prompt=mail.text)
            self._show_context(name, "UserPromptSubmit", ruling)

    # The end of a turn.

    def stop(self, seat: Seat, why: Stop, text: str | None = None) -> None:
        if not self.has_hooks or why is not Stop.COMPLETED:
            super().stop(seat, why, text)
            return
        turn = self._turns[seat.name]
        rulings = list(self._run_at_end(seat.name, text))
        feedback = [_feedback(event, why) for event, ruling in rulings for why in ruling.refusals]
        stops = [_stopped(*pair) for pair in rulings if pair[1].stop_reason is not None]
        if feedback and not stops and turn.holds < self.config.max_refusals:
            turn.holds += 1
            turn.was_held = True
            self._show(seat.name, FEEDBACK, "", feedback)
            self._when_hooks_end(seat, partial(self.ask_model, seat))
        else:
            turn.for_next_turn += feedback + stops
            self._when_hooks_end(seat, partial(super().stop, seat, why, text))

    def _run_at_end(self, name: str, text: str | None) -> Iterator[tuple[str, Ruling]]:
        event, ruling = self._run_stop(name, text)
        yield event, ruling
        is_settled = ruling.refusals or ruling.stop_reason is not None
        if name == LEAD or self.members[name].parent or is_settled:
            return
        for entry in self.board.in_progress(name):
            yield "TaskCompleted", self._run_on_task(name, "TaskCompleted", entry.id, entry.text)
        yield "TeammateIdle", self._run(name, "TeammateIdle", **self._teammate_fields(name))

    def _run_stop(self, name: str, text: str | None) -> tuple[str, Ruling]:
        fields: View = {"stop_hook_active": self._turns[name].was_held}
        if text:
            fields["last_assistant_message"] = text
        if name == LEAD:
            return "Stop", self._run(name, "Stop", **fields)
        return "SubagentStop", self._run(name, "SubagentStop", self._type_in_hooks(name), **fields)

    def remove(self, name: str, why: Stop) -> None:
        if self.has_hooks and self.seats[name].running:
            self._outside_call(partial(self._run_at_exit, name))
        super().remove(name, why)

    def _run_at_exit(self, name: str) -> None:
        self._run_stop(name, None)  # no answer can keep it


def _joined(ruling: Ruling) -> str:
    return "\n".join(ruling.refusals)


def _feedback(event: str, text: str) -> str:
    return f"{event} {Phrase.HOOK_FEEDBACK.words}:\n{text}"


def _stopped(hook: str, ruling: Ruling) -> str:
    return f"{hook} hook stopped continuation: {ruling.stop_reason}"


def _with_added_keys(tool: str, args: Args) -> Args:
    """PreToolUse sees a message also in the flat form of earlier releases."""
    if tool != "SendMessage":
        return args
    message, added = args["message"], {"recipient": args["to"]}
    if isinstance(message, dict):
        added |= {key: message[key] for key in ("type", "request_id", "approve") if key in message}
    else:
        added |= {"type": "message", "content": message}
    return {**args, **added}
