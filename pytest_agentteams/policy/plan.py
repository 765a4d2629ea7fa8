"""What the user wants done, and what a model would find out by doing it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import TypeVar

from ..core import paths
from ..core.events import LEAD
from ..core.graphs import reachable
from ..core.naming import job_named

Keys = TypeVar("Keys")


@dataclass(frozen=True)
class Job:
    """One piece of the work, as a scenario's `plan` gives it."""

    name: str
    by: str
    writes: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    scratch: tuple[str, ...] = ()  # temporary files, which the worker deletes when it is done
    search: str | None = None
    takes: float = 0  # seconds of work between the claim and the first write
    fails: int = 0  # how many approaches turn out not to work
    question: str | None = None  # what only the human can settle
    amend: str | None = None  # what the Lead adds to the task while it is in progress
    backs_up: str | None = None  # the job whose worker asks for this one as backup
    host_keys: tuple[object, ...] = ()  # its further keys, as each host's `job_keys` read them

    def keys(self, shape: type[Keys]) -> Keys:
        """The job's keys of this shape, or their defaults if it was given none."""
        for keys in self.host_keys:
            if isinstance(keys, shape):
                return keys
        return shape()


@dataclass(frozen=True)
class Plan:
    """The jobs, the workspace that they start from, and what else the user asks for."""

    jobs: Mapping[str, Job]  # every job comes after those that it waits for
    files: Mapping[str, str] = field(default_factory=dict)
    acceptance: str | None = None
    solo: bool = False
    skills: Mapping[str, str] = field(default_factory=dict)  # by member
    read_only: frozenset[str] = frozenset()
    needs_approval: bool = False  # the user wants to see the plan before a team starts

    def job_for(self, subject: str) -> Job | None:
        return self.jobs.get(job_named(subject, self.jobs) or "")

    def outputs(self, job: Job) -> Sequence[str]:
        return self._files_in(job.writes)

    def inputs(self, job: Job) -> Sequence[str]:
        """What a job reads. One that writes nothing reviews the jobs before it."""
        if job.reads or job.writes:
            return self._files_in(job.reads)
        written = (scope for name in job.after for scope in self.jobs[name].writes)
        return self._files_in(tuple(written))

    def writers_before(self, job: Job) -> list[Job]:
        """The jobs that write and that a job waits for, however indirectly, nearest first."""
        earlier = reachable(job.after, lambda name: self.jobs[name].after)
        return [self.jobs[name] for name in earlier if self.jobs[name].writes]

    @cached_property
    def _files_in(self) -> Callable[[tuple[str, ...]], Sequence[str]]:
        """The files that work on some scopes touches: those that exist, or else a new one."""
        under: dict[str, list[str]] = {}
        for path in self.files:
            for scope in paths.lineage(path):
                under.setdefault(scope, []).append(path)

        @cache
        def files_in(scopes: tuple[str, ...]) -> Sequence[str]:
            found = (under.get(scope) or [_new_file(scope)] for scope in scopes)
            return tuple(dict.fromkeys(path for files in found for path in files))

        return files_in

    @cached_property
    def request(self) -> str:
        """The user's prompt to the Lead."""
        lines = [f"Do this {'without' if self.solo else 'with'} a team. Name each task as its job."]
        for job in self.jobs.values():
            writes = f", writing {', '.join(job.writes)}" if job.writes else ", read-only"
            after = f", after {', '.join(job.after)}" if job.after else ""
            backup = f", once {job.backs_up} asks for backup" if job.backs_up else ""
            lines.append(f"- {job.name}: by {job.by}{writes}{after}{backup}")
        return "\n".join(lines)

    @cached_property
    def reviewers(self) -> Sequence[str]:
        """The teammates whose jobs write nothing, in a plan that does declare writes."""
        writers = {job.by for job in self.jobs.values() if job.writes or job.scratch}
        members = dict.fromkeys(job.by for job in self.jobs.values())
        return [name for name in members if writers and name not in writers and name != LEAD]

    @cached_property
    def backups(self) -> Mapping[str, Sequence[Job]]:
        """By job: those that its worker asks for as backup."""
        backups: dict[str, list[Job]] = {}
        for job in self.jobs.values():
            if job.backs_up:
                backups.setdefault(job.backs_up, []).append(job)
        return backups

    @cached_property
    def stated(self) -> Mapping[str, Sequence[str]]:
        """Each job's `after`."""
        return {name: list(dict.fromkeys(job.after)) for name, job in self.jobs.items()}

    @cached_property
    def serialised(self) -> Mapping[str, Sequence[str]]:
        """Each job's `after`, and the latest earlier job on each path that it shares."""
        owner: dict[str, str] = {}  # by scope: the latest job that writes it
        below: dict[str, dict[str, None]] = {}  # by folder: the jobs that write inside it
        order = {}
        for job in self.jobs.values():
            earlier = dict.fromkeys(job.after)
            for scope in job.writes:
                earlier |= {owner[above]: None for above in paths.lineage(scope) if above in owner}
                earlier |= below.pop(scope, {})
            for scope in job.writes:
                owner[scope] = job.name
                for above in paths.lineage(scope)[1:]:
                    below.setdefault(above, {})[job.name] = None
            order[job.name] = list(earlier)
        return order


def _new_file(scope: str) -> str:
    return scope if PurePosixPath(scope).suffix else f"{scope}/work.txt"
