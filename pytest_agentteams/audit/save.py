"""Writes a finding in a real log as a short `steps` scenario.

The log's moves are played on the simulated host, and moves are dropped for as long as the rule
still fires. What is left is written out, loaded back and played as any scenario is. Only if that
passes, with the finding, is it saved.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import StringIO
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML

from ..core.events import LEAD
from ..core.paths import ROOT
from ..errors import InputError
from ..explore.saving import write_scenario
from ..files import usable_paths
from ..hosts import find_host
from ..project.settings import Settings
from ..rules.base import Finding
from ..scenario.loader import Scenario, build
from ..scenario.play import play
from ..scenario.verdict import Verdict
from ..yamlfile import Document, parse_yaml
from .replay import AGENT_FILE, UNKNOWN_TYPE, LoggedMoves, Move, Replay, Step
from .result import Audit

MAX_MOVES = 400_000  # played in all, for one finding
MAX_STEPS = 60  # of a scenario that is worth reading
MAX_TRIES = 3  # findings of one rule


class Saved(NamedTuple):
    """What became of the findings of one rule."""

    rule: str
    path: Path | None  # None if the simulated host did not show any of them


def save_findings(audit: Audit, folder: Path, styles: Sequence[str] = ()) -> Iterator[Saved]:
    """One scenario for each rule that fired. No file is replaced, and none is written twice."""
    if not audit.findings:
        return
    logged = LoggedMoves(audit.events, find_host(audit.host.label), audit.host.lead_address)
    for rule, findings in audit.by_rule.items():
        texts = (_scenario_text(audit, logged, found, styles) for found in findings[:MAX_TRIES])
        text = next(filter(None, texts), None)
        with usable_paths():
            path = write_scenario(folder, rule, text) if text else None
        yield Saved(rule, path)


def _scenario_text(
    audit: Audit, logged: LoggedMoves, finding: Finding, styles: Sequence[str]
) -> str | None:
    head: dict[str, Any] = {
        "title": f"A real run that showed {finding.rule}",
        "host": audit.host.label,
    }
    if styles:
        head["styles"] = list(styles)
    steps = [move.step for move in logged.moves]
    setting = Document(head | _setup_for(logged, steps))
    scenario = build(finding.rule, setting, Settings(), by_hand=True)
    actor = logged.member(finding.actor)

    def replay(moves: Sequence[Move]) -> Replay:
        return Replay(scenario, scenario.hosts[0], moves, finding.rule == "duplicate-message")

    def shows(moves: Sequence[Move]) -> bool:
        found = replay(moves).run.findings
        return any(other.rule == finding.rule and other.actor == actor for other in found)

    moves = next(filter(shows, _starting_points(logged, finding)), None)
    if moves is None:
        return None
    played = replay(_shrunk(moves, shows))
    expect = {"findings": [finding.rule]}
    if others := sorted({other.rule for other in played.run.errors} - {finding.rule}):
        expect["may"] = others
    text = _yaml(head | _setup_for(logged, played.steps), played.steps, expect)
    return text if len(played.steps) <= MAX_STEPS and _passes(text, finding.rule) else None


def _starting_points(logged: LoggedMoves, finding: Finding) -> Iterator[list[Move]]:
    """The members who moved at the steps that it cites, and then everyone."""
    cited = {finding.step, *(step for step, _ in finding.causes)}
    movers = {move.step.get("by") for move in logged.moves if move.origin in cited}
    movers |= {None, LEAD, "user", logged.member(finding.actor)}
    yield [move for move in logged.moves if move.step.get("by") in movers]
    yield logged.moves


def _shrunk(moves: list[Move], shows: Callable[[list[Move]], bool]) -> list[Move]:
    """Drops runs of moves, long ones first and late ones first, until no single move can go."""
    size, budget = max(len(moves) // 2, 1), MAX_MOVES
    while budget > 0:
        before = len(moves)
        for start in reversed(range(0, len(moves), size)):
            fewer = moves[:start] + moves[start + size :]
            budget -= len(fewer) + 1
            if budget > 0 and shows(fewer):
                moves = fewer
        if size == 1 and len(moves) == before:
            break
        size = max(size // 2, 1)
    return moves


def _setup_for(logged: LoggedMoves, steps: Sequence[Step]) -> dict[str, Any]:
    """The files and commands that these steps use."""
    args = [step.get("args", {}) for step in steps]
    used = {str(given.get("file_path")).removeprefix(f"{ROOT}/") for given in args}
    if any(given.get("subagent_type") == UNKNOWN_TYPE for given in args):
        used.add(AGENT_FILE)
    lines = dict.fromkeys(
        given[key] for given in args for key in ("command", "cmd") if key in given
    )
    setup = {
        "files": {path: text for path, text in logged.files.items() if path in used},
        "commands": {line: {} for line in lines if not line.startswith(("rm ", "cat "))},
    }
    return {key: value for key, value in setup.items() if value}


def _yaml(head: Mapping[str, Any], steps: Sequence[Step], expect: Mapping[str, Any]) -> str:
    lines = [f"{key}: {_flow(value)}" for key, value in head.items()]
    lines += ["steps:", *(f"  - {_flow(step)}" for step in steps), f"expect: {_flow(expect)}"]
    return "\n".join(lines) + "\n"


def _flow(value: object) -> str:
    """On one line."""
    if isinstance(value, str):
        return value  # the title or the host, which need no quotes
    yaml, out = YAML(), StringIO()
    yaml.default_flow_style, yaml.width = True, 10_000
    yaml.dump(json.loads(json.dumps(value)), out)  # the copy has no shared parts to alias
    return out.getvalue().strip()


def _passes(text: str, rule: str) -> bool:
    try:
        scenario: Scenario = build(rule, Document(parse_yaml(text), None, text), Settings())
        return play(scenario, scenario.hosts[0]).verdict is Verdict.PASS
    except InputError:
        return False
