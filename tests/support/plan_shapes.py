"""Plans of any size, in shapes that strain a Lead or a rule, for tests and benchmarks."""

from pytest_agentteams.core.faults import FAULTS
from pytest_agentteams.project.settings import Settings
from pytest_agentteams.scenario.loader import build
from pytest_agentteams.yamlfile import Document

# The faults that any plan gets through. docs/exploring.md says why the others are left out.
SURVIVED = {
    "dsh": [fault for fault in FAULTS if fault != "compaction"],
    "claude-code": ["model-error", "slow-member", "failed-spawn"],
}
# What the nth of so many jobs has, besides a member and a folder of its own.
SHAPES = {
    "independent": lambda n, jobs: {},
    "in a chain": lambda n, jobs: {"after": [f"job-{n - 1}"] if n else []},
    "after the first": lambda n, jobs: {"after": ["job-0"] if n else []},
    "before the last": lambda n, jobs: {
        "after": [f"job-{one}" for one in range(n)] if n == jobs - 1 else []
    },
    "of uneven length": lambda n, jobs: {"takes": n * 37 % 90},
    "with scratch files": lambda n, jobs: {"scratch": [f"notes/{n}.txt"]},
    "by one member": lambda n, jobs: {"by": "member-0"},
}


def generated(jobs, members, shape="independent", host="dsh", **keys):
    plan = {
        f"job-{n}": {"by": f"member-{n % members}", "writes": [f"src/part{n}"]}
        | SHAPES[shape](n, jobs)
        for n in range(jobs)
    }
    limits = {"members": members, "active": members, "tasks": jobs} if host == "dsh" else {}
    data = {"host": host, "plan": plan, "limits": limits, "expect": {"outcome": "delivered"}}
    scenario = build("generated", Document(data | keys), Settings())
    return scenario, scenario.hosts[0]
