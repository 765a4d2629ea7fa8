from contextlib import ExitStack

import pytest
from lab import Lab
from sdk_clients import Anthropic, OpenAI, Responses


@pytest.fixture(params=[Responses, OpenAI, Anthropic], ids=lambda client: client.name)
def provider(request):
    return request.param


@pytest.fixture
def lab(tmp_path, monkeypatch):
    with ExitStack() as stack:
        yield Lab(tmp_path, monkeypatch, stack)
