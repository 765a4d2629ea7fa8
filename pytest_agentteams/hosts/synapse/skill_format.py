"""What a skill for Synapse has to get right. The DSH harness is what loads it."""

from collections.abc import Iterator, Set

from ...skills.findings import WARNING, Problem
from ...skills.format import Args, Claim, Signs, SkillFormat
from ..dsh.skill_format import FORMATS as HARNESS
from .catalogue import (
    CATALOGUE,
    CLAIM,
    LENIENT,
    MCP_PREFIX,
    RELEASE,
    SPAWN,
    STATUS,
    VERSION,
    covers,
)

_OWN = {name for name in (*CATALOGUE.tools, *CATALOGUE.others) if name.startswith("synapse_")}
_HANDLES = "it belongs to a later version; keep the `owner` and `token` from the claim"


def _values(tool: str, args: Args, spawned: Set[str]) -> Iterator[Problem]:
    if tool == "subagent" and args.get("run_in_background") is True:
        message = "a doer in the background returns an id, and never its answer"
        yield Problem("bad-value", message, "pass false", "run_in_background")
    if args.get("ttlMs", 0) < 0:
        message = "a negative `ttlMs` is refused, as `held`"
        yield Problem("bad-value", message, "leave it out for one hour", "ttlMs")


FORMATS = (
    SkillFormat(
        name="synapse",
        version=VERSION,
        basis="observed in part",
        covers=covers,
        catalogue=CATALOGUE,
        signs=Signs(own=_OWN | {MCP_PREFIX + name for name in _OWN}),
        loader=HARNESS[0].loader,
        removed={"synapse_handoffs_open": _HANDLES},
        invented={
            **dict.fromkeys(("synapse_claim", "synapse_delegate"), f"use `{CLAIM}`"),
            "synapse_launch": "use the harness's `subagent`",
            "synapse_release": f"use `{RELEASE}`",
            "synapse_status": f"use `{STATUS}`",
        },
        unchecked={tool.name for tool in LENIENT},
        renamed={"ttl": "ttlMs", "key": "job", "answer": "summary", "result": "summary"},
        advice={f"{RELEASE}.handle": _HANDLES},
        result_keys={"briefing", "refused", "holder", "leaseLive", "released", "priorRun"},
        values=_values,
        claims=(
            Claim(
                rf"{CLAIM}`?(?:\(\))? (?:launches|starts|spawns) (?:the|a) (?:doer|agent|subagent)",
                Problem(
                    "wrong-result",
                    f"`{CLAIM}` starts nothing",
                    f"launch with `subagent` next, or use `{SPAWN}` in place of both",
                ),
            ),
            Claim(
                r"(?i)\bpoll\w*\b[^.\n]{0,60}\b(?:uses? up|burns?|drains?|exhausts?) "
                r"(?:the|your|its) lease",
                Problem(
                    "wrong-result",
                    "a poll renews the lease, so polling never ends by itself",
                    "say to launch the doer instead",
                    severity=WARNING,
                ),
            ),
        ),
    ),
)
