import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from row_fuzzer import fuzz_recording

from pytest_agentteams import reference
from pytest_agentteams.cli import main

ADA = {"target": "ada", "role": "teammate", "status": "running", "model": "m", "diagnostics": []}
RECORDING = [
    {"host": "dsh", "version": "0.2.1rc2", "config": {"maxTasks": 1, "model": "m"}},
    {
        "actor": "user",
        "tool": "$prompt",
        "args": {"text": "Go."},
        "result": {},
        "running": ["lead"],
        "delivered": {"lead": [{"kind": "prompt", "text": "Go."}]},
    },
    {
        "tool": "spawn_teammate",
        "args": {"name": "ada", "description": "Helps.", "prompt": "Hi."},
        "result": {
            "member": ADA | {"description": "Helps.", "provider": "spawn", "context": "fresh"}
        },
        "delivered": {"ada": [{"kind": "prompt", "text": "Hi."}]},
    },
    {"tool": "wait_agent", "result": {"timedOut": True}, "blocked": True, "ended_by": 5},
    {
        "actor": "ada",
        "tool": "team_task_get",
        "args": {"task_id": "task-1"},
        "ok": False,
        "code": "TEAM_TASK_NOT_FOUND",
        "message": "Any wording.",
    },
    {"tool": "$timeout", "result": {}},
    {
        "actor": "ada",
        "tool": "$reply",
        "args": {"text": "Bye."},
        "result": {"turnEnded": True},
        "running": ["lead"],
    },
]
USUAL = {"actor": "lead", "args": {}, "ok": True, "running": ["lead", "ada"]}


def cli(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def conform(tmp_path, step=0, **changes):
    lines = [RECORDING[0], *({"n": n} | USUAL | row for n, row in enumerate(RECORDING[1:], 1))]
    lines[step] = lines[step] | changes
    path = tmp_path / "run.jsonl"
    path.write_text("\ufeff" + "\r\n\r\n".join(map(json.dumps, lines)), encoding="utf-8")
    return cli("conform", path)


def test_conform_accepts_a_faithful_recording(tmp_path):
    assert conform(tmp_path).exit_code == 0


@pytest.mark.parametrize(
    ("step", "changes", "where"),
    [
        (1, {"delivered": {}}, "delivered.lead"),
        (2, {"running": ["lead"]}, "running"),
        (2, {"result": {"member": ADA}}, "result.member.description"),
        (3, {"ended_by": 4}, "ended_by"),
        (3, {"blocked": False}, "blocked"),
        (3, {"result": {"timedOut": False}}, "result.timedOut"),
        (4, {"code": "TEAM_TASK_DELETED"}, "code"),
        (4, {"actor": "bo"}, "actor"),
        (6, {"result": {"turnEnded": 1}}, "result.turnEnded"),
    ],
)
def test_conform_names_the_first_difference(tmp_path, step, changes, where):
    result = conform(tmp_path, step, **changes)
    assert result.exit_code == 1
    assert f"run.jsonl:{2 * step + 1}: {where} differs" in result.output


@pytest.mark.parametrize(
    ("step", "changes"), [(0, {"host": "other"}), (0, {"version": "7"}), (2, {"args": []})]
)
def test_conform_refuses_what_it_cannot_use(tmp_path, step, changes):
    assert conform(tmp_path, step, **changes).exit_code == 2


@pytest.mark.parametrize("text", ["", json.dumps(RECORDING[0]), "{\n{"])
def test_conform_does_not_pass_by_replaying_nothing(tmp_path, text):
    (tmp_path / "run.jsonl").write_text(text)
    assert cli("conform", tmp_path).exit_code == 2


def test_conform_passes_over_what_macos_adds_and_names_an_archive(tmp_path):
    conform(tmp_path)
    (tmp_path / "._run.jsonl").write_bytes(b"\0\5\26\7")
    assert cli("conform", tmp_path).exit_code == 0
    (tmp_path / "run.jsonl.gz").write_bytes(b"\x1f\x8b")
    assert "has to be unpacked" in cli("conform", tmp_path / "run.jsonl.gz").stderr


def test_no_damage_to_a_dsh_recording_causes_a_crash(tmp_path):
    conform(tmp_path)
    path = tmp_path / "run.jsonl"
    data = path.read_text("utf-8-sig").replace("\n\n", "\n").encode()
    assert fuzz_recording(data, path, range(150)) == {0, 1, 2}


def test_everything_that_is_listed_can_be_explained(monkeypatch):
    described = {kind: list(entries()) for kind, entries in reference.topics(Path.cwd()).items()}
    once = {kind: entries.copy for kind, entries in described.items()}
    monkeypatch.setattr(reference, "topics", lambda project: once)  # or each call reads the library
    names = [line.split()[0] for line in cli("list").output.splitlines() if line.startswith(" ")]
    assert {"dsh@0.2.1", "polling", "end-turn", "drifter", "wake-ups/lost-wake"} <= set(names)
    for name in names[::10]:
        assert cli("explain", name).output.startswith(name)


def test_explain_says_what_a_rule_cannot_see_and_corrects_a_name():
    assert "Cannot see" in cli("explain", "Out_Of_Scope_Write").output
    assert "drifter" not in cli("list", "rule").output
    result = cli("explain", "poling")
    assert (result.exit_code, "did you mean 'polling'" in result.output) == (2, True)
