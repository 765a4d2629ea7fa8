"""Which logs belong together.

A teammate has one file under its Lead's folder, a file per turn there (before 2.1.178), or a
session of its own when it runs in a pane. Subagents have files in that folder too.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ....core.events import LEAD
from ....errors import InputError
from ....files import MEGABYTE, read_text
from ....logs.copies import nearest
from ....logs.costs import SUBAGENTS
from ....logs.reader import Json, Reader, json_object
from ..catalogue import LEAD_ADDRESS
from ..definitions import BUILT_IN_TYPES, READ_ONLY_TYPES
from .mail import letters_in, member_named
from .rows import Row, object_in, row_in

_HEAD_LINES = 1000
_LONGEST_START = 3_600_000  # milliseconds between a spawn and the first row of its pane
_FOLDER = "subagents"
_SUFFIX = re.compile(r"\.jsonl(\.\w+)?$", re.IGNORECASE)
_NAMED_FILE = re.compile(r"agent-a(.+)-[0-9a-f]+")
_TEAM_MARKS = (b'"teammate_spawned"', b'"lead_agent_id"')


class Pane(NamedTuple):
    """The team and name of a teammate that runs as a session of its own."""

    team: str
    name: str


class Spawn(NamedTuple):
    """A teammate's start, as its Lead's log has it."""

    pane: Pane
    time: int
    prompt: int  # a hash


class Log(NamedTuple):
    """What its first rows say of a log."""

    path: Path
    session_id: str
    time: int
    version: str
    cwd: str
    pane: Pane | None
    is_lead: bool
    prompt: int | None  # a hash of its first mail. A subagent is prompted directly, and has none

    @property
    def is_teammate(self) -> bool:
        return not self.is_lead and (self.pane is not None or self.prompt is not None)


class Roster(NamedTuple):
    """Whose each of a session's logs is."""

    files: dict[str, list[Path]]  # by member. Those of nobody on the team are under `SUBAGENTS`
    nameless: list[Path]  # the logs of teammates that could not be named
    untyped: set[str]  # the teammates whose agent type the host did not find


@dataclass(slots=True)
class Session:
    """A Lead's log, with those that belong to it."""

    lead: Log
    spawns: list[Spawn] = field(default_factory=list)
    has_team: bool = False
    creates_teams: bool = False
    others: list[Log] = field(default_factory=list)

    @property
    def path(self) -> Path:
        return self.lead.path

    def roster(self) -> Roster:
        """A file that repeats another has the same first row, and is longer."""
        roster = Roster({LEAD: [self.lead.path]}, [], set())
        spawned = {spawn.pane.name for spawn in self.spawns}
        by_prompt = _ByPrompt(self.spawns)
        for log in sorted(self.others, key=lambda log: (log.time, log.path.stat().st_size)):
            meta = {} if log.pane else _meta(log.path)
            name = log.pane.name if log.pane else _name(log.path, meta)
            if log.is_teammate and not log.pane and name not in spawned:
                name = by_prompt.name(log) or name
            if name and (log.is_teammate or name in spawned):
                roster.files.setdefault(member_named(name), []).append(log.path)
                if _lacks_its_type(meta):
                    roster.untyped.add(member_named(name))
            else:
                roster.files.setdefault(SUBAGENTS, []).append(log.path)
                if log.is_teammate:
                    roster.nameless.append(log.path)
        return roster


class _ByPrompt:
    """Names the teammates of a folder without `.meta.json` files. Ask in the order of time."""

    def __init__(self, spawns: Iterable[Spawn]) -> None:
        self._unmatched: defaultdict[int | None, list[Spawn]] = defaultdict(list)
        self._names: dict[tuple[int | None, int], str] = {}  # by the first row
        for spawn in spawns:
            self._unmatched[spawn.prompt].append(spawn)

    def name(self, log: Log) -> str | None:
        first_row, candidates = (log.prompt, log.time), self._unmatched[log.prompt]
        if first_row not in self._names and candidates:
            spawn = min(candidates, key=lambda spawn: abs(spawn.time - log.time))
            candidates.remove(spawn)
            self._names[first_row] = spawn.pane.name
        return self._names.get(first_row)


def neighbours(file: Path) -> list[tuple[Path, str]]:
    if file.parent.name.lower() == _FOLDER:
        session = file.parent.parent
        return [(session.parent, "*"), (file.parent, "*")]
    return [(file.parent, "*"), (file.parent, f"*/{_FOLDER}/*")]


def sessions_in(files: Iterable[Path], reader: Reader) -> tuple[list[Session], list[list[Log]]]:
    """The sessions that had a team, and for each Lead that is missing, its teammates' logs."""
    logs = [log for path in files if (log := _log(path, reader))]
    reader.sessions.update(log.path for log in logs)
    sessions = [_session(log, reader) for log in logs if log.is_lead]
    leads = _Leads(sessions)
    orphans: defaultdict[object, list[Log]] = defaultdict(list)
    # Panes go first, since their subagents are found through them.
    for log in sorted(logs, key=lambda log: log.pane is None):
        if log.is_lead:
            continue
        found = leads.of(log)
        for session in found:
            session.others.append(log)
            session.has_team |= log.is_teammate
        if log.is_teammate and not found:
            orphans[log.pane.team if log.pane else log.session_id, log.path.parent].append(log)
    return [session for session in sessions if session.has_team], list(orphans.values())


