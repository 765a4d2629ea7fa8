import json

import pytest
from click.testing import CliRunner
from row_fuzzer import fuzz_recording

from pytest_agentteams.cli import main

HEADER = {"host": "claude-code", "version": "2.1.358", "config": {"model": "claude-sonnet-5-6"}}
NOTE = {"to": "team-lead", "message": "Remember."}
ROUTING = {"sender": "team-lead", "target": "@team-lead", "content": "Remember."}
SENT = {"success": True, "message": "In other words.", "msg_id": "<msg:1>", "routing": ROUTING}
BATCH = {"messages": [{"from": "team-lead", "text": "Remember."}]}


def step(tool, args=None, result=None, **more):
    return {
        "actor": "lead",
        "tool": tool,
        "args": args or {},
        "ok": True,
        "result": result or {},
    } | more


SEND, END = step("SendMessage", NOTE, SENT), step("$end_turn", {"text": "Done."})
WAIT, WAKE = step("$wait", {"seconds": 1}), step("$wake", result=BATCH)


@pytest.mark.parametrize(
    ("steps", "status", "words"),
    [
        ([SEND, END, WAKE], 0, "No difference in 1"),
        ([SEND, END, WAIT, WAKE], 0, "No difference in 1"),
        ([SEND | {"ok": False}], 1, ":2: ok differs"),
        ([SEND, END, step("$wake", result={"messages": []})], 1, ":4: result.messages differs"),
        ([SEND, END, SEND], 1, "not in a turn"),
        ([SEND, END, WAIT], 1, "is woken"),
        ([SEND, WAKE], 1, "still in its turn"),
        ([END, WAKE], 1, "nothing wakes"),
        ([SEND | {"actor": "ada"}], 1, "there is no ada"),
        ([step("$wait", {"seconds": "long"})], 2, ":2: not a recording"),
    ],
)
def test_conform(tmp_path, steps, status, words):
    path = tmp_path / "story.jsonl"
    path.write_text("\n".join(map(json.dumps, [HEADER, *steps])))
    result = CliRunner().invoke(main, ["conform", str(path)])
    assert result.exit_code == status
    assert words in result.output


def test_no_damage_to_a_recording_causes_a_crash(tmp_path):
    data = "\n".join(map(json.dumps, [HEADER, SEND, END, WAIT, WAKE])).encode()
    assert fuzz_recording(data, tmp_path / "story.jsonl", range(150)) == {0, 1, 2}
