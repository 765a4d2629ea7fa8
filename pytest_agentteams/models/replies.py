"""Where the replies of one trial come from, and what they may cost."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ..wire.chat import Finish, Reply, Request, Usage
from .cassette import Exchange, MisfitError
from .options import CutOffError, HaltError, TrialOptions

LiveModel: TypeAlias = Callable[[str, Request], Reply]
"""Gives the next reply of the named member."""


class Replies:
    """Gives the recorded replies in order, and then asks the live model if there is one."""

    def __init__(
        self,
        options: TrialOptions,
        recorded: Sequence[Exchange] = (),
        live: LiveModel | None = None,
    ) -> None:
        self.exchanges: list[Exchange] = []
        self.usage = Usage(0, 0)
        self.members: set[str] = set()  # those that have been asked for a reply
        self._options = options
        self._recorded = recorded
        self._live = live

    def next(self, member: str, request: Request, outline: str) -> Reply:
        """`outline` says what is new in the request, in words that do not depend on our prompts."""
        self.members.add(member)
        self._check_budgets()
        if len(self.exchanges) < len(self._recorded):
            exchange = self._next_recorded(member, outline)
            reply = exchange.reply
        elif self._live:
            reply = self._live(member, request)
            exchange = Exchange.of(member, outline, reply)
        else:
            raise self._misfit("the recording ends there, but the run goes on")
        self.exchanges.append(exchange)
        read, written = exchange.tokens
        self.usage = Usage(self.usage.input + read, self.usage.output + written)
        if reply.finish is Finish.LENGTH:
            raise CutOffError(
                "a reply was cut off at a limit on tokens, which its reasoning counts toward; "
                "record again with a higher --agentteams-reply-tokens"
            )
        if reply.finish is Finish.REFUSAL:
            raise HaltError("the provider refused to reply")
        return reply

    def check_all_used(self) -> None:
        if len(self.exchanges) < len(self._recorded):
            raise self._misfit("the run ends there, but the recording goes on")

    def _check_budgets(self) -> None:
        options = self._options
        if len(self.exchanges) >= options.max_calls:
            raise HaltError(f"the budget of {options.max_calls:,} model calls ran out")
        if sum(self.usage) >= options.max_tokens:
            raise HaltError(f"the budget of {options.max_tokens:,} tokens ran out")

    def _next_recorded(self, member: str, outline: str) -> Exchange:
        exchange = self._recorded[len(self.exchanges)]
        if exchange.after is None:
            return exchange
        if exchange.by != member:
            raise self._misfit(f"it is now {member} who moves, and not {exchange.by}")
        if exchange.after != outline:
            raise self._misfit(f"the model now gets [{outline}], and not [{exchange.after}]")
        return exchange

    def _misfit(self, problem: str) -> MisfitError:
        return MisfitError(f"at reply {len(self.exchanges) + 1}, {problem}")
