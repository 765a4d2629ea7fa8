from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest

import pytest_agentteams

pytest_plugins = ["pytester", "skill_repo"]


@pytest.fixture(scope="session")
def _all_imported():
    """pytester forgets what an inner run imports, which would leave two copies of our classes."""
    for module in walk_packages(pytest_agentteams.__path__, "pytest_agentteams."):
        if not module.name.endswith("__main__"):
            import_module(module.name)


@pytest.fixture
def pytester(_all_imported, pytester):
    return pytester


@pytest.fixture
def own_coverage(monkeypatch):
    """For a test that runs coverage, whose data must not mix with that of this suite's run."""
    for name in ("COVERAGE_FILE", "COVERAGE_PROCESS_CONFIG"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def shared():
    """Recordings, logs and skills by other people, which are kept beside the repository."""
    folder = (Path(__file__).resolve().parents[2] / "shared").resolve()
    if not folder.is_dir():
        pytest.skip("there is no ../shared")
    return folder
