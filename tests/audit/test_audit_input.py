"""Logs that are unfinished, damaged, odd or too large."""

import gzip
import json

import pytest
import zstandard
from log_writers import claude_team, dsh_team
from row_fuzzer import fuzz_logs

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.errors import InputError
from pytest_agentteams.hosts.dsh import logs as dsh_logs
from pytest_agentteams.logs import blocks, reader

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
    [note] = audit.notes
    assert note.startswith(f"{log.path('ada')}:3: a damaged row was skipped: not a JSON object")


@pytest.mark.parametrize(
    ("team", "old", "new", "cause"),
    [
        (dsh_team, b'"time":', b'"time":-', "`time` is not a count"),
        (dsh_team, b'"outputTokens":', b'"outputTokens":' + b"9" * 4299, "$.usage.outputTokens"),
        (claude_team, b'"output_tokens":7', b'"output_tokens":"7"', "usage.output_tokens"),
        (
            claude_team,
            b'"input":{',
            b'"input":{"a":' + b"[" * 900 + b"]" * 900 + b",",
            "100 levels",
        ),
    ],
    ids=["time", "huge", "text", "deep"],
)
def test_a_row_of_the_wrong_shape_is_skipped_with_the_cause(tmp_path, team, old, new, cause):
    log = team(tmp_path)
    log.lines["ada"] = [line.replace(old, new) for line in log.lines["ada"]]
    [audit] = audit_logs(log.save())
    assert audit.verdict == "inconclusive"
    assert cause in audit.notes[0]


def test_a_time_without_a_zone_is_utc_even_in_the_year_one(tmp_path):
    log = claude_team(tmp_path)
    first = json.loads(log.lines["lead"][0]) | {"timestamp": "0001-01-01T00:00:00"}
    log.lines["lead"][0] = f"{json.dumps(first)}\n".encode()
    [audit] = audit_logs(log.save())
    assert audit.verdict == "pass"


@pytest.mark.parametrize("layout", ["dsh", "in-process", "panes", "legacy"])
def test_no_damage_to_a_log_causes_a_crash(tmp_path, layout):
    log = dsh_team(tmp_path) if layout == "dsh" else claude_team(tmp_path, layout)
    assert len(fuzz_logs(log.save(), range(100))) > 1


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


def test_the_limit_on_damage(tmp_path):
    log = dsh_team(tmp_path)
    log.lines["ada"].append(b"x\n" * (reader.MAX_DAMAGED + 1))
    with pytest.raises(InputError, match="over the limit of 10,000 damaged lines"):
        audit_logs(log.save())


@pytest.mark.parametrize(("module", "function"), [(dsh_logs, "json_object"), (reader, "decode")])
def test_running_out_of_memory_is_a_message(tmp_path, monkeypatch, module, function):
    def exhaust(*args):
        raise MemoryError

    monkeypatch.setattr(module, function, exhaust)
    with pytest.raises(InputError, match="not enough memory"):
        audit_logs(dsh_team(tmp_path).save())


@pytest.mark.parametrize(
    "data",
    [zstandard.compress(b"{}\n") + b"not a frame", gzip.compress(b"{}\n")[:-5]],
    ids=["zstd", "gzip"],
)
def test_a_damaged_compressed_file_is_refused(tmp_path, data):
    path = tmp_path / "session.v4.jsonl"
    path.write_bytes(data)
    with pytest.raises(InputError, match="the file is damaged"):
        audit_logs(path)
