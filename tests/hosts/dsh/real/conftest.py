import pytest

from pytest_agentteams.api import compose
from pytest_agentteams.project.settings import Settings


@pytest.fixture
def scenario_of(tmp_path):
    def make(by_hand=False, **keys):
        keys = {"host": "dsh", **keys}
        return compose(None, keys, tmp_path / "test.py", tmp_path, Settings(), by_hand=by_hand)

    return make
