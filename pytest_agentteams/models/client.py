"""Asks a model for a reply, through its provider's official SDK."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ..errors import InputError
from ..wire.chat import MAX_TOKENS, Reply, Request, estimate
from ..wire.endpoint import PROVIDERS
from ..wire.provider import MISREAD, Provider
from .options import ProviderError, TrialOptions
from .replies import LiveModel

TIMEOUT = 300  # seconds for one attempt
_SHORTEST_KEY = 12  # a shorter one is a placeholder, which may well be a word of the text


def sdk_of(provider: Provider) -> Any:
    if not find_spec(provider.sdk):
        extra = f"pytest-agentteams[{provider.sdk}]"
        raise InputError(f"this model needs {provider.sdk}: pip install '{extra}'")
    return import_module(provider.sdk)


@contextmanager
def live(options: TrialOptions) -> Iterator[LiveModel]:
    """A client of the real provider. The SDK finds the key, and does the retrying."""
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
        yield _asking(client, options)


def in_real_time(complete: LiveModel) -> LiveModel:
    """Python fakes freeze the clock for a whole run, but an SDK's deadlines need it to move."""
    from freezegun.api import freeze_time, real_datetime

    def with_running_clock(member: str, request: Request) -> Reply:
        with freeze_time(real_datetime.now(UTC), tick=True):
            return complete(member, request)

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


def _asking(client: Any, options: TrialOptions) -> LiveModel:
    provider = PROVIDERS[options.provider]
    failure = sdk_of(provider).APIError
    keys = _keys(client)
    secrets = [key for key in keys if len(key) >= _SHORTEST_KEY]

    def complete(member: str, request: Request) -> Reply:
        body = provider.write_request(
            replace(request, model=options.model_name), options.reply_tokens
        )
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
