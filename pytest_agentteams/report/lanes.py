"""A run as text: a row per step and a lane per member."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ..core import events as ev
from ..core.catalogue import Catalogue
from ..core.clock import SECOND
from ..text import printable

LANE_WIDTH = 18
CONTEXT = 6  # rows shown before each marked one
MAX_UNCUT = 24

_PLAIN_WORD = re.compile(r"[\w./:@-]+")
_IN_PLACE = re.compile(r"-[a-z]*i.*|--in-place.*")


class Row(NamedTuple):
    """One step of a story: who moved, and a few words for what it did."""

    actor: str
    label: str


def rows_of(events: Iterable[ev.Event], catalogue: Catalogue) -> dict[int, Row]:
    """What each step was, by the first of its events that says so."""
    rows: dict[int, Row] = {}
    for event in events:
        if event.step in rows:
            row = rows[event.step]
            if isinstance(event, ev.TurnEnded) and event.actor == row.actor:
                rows[event.step] = Row(row.actor, f"{row.label} [turn ends]")
        elif event.step and (label := label_of(event, catalogue)):
            rows[event.step] = Row(event.actor, label)
    return rows


def label_of(event: ev.Event, catalogue: Catalogue) -> str | None:
    """A few words for a move, which never hold a file's contents. None for its effects."""
    match event:
        case ev.Called():
            words = [printable(word, 40) for word in (event.tool, *_shown(event, catalogue))]
            if event.text and event.intent not in (ev.Intent.WRITE, ev.Intent.COMMAND):
                words.append(_quote(event.text))
            if event.refusal:
                why = event.refusal.code or event.refusal.reason
                words.append(f"[refused: {printable(why, 60)}]")
            return " ".join(words)
        case ev.Asked():
            return f"asks {_quote(event.question)}"
        case ev.Said():
            return f"says {_quote(event.text)}"
        case ev.MailSent() if event.actor == ev.USER:
            return f"says {_quote(event.mail.text)}"
        case ev.FaultInjected():
            return printable(event.fault)
        case ev.WorkBegan():
            return printable(
                f"reviews {event.reviews}" if event.reviews else f"works on {event.task}"
            )
        case ev.Thought() if event.duration:
            return f"is silent for {event.duration / SECOND:g} s"
        case ev.Waited(end=ev.WaitEnd.TIMEOUT):
            return "times out"
    return None


def _shown(call: ev.Called, catalogue: Catalogue) -> list[object]:
    if tool := catalogue.find(call.tool):
        values = [call.args[name] for name in tool.shown if name in call.args]
        if isinstance(form := call.args.get(tool.text), dict) and "type" in form:
            values.append(form["type"])  # such as a request to shut down
    else:
        values = [call.subject] if call.subject else []
    if call.intent is ev.Intent.COMMAND:
        return [_command(str(value)) for value in values]
    return values


def _command(line: str) -> str:
    """Quotes, redirections and in-place edits can carry a file's text: keep only the program."""
    words = line.strip().split(" ")
    if all(_PLAIN_WORD.fullmatch(word) and not _IN_PLACE.fullmatch(word) for word in words):
        return line.strip()
    return f"{words[0]} ..." if _PLAIN_WORD.fullmatch(words[0]) else "..."


def _quote(text: str) -> str:
    first_line = text.partition("\n")[0]
    return f'"{printable(first_line, 32)}"'


def lanes(rows: Mapping[int, Row], marks: Mapping[int, str], uncut: int = MAX_UNCUT) -> list[str]:
    """Draw the marked steps with those that lead up to them, or else the end of the run."""
    steps = list(rows)
    shown = set(steps[-uncut:]) if len(steps) <= uncut or not marks else _around(steps, marks)
    actors = list(dict.fromkeys(rows[step].actor for step in steps if step in shown))
    actors.sort(key=lambda actor: actor != ev.LEAD)
    names = (printable(actor, LANE_WIDTH - 2).ljust(LANE_WIDTH) for actor in actors)
    lines, hidden = [f"step  {''.join(names)}".rstrip()], 0
    for step in steps:
        if step not in shown:
            hidden += 1
            continue
        lines += _gap(hidden)
        hidden = 0
        indent = " " * LANE_WIDTH * actors.index(rows[step].actor)
        mark = f"  <- {printable(marks[step])}" if step in marks else ""
        lines.append(f"{step:>4}  {indent}{rows[step].label}{mark}")
    return lines + _gap(hidden)


def _around(steps: Sequence[int], marks: Mapping[int, str]) -> set[int]:
    marked = (index for index, step in enumerate(steps) if step in marks)
    return {step for index in marked for step in steps[max(0, index - CONTEXT) : index + 1]}


def _gap(hidden: int) -> list[str]:
    return [f"   :  ({hidden} more)"] if hidden else []
