import gc
import os
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

import pytest

import pytest_agentteams

pytest_plugins = ["pytester", "skill_repo"]

# Or each command that a test starts would compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_modifyitems(items):
    """The slowest tests go first. Near the end, xdist would leave them all to one worker."""
    slow = ("tests/test_docs.py", "tests/shared/")
    items.sort(key=lambda item: not item.nodeid.startswith(slow))


def pytest_collection_finish():
    """Spares each garbage collection a walk over the thousands of tests."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def _all_imported():
    """pytester forgets what an inner run imports, which would leave two copies of our classes."""
    for module in walk_packages(pytest_agentteams.__path__, "pytest_agentteams."):
        if not module.name.endswith("__main__"):
            import_module(module.name)


@pytest.fixture
def pytester(_all_imported, pytester, monkeypatch):
    """Inner runs do without the plugins that only cost them time."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:anyio -p no:respx -p no:unraisableexception")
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
