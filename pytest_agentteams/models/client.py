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
from ..wire.chat import MAX_TOKENS, Decide, Reply, Request, estimate
from ..wire.endpoint import Endpoint
from ..wire.loopback import serve
from ..wire.provider import MISREAD, Dialect
from .casting import Casting, ProviderError

TIMEOUT = 300  # seconds for one attempt
_SHORTEST_KEY = 12  # a shorter one is a placeholder, which may well be a word of the text
Complete: TypeAlias = Callable[[Request], Reply]


def sdk_of(dialect: Dialect) -> Any:
    if not find_spec(dialect.sdk) or not find_spec("respx"):
        extra = f"pytest-agentteams[{dialect.sdk}]"
        raise InputError(f"this model needs the {dialect.sdk} SDK and respx: pip install '{extra}'")
    return import_module(dialect.sdk)


@contextmanager
def live(casting: Casting) -> Iterator[Complete]:
    """The SDK finds the key, and does the retrying."""
    dialect, sdk = casting.dialect, sdk_of(casting.dialect)
    variable = f"{dialect.sdk.upper()}_API_KEY"
    no_key = InputError(f"set {variable}; for a server without keys, any text will do")
    try:
        client = getattr(sdk, dialect.client)(timeout=TIMEOUT, base_url=casting.base_url)
    except getattr(sdk, f"{dialect.client}Error"):
        raise no_key from None
    except Exception as error:  # whose class depends on the SDK's HTTP library
        raise InputError(f"the base URL or a proxy cannot be used: {error}") from None
    with client:
        if not client.auth_headers and not client.custom_auth:
            raise no_key
        if not all(key.isascii() and key.isprintable() for key in _keys(client)):
            raise InputError(f"{variable} holds a line break or another stray character")
        yield _asking(client, casting)


@contextmanager
def offline(casting: Casting, decide: Decide) -> Iterator[Complete]:
    """The same SDK, answered in this process.

    `decide` is sent only what is new to the model. Sending the whole conversation each time would
    take quadratic time.
    """
    sdk = sdk_of(casting.dialect)
    from ..wire.intercept import intercept

    # Plain HTTP needs no certificates, and loading them would take a third of a replay.
    http = sdk.DefaultHttpxClient(verify=SSLContext(PROTOCOL_TLS_CLIENT), trust_env=False)
    endpoint = Endpoint(decide)
    # The URL is a server of our own, so that not even a request that respx missed could leave.
    with serve(endpoint) as url, intercept(endpoint):
        options = {"base_url": url + casting.dialect.root, "api_key": "dummy", "max_retries": 0}
        with getattr(sdk, casting.dialect.client)(http_client=http, **options) as client:
            complete = _asking(client, casting)
            yield lambda request: complete(replace(request, messages=request.news))


def in_real_time(complete: Complete) -> Complete:
    """Python fakes freeze the clock for a whole run, but an SDK's deadlines need it to move."""
    from freezegun.api import freeze_time, real_datetime

    def thawed(request: Request) -> Reply:
        with freeze_time(real_datetime.now(UTC), tick=True):
            return complete(request)

    return thawed


def _keys(client: Any) -> list[str]:
    return [header.removeprefix("Bearer ") for header in client.auth_headers.values()]


def _without(keys: Iterable[str], text: str) -> str:
    """A server may repeat a key, in an error or as if the model had said it, and in any of the
    ways that JSON can spell its punctuation."""
    for key in filter(None, keys):
        spellings = (
            one
            if one.isalnum()
            else rf"(?:\\{{0,3}}{re.escape(one)}|\\{{1,2}}u(?i:{ord(one):04x}))"
            for one in key
        )
        text = re.sub("".join(spellings), "[key]", text)
    return text


def _asking(client: Any, casting: Casting) -> Complete:
    dialect, failure = casting.dialect, sdk_of(casting.dialect).APIError
    keys = _keys(client)
    secrets = [key for key in keys if len(key) >= _SHORTEST_KEY]

    def complete(request: Request) -> Reply:
        body = dialect.write_request(request, casting.reply_tokens)
        try:
            response = dialect.send(client, body).http_response
        except failure as error:
            text = _without(keys, f"{type(error).__name__}: {error}")
            raise ProviderError(f"the provider failed: {text}") from None
        except (ValueError, RecursionError) as error:  # such as for half a surrogate pair, or NaN
            raise ProviderError(f"the conversation cannot be sent as JSON: {error}") from None
        try:
            reply = dialect.read_reply(json.loads(_without(secrets, response.text)))
        except MISREAD as error:
            raise ProviderError(f"the provider's reply is malformed: {error!r}") from None
        if reply.usage and all(0 <= tokens <= MAX_TOKENS for tokens in reply.usage):
            return reply
        return replace(reply, usage=estimate(len(response.request.content), reply))

    return complete
