import json
import os
import re
import sys
from pathlib import Path

from claude_real_support import PROGRAM, REAL, STARTS_THE_PROGRAM
from click.testing import CliRunner

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.cli import main

pytestmark = STARTS_THE_PROGRAM
SKILL = """---
name: ship
description: Lead a Claude Code agent team.
---
File the task and spawn a teammate. When it is complete, shut the team down.
When everyone has gone, write the summary. A teammate marks its task completed.
"""
SUMMARY_LAST = """
skill: SKILL.md
host: claude-code
tasks: {code: {by: dev}}
lead:
  - {when: start, do: [file, spawn all], says: File the task and spawn a teammate}
  - {when: all done, do: dismiss all, says: shut the team down}
  - {when: all gone, do: finish, says: write the summary}
teammate:
  - {when: done, do: [complete, tell lead DONE], says: marks its task completed}
"""
GATE = """#!/bin/sh
grep -q '"teammate_name":"ada"' || exit 0
test -f "$CLAUDE_PROJECT_DIR/report.md" || { echo "Write the report first." >&2; exit 2; }
"""
GATED = """
host: claude-code
steps:
  - {by: lead, call: TaskCreate, args: {subject: Report, description: Write it.}}
  - {by: lead, call: Agent, args: {name: ada, description: Writes., prompt: Do task 1.}}
  - {by: ada, call: TaskUpdate, args: {taskId: "1", status: in_progress}}
  - {by: ada, call: TaskUpdate, args: {taskId: "1", status: completed}, refused: true}
  - {by: ada, say: Done.}
  - {by: ada, call: Write, args: {file_path: /workspace/report.md, content: All is well.}}
  - {by: ada, call: TaskUpdate, args: {taskId: "1", status: completed}, result: {success: true}}
"""


def runs_of(pytester, *options):
    result = pytester.runpytest(*options, "--agentteams-json=out.json")
    return result, json.loads((pytester.path / "out.json").read_text())["runs"]


def test_a_summary_after_the_shutdown_stalls_there_too(pytester):
    pytester.makefile(".md", SKILL=SKILL)
    pytester.makefile(".protocol.yaml", ship=SUMMARY_LAST)
    result, [simulated] = runs_of(pytester, "ship.protocol.yaml")
    token = re.search(r"--agentteams-replay=\S+", result.stdout.str())[0]
    result, [real] = runs_of(pytester, "ship.protocol.yaml", token, *REAL, "--agentteams-logs=logs")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*Replay:*--agentteams-runtime=real --agentteams-program=*"])
    assert (real["source"], real["findings"]) == ("real", simulated["findings"])
    assert audit_logs(pytester.path / "logs")


def test_the_hook_scripts_of_a_plugin_really_run(pytester):
    handler = {"type": "command", "command": 'sh "${CLAUDE_PLUGIN_ROOT}/gate.sh"'}
    hooks = {"hooks": {"TaskCompleted": [{"hooks": [handler]}]}}
    pytester.makefile(".json", **{"crew/hooks/hooks": json.dumps(hooks)})
    pytester.makefile(".sh", **{"crew/gate": GATE})
    pytester.makefile(".scenario.yaml", gated=GATED)
    result, [run] = runs_of(pytester, "gated.scenario.yaml", "--agentteams-plugin=crew", *REAL)
    result.assert_outcomes(passed=1)
    assert run["source"] == "real"


def test_this_release_has_our_tools_and_our_board():
    command = ["release", "claude-code", f"--program={PROGRAM}", "--calls=40"]
    result = CliRunner().invoke(main, command)
    assert (result.exit_code, "gave our answers" in result.output) == (0, True), result.output


def test_the_commands_of_the_manual_run(pytester, monkeypatch):
    page = (Path(__file__).parents[4] / "docs/real-runtime.md").read_text()
    commands = re.findall(r"```sh claude\n(.*?)```", page, re.DOTALL)
    assert commands
    pytester.makefile(".scenario.yaml", team="host: claude-code\nsteps: [{by: lead, say: Done.}]")
    pytester.makefile(".md", **{"crew/skills/ship/SKILL": SKILL})
    monkeypatch.setenv("CLAUDE", PROGRAM)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    for command in commands:
        result = pytester.run("sh", "-c", command)
        assert (result.ret, "skipped" in result.stdout.str()) == (0, False)
