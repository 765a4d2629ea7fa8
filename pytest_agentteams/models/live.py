"""Opens the model that a trial is recorded with."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC

from ..wire.chat import Reply, Request
from .api import provider_api
from .claude_code import claude_code
from .options import CLAUDE_CODE, TrialOptions
from .replies import LiveModel


@contextmanager
def live(options: TrialOptions, *, is_clock_frozen: bool) -> Iterator[LiveModel]:
    """Python fakes freeze the clock for a whole run, but deadlines need it to move."""
    connect = claude_code if options.provider == CLAUDE_CODE else provider_api
    with connect(options) as model:
        yield _in_real_time(model) if is_clock_frozen else model


def _in_real_time(model: LiveModel) -> LiveModel:
    from freezegun.api import freeze_time, real_datetime

    def with_running_clock(member: str, request: Request) -> Reply:
        with freeze_time(real_datetime.now(UTC), tick=True):
            return model(member, request)

    return with_running_clock
