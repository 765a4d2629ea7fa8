"""What the `fake_model` fixture is made of."""

from collections.abc import Mapping
from typing import Any

import pytest

from ..api import compose
from ..errors import InputError
from ..models.fake import FakeModel
from ..scenario.loader import Scenario
from ..text import printable
from .context import context_of


def fake_for(item: pytest.Item) -> FakeModel:
    """A fake whose scenarios are looked for from the test's file."""

    def scenario_of(source: str | None, keys: Mapping[str, Any]) -> Scenario:
        settings = context_of(item.config).settings_for(item.path)
        return compose(source, keys, item.path, item.config.rootpath, settings)

    return FakeModel(scenario_of)


def verify(fake: FakeModel) -> None:
    """Fail the test for a problem that the code under test may have swallowed."""
    try:
        fake.verify()
    except InputError as error:
        raise pytest.fail.Exception(printable(f"fake_model: {error}"), pytrace=False) from None
