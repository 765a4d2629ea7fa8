"""Log folders after they were copied, renamed or packed."""

import gzip
import shutil

import pytest
import zstandard
from log_writers import claude_team, dsh_team

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.errors import InputError

teams = pytest.mark.parametrize(
    "team",
    [
        dsh_team,
        claude_team,
        lambda root: claude_team(root, "panes"),
        lambda root: claude_team(root, "legacy"),
    ],
    ids=["dsh", "in-process", "panes", "legacy"],
)


def summary(*paths):
    return [(one.verdict, one.members, one.notes) for one in audit_logs(*paths)]


def copied_on_macos(path):
    path.with_name(f"._{path.name}").write_bytes(b"\0\5\26\7\0\2\0\0Mac OS X")
    shutil.copy(path, path.with_stem(f"{path.stem} copy"))
    return path


def copied_on_windows(path):
    shutil.copy(path, path.with_stem(f"{path.stem} - Copy (2)"))
    return path


def in_capitals(path):
    return path.rename(path.with_suffix(".JSONL"))


def packed(suffix, compress):
    def pack(path):
        path.write_bytes(compress(path.read_bytes()))
        return path.rename(f"{path}{suffix}")

    return pack


@teams
@pytest.mark.parametrize(
    "change",
    [
        copied_on_macos,
        copied_on_windows,
        in_capitals,
        packed(".gz", gzip.compress),
        packed(".zst", zstandard.compress),
    ],
)
def test_the_folder_and_the_leads_file_give_the_clean_result(tmp_path, team, change):
    log = team(tmp_path / "Mes équipes [1]")
    clean = summary(log.save())
    changed = {path: change(path) for path in list(tmp_path.rglob("*.jsonl"))}
    assert summary(tmp_path) == summary(changed[log.path("lead")]) == clean


@teams
def test_a_copy_of_the_whole_tree_counts_once(tmp_path, team):
    clean = summary(team(tmp_path / "logs").save())
    shutil.copytree(tmp_path / "logs", tmp_path / "logs copy")
    assert summary(tmp_path) == clean


def test_an_early_copy_of_a_teammates_log_gives_way_to_the_full_one(tmp_path):
    log = dsh_team(tmp_path)
    clean = summary(log.save())
    log.path("ada").with_name("session.v4 copy.jsonl").write_bytes(b"".join(log.lines["ada"][:5]))
    assert summary(tmp_path) == clean


def test_a_teammate_from_another_tree_does_not_displace_the_leads_own(tmp_path):
    stranger = dsh_team(tmp_path / "a", stray="setup.cfg")
    del stranger.lines["lead"]
    stranger.save()
    clean = summary(dsh_team(tmp_path / "b").save())
    problems = []
    [audit] = audit_logs(tmp_path, on_problem=problems.append)
    assert [(audit.verdict, audit.members, audit.notes)] == clean
    assert [problem.path for problem in problems] == [stranger.path("ada")]


@pytest.mark.parametrize("form", ["zip", "tar", "gztar"])
def test_an_archive_has_to_be_unpacked(tmp_path, form):
    logs = dsh_team(tmp_path / "logs").save()
    archive = shutil.make_archive(tmp_path / "sent" / "logs", form, logs)
    for path in (archive, tmp_path / "sent"):
        with pytest.raises(InputError, match="unpack"):
            audit_logs(path)


def test_utf_16_is_named(tmp_path):
    log = dsh_team(tmp_path)
    log.save()
    log.path("ada").write_text(log.path("ada").read_text(), encoding="utf-16")
    with pytest.raises(InputError, match=r"s-ada/session.v4.jsonl: the file is not UTF-8"):
        audit_logs(tmp_path)


def test_older_teammates_without_meta_files_are_known_by_their_prompts(tmp_path):
    log = claude_team(tmp_path, "legacy")
    [whole] = audit_logs(log.save())
    for meta in list(tmp_path.rglob("*.meta.json")):
        meta.unlink()
    [audit] = audit_logs(tmp_path)
    assert audit.record() == whole.record()

    log.path("lead").write_bytes(log.path("lead").read_bytes().replace(b"Go.", b"Start."))
    [audit] = audit_logs(tmp_path)
    assert audit.verdict == "inconclusive"
    assert audit.notes[-1].endswith("nor its prompt says whose log this is")
