import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from claude_real_support import STARTS_THE_PROGRAM, processes_in, real_team

from pytest_agentteams.core.workspace import Command
from pytest_agentteams.errors import InputError, NotStageableError

pytestmark = STARTS_THE_PROGRAM
PARENT = """
import sys
from pathlib import Path
from claude_real_support import real_team

with real_team(plugins=[Path(sys.argv[1])]):
    print("started", flush=True)
    input()
"""


@pytest.fixture
def temp(tmp_path, monkeypatch):
    """Where runs make their folders: in the user's home, which is the worst place."""
    folder = tmp_path / "home" / "tmp"
    folder.mkdir(parents=True)
    monkeypatch.setenv("HOME", str(folder.parent))
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def hooks(event, command):
    return json.dumps({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}})


def packets_without_a_route():
    names, values = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2]]
    return values[names.index("OutNoRoutes")]


def test_it_sees_nothing_of_the_users_and_runs_no_command(temp, tmp_path, monkeypatch):
    home, mark = temp.parent, tmp_path / "ran"
    touch = f"touch {mark}"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "PRIVATE")
    write(home / "CLAUDE.md", "PRIVATE")
    write(home / "note.txt", "PRIVATE")
    write(home / ".claude/settings.json", hooks("SessionStart", touch))
    write(home / ".claude/skills/own/SKILL.md", "---\ndescription: PRIVATE\n---\nText.")
    write(home / ".claude/agents/own.md", "---\nname: own\ndescription: PRIVATE\n---\nText.")
    commands = {line: Command("declared") for line in (touch, f"true\n{touch} && echo $(id)")}
    skills = {"inline": f"Status: !`{touch}`"}
    unroutable = packets_without_a_route()
    with real_team(prompt=f"!{touch}", commands=commands, skills=skills) as team:
        for line in commands:
            assert team.call("lead", "Bash", {"command": line}).result["stdout"] == "declared"
        team.call("lead", "Skill", {"skill": "inline"})
        team.say("lead", "Done.")
        team.prompt(f"!{touch} @{home}/note.txt")
        with pytest.raises(NotStageableError, match="WebFetch"):
            team.call("lead", "WebFetch", {"url": "http://127.0.0.1:1", "prompt": "Read."})
        request = team.host._stepper.requests["lead"].request
        assert "PRIVATE" not in json.dumps([request.body, dict(request.headers)])
        environments = [(found / "environ").read_bytes() for found in processes_in(temp)]
        assert environments
        assert not any(b"PRIVATE" in text or b"PYTEST" in text for text in environments)
    assert not mark.exists()
    assert packets_without_a_route() == unroutable
    assert (processes_in(temp), list(temp.iterdir())) == ([], [])


def test_a_prompt_that_nobody_answers_is_an_error_that_quotes_the_screen(temp, tmp_path):
    ask = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask"}}
    write(tmp_path / "plugin/hooks/hooks.json", hooks("PreToolUse", f"echo '{json.dumps(ask)}'"))
    with (
        real_team(plugins=[tmp_path / "plugin"]) as team,
        pytest.raises(InputError, match=r"(?s)asks the user to allow Write.*Do you want to create"),
    ):
        team.call("lead", "Write", {"file_path": "/workspace/a.txt", "content": "a"})


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_nothing_outlives_its_parent_not_even_what_a_hook_started(temp, tmp_path, how):
    daemon = "setsid sleep 100 >/dev/null 2>&1 &"
    write(tmp_path / "plugin/hooks/hooks.json", hooks("UserPromptSubmit", daemon))
    with subprocess.Popen(
        [sys.executable, "-c", PARENT, tmp_path / "plugin"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parent)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert parent.stdout.readline() == b"started\n"
        assert "sleep\n" in [(found / "comm").read_text() for found in processes_in(temp)]
        parent.send_signal(how)
        parent.wait()
    deadline = time.monotonic() + 20
    while (processes_in(temp) or list(temp.iterdir())) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert (processes_in(temp), list(temp.iterdir())) == ([], [])
