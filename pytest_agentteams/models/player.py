"""A real model as one more script: mail and results go in as a conversation, and calls come out."""

from collections.abc import Sequence

from ..core.agent import Agent, Ask, Attempt, Call, Crash, GiveUp, Result, Say, Script
from ..core.events import LEAD, Mail
from ..core.naming import ends_with_question
from ..policy.plan import Job
from ..protocols.loader import ProtocolScenario
from ..wire.chat import Message, Reply, Request, ToolCall, ToolResult, UserText
from .briefing import GIVING_UP, bad_news
from .cassette import digest
from .prepared import PreparedScenario
from .replies import Replies

_BROKEN = Result(False, error="Error: the arguments are not a JSON object")
_COMPACTED = "Your memory was compacted, and what you have done so far is lost. You were asked:"


class Player:
    """Plays one member. It raises `HaltError` when a budget runs out or no reply can be had."""

    def __init__(self, prepared: PreparedScenario, name: str, replies: Replies) -> None:
        self._prepared = prepared
        self._prompting = prepared.prompting
        self._role = prepared.roles[name]
        self._replies = replies
        self._messages: list[Message] = []
        self._outline: list[str] = []  # of what has come since the last reply

    def play(self, me: Agent) -> Script[None]:
        self._messages = []
        if me.was_compacted:
            self._messages.append(UserText(f"{_COMPACTED}\n{self._prepared.scenario.plan.request}"))
            self._outline = ["compaction"]
        briefing = self._role.briefing
        for job in self._prepared.scenario.plan.jobs.values():
            if job.by == me.name != LEAD and not (yield from self._goes_well(job)):
                briefing += f"\n{bad_news(job)}"
                self._outline.append(f"bad news of {job.name}")
        while True:
            for mail in me.new_mail():
                self._show(self._prompting.show_mail(mail))
                self._outline.append(self._outline_of(mail))
            self._show(briefing)
            briefing = ""
            if not self._messages or isinstance(self._messages[-1], Reply):
                self._show("Go on.")
            yield from self._act(me, self._ask(me))

    def _goes_well(self, job: Job) -> Script[bool]:
        if isinstance(self._prepared.scenario, ProtocolScenario):
            return bool((yield Attempt(f"the work on {job.name}", may_last=False)))
        return not job.fails

    def _show(self, text: str) -> None:
        if text.strip():
            self._messages.append(UserText(text))

    def _outline_of(self, mail: Mail) -> str:
        """Words count only if the user's own script wrote them. Ours may be reworded."""
        outline = f"{mail.kind} from {mail.sender}"
        if self._prepared.is_user_script(mail.sender):
            return f"{outline} ({digest(mail.text)})"
        return outline

    def _ask(self, me: Agent) -> Reply:
        request = Request("", self._role.system, tuple(self._messages), self._prepared.tools)
        outline, self._outline = ", ".join(self._outline), []
        return self._replies.next(me.name, request, outline)

    def _act(self, me: Agent, reply: Reply) -> Script[None]:
        has_broken_call = any(call.args is None for call in reply.calls)
        if has_broken_call and self._prompting.broken_json_ends_turn:
            yield Crash()
            return
        if reply.calls or reply.text.strip():  # no provider takes an empty reply back
            self._messages.append(reply)
        if reply.calls:
            yield from self._call(reply.calls)
        else:
            yield self._closing_words(reply.text) if me.name == LEAD else Say(reply.text)

    def _closing_words(self, text: str) -> Say:
        """What the Lead means by a reply without a call."""
        if text.lstrip("*#` \n").upper().startswith(GIVING_UP):
            return GiveUp(text)
        if not ends_with_question(text):
            return Say(text)
        scenario = self._prepared.scenario
        rules = scenario.protocol.rules if isinstance(scenario, ProtocolScenario) else ()
        return Ask(text, yes_or_no=any(rule.can("ask") for rule in rules))

    def _call(self, wanted: Sequence[ToolCall]) -> Script[None]:
        calls = {}
        for index, call in enumerate(wanted):
            if call.args is not None:
                calls[index] = Call(call.name, call.args)
        returned = (yield list(calls.values())) if calls else ()
        results = dict(zip(calls, returned, strict=True))

        for index, call in enumerate(wanted):
            result = results.get(index, _BROKEN)
            text = self._prompting.show_result(result)
            self._messages.append(ToolResult(call.id, text, not result.ok))
            self._outline.append("result" if result.ok else "refusal")
        for index, result in results.items():
            added = self._prompting.after_result(calls[index], result, self._prepared.bodies)
            self._show(added or "")
