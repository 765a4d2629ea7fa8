"""Writes a failing run down as a `steps` scenario, which needs no token and no fakes."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from ..core import events as ev
from ..core.clock import SECOND
from ..core.faults import EARLY_TIMEOUT
from ..errors import InputError
from ..files import write_text
from ..hosts.toolkit import free_name
from ..project.settings import Settings
from ..rules.base import Finding
from ..rules.protocol import notes
from ..scenario.facts import step_of
from ..scenario.library import SUFFIXES
from ..scenario.loader import build
from ..scenario.play import play
from ..scenario.run import Run
from ..yamlfile import Document

_KEPT = {"limits", "files", "skills", "commands", "config", "solo", "styles", "rules"}
_DECLARED = {"by", "writes", "after", "reads", "scratch"}
_UNSAVED_FACTS = (notes.Followed, notes.Wiped, ev.UserDecided)  # no `note` step states these
Data = dict[str, Any]


def save_as_steps(run: Run, findings: Sequence[Finding], folder: Path, settings: Settings) -> Path:
    """The file expects the first finding, and passes for as long as the steps show it."""
    if not findings:
        raise InputError("steps can only show a finding, and this run broke no rule")
    rule = findings[0].rule
    candidates = _candidates(run, findings[0])
    data = next((data for data in candidates if _expect(data, rule, settings)), None)
    if data is None:
        raise InputError(f"exact steps cannot stage this {rule}; keep the replay token")
    data["steps"] = list(map(_on_one_line, data["steps"]))
    yaml, text = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.indent(sequence=4, offset=2)
    yaml.dump(data, text)
    stem = re.sub(r"[^\w.-]+", "-", f"{run.scenario.name}-{run.profile.name}-{rule}")
    return write_scenario(folder, stem, text.getvalue())


def write_scenario(folder: Path, stem: str, text: str) -> Path:
    """Write a scenario file. Its name gets a number for as long as another text has that name."""

    def has_other_text(name: str) -> bool:
        path = folder / f"{name}{SUFFIXES[0]}"
        return path.exists() and path.read_bytes() != text.encode()

    path = folder / f"{free_name(stem, has_other_text)}{SUFFIXES[0]}"
    write_text(path, text)
    return path


def _candidates(run: Run, error: Finding) -> Iterator[Data]:
    """The shortest and plainest first."""
    spec = run.scenario.spec
    head = {"version": 1, "title": error.message, "host": run.profile.label}
    head |= spec.model_dump(mode="json", include=_KEPT, exclude_defaults=True)
    jobs = {
        name: {key: value for key in sorted(_DECLARED) if (value := getattr(job, key))}
        for name, job in run.scenario.plan.jobs.items()
    }
    roles = {
        name: entry.model_dump(include={"read_only", "skill"}, exclude_defaults=True)
        for name, entry in spec.team.items()
    }
    if roles := {name: role for name, role in roles.items() if role}:
        head["team"] = roles
    if spec.expect.order:
        head["expect"] = {"order": spec.expect.order}
    # The rules of a protocol go by the plan, so without it they would find fault with anything.
    for declared in [{"jobs": jobs}] if error.place else [{}, {"jobs": jobs}]:
        for last in (error.step, run.steps):
            yield _plain(head | declared | {"steps": list(_steps(run, last))})


def _steps(run: Run, last: int) -> Iterator[Data]:
    board_changed_at = 0
    for step, group in groupby(run.events, key=lambda event: event.step):
        events = list(group)
        if not 0 < step <= last:
            continue
        # A script notes its facts just before its move. A host's own come after, and need no step.
        facts = list(takewhile(_is_from_script, events))
        yield from filter(None, map(step_of, facts))
        match event := next(iter(events[len(facts) :]), None):
            case ev.Called():
                refused = {"refused": event.code or True} if event.refusal else {}
                args = {"args": event.args} if event.args else {}
                yield {"by": event.actor, "call": event.tool, **args, **refused}
            case ev.Asked():
                yield {"by": event.actor, "ask": event.question}
            case ev.Said():
                yield {"by": event.actor, "say": event.text}
            case ev.MailSent() if event.actor == ev.USER:
                yield {"by": event.actor, "say": event.mail.text}
            case ev.FaultInjected():
                yield {"by": event.actor, "fault": event.fault}
            case ev.Waited():
                yield {"by": event.actor, "fault": EARLY_TIMEOUT.name}
            case ev.TurnStarted():
                yield {"wake": event.actor}
            case ev.TaskChanged():  # the host tidied its board, some time after the last change
                yield {"wait": (event.time - board_changed_at) / SECOND}
        if any(isinstance(event, ev.TaskChanged) for event in events):
            board_changed_at = events[0].time


def _is_from_script(event: ev.Event) -> bool:
    return isinstance(event, _UNSAVED_FACTS) or step_of(event) is not None


def _expect(data: Data, rule: str, settings: Settings) -> bool:
    """Play the steps, and if they show the finding, have them expect it."""
    try:
        scenario = build("saved", Document(data), settings)
        run = play(scenario, scenario.hosts[0])
    except InputError:
        return False
    found = list(dict.fromkeys(finding.rule for finding in run.findings))
    others = [name for name in found if name != rule]
    expect = {"findings": [rule], **({"may": others} if others else {})}
    data["expect"] = _on_one_line(data.pop("expect", {}) | expect)
    return rule in found and not run.unmet


def _plain(data: Data) -> Data:
    plain: Data = json.loads(json.dumps(data, default=str))
    return plain


def _on_one_line(data: Data) -> Data:
    node = CommentedMap(data)
    node.fa.set_flow_style()
    return node
