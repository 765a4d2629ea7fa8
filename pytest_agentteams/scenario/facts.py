"""The `note` step: a fact about a member's work, which no call would show."""

from dataclasses import fields
from typing import Any

from pydantic import TypeAdapter, ValidationError

from ..core import events as ev
from ..errors import InputError, pick
from ..rules.protocol import notes

NOTES: dict[str, type[ev.Event]] = {
    "finished": ev.Finished,
    "gave-up": ev.GaveUp,
    "reviewed": ev.Reviewed,
    "work-began": ev.WorkBegan,
    "work-ended": ev.WorkEnded,
    "setback": ev.Setback,
    "halted": ev.Halted,
    "reopened": notes.Reopened,
    "waived": notes.Waived,
    "strayed": notes.Strayed,
    "unanswered": notes.Unanswered,
    "spelt-call": notes.SpeltCall,
    "taken-literally": notes.TakenLiterally,
}
_NAMES = {kind: name for name, kind in NOTES.items()}
_COMMON = {field.name for field in fields(ev.Event)}


def event_of(actor: str, note: str, args: dict[str, Any]) -> ev.Event:
    kind = NOTES[pick("note", note, NOTES)]
    try:
        return TypeAdapter(kind).validate_python({**args, "actor": actor})
    except ValidationError:
        wanted = ", ".join(field.name for field in fields(kind) if field.name not in _COMMON)
        raise InputError(f"the `args` of the note {note} are {wanted}") from None


def step_of(event: ev.Event) -> dict[str, Any] | None:
    """The step that notes this event, if it is of a kind that has to be noted."""
    if type(event) not in _NAMES:
        return None
    own = (field.name for field in fields(event) if field.name not in _COMMON)
    args = {name: getattr(event, name) for name in own}
    return {"by": event.actor, "note": _NAMES[type(event)], **({"args": args} if args else {})}
