"""Adds to a trial's events what a protocol's rules need to know, and only scripts announce.

A scripted member says when it works, reviews and finishes. For a real model that is read from what
it did: a write to a job's files, a report of a job that has none, the Lead's reading of finished
work, and its last reply.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from ..core import events as ev
from ..core import paths
from ..core.events import LEAD
from ..core.naming import role_of
from ..policy.plan import Job
from ..protocols.loader import ProtocolScenario
from . import free_text

_OUTCOMES = {"APPROVED", "REJECTED", "DONE", "FAILED"}
_STILL_WAITING = re.compile(r"\b(a?wait(ing)?|stand(ing)? by|in progress|working)\b", re.IGNORECASE)


def with_protocol_notes(
    events: Sequence[ev.Event], scenario: ProtocolScenario, models: Collection[str]
) -> list[ev.Event]:
    noted: list[ev.Event] = []
    unreviewed: dict[str, Job] = {}  # the jobs that have gone well since the Lead last looked
    lead_reviews = any(rule.role == LEAD and rule.can("review") for rule in scenario.protocol.rules)
    for event in events:
        notes = list(_work_shown_by(event, scenario)) if event.actor in models else []
        if event.actor == LEAD and LEAD in models and lead_reviews:
            for job in [job for job in unreviewed.values() if _is_look_at(job, event)]:
                del unreviewed[job.name]
                notes += [ev.WorkBegan(LEAD, job.name, job.name), ev.Reviewed(LEAD, job.name, True)]
        for note in notes:
            note.step, note.time = event.step, event.time
        for added in (*notes, event):
            noted.append(added)
            if isinstance(added, ev.WorkEnded) and added.went_well:
                unreviewed[added.task] = scenario.plan.jobs[added.task]
    if LEAD in models:
        _note_finish(noted, scenario.plan.jobs)
    return noted


def _is_look_at(job: Job, event: ev.Event) -> bool:
    """A job that writes nothing can be judged only by its report."""
    if not job.writes:
        return isinstance(event, ev.MailRead) and event.mail.kind is ev.MailKind.MESSAGE
    return isinstance(event, ev.FileRead) and paths.within(event.path, job.writes)


def _work_shown_by(event: ev.Event, scenario: ProtocolScenario) -> Iterator[ev.Event]:
    actor, jobs = event.actor, scenario.plan.jobs
    if isinstance(event, ev.FileWritten):
        covering = [job for job in jobs.values() if paths.within(event.path, job.writes)]
        own = [job for job in covering if role_of(job.by) == role_of(actor)]
        for job in (own or covering)[:1]:
            yield ev.WorkBegan(actor, job.name)
            yield ev.WorkEnded(actor, job.name, True)
        return

    unseen = [job for job in jobs.values() if not job.writes and role_of(job.by) == role_of(actor)]
    outcome: str | None
    if isinstance(event, ev.TaskChanged) and event.task.status is ev.Status.COMPLETED:
        text, outcome = event.task.subject, "DONE"
    elif isinstance(event, ev.MailSent) and event.mail.kind is ev.MailKind.MESSAGE:
        text, outcome = event.mail.text, _outcome(event.mail.text, scenario)
    else:
        return
    named = [job for job in unseen if free_text.tasks_in(text, {}, [job.name])]
    is_about_own_job = isinstance(event, ev.MailSent) and actor != LEAD
    candidates = named or (unseen if is_about_own_job else [])
    if not candidates or not outcome:
        return
    job = candidates[0]
    is_review = outcome in ("APPROVED", "REJECTED") and job.after
    yield ev.WorkBegan(actor, job.name, job.after[0] if is_review else None)
    if is_review:
        yield ev.Reviewed(actor, job.after[0], outcome == "APPROVED")
    yield ev.WorkEnded(actor, job.name, outcome in ("DONE", "APPROVED"))


def _outcome(text: str, scenario: ProtocolScenario) -> str | None:
    """By plain words, or else by one of the protocol's own."""
    protocol = scenario.protocol
    for word in free_text.keywords_in(text, protocol.good_news | protocol.bad_news):
        for rule in protocol.rules:
            if any(move.word == word for move in rule.moves):
                causes = {when.name.upper() for when in rule.when}
                return min(causes & _OUTCOMES, default=None)
    outcome = free_text.outcome_in(text)
    return outcome if outcome in _OUTCOMES else None


def _note_finish(events: list[ev.Event], jobs: Collection[str]) -> None:
    """The Lead's last reply is its answer, unless it asks, gives up, or is still waiting."""
    replies = [at for at, event in enumerate(events) if _is_reply_of_lead(event)]
    if not replies:
        return
    place = replies[-1]
    reply = events[place]
    assert isinstance(reply, ev.Said)
    if isinstance(events[place - 1], ev.Asked | ev.GaveUp):
        return
    ended = [event for event in events[:place] if isinstance(event, ev.WorkEnded)]
    is_work_left = set(jobs) - {event.task for event in ended if event.went_well}
    if not (is_work_left and _STILL_WAITING.search(reply.text)):
        events.insert(place, ev.Finished(LEAD, step=reply.step, time=reply.time))


def _is_reply_of_lead(event: ev.Event) -> bool:
    return isinstance(event, ev.Said) and event.actor == LEAD
