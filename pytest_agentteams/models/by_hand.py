"""A trial that is played a move at a time, by whoever runs `agentteams play`.

Nothing stays running between moves. Each command plays the trial again from its cassette, adds the
new move, and goes on until the next reply is wanted.
"""

from dataclasses import dataclass

from ..errors import InputError
from ..wire.chat import Reply, Request
from .cassette import Cassette, MisfitError, Recording
from .evidence import Trial
from .options import HaltError
from .prepared import PreparedScenario
from .replies import Replies
from .series import Setting
from .trial import play_trial


@dataclass(frozen=True)
class Turn:
    """A member's move is awaited. `request` is all that the member has been shown."""

    member: str
    request: Request


class _MoveWantedError(HaltError):
    """Stops the run where the moves that have been made run out."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn


def advance(
    prepared: PreparedScenario,
    setting: Setting,
    cassette: Cassette,
    index: int,
    move: Reply | None,
) -> Turn | Trial:
    """Make the move, if there is one. A `Trial` is returned once it is over."""
    recording = _recording(setting, cassette, index)
    unmade = [move] if move else []

    def ask(member: str, request: Request) -> Reply:
        if not unmade:
            raise _MoveWantedError(Turn(member, request))
        return unmade.pop()

    replies = Replies(setting.options, recording.replies, ask)
    try:
        trial, halt = play_trial(prepared, recording, replies)
    except MisfitError as error:
        problem = f"in trial {index + 1}, {error}; to start afresh, delete the cassette"
        raise InputError(problem, cassette.path) from None
    if unmade:
        raise InputError(f"trial {index + 1} is over, and takes no more moves")
    if move:
        recording.replies = replies.exchanges
        cassette.save(index, recording)
    return halt.turn if isinstance(halt, _MoveWantedError) else trial


def _recording(setting: Setting, cassette: Cassette, index: int) -> Recording:
    if cassette.changes:
        problem = f"since this cassette was recorded, {', '.join(cassette.changes)}"
        raise InputError(f"{problem}; to start afresh, delete it", cassette.path)
    if index > len(cassette.trials):
        raise InputError(f"play trial {len(cassette.trials) + 1} before trial {index + 1}")
    if index == len(cassette.trials):
        return setting.new_recording(index)
    recording = cassette.trials[index]
    if setting.has_other_seed(recording, index):
        raise InputError(f"trial {index + 1} was begun with another seed", cassette.path)
    return recording
