"""What the tests of the real Claude Code share."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from pytest_agentteams.core.chooser import first
from pytest_agentteams.core.driver import Driver
from pytest_agentteams.core.host import Setup
from pytest_agentteams.hosts import find_host
from pytest_agentteams.hosts.claude_code import real
from pytest_agentteams.hosts.real_runtime import RealOptions

CLAUDE = find_host("claude-code")
PROGRAM = os.environ.get("AGENTTEAMS_TEST_CLAUDE")
REAL = ["--agentteams-runtime=real", f"--agentteams-program={PROGRAM}"]


def _has_only_loopback():
    routes = Path("/proc/net/route")
    return routes.exists() and len(routes.read_text().splitlines()) <= 1


STARTS_THE_PROGRAM = [
    pytest.mark.real_runtime,
    pytest.mark.skipif(not PROGRAM, reason="AGENTTEAMS_TEST_CLAUDE names no copy of Claude Code"),
    pytest.mark.skipif(not _has_only_loopback(), reason="run it under .ci/loopback-only"),
]


def real_runtime(**options):
    return real.runtime(CLAUDE, RealOptions.of(PROGRAM, **options))


@contextmanager
def real_team(*teammates, prompt="Lead the team.", **setup):
    with real_runtime() as profile:
        driver = Driver(profile.build(Setup(**setup), first))
        driver.prompt(prompt)
        for name in teammates:
            driver.call("lead", "Agent", {"name": name, "description": "Helps.", "prompt": "Help."})
        yield driver


def processes_in(folder):
    """Those whose working directory is, or was, in a folder."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            if str(link.readlink()).startswith(str(folder)):
                found.append(link.parent)
        except OSError:
            pass
    return found
