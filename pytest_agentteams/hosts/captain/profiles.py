"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...policy.cast import ReferenceTeam
from ...policy.review import ApprovalConfig
from ..profile import Profile
from .captain import Captain
from .catalogue import CATALOGUE, LIMITS, VERSION, covers
from .host import Antigravity
from .keys import ContractKeys
from .moves import AntigravityMoves
from .practices import PRACTICES
from .roster import name_problem
from .slips import SLIPS
from .worker import Worker

PROFILES = [
    Profile(
        name="captain",
        version=VERSION,
        doc="The Captain protocol on Antigravity's subagents, with a board borrowed from "
        "dsh-agent-teams. The board holds states and attempts. It checks no evidence, dispatches "
        "nothing and repairs nothing.",
        covers=covers,
        catalogue=CATALOGUE,
        limits=LIMITS,
        build=Antigravity,
        reference=ReferenceTeam(AntigravityMoves, Captain, Worker, SLIPS),
        name_problem=name_problem,
        practices=PRACTICES,
        slips=SLIPS,
        config=ApprovalConfig,
        job_keys=ContractKeys,
    )
]
