"""Draws task graphs, and plans of work over them."""

from collections.abc import Sequence
from typing import Any

from ..errors import InputError
from ..fuzzkit.draw import Draw
from ..hosts.profile import Profile

_SHARED_SCOPES = ("src", "src/shared", "src/shared/util.py", "setup.cfg")
_FILES = ("README.md", "setup.cfg", "src/shared/util.py")
_SECONDS = (1, 20, 45, 200)


def draw_graph(draw: Draw, most: int) -> dict[str, list[str]]:
    """Tasks come in layers, each of which mostly waits for the one before."""
    if most < 1:
        raise InputError("a graph needs room for at least one task")
    graph: dict[str, list[str]] = {}
    size = 1 + max(draw.below(most), draw.below(most))
    layer: list[str] = []
    while len(graph) < size:
        earlier, above = list(graph), layer
        width = min(draw.pick((1, 2, 1, 3)), size - len(graph))
        layer = [f"job-{len(graph) + place + 1}" for place in range(width)]
        for name in layer:
            graph[name] = draw.some(earlier, 3) if draw.chance(35) else list(above)
    return graph


def draw_plan(
    draw: Draw, hosts: Sequence[Profile], most_jobs: int, most_members: int
) -> dict[str, Any]:
    if most_members < 1:
        raise InputError("a plan needs room for at least one teammate")
    members = [f"worker-{number + 1}" for number in range(most_members)]
    files = dict.fromkeys(_FILES, "")
    plan = {}
    for name, blockers in draw_graph(draw, most_jobs).items():
        job: dict[str, Any] = {"by": draw.pick(members)}
        if blockers:
            job["after"] = blockers
        if not (blockers and draw.chance(20)):  # which would make it a review
            job |= _work(draw, name)
            files |= {f"src/{name}/{file}": "" for file in draw.some(("a.py", "b.py"), 2)}
        if draw.chance(20):
            job["takes"] = draw.pick(_SECONDS)
        plan[name] = job
    scenario: dict[str, Any] = {"files": files, "plan": plan}
    if all("members" in host.limits for host in hosts) and draw.chance(20):
        scenario["limits"] = {"members": 1 + draw.below(most_members)}
    return scenario


def _work(draw: Draw, name: str) -> dict[str, Any]:
    work: dict[str, Any] = {"writes": [f"src/{name}"]}
    if draw.chance(25):
        work["writes"].append(draw.pick(_SHARED_SCOPES))
    if draw.chance(15):
        work["reads"] = [draw.pick(_FILES)]
    if draw.chance(10):
        work["scratch"] = [f"src/{name}/notes.tmp"]
    if draw.chance(10):
        work["search"] = "TODO"
    if draw.chance(10):
        work["amend"] = "Handle empty input too."
    return work
