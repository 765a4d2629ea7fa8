"""The rules that judge the run of a protocol.

They know what was really done from the player's notes, whatever the board says. Five of them mean
the same as a general rule, and take its name and its place.
"""

from ..rule import Rule
from . import stalls, work
from .base import STYLE as STYLE
from .calls import BoardWiped, RefusedCall
from .loops import EndlessLoop, NeedlessGiveUp, NeverFires
from .order import OutOfOrder

PROTOCOL_RULES: tuple[type[Rule], ...] = (
    stalls.Stall,
    work.FalseFinish,
    work.EarlyStart,
    work.StrayKept,
    work.DoubleWork,
    EndlessLoop,
    NeedlessGiveUp,
    NeverFires,
    OutOfOrder,
    RefusedCall,
    BoardWiped,
)
