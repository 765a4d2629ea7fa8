"""Claude Code transcripts."""

import heapq
from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter
from pathlib import Path

from ....core.events import LEAD
from ....files import shown
from ....logs.history import History, LoggedHost, TeamLog
from ....logs.reader import Reader
from ....text import printable
from ..profiles import PROFILES
from .layout import Session, neighbours, sessions_in
from .team import Team
from .transcript import Call, Move, Transcript

__all__ = ["neighbours", "teams"]
_ORPHAN = "this is a teammate's log, and its Lead's is missing or is not JSON Lines"
_NAMELESS = "no .meta.json file beside it says whose log this is"


def teams(files: Iterable[Path], reader: Reader) -> Iterator[TeamLog]:
    sessions, orphans = sessions_in(files, reader)
    for session in sessions:
        paths = [log.path for log in (session.lead, *session.others)]
        yield TeamLog(paths, partial(_read, session, reader))
    for log in orphans:
        yield TeamLog.unusable(log.path, _ORPHAN)


def _read(session: Session, reader: Reader) -> list[History]:
    """Where a Lead has to create a team, it can delete it and create another."""
    files = session.files()
    logged = {member: paths for member, paths in files.items() if member is not None}
    formed = [_team(session, reader, session.lead.session_id)]
    streams = (
        Transcript(member, reader, lambda: formed[-1].history).moves(paths)
        for member, paths in logged.items()
    )
    for move in heapq.merge(*streams, key=attrgetter("time")):
        name = _team_created(move)
        if name and formed[-1].history.spawns:
            formed[-1].disband()
            formed.append(_team(session, reader, f"{session.lead.session_id} ({name})"))
            formed[-1].history.start_turn(LEAD)
        formed[-1].feed(move)
    for team in formed:
        team.close(logged)
        if None in files and not team.history.spawns.keys() <= logged.keys():
            team.history.notes.append(f"{shown(files[None][0])}: {_NAMELESS}")
    return [team.history for team in formed]


def _team_created(move: Move) -> str | None:
    match move:
        case Call(tool="TeamCreate", result={"team_name": str(name)}):
            return name
    return None


def _team(session: Session, reader: Reader, name: str) -> Team:
    lead = session.lead
    known = next((profile for profile in PROFILES if profile.covers(lead.version)), None)
    profile = known or PROFILES[0]
    host = LoggedHost(profile.name, profile.version, profile.catalogue)
    history = History(name, host, lead.cwd, lead.path, reader.keeps_text)
    if known is None:
        history.note_incomplete(
            f"the log is from version {printable(lead.version, 40) or '(not given)'}, whose format "
            f"is not known; it was read as {host.version}"
        )
    return Team(history, is_legacy="TeamCreate" in host.catalogue.tools)
