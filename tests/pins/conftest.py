import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_agentteams.cli import main

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project, which is the current folder."""
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def example(project):
    """Copies an example skill, such as `dsh/team-lead`, and its partner, with pins alone."""

    def copy(name):
        host, skill = name.split("/")
        ignore = shutil.ignore_patterns("*.protocol.yaml")
        shutil.copytree(EXAMPLES / host, project / "skills", ignore=ignore, dirs_exist_ok=True)
        return Path("skills", skill)

    return copy


@pytest.fixture
def agentteams(project):
    return lambda *args: CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.fixture
def gate(agentteams):
    """The exit status of `check`, with its JSON for the skill and for the runs."""

    def check(folder, *options):
        result = agentteams("check", folder, "--format=json", *options)
        report = json.loads(result.stdout)
        return result.exit_code, report["skills"][-1], report["runs"]

    return check
