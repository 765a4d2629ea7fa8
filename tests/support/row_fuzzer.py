"""Seeded damage to logs and recordings, which has to end in a result or a message."""

import json
import random
from copy import deepcopy

from click.testing import CliRunner

from pytest_agentteams.audit import audit_logs
from pytest_agentteams.cli import main
from pytest_agentteams.logs.reader import json_object
from pytest_agentteams.report.data import as_json
from pytest_agentteams.rules import STYLES

NUMBERS = [-1, 0, 2**63, 10**400, 10**4299 * 9, 0.5, 1e308, float("inf"), float("nan")]
TEXTS = [
    "",
    " ",
    "lead",
    "team-lead",
    "user",
    "\ud83d",
    "a\0b",
    "İ²",
    "/",
    "..",
    "9" * 5000,
    "a/" * 999,
]
TIMES = ["0001-01-01T00:00:00", "9999-12-31T23:59:59-23:59"]
SHAPES = [None, True, [], [[]], [None], ["x", 1], {}, {"type": {}}, {"\udc00": 1}]
DEEP = [json.loads("[" * depth + "]" * depth) for depth in (40, 90, 300)]
ODD = [*NUMBERS, *TEXTS, *TIMES, *SHAPES, *DEEP]


def slots(value):
    """Each list or mapping within `value`, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def _mutate(dice, value, donor):
    """Changes one part of `value`. What another row has under the same key goes deepest."""
    if not (found := list(slots(value))):
        return
    holder, key = dice.choice(found)
    old, roll = holder[key], dice.random()
    alike = [other[at] for other, at in slots(donor) if at == key]
    if isinstance(old, str) and (inner := json_object(old)) and roll < 0.8:
        _mutate(dice, inner, donor)
        holder[key] = json.dumps(inner)
    elif roll < 0.2:
        del holder[key]
    elif roll < 0.5 and alike:
        holder[key] = deepcopy(dice.choice(alike))
    else:
        same_type = [odd for odd in ODD if type(odd) is type(old)]
        holder[key] = deepcopy(dice.choice(same_type if same_type and roll < 0.75 else ODD))


def damaged(dice, data):
    """JSON Lines with a few rows changed, dropped, repeated or moved, and at times a stray byte."""
    lines = data.splitlines()
    for _ in range(dice.randint(1, 4)):
        at, other, roll = dice.randrange(len(lines)), dice.randrange(len(lines)), dice.random()
        if roll < 0.8:
            row = json.loads(lines[at])
            _mutate(dice, row, json.loads(lines[other]))
            lines[at] = json.dumps(row).encode()
        elif roll < 0.87 and len(lines) > 1:
            del lines[at]
        else:
            lines.insert(other, lines[at] if roll < 0.94 else lines.pop(at))
    result = bytearray(b"\n".join(lines) + b"\n")
    if dice.random() < 0.1:
        result[dice.randrange(len(result))] = dice.randrange(256)
    return bytes(result)


def fuzz_logs(folder, seeds):
    """Returns the verdicts that came up."""
    logs = {path: path.read_bytes() for path in sorted(folder.rglob("*.jsonl"))}
    verdicts = set()
    for dice in map(random.Random, seeds):
        for path, data in logs.items():
            path.write_bytes(damaged(dice, data) if dice.random() < 0.6 else data)
        styles = dice.choice([(), STYLES])
        for audit in audit_logs(folder, styles=styles, on_problem=lambda problem: None):
            assert audit.verdict in audit.explain().encode().decode()
            assert json.loads(as_json([audit.record()]))["runs"][0]["verdict"] == audit.verdict
            json.dumps(audit.timeline(), allow_nan=False)
            verdicts.add(audit.verdict)
    return verdicts


def fuzz_recording(data, path, seeds):
    """Returns the exit statuses that came up."""
    statuses = set()
    for dice in map(random.Random, seeds):
        path.write_bytes(damaged(dice, data))
        result = CliRunner().invoke(main, ["conform", str(path)], catch_exceptions=False)
        assert ("error: " in result.stderr) == (result.exit_code == 2)
        statuses.add(result.exit_code)
    return statuses
