"""The `note` step: a fact about a member's work, which no call would show."""

from typing import Any

from msgspec.structs import FieldInfo, fields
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


def event_of(actor: str, note: str, args: dict[str, Any]) -> ev.Event:
    kind = NOTES[pick("note", note, NOTES)]
    own = _own_fields(kind)
    try:
        given = {
            field.name: TypeAdapter(field.type).validate_python(args[field.name])
            for field in own
            if field.required or field.name in args
        }
    except (KeyError, ValidationError):
        wanted = ", ".join(field.name for field in own)
        raise InputError(f"the `args` of the note {note} are {wanted}") from None
    return kind(actor, **given)


def step_of(event: ev.Event) -> dict[str, Any] | None:
    """The step that notes this event, if it is of a kind that has to be noted."""
    if type(event) not in _NAMES:
        return None
    args = {field.name: getattr(event, field.name) for field in _own_fields(type(event))}
    return {"by": event.actor, "note": _NAMES[type(event)], **({"args": args} if args else {})}


def _own_fields(kind: type[ev.Event]) -> list[FieldInfo]:
    return [field for field in fields(kind) if field.name not in ev.Event.__struct_fields__]
