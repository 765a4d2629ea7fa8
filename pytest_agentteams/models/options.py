"""Which real model plays which roles, with what skills, how often and at what cost."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from ..core.events import LEAD
from ..errors import unknown
from ..schema import Many, Schema
from ..wire.endpoint import PROVIDERS

MAX_TRIALS = 1000
PLAY = "play"  # the "provider" whose replies come from `agentteams play`
CLAUDE_CODE = "claude-code"
_NEEDING_NO_NAME = (CLAUDE_CODE, PLAY)


def _with_provider(model: str) -> str:
    provider, _, name = model.partition(":")
    if provider in _NEEDING_NO_NAME:
        return model
    if not name:
        raise ValueError("name the model as openai:NAME or anthropic:NAME, or give claude-code")
    if provider not in PROVIDERS:
        raise ValueError(unknown("provider", provider, [*PROVIDERS, *_NEEDING_NO_NAME]))
    return model


def _distinct_roles(given: tuple[str, ...]) -> tuple[str, ...]:
    roles = [role.strip() for listed in given for role in listed.split(",")]
    if not roles or len(set(roles)) < len(roles):
        raise ValueError("name each role once")
    return tuple(roles)


class TrialOptions(Schema):
    """The options of a series of trials, from markers and the command line."""

    model: Annotated[str, AfterValidator(_with_provider)]
    role: Annotated[Many[str], AfterValidator(_distinct_roles)] = (LEAD,)
    skill: Many[Path] = ()  # each role's own, in order; the rest are on offer
    baseline: Path | None = None  # another version of the first
    trials: int = Field(default=1, ge=1, le=MAX_TRIALS)
    seed: int | None = None  # of the first trial; without one, a recording keeps its own
    threshold: float | None = Field(default=None, gt=0, le=1)
    base_url: str | None = None
    max_calls: PositiveInt = 100  # to the model, in one trial
    max_tokens: PositiveInt = 500_000  # read and written, in one trial
    reply_tokens: PositiveInt | None = None  # each provider has its own default
    replay: str | None = None  # a token, whose faults and outcomes take the place of the seed's
    program: str | None = None  # Claude Code, if it is not the one on PATH

    @property
    def provider(self) -> str:
        return self.model.partition(":")[0]

    @property
    def model_name(self) -> str:
        return self.model.partition(":")[2]

    @property
    def remedy(self) -> str:
        """How to get a cassette."""
        if self.provider == PLAY:
            return "play it with `agentteams play`"
        return "record it with --agentteams-record"


class HaltError(Exception):
    """The trial cannot go on, through no fault of the skill."""


class ProviderError(HaltError):
    """The provider gave no usable reply, even after the SDK's retries."""


class CutOffError(ProviderError):
    """A reply ended at a limit on its tokens."""
