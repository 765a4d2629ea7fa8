"""Finds the teams in files and folders, whatever their hosts, and audits each."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError, pick
from ..files import usable_paths
from ..hosts import all_hosts, rule_name
from ..hosts.parts import LogFormat
from ..logs.folders import LogSearch, is_log
from ..logs.history import TeamLog
from ..logs.reader import Reader, out_of_memory
from ..omissions import Omission, Weight
from ..rules import STYLES, general_rules
from ..rules.base import Severity
from ..rules.judge import Judge
from ..text import count
from .redact import Redactor
from .result import Audit

if TYPE_CHECKING:
    from ..protocols.model import Protocol

_NO_FILES = "there is no *.jsonl file here, plain or compressed; unpack any archive first"


def _raise(problem: InputError) -> None:
    raise problem


def audit_logs(
    *paths: str | os.PathLike[str],
    styles: str | Iterable[str] = (),
    rules: Mapping[str, str] | None = None,
    show_text: bool = False,
    progress: Callable[[int], None] = lambda size: None,
    on_problem: Callable[[InputError], None] = _raise,
) -> list[Audit]:
    """Audit each team that has a log at or under `paths`. `rules` maps a name to a level.

    `show_text` keeps messages, prompts and whole commands. A path without a team, or a log that
    cannot be read, raises `InputError` unless `on_problem` takes it. Whatever else the search left
    out is in the `left_out` of the first audit. `progress` is told of bytes as they are read.
    """
    audits, left_out = [], []
    for result in each_audit(paths, styles, rules or {}, progress, show_text=show_text):
        if isinstance(result, Audit):
            audits.append(result)
        elif result.weight is Weight.ERROR:
            on_problem(InputError(result.message, result.path, result.line))
        else:
            left_out.append(result)
    if audits:
        audits[0].left_out += left_out
    return audits


def each_audit(
    paths: Iterable[str | os.PathLike[str]],
    styles: str | Iterable[str],
    rules: Mapping[str, str],
    progress: Callable[[int], None],
    *,
    show_text: bool = False,
    protocol: "Protocol | None" = None,
) -> Iterator[Audit | Omission]:
    """Each team, and each thing that was left out, in turn. The caller need not keep them all."""
    auditor = _Auditor([styles] if isinstance(styles, str) else styles, rules, show_text, protocol)
    reader = Reader(progress, keeps_text=any(rule.needs_text for rule in auditor.judge.rules))
    search = LogSearch(paths)
    yield from map(Redactor().omission, search.left_out)
    wanted: set[Path] = set().union(*search.files.values())
    used: set[Path] = set()
    for team in _teams(wanted, reader):
        used.update(team.files)
        try:
            yield from auditor.audit(team)
        except InputError as problem:
            yield _unusable("team", problem)
    for file in sorted(reader.problems.keys() & wanted - used):
        used.add(file)
        yield _unusable("file", reader.problems[file])
    yield from _without_teams(search, used, reader)
    for file in sorted(reader.headless & wanted - used):
        why = "this is named like a session's log, but has no header that can be read"
        yield Redactor().omission(Omission("file", why, Weight.WARNING, file))


def _without_teams(search: LogSearch, used: set[Path], reader: Reader) -> Iterator[Omission]:
    """Most sessions have no team. That is an error only if there is nothing at all to audit."""
    why = f"found no log of a team on {' or '.join(_readers())}"
    idle = {path: files for path, files in search.files.items() if used.isdisjoint(files)}
    solo = [path for path, files in idle.items() if not reader.sessions.isdisjoint(files)]
    for path, files in idle.items():
        if path not in solo:
            yield _unusable("path", InputError(why if files else f"{why}: {_NO_FILES}", path))
    if solo:
        sessions = reader.sessions.intersection(file for path in solo for file in idle[path])
        why += f": {count(len(sessions), 'session')} had none"
        weight = Weight.NOTE if used else Weight.ERROR
        yield Redactor().omission(Omission("path", why, weight, solo[0]))


def _unusable(kind: str, problem: InputError) -> Omission:
    path = Path(problem.path) if problem.path else None
    return Redactor().omission(Omission(kind, problem.message, Weight.ERROR, path, problem.line))


class _Auditor:
    """Audits teams under one set of rules. A copy of a team's logs is not a second team."""

    def __init__(
        self,
        styles: Iterable[str],
        rules: Mapping[str, str],
        show_text: bool,
        protocol: "Protocol | None",
    ) -> None:
        levels = {
            rule_name(name): Severity(pick("level", level, map(str, Severity)))
            for name, level in rules.items()
        }
        chosen = [pick("style", name, STYLES) for name in styles]
        self.judge = Judge(general_rules().values(), levels, chosen)
        self._show_text = show_text
        self._protocol = protocol
        self._audited: dict[int, str] = {}  # the path of each team, by a hash of what it did

    @usable_paths()
    def audit(self, team: TeamLog) -> list[Audit | Omission]:
        # What was read is let go first, which makes room for the message.
        with suppress(MemoryError):
            return list(self._results(team))
        raise out_of_memory(team.files[0])

    def _results(self, team: TeamLog) -> Iterator[Audit | Omission]:
        for history in team.read():
            redactor = Redactor(show_text=self._show_text)
            audit = Audit(history, self.judge, redactor, self._protocol)
            key = hash((history.name, history.began, history.step, audit.verdict, *audit.findings))
            if key in self._audited:
                why = f"this team is a copy of {self._audited[key]}"
                yield Omission("team", why, Weight.NOTE, redactor.path(history.log))
            else:
                self._audited[key] = audit.path
                yield audit


def _readers() -> dict[str, LogFormat]:
    return {host.name: host.log_format() for host in all_hosts().values() if host.log_format}


def _teams(wanted: set[Path], reader: Reader) -> Iterator[TeamLog]:
    for log_format in _readers().values():
        places = {place for file in wanted for place in log_format.neighbours(file)}
        near = {file for folder, glob in places for file in folder.glob(glob) if is_log(file)}
        teams = log_format.teams(sorted(wanted | near, key=attrgetter("parts")), reader)
        yield from (team for team in teams if not wanted.isdisjoint(team.files))
