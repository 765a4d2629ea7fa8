from importlib import import_module
from pkgutil import walk_packages

import pytest

import pytest_agentteams


@pytest.fixture(scope="session", autouse=True)
def _all_imported():
    """pytester forgets what an inner run imports, which would leave two copies of our classes."""
    for module in walk_packages(pytest_agentteams.__path__, "pytest_agentteams."):
        if not module.name.endswith("__main__"):
            import_module(module.name)


@pytest.fixture(autouse=True)
def _quick_inner_runs(monkeypatch):
    """That plugin ends each inner run by collecting the garbage of this whole process."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:unraisableexception")
