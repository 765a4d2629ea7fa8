"""Test agent-team skills on a deterministic simulator.

The public API is what this module exports. Each name is imported when it is first used, because
pytest loads this package in every run.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import new_team as new_team
    from .api import run_scenario as run_scenario
    from .audit import Audit as Audit
    from .audit import audit_logs as audit_logs
    from .check.skills_check import SkillsCheck as SkillsCheck
    from .check.skills_check import check_skills as check_skills
    from .core import events as events
    from .core.agent import Agent as Agent
    from .core.agent import Answer as Answer
    from .core.agent import Ask as Ask
    from .core.agent import Attempt as Attempt
    from .core.agent import Call as Call
    from .core.agent import Choose as Choose
    from .core.agent import Crash as Crash
    from .core.agent import GiveUp as GiveUp
    from .core.agent import Result as Result
    from .core.agent import Review as Review
    from .core.agent import Say as Say
    from .core.agent import Think as Think
    from .errors import InputError as InputError
    from .fuzz import strategies as strategies
    from .fuzz.failure import BoardFailure as BoardFailure
    from .fuzz.machines import BoardMachine as BoardMachine
    from .fuzz.machines import CaptainMachine as CaptainMachine
    from .fuzz.machines import ClaudeCodeMachine as ClaudeCodeMachine
    from .fuzz.machines import DshMachine as DshMachine
    from .fuzz.machines import FlowStateMachine as FlowStateMachine
    from .fuzz.machines import SynapseMachine as SynapseMachine
    from .fuzz.runner import FuzzReport as FuzzReport
    from .fuzz.runner import fuzz_board as fuzz_board
    from .fuzz.runner import replay_calls as replay_calls
    from .rules.base import Finding as Finding
    from .rules.base import Severity as Severity
    from .rules.base import on as on
    from .rules.rule import Rule as Rule
    from .scenario.run import Run as Run
    from .scenario.team import Team as Team
    from .skills.checks.base import CallCheck as CallCheck
    from .skills.checks.base import Check as Check
    from .skills.checks.base import PageCheck as PageCheck
    from .skills.findings import Place as Place
    from .wire.chat import Cut as Cut
    from .wire.chat import Finish as Finish
    from .wire.chat import HttpError as HttpError
    from .wire.chat import Reply as Reply
    from .wire.chat import ToolCall as ToolCall

_EXPORTS = {
    ".api": ("new_team", "run_scenario"),
    ".audit": ("Audit", "audit_logs"),
    ".check.skills_check": ("SkillsCheck", "check_skills"),
    ".core": ("events",),
    ".core.agent": (
        "Agent",
        "Answer",
        "Ask",
        "Attempt",
        "Call",
        "Choose",
        "GiveUp",
        "Review",
        "Crash",
        "Result",
        "Say",
        "Think",
    ),
    ".errors": ("InputError",),
    ".fuzz": ("strategies",),
    ".fuzz.failure": ("BoardFailure",),
    ".fuzz.machines": (
        "BoardMachine",
        "CaptainMachine",
        "ClaudeCodeMachine",
        "DshMachine",
        "FlowStateMachine",
        "SynapseMachine",
    ),
    ".fuzz.runner": ("FuzzReport", "fuzz_board", "replay_calls"),
    ".wire.chat": ("Cut", "Finish", "HttpError", "Reply", "ToolCall"),
    ".skills.checks.base": ("CallCheck", "Check", "PageCheck"),
    ".skills.findings": ("Place",),
    ".rules.base": ("Finding", "Severity", "on"),
    ".rules.rule": ("Rule",),
    ".scenario.run": ("Run",),
    ".scenario.team": ("Team",),
}
_HOME = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(_HOME[name], __name__)
    return getattr(module, name, None) or import_module(f".{name}", module.__name__)
