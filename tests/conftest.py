from pathlib import Path

import pytest

pytest_plugins = ["pytester", "skill_repo"]


@pytest.fixture(scope="session")
def shared():
    """Recordings, logs and skills by other people, which are kept beside the repository."""
    folder = (Path(__file__).resolve().parents[2] / "shared").resolve()
    if not folder.is_dir():
        pytest.skip("there is no ../shared")
    return folder
