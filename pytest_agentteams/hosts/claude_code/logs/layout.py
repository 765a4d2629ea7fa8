"""Which transcripts belong together.

A teammate has one file under its Lead's folder, a file per turn there (before 2.1.178), or a
session of its own when it runs in a pane.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec import convert

from ....core.events import LEAD
from ....errors import InputError
from ....files import MEGABYTE, read_text
from ....logs.copies import nearest
from ....logs.reader import Json, Reader, json_object
from ..catalogue import LEAD_ADDRESS
from .mail import letters_in, member_named
from .rows import Row

_HEAD_LINES = 1000
_LONGEST_START = 3_600_000  # milliseconds between a spawn and the first row of its pane
_FOLDER = "subagents"
_SUFFIX = re.compile(r"\.jsonl(\.\w+)?$", re.IGNORECASE)
_NAMED_FILE = re.compile(r"agent-a(.+)-[0-9a-f]+")


class Pane(NamedTuple):
    """The team and name of a teammate that runs as a session of its own."""

    team: str
    name: str


class Log(NamedTuple):
    """What its first row says of a transcript."""

    path: Path
    session_id: str
    time: int
    version: str
    cwd: str
    pane: Pane | None
    is_lead: bool
    is_teammate: bool  # a subagent is neither


@dataclass(slots=True)
class Session:
    """A Lead's transcript, with those that belong to it."""

    lead: Log
    spawns: list[tuple[Pane, int]] = field(default_factory=list)  # with their times
    has_team: bool = False
    others: list[Log] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.lead.path

    def files(self) -> dict[str | None, list[Path]]:
        """By member, and under None those of teammates that cannot be named.

        A file that repeats another has the same first row, and is longer.
        """
        files: dict[str | None, list[Path]] = {LEAD: [self.lead.path]}
        for log in sorted(self.others, key=lambda log: (log.time, log.path.stat().st_size)):
            name = _name(log)
            if name or log.is_teammate:
                files.setdefault(member_named(name) if name else None, []).append(log.path)
        return files


def neighbours(file: Path) -> list[tuple[Path, str]]:
    if file.parent.name.lower() == _FOLDER:
        session = file.parent.parent
        return [(session.parent, "*"), (file.parent, "*")]
    return [(file.parent, "*"), (file.parent, f"*/{_FOLDER}/*")]


def sessions_in(files: Iterable[Path], reader: Reader) -> tuple[list[Session], list[Log]]:
    """The sessions that had a team, and the teammates' logs that belong to none of them."""
    logs = [log for path in files if (log := _log(path, reader))]
    sessions = [_session(log, reader) for log in logs if log.is_lead]
    leads = _Leads(sessions)
    orphans = []
    for log in logs:
        if log.is_lead:
            continue
        found = leads.of(log)
        for session in found:
            session.others.append(log)
            session.has_team |= log.is_teammate
        if log.is_teammate and not found:
            orphans.append(log)
    return [session for session in sessions if session.has_team], orphans


class _Leads:
    """Finds the session of the Lead that a transcript belongs to."""

    def __init__(self, sessions: Iterable[Session]) -> None:
        self._by_id: defaultdict[str, list[Session]] = defaultdict(list)
        self._by_team: defaultdict[str, list[Session]] = defaultdict(list)
        self._by_spawn: defaultdict[Pane, list[tuple[int, Session]]] = defaultdict(list)
        for session in sessions:
            self._by_id[session.lead.session_id].append(session)
            self._by_team[f"session-{session.lead.session_id[:8]}"].append(session)
            for pane, time in session.spawns:
                self._by_spawn[pane].append((time, session))

    def of(self, log: Log) -> Sequence[Session]:
        """More than one where the Lead's log was copied."""
        tree = _tree_of(log.path)
        if log.pane is None:
            return nearest(self._by_id[log.session_id], log.path, within=tree)
        # Team names used to be chosen, and so reused: the spawn nearest in time tells whose it is.
        delays = [(abs(time - log.time), session) for time, session in self._by_spawn[log.pane]]
        shortest = min([_LONGEST_START, *(delay for delay, _ in delays)])
        spawners = [session for delay, session in delays if delay == shortest]
        return nearest(spawners or self._by_team[log.pane.team], log.path, within=tree)


def _tree_of(file: Path) -> Path | None:
    """The folder that holds all the logs of this file's run, if its place tells."""
    is_nested = file.parent.name.lower() == _FOLDER
    project = file.parent.parent.parent if is_nested else file.parent
    if project.parent.name == "projects":
        return project.parent
    return project if is_nested else None


def _rows(found: Iterable[Json]) -> Iterator[Row]:
    for raw in found:
        if raw.get("type") in ("user", "assistant"):
            try:
                yield convert(raw, Row)
            except ValueError:
                continue


def _log(path: Path, reader: Reader) -> Log | None:
    # A transcript has no header row, so one shows at once that the file is another host's.
    head = takewhile(lambda raw: raw.get("type") != "session", reader.head(path, _HEAD_LINES))
    row = next(_rows(head), None)
    if row is None:
        return None
    team, name = row.team_name, row.agent_name
    pane = Pane(team, name) if team and name and name != LEAD_ADDRESS else None
    is_lead = not pane and not row.is_sidechain
    # A subagent is prompted directly, and a teammate by mail.
    is_teammate = bool(pane) or (not is_lead and any(letters_in(row.message.text)))
    return Log(path, row.session_id, row.time, row.version, row.cwd, pane, is_lead, is_teammate)


def _session(lead: Log, reader: Reader) -> Session:
    session = Session(lead)
    found = reader.find(lead.path, b'"teammate_spawned"', b'"lead_agent_id"')
    for row in _rows(raw for _, raw in found):
        match row.tool_use_result:
            case {"status": "teammate_spawned", "team_name": str(team), "name": str(name)}:
                session.spawns.append((Pane(team, name), row.time))
                session.has_team = True
            case {"status": "teammate_spawned"} | {"lead_agent_id": _}:
                session.has_team = True
    return session


def _name(log: Log) -> str | None:
    if log.pane:
        return log.pane.name
    stem = _SUFFIX.sub("", log.path.name)
    try:
        meta = json_object(read_text(log.path.with_name(f"{stem}.meta.json"), MEGABYTE)) or {}
    except InputError:
        meta = {}
    in_file_name = _NAMED_FILE.fullmatch(stem)
    name = meta.get("name") or meta.get("agentType") or (in_file_name and in_file_name[1])
    return name if isinstance(name, str) else None
