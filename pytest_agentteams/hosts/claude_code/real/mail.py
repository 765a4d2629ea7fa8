"""The mail of a real team.

The program empties its inbox files at any moment, so they cannot show what was sent. Instead, a
call that succeeded is taken to have sent its mail. Nothing counts as read until it is in a model's
request, and scripts get it as it stands there.
"""

import re
from collections.abc import Iterator

from ....core.events import LEAD, USER, Mail, MailKind, MailSent, Stop
from ....core.host import Host, Seat
from ....wire.chat import Json, Request, UserText
from ...real_runtime import SILENCE
from ..logs.mail import IDLE, Letter, frame_in, letters_in
from .aliases import Aliases
from .limitations import as_typed

TERMINATED = "teammate_terminated"
_FEEDBACK = re.compile(r"\w+ hook feedback:\n.*?(?=</system-reminder>|\Z)", re.DOTALL)


class Mailroom:
    """Keeps what was sent in the seats' inboxes, until a request shows that it was read."""

    def __init__(self, host: Host, aliases: Aliases) -> None:
        self._seats = host.seats
        self._emit = host.emit
        self._clock = host.clock
        self._aliases = aliases
        self._sent_at: dict[Mail, int] = {}
        self._unanswered: dict[str, int] = {}  # how many letters were in a request that failed

    def send(self, mail: Mail) -> None:
        self._emit(MailSent(mail.sender, mail))
        self._sent_at[mail] = self._clock.now
        if mail.to in self._seats:
            self._seats[mail.to].inbox.append(mail)

    def notify(self, sender: str, to: str, kind: str, text: str, stop: Stop | None = None) -> None:
        self.send(Mail(MailKind.NOTICE, sender, to, text, stop, {"type": kind}))

    def take(self, seat: Seat, request: Request) -> list[Mail]:
        """The mail that is new in a request, which then leaves the seat's inbox."""
        text = "\n".join(_texts(request))
        prompts = [mail for mail in seat.inbox if mail.sender == USER]
        batch = [mail for mail in prompts if as_typed(mail.text) in text]
        for mail in batch:
            seat.inbox.remove(mail)
        letters = list(letters_in(self._aliases.shown(text)))
        for letter in letters[self._unanswered.pop(seat.name, 0) :]:
            batch.append(self._take_letter(seat, letter))
        return batch

    def note_failure(self, member: str, request: Request) -> None:
        """A request that fails leaves no reply, so its letters look new in the next one too."""
        self._unanswered[member] = len(list(letters_in("\n".join(_texts(request)))))

    def forget(self, member: str) -> None:
        """A new teammate has taken the name."""
        self._unanswered.pop(member, None)

    def _take_letter(self, seat: Seat, letter: Letter) -> Mail:
        frame = frame_in(letter.body)
        mail = _sent_as(letter, frame, seat.inbox)
        if mail is None:  # the program's own, or a hook's
            sender = letter.sender if letter.sender in self._seats else LEAD
            kind = MailKind.NOTICE if frame else MailKind.MESSAGE
            mail = Mail(kind, sender, seat.name, letter.body, frame=frame)
            self.send(mail)
        seat.inbox.remove(mail)
        sent_at = self._sent_at.pop(mail)
        if mail.frame and frame:
            mail.frame = {key: value for key, value in frame.items() if value != SILENCE}
            mail.frame["timestamp"] = sent_at
            if frame["type"] == IDLE:
                mail.text = mail.frame.get("result", mail.text)
            elif frame["type"] == TERMINATED:
                mail.text = frame["message"]
        return mail


def hook_feedback(request: Request) -> list[str]:
    """What hooks have said against the end of a turn. Nothing, if another turn has begun."""
    text = "\n".join(_texts(request))
    return [] if any(letters_in(text)) else [found.strip() for found in _FEEDBACK.findall(text)]


def _texts(request: Request) -> Iterator[str]:
    return (message.text for message in request.news if isinstance(message, UserText))


def _sent_as(letter: Letter, frame: Json | None, inbox: list[Mail]) -> Mail | None:
    """The oldest mail that a letter can be. The program may have reworded it."""
    if frame and frame["type"] == TERMINATED:  # which comes from `system`
        letter = letter._replace(sender=frame["message"].partition(" ")[0])
    from_sender = [mail for mail in inbox if mail.sender == letter.sender]
    texts = [mail for mail in from_sender if mail.frame is None]
    candidates = [mail for mail in texts if mail.text.strip() == letter.body]
    if frame:
        candidates += [
            mail for mail in from_sender if mail.frame and mail.frame["type"] == frame["type"]
        ]
    else:
        candidates += texts + from_sender
    return candidates[0] if candidates else None
