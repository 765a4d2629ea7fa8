"""What is decided before the program starts. None of this needs it."""

import sys

import pytest

from pytest_agentteams.core.host import Setup
from pytest_agentteams.hosts.claude_code.config import ClaudeCodeConfig
from pytest_agentteams.hosts.claude_code.real.hooks import HookGate
from pytest_agentteams.hosts.claude_code.real.limitations import (
    as_typed,
    call_problem,
    file_problem,
)

REAL = ["--agentteams-runtime=real", "--agentteams-scenario=clean-run"]
SKILL = ".claude/skills/a/SKILL.md"


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("Read", {"file_path": "/elsewhere/a"}),
        ("Read", {"file_path": "~/a"}),
        ("Read", {"file_path": " /elsewhere/a"}),
        ("Write", {"file_path": "/workspace/../a"}),
        ("Write", {"file_path": "/workspace/.claude/settings.json"}),
        ("Edit", {"file_path": "sub/.git/config"}),
        ("Glob", {"pattern": "/elsewhere/*"}),
        ("Glob", {"pattern": "../*"}),
        ("Grep", {"pattern": "a", "path": ".."}),
        ("Skill", {"skill": "a", "args": "see @/elsewhere/a"}),
        ("Task", {"isolation": "remote"}),
        ("TaskCreate", {"subject": float("nan")}),
    ],
)
def test_a_call_that_could_leave_the_workspace_is_not_staged(tool, args):
    assert call_problem(tool, args)


def test_ordinary_calls_and_files_are_staged():
    assert call_problem("Write", {"file_path": "/workspace/src/.gitignore"}) is None
    assert call_problem("Grep", {"pattern": "/a..b"}) is None
    assert file_problem(SKILL, "---\ndescription: On hooks.\n---\nhooks: are fine here") is None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".claude/settings.local.json", "{}"),
        ("sub/.mcp.json", "{}"),
        (".git/config", ""),
        (".claude/skills/a/.claude-plugin/plugin.json", "{}"),
        (SKILL, "---\nhooks:\n  Stop: []\n---\n"),
        (SKILL, '\ufeff---\r\n{"hooks" : {}}\r\n---\r\n'),
        (SKILL, "---\nhooks: {}\nname: a ---\n"),
        (SKILL, "Read @~/a first."),
        (".claude/agents/a.md", "---\nmcpServers: []\n---\n"),
        ("/elsewhere/a", ""),
    ],
)
def test_a_file_that_could_start_a_process_is_not_staged(path, text):
    assert file_problem(path, text)


@pytest.mark.parametrize(
    "prompt", ["!ls", "/login", "exit", "", "See @a.txt", "a b\r!ls\x1b", "a \\"]
)
def test_a_prompt_is_only_words(prompt):
    line = as_typed(prompt)
    assert line[0].isalnum()
    assert line.isprintable()
    assert " " in line or line.isalpha()
    assert "@" not in line
    assert line != "exit"


def test_only_the_hooks_of_a_named_plugin_are_run(tmp_path):
    entry = {"event": "Stop", "command": "make check", "answers": [{"refuse": "No."}, "pass"]}
    gate = HookGate(Setup(plugins=[tmp_path]), ClaudeCodeConfig(hooks=[entry]))

    def answer_for(command, plugin=""):
        return gate.hear({"id": 1, "command": command, "plugin": str(plugin), "stdin": ""})

    assert answer_for("./gate", tmp_path) is None
    assert answer_for("./gate")["exit"] == answer_for("./gate", tmp_path.parent)["exit"] == 1
    command = gate.settings()["Stop"][0]["hooks"][0]["command"]
    assert "make" not in command
    assert [answer_for(command)["exit"] for _ in range(3)] == [2, 0, 0]


@pytest.mark.skipif(sys.platform != "linux", reason="the program is driven only on Linux")
@pytest.mark.parametrize(
    ("says", "options", "remedy"),
    [
        ("", ["--agentteams-host=claude-code"], "never looked for; give its path"),
        ("", ["--agentteams-program=missing"], "no such program"),
        ("ls 9.1", ["--agentteams-program=claude"], "does not say that it is Claude Code"),
        ("2.1.170 (Claude Code)", ["--agentteams-program=claude"], "as claude-code@2.1.170"),
        ("", ["--agentteams-program=claude", "--agentteams-patch=claude"], "no patch file"),
    ],
)
def test_nothing_falls_back_to_the_simulator_or_to_a_program_on_the_path(
    pytester, monkeypatch, says, options, remedy
):
    program = pytester.path / "claude"
    program.write_text(f"#!/bin/sh\necho '{says}'\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(pytester.path))
    result = pytester.runpytest(*REAL, *options)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*{remedy}*"])
