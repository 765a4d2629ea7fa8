"""What the `fake_model` fixture gives: scripts behind an endpoint, in process and on loopback."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from threading import Lock
from typing import Any, Self

from ..core.events import LEAD
from ..errors import InputError
from ..hosts import prompting_of
from ..scenario.loader import Scenario
from ..wire.chat import HttpError, Reply, ReplyOrFailure, Request, Responder, ToolResult
from ..wire.endpoint import PROVIDERS, Endpoint
from ..wire.intercept import intercept
from ..wire.loopback import serve
from ..wire.prompting import Prompting
from .scripted import ScriptedModel, listed

DUMMY_KEY = "dummy"
When = str | Callable[[Request], bool] | None
Compose = Callable[[str | None, Mapping[str, Any]], Scenario]


class FakeModel(ExitStack):
    """A fake provider that answers from scripts.

    While it is entered, every httpx request of this process comes here, whatever its host.
    """

    def __init__(self, compose: Compose) -> None:
        super().__init__()
        self.requests: list[Request] = []
        self._compose = compose
        self._scripts: list[tuple[When, Responder]] = []
        self._problems: list[BaseException] = []
        self._used: set[int] = set()  # the indexes of the scripts that have answered
        self._lock = Lock()

    def __enter__(self) -> Self:
        endpoint = Endpoint(self._decide, lambda text: self._problems.append(InputError(text)))
        self.url = self.enter_context(serve(endpoint))
        self.router = self.enter_context(intercept(endpoint))
        return self

    @property
    def env(self) -> dict[str, str]:
        """Points both SDKs here, in this process or another."""
        env = {}
        for provider in PROVIDERS.values():
            env[f"{provider.sdk.upper()}_BASE_URL"] = self.url + provider.root
            env[f"{provider.sdk.upper()}_API_KEY"] = DUMMY_KEY
        return env

    def play(
        self,
        fake: Any = None,
        *,
        name: str = LEAD,
        when: When = None,
        scenario: str | None = None,
        **keys: Any,
    ) -> None:
        """Answer the requests that `when` accepts, or those for the model that it names.

        `fake` is a list of replies, a generator function, or an entry of a scenario's `team`.
        Without one, `name` plays its part in the scenario. Other keywords are scenario keys.
        """
        decide: Responder
        if isinstance(fake, list | tuple):
            decide = listed(fake)
        elif scenario is None and not keys:
            if not callable(fake):
                raise InputError("a reference part or a YAML fake needs a `scenario` or a `plan`")
            decide = ScriptedModel(name, fake, Prompting())
        else:
            if fake is not None:
                keys["team"] = {**keys.get("team", {}), name: fake}
            decide = _part(self._compose(scenario, keys), name)
        self._scripts.append((when, decide))

    @property
    def unused_scripts(self) -> list[int]:
        """The scripts that have answered no request, counted from 1."""
        return [index + 1 for index in range(len(self._scripts)) if index not in self._used]

    def verify(self) -> None:
        """Raise the first thing that went wrong here, which the client may have swallowed."""
        problems, self._problems = self._problems, []
        if problems:
            raise problems[0]

    def _decide(self, request: Request) -> ReplyOrFailure:
        with self._lock:
            self.requests.append(request)
            try:
                _check_results(request)
                return self._script_for(request)(request)
            except BaseException as problem:  # `pytest.fail` in a script is no `Exception`
                if isinstance(problem, KeyboardInterrupt):
                    raise
                self._problems.append(problem)
                return HttpError(400, f"fake_model: {problem}")

    def _script_for(self, request: Request) -> Responder:
        for index, (when, decide) in enumerate(self._scripts):
            is_match = when(request) if callable(when) else when in (None, request.model)
            if is_match:
                self._used.add(index)
                return decide
        raise InputError(f"no script answers a request for the model {request.model!r}")


def _part(scenario: Scenario, name: str) -> ScriptedModel:
    if not scenario.spec.plan:
        raise InputError(f"{scenario.name} has steps, and so no parts to play")
    profile, part = scenario.hosts[0], scenario.parts.get(name, scenario.default_part)
    model = part.model or partial(profile.reference, scenario.plan, part)
    return ScriptedModel(name, model, prompting_of(profile))


def _check_results(request: Request) -> None:
    """Both providers refuse a conversation whose calls and results do not pair up."""
    due: Sequence[str] = ()
    for message in (*request.messages, None):
        if isinstance(message, ToolResult):
            if message.call_id not in due:
                raise InputError(f"the tool result for {message.call_id!r} answers no call")
            due = [call for call in due if call != message.call_id]
        elif due:
            raise InputError(f"the tool call {due[0]!r} is not followed by its result")
        elif isinstance(message, Reply):
            due = [call.id for call in message.calls]
