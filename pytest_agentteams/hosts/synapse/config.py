"""Synapse's own scenario keys: those of `config`, and those of a job."""

from typing import Annotated

from pydantic import Field

from ...schema import Many, Schema

Seconds = Annotated[int, Field(gt=0)]


class Config(Schema):
    """A scenario's `config`: the vault, and what other sessions hold."""

    agents: Many[str] = ()  # besides those that `files` has as agents/agent-*.md
    held: dict[str, Seconds] = {}  # by job key: how long another session's lease has left
    waits: dict[str, Seconds] = {}  # by job key: the wait that its detached doer declares
    embeddings: bool = False  # whether a service answers, so that similar tasks are refused


class JobKeys(Schema):
    """What a job can say besides the usual."""

    claimed_twice: bool = False  # the Lead claims it again, as if the first claim had not taken
