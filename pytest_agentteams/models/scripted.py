"""Plays a fake over the wire: each request resumes its script, and what it yields is the answer."""

import json
from collections.abc import Callable, Generator, Iterable, Sequence
from typing import Any

from ..core.agent import Agent, Attempt, Call, Choose, Crash, Result, Review, Say, Think
from ..core.clock import SECOND, Clock
from ..core.events import Event, MailKind
from ..core.host import Seat
from ..errors import InputError
from ..wire.chat import (
    Cut,
    HttpError,
    Message,
    Reply,
    ReplyOrFailure,
    Request,
    ToolCall,
    ToolResult,
    UserText,
    json_or_text,
)
from ..wire.prompting import Prompting

WireScript = Generator[Any, Any, None]


class ScriptedModel:
    """Answers the requests of one conversation by running a member's script."""

    def __init__(
        self, name: str, model: Callable[[Agent], WireScript], prompting: Prompting
    ) -> None:
        self._seat, self._clock = Seat(name), Clock()
        self._prompting = prompting
        self._script = model(Agent(self._seat, self._clock))
        if not isinstance(self._script, Generator):
            raise InputError(f"the fake for {name} has to be a generator: it should yield replies")
        self._action: object = None
        self._calls = 0  # in the last reply
        self._unanswered: Sequence[Message] = ()  # what a retry will show again

    def __call__(self, request: Request) -> ReplyOrFailure:
        self._clock.now += SECOND
        news = request.news
        is_retry = news[: len(self._unanswered)] == self._unanswered
        self._take_mail(news[len(self._unanswered) :] if is_retry else news)
        if self._action is None or isinstance(self._action, Say | Crash | str):
            self._seat.turn += 1
        self._action = self._resume(self._results(request) if self._calls else None)
        answer = as_answer(self._action)
        _check_offered(self._action, request)
        self._calls = len(answer.calls) if isinstance(answer, Reply) else 0
        self._unanswered = () if isinstance(answer, Reply) else news
        return answer

    def _take_mail(self, messages: Iterable[Message]) -> None:
        seat = self._seat
        for message in messages:
            if isinstance(message, UserText):
                seat.context += self._prompting.read_mail(message.text, seat.name, self._clock.now)
        if seat.context:
            seat.context[0].kind = MailKind.PROMPT  # some hosts show it as any other message

    def _results(self, request: Request) -> Result | list[Result]:
        """In the order of the calls, which a client that runs them side by side need not keep."""
        results = {
            message.call_id: message for message in request.news if isinstance(message, ToolResult)
        }
        replies = (message for message in reversed(request.messages) if isinstance(message, Reply))
        calls = next(replies, Reply()).calls
        if len(calls) != self._calls:
            raise InputError(
                f"this request does not follow the last reply of {self._seat.name}; "
                "give each conversation a script of its own, with `when`"
            )
        seen = [_as_seen(results[call.id]) for call in calls]
        return seen[0] if isinstance(self._action, Call) else seen

    def _resume(self, seen: object) -> object:
        try:
            action = self._script.send(seen)
            while isinstance(action, Think | Choose | Attempt | Review | Event):
                action = self._script.send(self._settle(action))
        except StopIteration:
            return Say("Done.")
        return action

    def _settle(self, action: Think | Choose | Attempt | Review | Event) -> object:
        """What a move that shows nothing on the wire gives back, as in the default schedule."""
        match action:
            case Think():
                self._clock.now += round(action.seconds * SECOND)
            case Choose():
                return action.options[0]
            case Attempt():
                return True
        return None


def listed(replies: Iterable[object]) -> Callable[[Request], ReplyOrFailure]:
    """Gives these replies in order, whatever is asked."""
    answers = [(action, as_answer(action)) for action in replies]
    left = iter(answers)

    def decide(request: Request) -> ReplyOrFailure:
        action, answer = next(left, (None, None))
        if answer is None:
            raise InputError(f"a request came after all {len(answers)} scripted replies were used")
        _check_offered(action, request)
        return answer

    return decide


def as_answer(action: object) -> ReplyOrFailure:
    match action:
        case Reply() | HttpError():
            return action
        case Cut(whole) if isinstance(reply := as_answer(whole), Reply):
            return Cut(reply)
        case str(text) | Say(text):
            return Reply(text)
        case Call():
            return as_answer([action])
        case Crash():
            return HttpError(400)
        case list() | tuple() if action and all(isinstance(call, Call) for call in action):
            return Reply(calls=[ToolCall(call.tool, json.dumps(call.args)) for call in action])
    raise InputError(
        f"{action!r} is not a reply; give text, a Call, a list of Calls, Say, Crash, Reply, "
        "HttpError or Cut"
    )


def _check_offered(action: object, request: Request) -> None:
    """A model calls only what it is offered, so the code under test has to offer it.

    A `Reply` is left as it is written, so that a test can play a model that makes up a tool.
    """
    if isinstance(action, Cut):
        action = action.reply
    offered = [tool.name for tool in request.tools]
    calls = action if isinstance(action, list | tuple) else [action]
    for call in calls:
        if not isinstance(call, Call):
            continue
        if call.tool not in offered:
            why = f"offers only {', '.join(offered)}" if offered else "offers no tools"
        elif request.body.get("tool_choice") in ("none", {"type": "none"}):
            why = "forbids calls with its tool_choice"
        else:
            continue
        raise InputError(
            f"the script calls {call.tool!r}, but the request {why}; "
            "to play a model that calls it all the same, give a Reply with a ToolCall"
        )


def _as_seen(result: ToolResult) -> Result:
    if result.is_error:
        return Result(False, error=result.text)
    return Result(True, json_or_text(result.text))
