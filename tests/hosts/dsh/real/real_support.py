"""Comparing a real run with a simulated one."""

from importlib.util import find_spec

import pytest

from pytest_agentteams.core import events as ev
from pytest_agentteams.hosts import find_host

DSH = find_host("dsh")
STARTS_THE_RUNTIME = [
    pytest.mark.real_runtime,
    pytest.mark.skipif(not find_spec("deepseek_harness_runtime"), reason="needs the extra `dsh`"),
]
_WORDING = {"call", "refusal", "message", "description"}


def story(events):
    """Every event in order, without the sentences that each side words for itself."""
    return [_gist(event) for event in events]


def _gist(event):
    gist = {name: getattr(event, name) for name in event.__struct_fields__ if name not in _WORDING}
    if isinstance(event, ev.Called) and not event.tool.startswith("team_task"):
        del gist["result"]
    if "mail" in gist:
        gist["mail"] = repr(event.mail)
    return type(event).__name__, gist


def spawn(name):
    return {"name": name, "description": "Works.", "prompt": "Work."}
