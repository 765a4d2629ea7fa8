"""What the page says about an event. Calls' other arguments and their results are never read."""

import re

from ...core import events as ev
from ...core.faults import FAULTS
from ...rules.protocol import notes
from ...text import printable

MAX_BODY = 160
# The refusals of any other tool may quote a file.
_TEAM_INTENTS = {
    ev.Intent.SPAWN,
    ev.Intent.SEND,
    ev.Intent.STATUS,
    ev.Intent.WAIT,
    ev.Intent.INTERRUPT,
    ev.Intent.CREATE_TASK,
    ev.Intent.UPDATE_TASK,
}
_WAIT_ENDS = {
    ev.WaitEnd.CHANGE: "stops waiting, as something changed",
    ev.WaitEnd.TIMEOUT: "stops waiting, as the time is up",
    ev.WaitEnd.AT_ONCE: "has nothing to wait for",
}


def shortened(body: str) -> str:
    """The start of a text, on one line."""
    words = body.split(maxsplit=MAX_BODY)[:MAX_BODY]
    return printable(" ".join(words), MAX_BODY)


def effect_of(event: ev.Event) -> str | None:
    """A phrase that follows the actor's name. None if the step's label says all there is."""
    match event:
        case ev.Called() | ev.Thought() | ev.TeamDeclared() | ev.FaultInjected() | ev.Setback():
            return None
        case ev.Refused():
            sentence = f": {event.message}" if event.call.intent in _TEAM_INTENTS else ""
            return f"is refused ({event.reason}){sentence}"
        case ev.ArgumentIgnored():
            return f"has its argument {event.name} ignored"
        case ev.Waited():
            return _WAIT_ENDS[event.end]
        case ev.Spawned():
            lack = ", whose agent type was not found" if event.lacks_type else ""
            return f"spawns {event.member}{lack}"
        case ev.Unlogged():
            return "has no log here, so its turns are inferred from its mail"
        case ev.SubagentEnded():
            return "has given its answer as a subagent"
        case ev.Left():
            return "leaves the team"
        case ev.TurnStarted():
            return "starts a turn"
        case ev.TurnEnded():
            return "ends its turn" + ("" if event.stop is ev.Stop.COMPLETED else f": {event.stop}")
        case ev.Said():
            return f"says: {event.text}"
        case ev.Asked():
            return f"asks the user: {event.question}"
        case ev.UserDecided():
            return "says yes" if event.approved else "says no"
        case ev.Reviewed():
            return f"{'approves' if event.approved else 'rejects'} {event.task}"
        case ev.Finished():
            return "gives its final answer"
        case ev.GaveUp():
            return "gives up"
        case ev.MailSent():
            return f"sends a {event.mail.kind} to {event.mail.to}"
        case ev.MailRead():
            return f"reads a {event.mail.kind} from {event.mail.sender}"
        case ev.TaskChanged():
            if event.before is None:
                return f"creates task {event.task.id}: {event.task.subject}"
            return f"updates task {event.task.id}: {news_of(event)}"
        case ev.FileRead():
            return f"reads {event.path}"
        case ev.FileWritten():
            verb = "creates" if event.created else "replaces" if event.whole else "edits"
            return f"{verb} {event.path}"
        case ev.FileDeleted():
            return f"deletes {event.path}"
        case ev.CommandRan():
            return "runs a command" + (", which may write files unseen" if event.opaque else "")
        case ev.GitRan():
            return f"has git {event.action} uncommitted work"
        case ev.SkillLoaded():
            return f"loads the skill {event.name}"
        case ev.JobPlanned():
            return f"is meant to do {event.job}"
        case ev.RoleDeclared():
            return "has a read-only role" if event.read_only else None
        case ev.WorkBegan():
            return f"starts work on {event.task}"
        case ev.WorkEnded():
            how = "well" if event.went_well else "badly"
            return f"ends its work on {event.task}, which went {how}"
        case notes.Followed():
            guide = "as the skill says" if event.place else "by default"
            return f"acts on `{event.event}`, {'by its own sense' if event.is_sense else guide}"
        case notes.Unanswered():
            return f"meets `{event.event}`, and no rule fits"
        case notes.TakenLiterally():
            return "takes the skill literally, and does not step in"
        case notes.SpeltCall():
            return "makes the call as the skill spells it"
        case notes.Reopened():
            return f"has {event.task} done again"
        case notes.Waived():
            return f"waives {', '.join(event.tasks)}"
        case notes.Strayed():
            return f"strays from {event.task} into {event.path}"
    # Any field of another kind of event could hold a file, so it is only named.
    return re.sub(r"\B(?=[A-Z])", " ", type(event).__name__).lower()


def news_of(change: ev.TaskChanged) -> str:
    """What is new about a task."""
    before, task = change.before, change.task
    if before is None:
        return "created" + (f", owned by {task.owner}" if task.owner else "")
    changes = [
        (before.status != task.status, str(task.status).replace("_", " ")),
        (before.owner != task.owner, f"owned by {task.owner or 'nobody'}"),
        (before.blockers != task.blockers, f"after {', '.join(task.blockers) or 'nothing'}"),
        (before.scopes != task.scopes, f"writes {', '.join(task.scopes) or 'anywhere'}"),
    ]
    return ", ".join(phrase for changed, phrase in changes if changed) or "edited"


def fault_of(event: ev.FaultInjected | ev.Setback) -> tuple[str, str]:
    """The name of something that the test made go wrong, and what it means."""
    if isinstance(event, ev.Setback):
        extent = "now and each time that it is tried again" if event.is_lasting else "this time"
        return shortened(f"setback in {event.attempt}"), f"The attempt goes badly, {extent}."
    fault = FAULTS.get(event.fault)
    return shortened(event.fault), fault.doc if fault else ""
