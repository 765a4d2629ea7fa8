import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from real_support import DSH, STARTS_THE_RUNTIME

from pytest_agentteams.core.chooser import first
from pytest_agentteams.core.host import Setup
from pytest_agentteams.errors import InputError, NotStageableError
from pytest_agentteams.hosts.dsh import real
from pytest_agentteams.hosts.dsh.real import stepper as stepper
from pytest_agentteams.hosts.real_runtime import RealOptions

pytestmark = [
    *STARTS_THE_RUNTIME,
    pytest.mark.skipif(sys.platform != "linux", reason="looks at its own children in /proc"),
]
PARENT = """
import sys
from pytest_agentteams.core.host import Setup
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.dsh import real
from pytest_agentteams.hosts.real_runtime import RealOptions

with real.runtime(find_host("dsh"), RealOptions()) as profile:
    host = profile.build(Setup(), None)
    host.prompt("Go.")
    print(host._stepper._process._child.pid, flush=True)
    sys.stdin.read()
"""


@pytest.fixture
def temp(tmp_path, monkeypatch):
    """Where the runtimes of this test make their folders."""
    (folder := tmp_path / "temp é").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def start(profile):
    host = profile.build(Setup(), first)
    host.prompt("Go.")
    return host, host._stepper._process._child.pid


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_it_gets_no_environment_shell_or_outside_file_whatever_a_patch_says(temp, monkeypatch):
    monkeypatch.setenv("ONLY_FOR_THE_PARENT", "1")
    patch, outside = temp.parent / "patch.yml", temp.parent / "outside.txt"
    patch.write_text("[{id: tool-bash, disabled: false}, {id: tool-web, disabled: false}]")
    environment = dict(os.environ)
    with real.runtime(DSH, RealOptions(patches=[patch])) as profile:
        host, pid = start(profile)
        theirs = Path(f"/proc/{pid}/environ").read_text().strip("\0").split("\0")
        [held] = host._stepper.requests.values()
        command = host.call("lead", "bash", {"description": "Make.", "command": f"touch {outside}"})
        other = host.call("lead", "working_directory", {})
        with pytest.raises(NotStageableError, match="outside its workspace"):
            host.call("lead", "write", {"file_path": str(outside), "content": ""})
    names = {"HOME", "TMPDIR", "DSH_HOME", "DSH_TELEMETRY_DISABLED", "DEEPSEEK_API_KEY"}
    assert {entry.partition("=")[0] for entry in theirs} == names
    assert os.environ == environment
    assert held.request.headers["x-api-key"] == "dummy"
    assert not [tool.name for tool in held.request.tools if "web" in tool.name]
    assert "`commands` do not say" in command.refusal.message
    assert "not staged" in other.refusal.message
    assert not outside.exists()


def test_one_runs_at_a_time_and_a_silent_one_is_given_up(temp, monkeypatch):
    with real.runtime(DSH, RealOptions()) as profile:
        old, old_pid = start(profile)
        host, pid = start(profile)
        assert (is_alive(old_pid), len(list(temp.iterdir()))) == (False, 1)
        with pytest.raises(InputError, match="only the newest"):
            old.say("lead", "Hello?")
        monkeypatch.setattr(stepper, "PATIENCE", 0.2)
        os.kill(pid, signal.SIGSTOP)
        with pytest.raises(InputError, match="did not settle"):
            host.say("lead", "Done.")
    assert (is_alive(pid), list(temp.iterdir())) == (False, [])


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda how: how.name)
def test_nothing_outlives_its_parent(temp, how):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    program = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler){PARENT}"
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as parent:
        pid = int(parent.stdout.readline())
        assert (is_alive(pid), len(list(temp.iterdir()))) == (True, 1)
        parent.send_signal(how)
        parent.wait()
    for _ in range(300):
        if is_alive(pid):
            time.sleep(0.1)
    assert (is_alive(pid), list(temp.iterdir())) == (False, [])
