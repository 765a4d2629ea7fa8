import pytest


@pytest.fixture(autouse=True)
def _quick_inner_runs(monkeypatch):
    """That plugin ends each inner run by collecting the garbage of this whole process."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:unraisableexception")
