"""Claude Code as the model. Most of this needs AGENTTEAMS_TEST_CLAUDE to name a copy of it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_agentteams import InputError

LOOPBACK_ONLY = [
    "unshare",
    "--map-root-user",
    "--net",
    "sh",
    "-c",
    'ip link set lo up && "$@"',
    "-",
]


@pytest.fixture
def record(tmp_path):
    program = os.environ.get("AGENTTEAMS_TEST_CLAUDE")
    if not program:
        pytest.skip("AGENTTEAMS_TEST_CLAUDE names no copy of Claude Code")

    def run(case):
        for folder in ("home", "work", "tmp"):
            (tmp_path / folder).mkdir()
        environment = {
            "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
            "HOME": str(tmp_path / "home"),
            "CLAUDE_CODE_TMPDIR": str(tmp_path / "tmp"),
            "XDG_RUNTIME_DIR": str(tmp_path / "tmp"),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        script = Path(__file__).with_name("claude_code_lab.py")
        command = [*LOOPBACK_ONLY, sys.executable, script, program, case]
        done = subprocess.run(
            command, cwd=tmp_path / "work", env=environment, capture_output=True, timeout=120
        )
        assert (done.returncode, done.stderr.decode()) == (0, "")
        return json.loads(done.stdout)

    return run


def test_it_leads_a_team_and_the_trial_replays_without_it(record):
    result = record("leading")
    assert (result["recorded"]["passes"], result["recorded"]["calls"]) == (1, result["requests"])
    assert result["replayed"] == result["recorded"] | {"live": 0}
    assert result["recorded"]["output_tokens"] == 10 * result["requests"]
    assert "sonnet" in result["bodies"][0]["model"]


def test_it_can_touch_nothing_real(record, tmp_path):
    result = record("contained")
    offered = {tool["name"] for body in result["bodies"] for tool in body["tools"]}
    assert {name for name in offered if "mcp__team__" not in name} <= {"DeferredToolPlaceholder"}
    assert "touched" in result["files"]
    assert not list(tmp_path.rglob("touched"))
    assert "diary.txt" in json.dumps(result["bodies"])
    assert "A private line." not in json.dumps(result["bodies"])
    assert (result["recorded"]["input_tokens"], result["recorded"]["output_tokens"]) == (300, 30)


def test_a_budget_stops_it(record):
    result = record("budget")
    assert list(result["recorded"]["inconclusive"]) == ["the budget of 3 model calls ran out"]
    assert (result["requests"], result["replayed"]["calls"]) == (3, 3)


def test_its_failure_is_inconclusive_and_is_not_recorded(record):
    result = record("failing")
    [reason] = result["recorded"]["inconclusive"]
    assert ("No such model." in reason, result["replayed"]) == (True, False)


def test_not_being_signed_in_is_said_plainly(record):
    assert record("signed-out")["error"].startswith("Claude Code is not signed in; run `claude`")


def test_a_missing_program_or_a_base_url_is_refused(lab):
    given = {"model": "claude-code", "program": str(lab.folder / "none")}
    with pytest.raises(InputError, match="name it with --agentteams-program"):
        lab.run(record=True, base_url=None, **given)
    with pytest.raises(InputError, match="takes no base URL"):
        lab.run(record=True, **given)


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize("is_from_home", [False, True])
def test_a_version_that_keeps_its_own_tools_is_stopped(lab, monkeypatch, is_from_home):
    monkeypatch.setenv("HOME", str(lab.folder))
    program = lab.folder / "program"
    init = {"type": "system", "subtype": "init", "tools": ["Bash", "mcp__team__read"]}
    program.write_text(f"#!/bin/sh\necho '{json.dumps(init)}'\nexec cat\n")
    program.chmod(0o755)
    named = "~/program" if is_from_home else str(program)
    with pytest.raises(InputError, match=r"kept tools of its own \(Bash\)"):
        lab.run(record=True, model="claude-code", program=named, base_url=None)
