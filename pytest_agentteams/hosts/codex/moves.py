"""A protocol's plain moves, in Codex's tools."""

import shlex

from ...core.agent import Agent, Call, Result, Script
from ...core.clock import SECOND
from ...core.events import LEAD, Reason
from ...policy.moves import BoardlessMoves, Presence
from . import patches
from .addresses import member_at, path_of
from .catalogue import SKILL_ROOTS, refusal_in


class CodexMoves(BoardlessMoves):
    """Each address is a whole path, and each message to a child is a follow-up, which wakes it."""

    can_wait = True
    number_mark = "_"

    def __init__(self, me: Agent) -> None:
        super().__init__(me)
        self._children: list[str] = []

    def roster(self) -> Script[dict[str, Presence]]:
        """A child that is not listed has stopped and been unloaded."""
        result = yield Call("list_agents")
        roster = dict.fromkeys(self._children, Presence.IDLE)
        for agent in result.value["agents"] if isinstance(result.value, dict) else ():
            is_running = agent["agent_status"] == "running"
            roster[member_at(agent["agent_name"])] = (
                Presence.RUNNING if is_running else Presence.IDLE
            )
        roster.pop(LEAD, None)
        return roster

    def spawn(self, name: str, description: str, prompt: str) -> Script[Reason | None]:
        result = yield Call("spawn_agent", task_name=name, message=prompt, fork_turns="none")
        if result.ok:
            self._children.append(name)
        return _problem(result)

    def tell(self, member: str, text: str) -> Script[Reason | None]:
        tool = "send_message" if member == LEAD else "followup_task"
        return _problem((yield Call(tool, target=path_of(member), message=text)))

    def wait(self, seconds: int) -> Script[bool]:
        result = yield Call("wait_agent", timeout_ms=seconds * SECOND)
        return isinstance(result.value, dict) and result.value["timed_out"]

    def interrupt(self, member: str) -> Script[None]:
        yield Call("interrupt_agent", target=path_of(member))

    def read(self, path: str) -> Script[str | None]:
        result = yield Call("exec_command", cmd=f"cat {shlex.quote(path)}")
        return result.value["output"] if _succeeded(result) else None

    def write(self, path: str, text: str) -> Script[Reason | None]:
        return _problem((yield Call("apply_patch", patch=patches.adding(path, text))))

    def run(self, command: str) -> Script[bool]:
        return _succeeded((yield Call("exec_command", cmd=command)))

    def load_skill(self, name: str) -> Script[None]:
        yield from self.read(f"{SKILL_ROOTS[0]}/{name}/SKILL.md")


def _problem(result: Result) -> Reason | None:
    return None if result.ok else refusal_in(result.error).reason


def _succeeded(result: Result) -> bool:
    return result.ok and result.value["exit_code"] == 0
