"""Checks a scenario's `plan`, and puts its jobs in order."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush

from ..core.events import LEAD, Event, JobPlanned, RoleDeclared, SoloRequested
from ..errors import unknown
from ..hosts.profile import Profile
from ..policy.plan import Job, Plan
from ..yamlfile import Document
from .foreign import check_keys
from .format import JobEntry, ScenarioFile

MAX_JOBS = 5000
MAX_JOB_NAME = 100
BASE_BUDGET = 2000
BUDGET_PER_JOB = 200
BUDGET_PER_FILE = 10


def build_plan(spec: ScenarioFile, hosts: Sequence[Profile], document: Document) -> Plan:
    """The plan that `plan` gives, or that `jobs` gives in a scenario of steps."""
    key, entries = ("jobs", spec.jobs) if spec.jobs else ("plan", spec.plan)
    if len(entries) > MAX_JOBS:
        raise document.error([key], f"a plan can have at most {MAX_JOBS} jobs")
    jobs = {name: _job(name, entries, hosts, document, key) for name in entries}
    if spec.acceptance and spec.acceptance.strip() not in map(str.strip, spec.commands):
        raise document.error(["acceptance"], unknown("command", spec.acceptance, spec.commands))
    return Plan(
        {name: jobs[name] for name in _in_order(jobs, document, key)},
        spec.files,
        spec.acceptance,
        spec.solo,
        {name: entry.skill for name, entry in spec.team.items() if entry.skill},
        frozenset(name for name, entry in spec.team.items() if entry.read_only),
    )


def _job(
    name: str,
    entries: Mapping[str, JobEntry],
    hosts: Sequence[Profile],
    document: Document,
    key: str,
) -> Job:
    entry, extra = entries[name], entries[name].model_extra or {}
    check_keys(extra, hosts, _job_keys, document, [key, name], entry.known_keys())
    if name != name.strip() or not 0 < len(name) <= MAX_JOB_NAME:
        raise document.error([key, name], f"a job's name has 1 to {MAX_JOB_NAME} characters")
    if not entry.by:
        raise document.error([key, name], "the key 'by' is missing")
    for host in hosts:
        problem = entry.by != LEAD and host.name_problem(entry.by)
        if problem:
            raise document.error([key, name, "by"], f"{entry.by!r}: {problem}")
    for other in entry.after:
        if other not in entries:
            raise document.error([key, name, "after"], unknown("job", other, entries))
    if entry.backs_up and entry.backs_up not in entries:
        raise document.error([key, name, "backs_up"], unknown("job", entry.backs_up, entries))
    usual = {field: getattr(entry, field) for field in JobEntry.model_fields}
    if not extra:
        return Job(name, **usual)
    own = replace(document, data={key: {name: extra}})
    host_keys = tuple(host.job_keys.parse(own, key, name) for host in hosts)
    return Job(name, **usual, host_keys=host_keys)


def _job_keys(host: Profile) -> list[str]:
    return host.job_keys.known_keys()


def declarations(plan: Plan, spec: ScenarioFile) -> Iterator[Event]:
    """What the rules are told about the plan and the roles."""
    if plan.solo:
        yield SoloRequested(LEAD)
    for job in plan.jobs.values():
        inputs = tuple(plan.inputs(job))
        yield JobPlanned(job.by, job.name, job.writes, inputs, job.scratch, job.after)
    for name in dict.fromkeys([*spec.team, *plan.reviewers]):
        entry = spec.team.get(name)
        stated = entry.read_only if entry else None
        read_only = name in plan.reviewers if stated is None else stated
        yield RoleDeclared(name, read_only, stated is not None, entry.skill if entry else None)


def budget(plan: Plan) -> int:
    """The default limit on a run's steps: many times what the reference team needs."""
    files = sum(len(plan.outputs(job)) + len(plan.inputs(job)) for job in plan.jobs.values())
    return BASE_BUDGET + BUDGET_PER_JOB * len(plan.jobs) + BUDGET_PER_FILE * files


def _in_order(jobs: Mapping[str, Job], document: Document, key: str) -> list[str]:
    """Blockers first, and otherwise as written."""
    place = {name: index for index, name in enumerate(jobs)}
    sorter = TopologicalSorter(
        {name: [*job.after, *filter(None, [job.backs_up])] for name, job in jobs.items()}
    )
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1]
        message = f"these jobs wait for each other: {' -> '.join(reversed(cycle))}"
        raise document.error([key, cycle[0], "after"], message) from None
    order: list[str] = []
    ready: list[tuple[int, str]] = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heappush(ready, (place[name], name))
        order.append(heappop(ready)[1])
        sorter.done(order[-1])
    return order
