from contextlib import ExitStack

import pytest
from lab import Lab
from sdk_clients import Anthropic, OpenAI


@pytest.fixture(params=[OpenAI, Anthropic], ids=["openai", "anthropic"])
def provider(request):
    return request.param


@pytest.fixture
def lab(tmp_path, monkeypatch):
    with ExitStack() as stack:
        yield Lab(tmp_path, monkeypatch, stack)
