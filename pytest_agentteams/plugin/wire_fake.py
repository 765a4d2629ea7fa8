"""The `fake_model` fixture."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import pytest

from ..api import compose
from ..errors import InputError
from ..models.fake import FakeModel
from ..scenario.loader import Scenario
from ..text import printable
from .hooks import VERIFY
from .project import project_of


def fake_for(
    request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> Iterator[FakeModel]:
    config = request.config

    def scenario_of(source: str | None, keys: Mapping[str, Any]) -> Scenario:
        return compose(source, keys, request.path, config.rootpath, project_of(config).settings)

    with FakeModel(scenario_of) as fake:
        request.node.stash[VERIFY] = partial(_verify, fake)
        for name, value in fake.env.items():
            monkeypatch.setenv(name, value)
        yield fake
    _verify(fake)


def _verify(fake: FakeModel) -> None:
    try:
        fake.verify()
    except InputError as error:
        raise pytest.fail.Exception(printable(f"fake_model: {error}"), pytrace=False) from None
