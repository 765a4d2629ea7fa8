"""The published schema accepts the protocols of public skills."""

import json
from pathlib import Path

from jsonschema import Draft202012Validator

from pytest_agentteams.yamlfile import Document

SCHEMA = Path(__file__).parents[2] / "docs/protocol.schema.json"


def test_the_schema_accepts_each(shared):
    validator = Draft202012Validator(json.loads(SCHEMA.read_text(encoding="utf-8")))
    paths = list(shared.glob("protocols/*.protocol.yaml"))
    assert len(paths) >= 12
    for path in paths:
        validator.validate(Document.read(path).data)
