"""A real model as one more script: mail and results go in as a conversation, and calls come out."""

from collections.abc import Sequence

from ..core.agent import Agent, Ask, Call, Crash, Result, Say, Script
from ..core.events import LEAD
from ..core.naming import ends_with_question
from ..wire.chat import Finish, Message, Reply, Request, ToolCall, ToolResult, Usage, UserText
from .cassette import Exchange
from .casting import Casting, HaltError
from .client import Complete
from .stage import Stage

_BROKEN = Result(False, error="Error: the arguments are not a JSON object")


class Player:
    """Plays one trial. It raises `HaltError` when a budget runs out or the provider fails."""

    def __init__(self, stage: Stage, casting: Casting, complete: Complete) -> None:
        self.exchanges: list[Exchange] = []
        self.usage = Usage(0, 0)
        self._stage = stage
        self._casting = casting
        self._complete = complete
        self._messages: list[Message] = []

    def play(self, me: Agent) -> Script[None]:
        prompting = self._stage.prompting
        while True:
            shown = [prompting.show_mail(mail) for mail in me.new_mail()]
            if not self._messages:
                shown.append(self._stage.briefing)
            self._messages += [UserText(text) for text in shown if text.strip()]
            if not self._messages or isinstance(self._messages[-1], Reply):
                self._messages.append(UserText("Go on."))
            reply = self._ask()
            if prompting.broken_json_ends_turn and any(call.args is None for call in reply.calls):
                yield Crash()
                continue
            if reply.calls or reply.text.strip():  # no provider takes an empty reply back
                self._messages.append(reply)
            if reply.calls:
                yield from self._call(reply.calls)
            elif me.name == LEAD and ends_with_question(reply.text):
                yield Ask(reply.text)
            else:
                yield Say(reply.text)

    def _ask(self) -> Reply:
        casting, stage = self._casting, self._stage
        if len(self.exchanges) >= casting.max_calls:
            raise HaltError(f"the budget of {casting.max_calls:,} model calls ran out")
        if sum(self.usage) >= casting.max_tokens:
            raise HaltError(f"the budget of {casting.max_tokens:,} tokens ran out")
        request = Request(casting.model_name, stage.system, tuple(self._messages), stage.tools)
        reply = self._complete(request)
        assert reply.usage is not None
        self.exchanges.append(Exchange.of(request, reply))
        self.usage = Usage(
            self.usage.input + reply.usage.input, self.usage.output + reply.usage.output
        )
        if reply.finish is Finish.LENGTH:
            raise HaltError("a reply was cut off at a limit on tokens")
        if reply.finish is Finish.REFUSAL:
            raise HaltError("the provider refused to reply")
        return reply

    def _call(self, wanted: Sequence[ToolCall]) -> Script[None]:
        calls = {
            index: Call(call.name, args)
            for index, call in enumerate(wanted)
            if (args := call.args) is not None
        }
        results = dict(zip(calls, (yield list(calls.values())) if calls else (), strict=True))
        prompting = self._stage.prompting
        for index, call in enumerate(wanted):
            result = results.get(index, _BROKEN)
            self._messages.append(ToolResult(call.id, prompting.show_result(result), not result.ok))
        for index, result in results.items():
            if text := prompting.after_result(calls[index], result, self._stage.bodies):
                self._messages.append(UserText(text))
