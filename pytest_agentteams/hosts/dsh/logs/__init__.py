"""DSH session logs: a file per member, plain or zstd, tied together by their first lines."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import NamedTuple

from msgspec import convert

from ....logs.copies import by_id, nearest
from ....logs.history import History, LoggedHost, TeamLog, without_lead
from ....logs.reader import MAX_COUNT, Place, Reader, json_object, parser_of
from ....text import printable
from .. import catalogue
from .rows import Header, Row
from .team import HANDLERS, Team

VERSION = 4
# The host has no shutdowns or agent types, and shows mail at a member's next step.
_IDLE_RULES = frozenset({"no-shutdown", "refused-cleanup", "unknown-agent-type", "read-only-write"})
_HOST = LoggedHost("dsh", catalogue.VERSION, catalogue.CATALOGUE, _IDLE_RULES)
_HEADER_LINES = 10
_ID = attrgetter("header.id")
# Within one millisecond, a call comes first, then its effects in other logs, then its result.
_RANKS = {"team/task": 1, "agent/inbox/spliced": 1, "tool/result": 2}

Order = tuple[int, int]


class Session(NamedTuple):
    """One member's log."""

    path: Path
    header: Header


def neighbours(file: Path) -> list[tuple[Path, str]]:
    return [(file.parent.parent, "*/*") if _is_in_tree(file) else (file.parent, "*")]


def _is_in_tree(file: Path) -> bool:
    """Whether it is still where DSH put it: `sessions/--folder--/session/session.v4.jsonl`."""
    return file.name.lower().startswith("session.v")


def _tree_of(file: Path) -> Path | None:
    """The folder that holds all the logs of this file's run, if its place tells."""
    if not _is_in_tree(file):
        return None
    project = file.parent.parent
    return project.parent if project.name.startswith("--") else project


def teams(files: Iterable[Path], reader: Reader) -> Iterator[TeamLog]:
    sessions = [Session(path, header) for path in files if (header := _header(path, reader))]
    copies = by_id(sessions, _ID)
    children: defaultdict[Path, list[Session]] = defaultdict(list)
    has_parent = set()
    for session in sessions:
        candidates = copies.get(session.header.parent_session or "", [])
        for parent in nearest(candidates, session.path, within=_tree_of(session.path)):
            has_parent.add(session.path)
            if session.header.version == VERSION:
                children[parent.path].append(session)
    reader.sessions.update(session.path for session in sessions)
    unusable: defaultdict[str, list[Path]] = defaultdict(list)  # by cause
    for session in sessions:
        header, lead = session.header, session.header.parent_session
        others = children.get(session.path, [])
        may_lead = others or header.origin != "subagent"  # spares a search of each teammate's log
        if header.version != VERSION:
            if any(reader.find(session.path, json_object, b'"teamId"')):
                version = printable(repr(header.version), 40)
                why = f"the DSH log has format version {version}; only {VERSION} is known"
                unusable[why].append(session.path)
        elif may_lead and _leads(session, reader):
            paths = [log.path for log in (session, *others)]
            yield TeamLog(paths, partial(_read, session, others, reader))
        elif lead and session.path not in has_parent:
            unusable[without_lead(lead)].append(session.path)
    for why, paths in unusable.items():
        yield TeamLog.unusable(paths, why)


def _header(path: Path, reader: Reader) -> Header | None:
    for row in reader.head(path, _HEADER_LINES, json_object):
        if row.get("type") == "session":
            with suppress(ValueError):
                return convert(row, Header)
            break
    if _is_in_tree(path):
        reader.headless.add(path)
    return None


def _leads(session: Session, reader: Reader) -> bool:
    """A fork holds copies of its Lead's team rows, which name the Lead."""
    found = (row.get("data") for _, row in reader.find(session.path, json_object, b'"teamId"'))
    return any(isinstance(data, dict) and data.get("teamId") == session.header.id for data in found)


def _read(lead: Session, children: list[Session], reader: Reader) -> list[History]:
    history = History(lead.header.id, _HOST, lead.header.cwd, lead.path, reader.keeps_text)
    team = Team(history, lead.header.id)
    logs = [lead, *(_best_copy(copies, lead) for copies in by_id(children, _ID).values())]
    streams = (_rows(log, reader, history) for log in logs)
    for _, session, row, place in heapq.merge(*streams, key=itemgetter(0)):
        try:
            team.feed(session, row, place)
        except ValueError as error:
            history.skip(place, error)
    team.close([log.header.id for log in logs])
    return [history]


def _best_copy(copies: list[Session], lead: Session) -> Session:
    """The one that was saved along with the Lead's, or else the fullest."""
    return max(
        nearest(copies, lead.path),
        key=lambda copy: (copy.path.name == lead.path.name, copy.path.stat().st_size),
    )


def _rows(
    log: Session, reader: Reader, history: History
) -> Iterator[tuple[Order, str, Row, Place]]:
    copied = _copied_lines(log.path, reader) if log.header.is_seeded else 0
    for line, row in reader.rows(log.path, parser_of(Row), history.bad_line):
        if line > copied and isinstance(row.type, str) and row.type in HANDLERS:
            place = Place(log.path, line)
            if type(row.time) is int and 0 <= row.time <= MAX_COUNT:
                yield (row.time, _RANKS.get(row.type, 0)), log.header.id, row, place
            else:
                history.skip(place, "`time` is not a count of milliseconds")


def _copied_lines(path: Path, reader: Reader) -> float:
    """A fork begins with its parent's history. Without the row that ends it, that is all it has."""
    rows = reader.find(path, json_object, b'"session/end-seed"')
    seeds = ((line, row.get("data")) for line, row in rows if row.get("type") == "session/end-seed")
    ends = [line for line, data in seeds if isinstance(data, dict) and data.get("inherited")]
    return max(ends, default=float("inf"))
