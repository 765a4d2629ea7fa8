"""Runs to draw, and a browser to draw them in. The page's benchmark uses these too."""

import random
import shutil
from contextlib import contextmanager

from pytest_agentteams.core import events as ev
from pytest_agentteams.core.catalogue import Catalogue
from pytest_agentteams.report.html import timeline_data
from pytest_agentteams.rules.base import Finding, Severity

CHROMIUM = shutil.which("chromium")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


def of_run(run):
    name, host, catalogue = run.scenario.name, run.profile.label, run.profile.catalogue
    return timeline_data(name, host, run.verdict, run.events, catalogue, run.findings, run.unmet)


def of_events(events, findings=(), *, name="run", verdict="fail", **more):
    """Each event is a step of its own, on a host that declares no tools."""
    for step, event in enumerate(events, 1):
        event.step, event.time = step, step * 1000
    return timeline_data(name, "any@1", verdict, events, Catalogue.of(), findings, **more)


def large_team(size, members=16, tasks=256):
    """The events and findings of a team that works through a board and mails at random."""
    chance = random.Random(0)
    names = [ev.LEAD, *(f"worker-{number}" for number in range(1, members))]
    board = []
    for number in range(tasks):
        earlier = chance.sample(board[-40:], min(len(board), chance.randrange(3)))
        board.append(ev.Task(f"t{number}", f"Job {number}", blockers=tuple(t.id for t in earlier)))
    events = [*map(ev.TurnStarted, names), *(ev.TaskChanged(ev.LEAD, None, t) for t in board)]
    while len(events) < size:
        sender, reader = chance.sample(names, 2)
        mail = ev.Mail(ev.MailKind.MESSAGE, sender, reader, "Progress so far. " * 30)
        task = chance.choice(board)
        status = chance.choice([ev.Status.IN_PROGRESS, ev.Status.COMPLETED])
        events += [
            ev.MailSent(sender, mail),
            ev.Called(sender, "read", {}, ev.Intent.READ, f"src/{task.id}.py"),
            ev.TaskChanged(sender, task, task._replace(status=status, owner=sender)),
            ev.TurnEnded(reader),
            ev.TurnStarted(reader),
            ev.MailRead(reader, mail),
        ]
    findings = [
        Finding(
            "polling", Severity.ERROR, events[step - 1].actor, step, "again", ((step - 3, "first"),)
        )
        for step in range(500, size, 500)
    ]
    return events[:size], findings
