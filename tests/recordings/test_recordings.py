"""Our hosts do what the real runtimes did, and `conform` would notice if they did not."""

import gzip
import json
import random
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_agentteams.cli import main
from pytest_agentteams.hosts import find_host, parts_of
from pytest_agentteams.hosts.recording import Recording

# The keys, at any depth of a step, whose values a replay has to compare.
FACTS = {
    "claude-code": {
        *("ok", "soft", "success", "id", "taskId", "subject", "status", "owner", "name", "to"),
        *("from", "blocks", "blockedBy", "openBlockers", "updatedFields", "tasks", "messages"),
        *("text", "type", "idleReason", "requestId", "content", "target", "staleRecovered"),
        *("hook", "hooks", "hook_event_name", "agent_type", "tool_name", "task_subject", "shown"),
        *("stop_hook_active", "teammate_name", "continues", "ends_turn", "tools", "planContent"),
    },
    "codex": {
        *("ok", "running", "unloaded", "cancelled", "kind", "from", "task_name", "agent_name"),
        *("timed_out", "turnEnded", "child_model"),
    },
    "dsh": {
        *("ok", "code", "running", "id", "revision", "subject", "status", "ownerName", "ready"),
        *("blockedBy", "writeScopes", "writeScopeWarnings", "kind", "from", "text", "turnEnded"),
    },
    "flow-state": {"ok", "code", "taskId", "terminationReason", "id", "status", "goal", "output"},
}
NOT_COMPARED = ("args", "pin", "tool_input", "background_tasks")


@pytest.fixture(scope="module", params=[*FACTS, "claude-code-plugins"])
def recordings(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as tar:
        tar.extractall(folder, filter="data")
    return folder


def test_our_host_does_what_the_real_one_did(recordings):
    result = CliRunner().invoke(main, ["conform", str(recordings)])
    assert result.exit_code == 0, result.output


def places_of(keys, value):
    """Each is a mapping and one of its keys."""
    if isinstance(value, dict):
        yield from ((value, key) for key in value if key in keys)
        value = [item for key, item in value.items() if key not in NOT_COMPARED]
    if isinstance(value, list):
        for item in value:
            yield from places_of(keys, item)


def altered(value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if isinstance(value, list):
        return value[1:] or ([] if value else ["9"])
    return f"{value}x"


def test_an_altered_fact_is_a_difference_on_its_line(recordings):
    dice = random.Random(0)
    for path in sorted(recordings.rglob("*.jsonl")):
        recording = Recording.read(path)
        profile = find_host(recording.host)
        replay = parts_of(profile.name).replayer()
        for _ in range(6):
            lines = list(recording.lines)
            index = dice.randrange(1, len(lines))
            number, step = json.loads(json.dumps(lines[index]))
            holder, key = dice.choice(list(places_of(FACTS[profile.name], step)))
            holder[key] = altered(holder[key])
            lines[index] = (number, step)
            difference = replay(profile, replace(recording, lines=lines))
            assert difference is not None, (path.name, number, key)
            assert difference.line == number


def test_a_compressed_recording_beside_plain_ones_is_not_left_out(recordings, tmp_path):
    plain = min(recordings.glob("*.jsonl")).read_bytes()
    (tmp_path / "a.jsonl").write_bytes(plain)
    (tmp_path / "b.jsonl.gz").write_bytes(gzip.compress(plain))
    result = CliRunner().invoke(main, ["conform", str(tmp_path)])
    assert result.exit_code == 2
    assert "has to be unpacked" in result.output
