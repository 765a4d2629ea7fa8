"""Logs that are unfinished, damaged, odd or too large."""

import json

import pytest
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from log_writers import claude_team, dsh_team

from pytest_agentteams.audit import audit_logs, blocks
from pytest_agentteams.errors import InputError

teams = pytest.mark.parametrize("team", [dsh_team, claude_team])


def lenient(path):
    return audit_logs(path, on_problem=lambda problem: None)


@teams
@pytest.mark.parametrize("member", ["lead", "ada"])
def test_wherever_a_clean_log_stops_it_is_inconclusive(tmp_path, team, member):
    log = team(tmp_path)
    log.save()
    lines, results = log.lines[member], set()
    for end in range(len(lines)):
        for tail in (b"", lines[end][:30]):
            log.path(member).write_bytes(b"".join(lines[:end]) + tail)
            results |= {(one.verdict, len(one.errors)) for one in lenient(tmp_path)}
    assert results == {("inconclusive", 0)}


@pytest.mark.parametrize("zstd", [False, True])
def test_a_log_that_ends_mid_line_gives_the_findings_so_far(tmp_path, zstd):
    log = dsh_team(tmp_path, stray="setup.cfg")
    log.save(zstd)
    path = log.path("lead", zstd)
    path.write_bytes(path.read_bytes() + path.read_bytes()[:12])
    [audit] = audit_logs(tmp_path)
    assert [finding.rule for finding in audit.errors] == ["out-of-scope-write"]
    assert audit.notes == [f"{path}:{len(log.lines['lead']) + 1}: the log ends mid-line"]
    assert "team-stalled" in audit.inconclusive


@teams
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
        lambda data: data.rstrip(),
        lambda data: data.replace(b"\n", b'\n{"type":"novel","data":7}\n{"type":[]}\n'),
        lambda data: data.replace(b"It is done.", b"It is \\ud83d"),
        lambda data: data.replace(b"It is done.", b"C'est termin\xe9."),
    ],
)
def test_other_ways_to_save_a_log_give_the_same_result(tmp_path, team, resave):
    [clean] = audit_logs(team(tmp_path).save())
    for path in tmp_path.rglob("*.jsonl"):
        path.write_bytes(resave(path.read_bytes()))
    [audit] = audit_logs(tmp_path)
    assert audit.record() == clean.record()


@teams
@pytest.mark.parametrize("junk", [b'{"type":"us\n', b"[]\n", b"[" * 100_000 + b"\n"], ids=len)
def test_a_damaged_row_is_named(tmp_path, team, junk):
    log = team(tmp_path)
    log.lines["ada"].insert(2, junk)
    [audit] = audit_logs(log.save())
    assert audit.verdict == "inconclusive"
    assert audit.notes == [f"{log.path('ada')}:3: the row is damaged, and was skipped"]


def _slots(value):
    keys = value if isinstance(value, dict) else range(len(value) * isinstance(value, list))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from _slots(value[key])


@teams
@settings(
    derandomize=True, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_no_value_in_a_row_causes_a_crash(tmp_path, team, data):
    log = team(tmp_path)
    rows = {member: list(map(json.loads, lines)) for member, lines in log.lines.items()}
    slots = [slot for some in rows.values() for row in some for slot in _slots(row)]
    odd = st.sampled_from([None, True, -1, 1e300, "", "lead", [], [[]], {}, {"type": {}}])
    for _ in range(4):
        holder, key = slots[data.draw(st.integers(0, len(slots) - 1))]
        holder[key] = data.draw(odd)
    log.lines = {name: [f"{json.dumps(row)}\n".encode() for row in rows[name]] for name in rows}
    for audit in lenient(log.save()):
        assert audit.verdict in audit.explain()


@pytest.mark.parametrize(
    ("filler", "message"),
    [(b" ", ":28: the line is over the limit of 32 MB"), (b"\n", "or 5,000,000 lines")],
)
def test_limits_apply_to_what_is_decompressed(tmp_path, filler, message):
    log = dsh_team(tmp_path)
    log.lines["ada"].append(filler * (blocks.MAX_LINE + 1))
    with pytest.raises(InputError, match=message):
        audit_logs(log.save(zstd=True))


def test_the_limit_on_size(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_FILE", 5000)
    with pytest.raises(InputError, match="the log is over the limit"):
        audit_logs(dsh_team(tmp_path).save(zstd=True))


def test_a_damaged_zstd_file_is_refused(tmp_path):
    path = tmp_path / "session.v4.jsonl.zstd"
    path.write_bytes(zstandard.compress(b"{}\n") + b"not a frame")
    with pytest.raises(InputError, match="the file is damaged"):
        audit_logs(path)
