"""The fixture `repo`: a project to put skills in, and to check."""

import subprocess

import pytest
from click.testing import CliRunner

from pytest_agentteams.check import gate
from pytest_agentteams.cli import main

OPENINGS = {
    "dsh": "The team is run with `spawn_teammate` and `team_task_list`.",
    "codex": "The team is run with `spawn_agent`, `fork_turns` and `wait_agent`.",
    "claude-code": (
        "Each teammate uses `TaskList` and `SendMessage`, given CLAUDE_CODE_ENABLE_TODO_TOOLS=1."
    ),
}


class Project:
    """A Git work tree to put skills in."""

    def __init__(self, root):
        self.root = root
        (root / ".git").mkdir(parents=True)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return file

    def skill(self, body="", name="lead", folder="skills", host="dsh", front=""):
        """The body starts on line 7, if `front` adds no keys."""
        head = f"---\nname: {name}\ndescription: Runs a team.\n{front}---\n{OPENINGS[host]}\n\n"
        return self.write(f"{folder}/{name}/SKILL.md", head + body + "\n")

    def pinned(self, **where):
        """A Lead's skill with one pin."""
        path = self.skill("The board wakes nobody, so message the worker who can start.", **where)
        pin = ["pin", str(path.parent), "wake-on-unblock", "wakes nobody"]
        assert CliRunner().invoke(main, pin, catch_exceptions=False).exit_code == 0
        return path

    def git(self, *args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", *identity, *args], cwd=self.root, check=True, capture_output=True)

    def commit(self):
        self.git("init")
        self.git("add", ".")
        self.git("commit", "--no-gpg-sign", "-m", "Add")

    def results(self, since=None, **options):
        return gate.check([self.root], gate.Options(**options), since).results

    def findings(self, **options):
        return [finding for result in self.results(**options) for finding in result.findings]

    def rules(self, **options):
        """Each finding's rule, with `?` after a warning's."""
        return [one.rule + "?" * (one.severity == "warning") for one in self.findings(**options)]

    def judge(self, body, host="dsh", **options):
        self.skill(body, host=host)
        assert self.results(**options)[0].evidence == ["text"]
        return self.rules(**options)

    def run(self, *args):
        return CliRunner().invoke(main, ["check", *args], catch_exceptions=False)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    project = Project(tmp_path.resolve() / "my project")
    monkeypatch.chdir(project.root)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return project
