"""The versions of this host that we simulate, and the reference team that plays on them."""

from collections.abc import Callable

from ...policy.cast import ReferenceTeam
from ...policy.moves import Moves
from ...policy.review import ReviewKeys
from ..profile import Profile
from .catalogue import LEGACY_VERSION, VERSION, covers, covers_legacy
from .config import ClaudeCodeConfig
from .host import ClaudeCode
from .legacy import LegacyClaudeCode
from .moves import ClaudeCodeMoves, LegacyMoves, PingingLegacyMoves
from .names import name_problem


def _profile(
    version: str,
    covers: Callable[[str], bool],
    host: type[ClaudeCode],
    moves: type[Moves],
    reference_moves: type[Moves],
    doc: str,
) -> Profile:
    return Profile(
        name="claude-code",
        version=version,
        doc=doc,
        covers=covers,
        catalogue=host.catalogue,
        limits={},
        build=host,
        reference=ReferenceTeam(reference_moves),
        moves=moves,
        name_problem=name_problem,
        config=ClaudeCodeConfig,
        job_keys=ReviewKeys,
    )


PROFILES = [
    _profile(
        VERSION,
        covers,
        ClaudeCode,
        ClaudeCodeMoves,
        ClaudeCodeMoves,
        "Claude Code agent teams. The board enforces nothing, not even owners or blockers. Mail is "
        "read only between turns, and teammates live on until they are shut down.",
    ),
    _profile(
        LEGACY_VERSION,
        covers_legacy,
        LegacyClaudeCode,
        LegacyMoves,
        PingingLegacyMoves,
        "Claude Code up to 2.1.177. A team needs TeamCreate and TeamDelete, mail to a wrong name "
        "is accepted and lost, and TaskStop cannot end a teammate.",
    ),
]
