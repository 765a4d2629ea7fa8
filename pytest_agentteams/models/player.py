"""A real model as one more script: mail and results go in as a conversation, and calls come out."""

from collections.abc import Sequence

from ..core.agent import Agent, Ask, Call, Crash, Result, Say, Script
from ..core.events import LEAD
from ..core.naming import ends_with_question
from ..wire.chat import Finish, Message, Reply, Request, ToolCall, ToolResult, Usage, UserText
from .cassette import Exchange
from .client import Complete
from .options import HaltError, TrialOptions
from .prepared import PreparedScenario

_BROKEN = Result(False, error="Error: the arguments are not a JSON object")


class Player:
    """Plays one trial. It raises `HaltError` when a budget runs out or the provider fails."""

    def __init__(
        self, prepared: PreparedScenario, options: TrialOptions, complete: Complete
    ) -> None:
        self.exchanges: list[Exchange] = []
        self.usage = Usage(0, 0)
        self._prepared = prepared
        self._options = options
        self._complete = complete
        self._messages: list[Message] = []

    def play(self, me: Agent) -> Script[None]:
        prompting = self._prepared.prompting
        while True:
            shown = [prompting.show_mail(mail) for mail in me.new_mail()]
            if not self._messages:
                shown.append(self._prepared.briefing)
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
        options, prepared = self._options, self._prepared
        if len(self.exchanges) >= options.max_calls:
            raise HaltError(f"the budget of {options.max_calls:,} model calls ran out")
        if sum(self.usage) >= options.max_tokens:
            raise HaltError(f"the budget of {options.max_tokens:,} tokens ran out")
        request = Request(
            options.model_name, prepared.system, tuple(self._messages), prepared.tools
        )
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
        prompting = self._prepared.prompting
        for index, call in enumerate(wanted):
            result = results.get(index, _BROKEN)
            self._messages.append(ToolResult(call.id, prompting.show_result(result), not result.ok))
        for index, result in results.items():
            if text := prompting.after_result(calls[index], result, self._prepared.bodies):
                self._messages.append(UserText(text))
