"""Asks a model for a reply, through its provider's official SDK."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..errors import InputError
from ..wire.chat import MAX_TOKENS, Reply, Request, estimate
from ..wire.endpoint import PROVIDERS
from ..wire.provider import MISREAD, Provider, UnfinishedError
from .options import ProviderError, TrialOptions
from .replies import LiveModel

TIMEOUT = 600  # seconds for one attempt
MIN_WAIT, MAX_WAIT = 20, 900  # seconds: for a rate limit to pass, each time and in all
_BUSY = (429, 529)
_NO_SUCH_ROUTE = (404, 405, 501)  # from a server that knows only chat completions
_SHORTEST_KEY = 12  # a shorter one is a placeholder, which may well be a word of the text


def sdk_of(provider: Provider) -> Any:
    if not find_spec(provider.sdk):
        extra = f"pytest-agentteams[{provider.sdk}]"
        raise InputError(f"this model needs {provider.sdk}: pip install '{extra}'")
    return import_module(provider.sdk)


@contextmanager
def provider_api(options: TrialOptions) -> Iterator[LiveModel]:
    """A client of the real provider. The SDK finds the key."""
    provider = PROVIDERS[options.provider]
    sdk = sdk_of(provider)
    variable = f"{provider.sdk.upper()}_API_KEY"
    no_key = InputError(f"set {variable}; for a server without keys, any text will do")
    try:
        client = getattr(sdk, provider.client)(timeout=TIMEOUT, base_url=options.base_url)
    except getattr(sdk, f"{provider.client}Error"):
        raise no_key from None
    except Exception as error:  # whose class depends on the SDK's HTTP library
        raise InputError(f"the base URL or a proxy cannot be used: {error}") from None
    with client:
        if not client.auth_headers and not client.custom_auth:
            raise no_key
        if not all(key.isascii() and key.isprintable() for key in _keys(client)):
            raise InputError(f"{variable} holds a line break or another stray character")
        yield _Caller(client, sdk, options)


def _keys(client: Any) -> list[str]:
    return [header.removeprefix("Bearer ") for header in client.auth_headers.values()]


def _without(keys: Iterable[str], text: str) -> str:
    """A server may repeat a key, in an error or as if the model had said it, and in any of the
    ways that JSON can spell its punctuation."""
    for key in filter(None, keys):
        text = re.sub("".join(map(_spellings, key)), "[key]", text)
    return text


def _spellings(character: str) -> str:
    """A pattern for the character as it is, behind backslashes, or as a Unicode escape."""
    if character.isalnum():
        return character
    return rf"(?:\\{{0,3}}{re.escape(character)}|\\{{1,2}}u(?i:{ord(character):04x}))"


class _Caller:
    """Makes a trial's requests through one client."""

    def __init__(self, client: Any, sdk: Any, options: TrialOptions) -> None:
        self._client = client
        self._sdk = sdk
        self._options = options
        self._provider = PROVIDERS[options.provider]
        self._keys = _keys(client)

    def __call__(self, member: str, request: Request) -> Reply:
        try:
            response = self._send_patiently(replace(request, model=self._options.model_name))
        except self._sdk.APIError as error:
            text = _without(self._keys, f"{type(error).__name__}: {error}")
            raise ProviderError(f"the provider failed: {text}") from None
        except (ValueError, RecursionError) as error:  # such as for half a surrogate pair, or NaN
            raise ProviderError(f"the conversation cannot be sent as JSON: {error}") from None
        secrets = [key for key in self._keys if len(key) >= _SHORTEST_KEY]
        try:
            reply = self._provider.read_reply(json.loads(_without(secrets, response.text)))
        except UnfinishedError as reason:
            raise ProviderError(f"the provider did not finish its reply: {reason}") from None
        except MISREAD as error:
            raise ProviderError(f"the provider's reply is malformed: {error!r}") from None
        if reply.usage and all(0 <= tokens <= MAX_TOKENS for tokens in reply.usage):
            return reply
        return replace(reply, usage=estimate(len(response.request.content), reply))

    def _send_patiently(self, request: Request) -> Any:
        """The SDK's retries are over in seconds, and a limit on tokens lasts for a minute."""
        waited = 0.0
        while True:
            try:
                return self._send(request)
            except self._sdk.APIStatusError as error:
                wait = _wait_after(error)
                if wait is None or waited + wait > MAX_WAIT:
                    raise
            time.sleep(wait)
            waited += wait

    def _send(self, request: Request) -> Any:
        provider = self._provider
        body = provider.write_request(request, self._options.reply_tokens or provider.reply_tokens)
        try:
            return provider.send(self._client, body).http_response
        except self._sdk.APIStatusError as error:
            if provider is not PROVIDERS["openai"] or error.status_code not in _NO_SUCH_ROUTE:
                raise
            if any(isinstance(message, Reply) for message in request.messages):
                raise
        self._provider = PROVIDERS["openai-chat"]
        return self._send(request)


def _wait_after(error: Any) -> float | None:
    """Seconds, or None if waiting will not help."""
    if error.status_code not in _BUSY or "insufficient_quota" in str(error):
        return None
    advice = error.response.headers.get("retry-after", "")
    return max(float(advice) if advice.isdecimal() else 0, MIN_WAIT)
