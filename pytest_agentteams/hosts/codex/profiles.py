"""The version of this host that we simulate. It has no reference team: protocols play on it."""

from ..profile import Profile
from .addresses import name_problem
from .catalogue import CATALOGUE, LIMITS, VERSION, covers
from .config import CodexConfig
from .host import Codex
from .moves import CodexMoves

PROFILES = [
    Profile(
        name="codex",
        version=VERSION,
        doc="Codex CLI with its v2 tools. There is no board. Three children run at once, only a "
        "follow-up wakes a child, and nothing that an agent does wakes the Lead.",
        covers=covers,
        catalogue=CATALOGUE,
        limits=LIMITS,
        build=Codex,
        moves=CodexMoves,
        name_problem=name_problem,
        practices={},
        slips={},
        config=CodexConfig,
    )
]
