"""Which real model plays which role, with what skills, how often and at what cost."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from ..core.events import LEAD
from ..errors import unknown
from ..schema import Many, Schema
from ..wire.endpoint import PROVIDERS
from ..wire.provider import Provider

MAX_TRIALS = 1000


def _with_provider(model: str) -> str:
    provider, _, name = model.partition(":")
    if not name:
        forms = " or ".join(f"{known}:NAME" for known in PROVIDERS)
        raise ValueError(f"name the model as {forms}")
    if provider not in PROVIDERS:
        raise ValueError(unknown("provider", provider, PROVIDERS))
    return model


class TrialOptions(Schema):
    """The options of a series of trials, from markers and the command line."""

    model: Annotated[str, AfterValidator(_with_provider)]
    role: str = LEAD
    skill: Many[Path] = ()  # the first is the role's own; the rest are on offer
    baseline: Path | None = None  # another version of the first
    trials: int = Field(default=1, ge=1, le=MAX_TRIALS)
    threshold: float | None = Field(default=None, gt=0, le=1)
    base_url: str | None = None
    max_calls: PositiveInt = 100  # to the model, in one trial
    max_tokens: PositiveInt = 500_000  # read and written, in one trial
    reply_tokens: PositiveInt = 8192

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.model.partition(":")[0]]

    @property
    def model_name(self) -> str:
        return self.model.partition(":")[2]


class HaltError(Exception):
    """The trial cannot go on, through no fault of the skill."""


class ProviderError(HaltError):
    """The provider gave no usable reply, even after the SDK's retries."""
