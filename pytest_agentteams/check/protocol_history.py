"""What a change has done to protocols: files that are gone, and passages that no rule cites."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..omissions import Omission, Weight
from ..project.discovery import PROTOCOL_SUFFIXES
from ..skills.checks.passage_uncited import PassageUncited
from ..skills.files.markdown import Page
from ..skills.files.repository import real
from ..skills.findings import Place
from ..skills.quotes.passages import passages_of
from ..yamlfile import parse_yaml
from .history import Revision
from .results import Report


def add_lost_protocols(report: Report, revision: Revision, places: Sequence[Path]) -> None:
    """Deleting a protocol would otherwise turn its findings green. One that has moved is fine."""
    old = [revision.top / p for p in revision.files if p.name.lower().endswith(PROTOCOL_SUFFIXES)]
    added = {path: skill for path, skill in _skills_by_protocol(report).items() if path not in old}
    for path in old:
        if os.path.lexists(path) or not any(map(path.is_relative_to, places)):
            continue
        # If the skill went with it, that is only worth a look.
        has_skill = any(result.path.is_relative_to(path.parent) for result in report.results)
        # If it stayed, a new protocol for another skill does not make up for this one.
        moves = [new for new in added if not has_skill or added[new].is_relative_to(path.parent)]
        if moves:
            del added[moves[0]]
        else:
            weight = Weight.ERROR if has_skill else Weight.WARNING
            message = f"this protocol was there at {revision.ref}, and is gone"
            report.left_out.append(Omission("protocol", message, weight, path))


def _skills_by_protocol(report: Report) -> dict[Path, Path]:
    """By real path. One that only pytest can play is taken to lie beside its skill."""
    left_out = [omission.path for omission in report.left_out if omission.kind == "protocol"]
    skills = {real(path): path for path in left_out if path}
    for result in report.results:
        for scenario in result.protocols:
            if scenario.document.path:
                skills[real(scenario.document.path)] = result.path
    return skills


def add_uncited_passages(report: Report, revision: Revision) -> None:
    played = [(result, scenario) for result in report.results for scenario in result.protocols]
    cited = {key for _, scenario in played for key in scenario.cited.cited_passages}
    for result, scenario in played:
        for name, page in scenario.cited.pages.items():
            older = _words_of_passages(page.path, revision)
            for passage in passages_of(page, name) if older else ():
                is_cited = (name, passage.lines.start) in cited
                if passage.speaks_of_team and not is_cited and passage.words not in older:
                    message = "this passage is new or changed, and no rule of a protocol cites it"
                    place = Place.at_line(page, passage.lines.start)
                    result.findings.append(PassageUncited.finding(place, message))


def add_dropped_citations(report: Report, revision: Revision) -> None:
    """A passage that has lost its rule could be cut in the next change, and nothing would fail."""
    played = [(result, scenario) for result in report.results for scenario in result.protocols]
    cited = {
        (real(scenario.cited.pages[name].path), line)
        for _, scenario in played
        for name, line in scenario.cited.cited_passages
    }
    for result, scenario in played:
        finder = scenario.cited.finder
        citations = map(finder.find, _older_quotes(scenario.document.path, revision))
        for citation in (citation for citation in citations if citation.holds):
            for passage in finder.passages_at(citation):
                page, line = scenario.cited.pages[passage.file], passage.lines.start
                if (real(page.path), line) not in cited:
                    message = f"a rule cited this passage at {revision.ref}, and none does now"
                    place = Place.at_line(page, line)
                    result.findings.append(PassageUncited.finding(place, message))


def _older_quotes(protocol: Path | None, revision: Revision) -> list[str]:
    """Each `says` that the protocol had at the revision, if it could be read then."""
    try:
        data = parse_yaml(_text_at(protocol, revision)) if protocol else None
    except InputError:
        return []
    roles = data.values() if isinstance(data, dict) else ()
    rules = (rule for role in roles if isinstance(role, list) for rule in role)
    quotes = (rule.get("says") for rule in rules if isinstance(rule, dict))
    return [quote for quote in quotes if isinstance(quote, str) and quote.strip()]


def _words_of_passages(path: Path, revision: Revision) -> set[object]:
    """As they were at the revision. A file that is new has none, and is not compared."""
    page = Page(path, _text_at(path, revision))
    return {passage.words for passage in passages_of(page, "")}


def _text_at(path: Path, revision: Revision) -> str:
    file = PurePosixPath(Path(os.path.relpath(real(path), revision.top)).as_posix())
    content = revision.read([file]).get(file) if file in revision.files else None
    return (content or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n")
