"""Codex's rollouts: a file for each agent, whose first line names the session of its Lead."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import NamedTuple

from ....logs.copies import by_id, nearest
from ....logs.history import History, LoggedHost, TeamLog, without_lead
from ....logs.reader import Place, Reader, decode
from .. import catalogue
from ..addresses import ROOT, member_at
from . import rows
from .team import HANDLERS, Team

# Codex has no board and no shutdowns, and its logs show no skills, searches or read-only roles.
_IDLE_RULES = frozenset(
    {
        *("abandoned-task", "blocked-start", "false-done", "overlapping-scopes", "stale-retry"),
        *("stolen-task", "stranded-dependent", "write-without-task", "out-of-scope-write"),
        *("no-shutdown", "refused-cleanup", "unknown-agent-type", "read-only-write"),
        *("skill-not-loaded", "lead-searches", "ignored-argument"),
    }
)
_HOST = LoggedHost("codex", catalogue.VERSION, catalogue.CATALOGUE, _IDLE_RULES, ROOT)
_HEADER_LINES = 5
_ID = attrgetter("meta.id")
_V1 = "this team used Codex's v1 tools, and only the logs of v2 can be audited"


class Rollout(NamedTuple):
    """One agent's log."""

    path: Path
    meta: rows.Meta

    @property
    def member(self) -> str:
        return member_at(self.meta.agent_path or ROOT)


def neighbours(file: Path) -> list[tuple[Path, str]]:
    """A team's files are filed by date, so they part at midnight."""
    tree = _tree_of(file)
    return [(tree, "*/*/*/rollout-*") if tree else (file.parent, "*")]


def _tree_of(file: Path) -> Path | None:
    """The folder `sessions`, if the file is still in `sessions/YYYY/MM/DD`."""
    date = file.parts[-4:-1]
    is_filed = tuple(map(len, date)) == (4, 2, 2) and "".join(date).isdigit()
    return file.parents[3] if is_filed else None


def teams(files: Iterable[Path], reader: Reader) -> Iterator[TeamLog]:
    rollouts = [Rollout(path, meta) for path in files if (meta := _meta(path, reader))]
    reader.sessions.update(rollout.path for rollout in rollouts)
    leads = [rollout for rollout in rollouts if not rollout.meta.parent]
    copies = by_id(leads, _ID)
    children: defaultdict[Path, list[Rollout]] = defaultdict(list)  # by the Lead's file
    orphans: defaultdict[str, list[Path]] = defaultdict(list)  # by session
    for child in rollouts:
        if child.meta.parent:
            session = child.meta.session_id or child.meta.parent
            found = nearest(copies.get(session, []), child.path, within=_tree_of(child.path))
            for lead in found:
                children[lead.path].append(child)
            if not found:
                orphans[session].append(child.path)
    for lead in leads:
        others = children[lead.path]
        paths = [rollout.path for rollout in (lead, *others)]
        namespaces = _spawn_namespaces(lead.path, reader)
        if catalogue.NAMESPACE in namespaces or any(child.meta.agent_path for child in others):
            yield TeamLog(paths, partial(_read, lead, others, reader))
        elif others or not namespaces.isdisjoint((None, "multi_agent_v1")):
            yield TeamLog.unusable(paths, _V1)
    for session, paths in orphans.items():
        yield TeamLog.unusable(paths, without_lead(session))


def _meta(path: Path, reader: Reader) -> rows.Meta | None:
    """A fork's second line is a copy of its parent's first, and must not be taken for its own."""
    for row in reader.head(path, _HEADER_LINES, rows.parse):
        if row.type == "session_meta" and not row.ordinal:
            try:
                return decode(row.payload, rows.Meta)
            except ValueError:
                break
    if path.name.lower().startswith("rollout-"):
        reader.headless.add(path)
    return None


def _spawn_namespaces(path: Path, reader: Reader) -> set[str | None]:
    found = reader.find(path, rows.parse_tool_row, b'"spawn_agent"')
    return {row.namespace for _, row in found if row.name == "spawn_agent"}


def _read(lead: Rollout, children: list[Rollout], reader: Reader) -> list[History]:
    version = str(lead.meta.cli_version)
    host = _HOST._replace(version=version) if catalogue.covers(version) else _HOST
    history = History(lead.meta.id, host, lead.meta.cwd, lead.path, reader.keeps_text)
    copies = by_id((child for child in children if child.meta.agent_path), _ID).values()
    rollouts = [lead, *(_best_copy(alike, lead) for alike in copies)]
    team = Team(
        history,
        {rollout.meta.id: rollout.member for rollout in rollouts},
        {rollout.member: _outputs(rollout.path, reader) for rollout in rollouts},
    )
    streams = (_own_rows(rollout, reader, history) for rollout in rollouts)
    for time, member, row, place in heapq.merge(*streams, key=itemgetter(0)):
        try:
            team.feed(member, row, place, time)
        except ValueError as error:
            history.skip(place, error)
    team.close()
    return [history]


def _best_copy(copies: list[Rollout], lead: Rollout) -> Rollout:
    """Of those nearest to the Lead's log, the fullest."""
    return max(nearest(copies, lead.path), key=lambda copy: copy.path.stat().st_size)


def _outputs(path: Path, reader: Reader) -> dict[str, str]:
    """How each call's output starts, by the call's id."""
    found = reader.find(path, rows.parse_tool_row, b'"function_call_output"')
    return {row.call_id: row.text for _, row in found if row.type == "function_call_output"}


def _own_rows(
    rollout: Rollout, reader: Reader, history: History
) -> Iterator[tuple[int, str, rows.Row, Place]]:
    """A fork starts with copies of its parent's rows, and an abort that never happened."""
    member, start = rollout.member, rollout.meta.subagent_history_start_ordinal or 0
    for line, row in reader.rows(rollout.path, rows.parse, history.bad_line):
        ordinal = row.ordinal if type(row.ordinal) is int else line - 1
        if ordinal >= start and isinstance(row.type, str) and row.type in HANDLERS:
            place = Place(rollout.path, line)
            try:
                yield row.time, member, row, place
            except ValueError:
                history.skip(place, "`timestamp` is not a time")
