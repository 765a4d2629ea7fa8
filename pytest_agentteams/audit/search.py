"""Finds the teams in files and folders, whatever their hosts."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from ..errors import InputError, pick
from ..files import files_under, shown, usable_paths
from ..hosts import all_hosts, rule_name
from ..hosts.parts import LogFormat
from ..logs.reader import Reader, out_of_memory
from ..logs.story import Story, TeamLog
from ..rules import STYLES, general_rules
from ..rules.base import Severity
from ..rules.judge import Judge
from .result import Audit

# macOS keeps a file's attributes in `._NAME` when it copies to another file system.
_LOG_NAME = re.compile(r"(?!\._).*\.jsonl(\.(zstd|zst|gz))?", re.IGNORECASE | re.DOTALL)
_NO_FILES = "there is no *.jsonl file here, plain or compressed; unpack any archive first"


def _raise(problem: InputError) -> None:
    raise problem


def audit_logs(
    *paths: str | os.PathLike[str],
    styles: str | Iterable[str] = (),
    rules: Mapping[str, str] | None = None,
    progress: Callable[[int], None] = lambda size: None,
    on_problem: Callable[[InputError], None] = _raise,
) -> list[Audit]:
    """Audit each team that has a log at or under `paths`. `rules` maps a name to a level.

    A path without a team, or a log that cannot be read, raises `InputError` unless `on_problem`
    takes it. `progress` is told of bytes as they are read.
    """
    return list(each_audit(paths, styles, rules or {}, progress, on_problem))


def each_audit(
    paths: Iterable[str | os.PathLike[str]],
    styles: str | Iterable[str],
    rules: Mapping[str, str],
    progress: Callable[[int], None],
    on_problem: Callable[[InputError], None],
) -> Iterator[Audit]:
    """As `audit_logs`, but a team at a time, so that the caller need not keep them all."""
    judge = _judge([styles] if isinstance(styles, str) else styles, rules)
    reader = Reader(progress, keeps_text=any(rule.needs_text for rule in judge.rules))
    given = {Path(path): _files(Path(path)) for path in paths}
    wanted = set().union(*given.values())
    seen: set[int] = set()
    used: set[Path] = set()
    for team in _teams(wanted, reader):
        used.update(team.files)
        try:
            yield from _new_audits(team, judge, seen)
        except InputError as problem:
            on_problem(problem.with_traceback(None))
    for file in sorted(reader.problems.keys() & wanted - used):
        used.add(file)
        on_problem(reader.problems[file])
    for path, files in given.items():
        if used.isdisjoint(files):
            why = f"found no log of a team on {' or '.join(_readers())}"
            on_problem(InputError(why if files else f"{why}: {_NO_FILES}", path))


@usable_paths()
def _new_audits(team: TeamLog, judge: Judge, seen: set[int]) -> list[Audit]:
    """A copy of a log, such as a decompressed one, is not a second team."""
    audits = []
    for story, audit in _judged(team, judge):
        identity = hash((story.name, story.began, story.step, audit.verdict, *audit.findings))
        if identity not in seen:
            seen.add(identity)
            audits.append(audit)
    return audits


def _judged(team: TeamLog, judge: Judge) -> list[tuple[Story, Audit]]:
    with suppress(MemoryError):  # what was read is let go first, which makes room for the message
        return [(story, Audit(story, judge)) for story in team.read()]
    raise out_of_memory(team.files[0])


def _judge(styles: Iterable[str], rules: Mapping[str, str]) -> Judge:
    levels = {
        rule_name(name): Severity(pick("level", level, map(str, Severity)))
        for name, level in rules.items()
    }
    return Judge(general_rules().values(), levels, [pick("style", name, STYLES) for name in styles])


@usable_paths()
def _files(path: Path) -> set[Path]:
    full = Path(os.path.normpath(path.absolute()))
    if full.is_file():
        return {full}
    if not full.is_dir():
        why = "this is a pipe or a device" if full.exists() else "there is no such file or folder"
        raise InputError(why, shown(full))
    return set(filter(_is_log, files_under(full)))


def _is_log(file: Path) -> bool:
    return bool(_LOG_NAME.fullmatch(file.name)) and os.path.isfile(file)  # noqa: PTH113 (no errors)


def _readers() -> dict[str, LogFormat]:
    return {host.name: host.log_format() for host in all_hosts().values() if host.log_format}


def _teams(wanted: set[Path], reader: Reader) -> Iterator[TeamLog]:
    for logs in _readers().values():
        places = {place for file in wanted for place in logs.neighbours(file)}
        near = {file for folder, glob in places for file in folder.glob(glob) if _is_log(file)}
        teams = logs.teams(sorted(wanted | near, key=attrgetter("parts")), reader)
        yield from (team for team in teams if not wanted.isdisjoint(team.files))
