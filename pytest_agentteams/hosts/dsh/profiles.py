"""The versions of this host that we simulate, and the reference team that plays on them."""

from ...policy.cast import ReferenceTeam
from ...policy.review import ApprovalConfig, ReviewKeys
from ..profile import Profile
from .catalogue import CATALOGUE, LIMITS, VERSION, covers
from .host import Dsh
from .moves import DshMoves
from .validation import name_problem

PROFILES = [
    Profile(
        name="dsh",
        version=VERSION,
        doc="DeepSeek Harness Agent Teams. The board enforces revisions, owners and blockers at "
        "claim time, but never write scopes. Mail wakes an idle member; the board wakes nobody.",
        covers=covers,
        catalogue=CATALOGUE,
        limits=LIMITS,
        build=Dsh,
        reference=ReferenceTeam(DshMoves),
        moves=DshMoves,
        name_problem=name_problem,
        config=ApprovalConfig,
        job_keys=ReviewKeys,
    )
]
