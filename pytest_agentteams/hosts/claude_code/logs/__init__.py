"""Claude Code's transcripts, and its `stream-json` output.

`layout` finds which files make a session, `transcript` reads each member's as moves, and `team`
turns all of those, merged by time, into events.
"""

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
from ..catalogue import CATALOGUE, LEAD_ADDRESS, LEGACY_CATALOGUE, VERSION, covers, covers_legacy
from .layout import Roster, Session, neighbours, sessions_in
from .team import Team
from .transcript import Call, Move, Transcript

__all__ = ["neighbours", "teams"]
_NAMELESS = "neither a .meta.json file nor its prompt says whose log this is"
# The host has no scopes, revisions or caps.
_IDLE_RULES = frozenset(
    {"out-of-scope-write", "overlapping-scopes", "false-done", "stale-retry", "cap-retry"}
)


def teams(files: Iterable[Path], reader: Reader) -> Iterator[TeamLog]:
    sessions, orphans = sessions_in(files, reader)
    for session in sessions:
        paths = [log.path for log in (session.lead, *session.others)]
        yield TeamLog(paths, partial(_read, session, reader))
    for logs in orphans:
        why = "this is a teammate's log, and its Lead's is missing or is not JSON Lines"
        yield TeamLog.unusable([log.path for log in logs], why)


def _read(session: Session, reader: Reader) -> list[History]:
    """Where a Lead has to create a team, it can delete it and create another."""
    roster = session.roster()
    formed = [_team(session, roster, reader, session.lead.session_id)]
    streams = (
        Transcript(member, reader, lambda: formed[-1].history).moves(paths)
        for member, paths in roster.files.items()
    )
    for move in heapq.merge(*streams, key=attrgetter("time")):
        name = _team_created(move)
        if name and formed[-1].history.spawns:
            formed[-1].disband()
            formed.append(_team(session, roster, reader, f"{session.lead.session_id} ({name})"))
            formed[-1].history.start_turn(LEAD)
        formed[-1].feed(move)
    for team in formed:
        team.close()
        if roster.nameless and team.history.unlogged:
            team.history.notes.append(f"{shown(roster.nameless[0])}: {_NAMELESS}")
    return [team.history for team in formed]


def _team_created(move: Move) -> str | None:
    if type(move) is Call and move.tool == "TeamCreate" and "team_name" in move.result:
        return str(move.result["team_name"])
    return None


def _team(session: Session, roster: Roster, reader: Reader, name: str) -> Team:
    lead = session.lead
    is_legacy = covers_legacy(lead.version)
    is_known = is_legacy or covers(lead.version)
    catalogue = LEGACY_CATALOGUE if is_legacy else CATALOGUE
    version = lead.version if is_known else VERSION
    host = LoggedHost("claude-code", version, catalogue, _IDLE_RULES, LEAD_ADDRESS)
    history = History(name, host, lead.cwd, lead.path, reader.keeps_text)
    if not is_known:
        history.note_incomplete(
            f"the log is from version {printable(lead.version, 40) or '(not given)'}, whose format "
            f"is not known; it was read as {host.version}"
        )
    return Team(history, session, roster)
