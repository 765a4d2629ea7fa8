"""Pairs the mail that transcripts show being sent with what they show being read."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import convert

from ....core import events as ev
from ....core.events import LEAD, Mail, MailKind
from ....logs.history import MAX_EXCERPT
from ....logs.reader import Json
from ..names import member_at
from .rows import Stamped, milliseconds

IDLE = "idle_notification"
# Inboxes are polled, so a turn can start without mail that was sent a moment before.
_POLL_MARGIN = 5000
_OPENING = re.compile(r'<teammate-message teammate_id="([^"<>]*)"[^\n]*?>')
_DECODER = json.JSONDecoder()
_CLOSING = "</teammate-message>"


class Letter(NamedTuple):
    """One message, as its recipient's transcript shows it."""

    sender: str
    body: str


class Waiting(NamedTuple):
    """Mail that was sent at `time`, and is not read yet."""

    mail: Mail
    time: int


def member_named(address: str) -> str:
    """This host lets a teammate be called `lead`, and has no such name for the Lead."""
    return f"{address} (not the Lead)" if address == LEAD else member_at(address)


def letters_in(text: str) -> Iterator[Letter]:
    start = 0
    while opening := _OPENING.search(text, start):
        end = text.find(_CLOSING, opening.end())
        if end < 0:
            return
        yield Letter(member_named(opening[1]), text[opening.end() : end].strip())
        start = end


def frame_in(body: str) -> Json | None:
    """The protocol frame that a letter starts with. Prose may follow it."""
    if not body.startswith("{"):
        return None
    try:
        frame, _ = _DECODER.raw_decode(body)
    except (ValueError, RecursionError):
        return None
    return frame if isinstance(frame, dict) and isinstance(frame.get("type"), str) else None


class Inboxes:
    """The mail of a team that was sent and is not read yet."""

    def __init__(self) -> None:
        self._unread: defaultdict[tuple[str, str, str], deque[Waiting]] = defaultdict(deque)
        self._waking: defaultdict[str, dict[Mail, int]] = defaultdict(dict)

    @property
    def due(self) -> set[str]:
        """The members that mail is about to wake."""
        return {member for member, mail in self._waking.items() if mail}

    def expect(self, mail: Mail, time: int, *, wakes: bool) -> None:
        kind = mail.frame["type"] if mail.frame else ""
        self._unread[mail.sender, mail.to, kind].append(Waiting(mail, time))
        if wakes:
            self._waking[mail.to][mail] = time

    def never_wake(self, member: str) -> None:
        self._waking.pop(member, None)

    def take(self, member: str, letter: Letter) -> Mail | None:
        """The mail that this letter is, if a transcript showed it being sent."""
        frame = frame_in(letter.body)
        mail = self._take_text(letter, member, is_sure=frame is None)
        if mail is None and frame:
            mail = self._take_frame(letter.sender, member, frame)
        if mail:
            self._waking[member].pop(mail, None)
        return mail

    def drop_missed(self, member: str, time: int) -> None:
        """Mail that a turn at this time should have begun with, and did not, will wake nobody."""
        waking = self._waking[member]
        for mail in [mail for mail, sent in waking.items() if sent < time - _POLL_MARGIN]:
            del waking[mail]

    def _take_text(self, letter: Letter, to: str, *, is_sure: bool) -> Mail | None:
        """The message with this text, or else the oldest, since the host may have reworded it."""
        queue = self._unread[letter.sender, to, ""]
        for index, (mail, _) in enumerate(queue):
            if mail.text.strip() == letter.body:
                del queue[index]
                return mail
        return queue.popleft().mail if queue and is_sure else None

    def _take_frame(self, sender: str, to: str, frame: Json) -> Mail | None:
        queue = self._unread[sender, to, frame["type"]]
        # A hook can keep a teammate going, so one notice may stand for several stops.
        while frame["type"] == IDLE and len(queue) > 1 and queue[1].time <= sent_at(frame):
            self._waking[to].pop(queue.popleft().mail, None)
        return queue.popleft().mail if queue else None


def sent_at(frame: Json) -> int:
    try:
        moment = convert(frame, Stamped).timestamp
    except ValueError:
        return 0
    return milliseconds(moment) if moment else 0


def notice(
    sender: str,
    to: str,
    kind: str,
    text: str = "",
    stop: ev.Stop | None = None,
    details: Iterable[str] = (),
) -> Mail:
    """`details` are the other keys of its frame. The rules ask only whether they are there."""
    frame = {"type": kind} | dict.fromkeys(details, True)
    return Mail(MailKind.NOTICE, sender, to, text[:MAX_EXCERPT] or kind, stop, frame)
