"""What a skill for Synapse has to get right. The DSH harness is what loads it."""

from types import ModuleType

from ...skills.format import (
    AbsentTool,
    Signs,
    SkillFormat,
)
from ..dsh.skill_format import FORMATS as HARNESS
from .catalogue import (
    CATALOGUE,
    CLAIM,
    LENIENT,
    MCP_PREFIX,
    RELEASE,
    STATUS,
    VERSION,
    covers,
)

_OWN = {name for name in (*CATALOGUE.tools, *CATALOGUE.others) if name.startswith("synapse_")}
_HANDLES = "it belongs to a later version; keep the `owner` and `token` from the claim"


def _checks() -> list[ModuleType]:
    from . import skill_checks  # only a skill for this host needs them

    return [skill_checks]


FORMATS = (
    SkillFormat(
        name="synapse",
        version=VERSION,
        basis="observed in part",
        covers=covers,
        catalogue=CATALOGUE,
        signs=Signs(own=_OWN | {MCP_PREFIX + name for name in _OWN}),
        loader=HARNESS[0].loader,
        removed={"synapse_handoffs_open": AbsentTool(_HANDLES)},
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
        checks=_checks,
    ),
)