class _Leads:
    """Finds the session of the Lead that a log belongs to."""

    def __init__(self, sessions: Iterable[Session]) -> None:
        self._by_id: defaultdict[str, list[Session]] = defaultdict(list)
        self._by_team: defaultdict[str, list[Session]] = defaultdict(list)
        self._by_spawn: defaultdict[Pane, list[tuple[int, Session]]] = defaultdict(list)
        self._by_pane_folder: dict[Path, Sequence[Session]] = {}
        for session in sessions:
            self._by_id[session.lead.session_id].append(session)
            self._by_team[f"session-{session.lead.session_id[:8]}"].append(session)
            for spawn in session.spawns:
                self._by_spawn[spawn.pane].append((spawn.time, session))

    def of(self, log: Log) -> Sequence[Session]:
        """More than one where the Lead's log was copied."""
        tree = _tree_of(log.path)
        if log.pane is None:
            of_pane = self._by_pane_folder.get(log.path.parent.parent)
            return of_pane or nearest(self._by_id[log.session_id], log.path, within=tree)
        # Team names used to be chosen, and so reused: the spawn nearest in time tells whose it is.
        delays = [(abs(time - log.time), session) for time, session in self._by_spawn[log.pane]]
        shortest = min([_LONGEST_START, *(delay for delay, _ in delays)])
        spawners = [session for delay, session in delays if delay == shortest]
        found = nearest(spawners or self._by_team[log.pane.team], log.path, within=tree)
        self._by_pane_folder[log.path.parent / _SUFFIX.sub("", log.path.name)] = found
        return found


def _tree_of(file: Path) -> Path | None:
    """The folder that holds all the logs of this file's run, if its place tells."""
    is_nested = file.parent.name.lower() == _FOLDER
    project = file.parent.parent.parent if is_nested else file.parent
    if project.parent.name == "projects":
        return project.parent
    return project if is_nested else None


def _log(path: Path, reader: Reader) -> Log | None:
    for row in reader.head(path, _HEAD_LINES, row_in):
        if not isinstance(row, Row):
            continue
        if row.type == "session":  # a header, which only another host's log has
            return None
        if row.subtype == "init" and row.stream_id:
            return Log(path, row.stream_id, 0, row.stream_version, row.cwd, None, True, None)
        if row.message and row.type in ("user", "assistant"):
            team, name = row.team_name, row.agent_name
            pane = Pane(team, name) if team and name and name != LEAD_ADDRESS else None
            letter = next(letters_in(row.message.text), None)
            return Log(
                path,
                row.session_id or row.stream_id,
                row.time,
                row.version,
                row.cwd,
                pane,
                is_lead=not pane and not row.is_sidechain,
                prompt=hash(letter.body) if letter else None,
            )
    return None


def _session(lead: Log, reader: Reader) -> Session:
    session = Session(lead)
    for _, row in reader.find(lead.path, row_in, *_TEAM_MARKS):
        if not isinstance(row, Row):
            continue
        result = row.result
        if result.get("status") == "teammate_spawned":
            session.has_team = True
            pane = Pane(str(result.get("team_name")), str(result.get("name")))
            session.spawns.append(Spawn(pane, row.time, hash(str(result.get("prompt")).strip())))
        elif "lead_agent_id" in result:
            session.has_team = session.creates_teams = True
    session.has_team = session.has_team or _mails_a_subagent(lead.path, reader)
    return session


def _mails_a_subagent(path: Path, reader: Reader) -> bool:
    """Whether the Lead takes a subagent for a teammate: it names one, and writes to it."""
    names: set[str] = set()
    for _, row in reader.find(path, row_in, b'"SendMessage"', b'"Agent"', b'"Task"'):
        for block in row.message.blocks if isinstance(row, Row) and row.message else ():
            match block.name, object_in(block.input):
                case "Agent" | "Task", {"name": str(name)}:
                    names.add(name)
                case "SendMessage", {"to": str(to)} | {"recipient": str(to)} if to in names:
                    return True
    return False


def _meta(path: Path) -> Json:
    beside = path.with_name(f"{_SUFFIX.sub('', path.name)}.meta.json")
    try:
        return json_object(read_text(beside, MEGABYTE)) or {}
    except InputError:
        return {}


def _name(path: Path, meta: Json) -> str | None:
    in_file_name = _NAMED_FILE.fullmatch(_SUFFIX.sub("", path.name))
    name = meta.get("name") or meta.get("agentType") or (in_file_name and in_file_name[1])
    return name if isinstance(name, str) else None


def _lacks_its_type(meta: Json) -> bool:
    """The host records a `customAgentType` only if it found the definition that was asked for."""
    asked = meta.get("spawnedAgentType")
    built_in = map(str.lower, (*BUILT_IN_TYPES, *READ_ONLY_TYPES))
    return (
        isinstance(asked, str) and "customAgentType" not in meta and asked.lower() not in built_in
    )
