"""Asks a model for a reply, through its provider's official SDK."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC
from importlib import import_module
from importlib.util import find_spec
from ssl import PROTOCOL_TLS_CLIENT, SSLContext
from typing import Any, TypeAlias

from ..errors import InputError
from ..wire.chat import MAX_TOKENS, Reply, Request, Responder, estimate
from ..wire.endpoint import Endpoint
from ..wire.loopback import serve
from ..wire.provider import MISREAD, Provider
from .options import ProviderError, TrialOptions

TIMEOUT = 300  # seconds for one attempt
_SHORTEST_KEY = 12  # a shorter one is a placeholder, which may well be a word of the text
Complete: TypeAlias = Callable[[Request], Reply]


def sdk_of(provider: Provider) -> Any:
    if not find_spec(provider.sdk) or not find_spec("respx"):
        extra = f"pytest-agentteams[{provider.sdk}]"
        raise InputError(f"this model needs {provider.sdk} and respx: pip install '{extra}'")
    return import_module(provider.sdk)


@contextmanager
def live(options: TrialOptions) -> Iterator[Complete]:
    """A client of the real provider. The SDK finds the key, and does the retrying."""
    provider, sdk = options.provider, sdk_of(options.provider)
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
        yield _asking(client, options)


@contextmanager
def offline(options: TrialOptions, decide: Responder) -> Iterator[Complete]:
    """The same SDK, answered in this process.

    `decide` is sent only what is new to the model. Sending the whole conversation each time would
    take quadratic time.
    """
    sdk = sdk_of(options.provider)
    from ..wire.intercept import intercept

    # Plain HTTP needs no certificates, and loading them would take a third of a replay.
    http = sdk.DefaultHttpxClient(verify=SSLContext(PROTOCOL_TLS_CLIENT), trust_env=False)
    endpoint = Endpoint(decide)
    # The URL is a server of our own, so that not even a request that respx missed could leave.
    with serve(endpoint) as url, intercept(endpoint):
        keys = {"base_url": url + options.provider.root, "api_key": "dummy", "max_retries": 0}
        with getattr(sdk, options.provider.client)(http_client=http, **keys) as client:
            complete = _asking(client, options)
            yield lambda request: complete(replace(request, messages=request.news))


def in_real_time(complete: Complete) -> Complete:
    """Python fakes freeze the clock for a whole run, but an SDK's deadlines need it to move."""
    from freezegun.api import freeze_time, real_datetime

    def with_running_clock(request: Request) -> Reply:
        with freeze_time(real_datetime.now(UTC), tick=True):
            return complete(request)

    return with_running_clock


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


def _asking(client: Any, options: TrialOptions) -> Complete:
    provider, failure = options.provider, sdk_of(options.provider).APIError
    keys = _keys(client)
    secrets = [key for key in keys if len(key) >= _SHORTEST_KEY]

    def complete(request: Request) -> Reply:
        body = provider.write_request(request, options.reply_tokens)
        try:
            response = provider.send(client, body).http_response
        except failure as error:
            text = _without(keys, f"{type(error).__name__}: {error}")
            raise ProviderError(f"the provider failed: {text}") from None
        except (ValueError, RecursionError) as error:  # such as for half a surrogate pair, or NaN
            raise ProviderError(f"the conversation cannot be sent as JSON: {error}") from None
        try:
            reply = provider.read_reply(json.loads(_without(secrets, response.text)))
        except MISREAD as error:
            raise ProviderError(f"the provider's reply is malformed: {error!r}") from None
        if reply.usage and all(0 <= tokens <= MAX_TOKENS for tokens in reply.usage):
            return reply
        return replace(reply, usage=estimate(len(response.request.content), reply))

    return complete
