"""The checks that only a skill for Codex is held to."""

import re
from collections.abc import Iterator

from ...skills.checks.bad_value import BadValue
from ...skills.checks.claims import Claim
from ...skills.checks.false_belief import FalseBelief
from ...skills.findings import SkillFinding
from ...skills.format import SkillFormat
from ...skills.prose.sentences import MEMBER
from ...skills.view import ToolCall
from .addresses import ROOT, THREAD_ID, name_problem, path_problem
from .catalogue import EFFORTS, FORK_TURNS, MAX_TIMEOUT, MODELS, VERSION

_FOR_THE_LEAD = ("root", "..", "lead", "parent", "main", "team-lead", "team_lead")
# A value that stands for another, as `agent-id-1`, `TASK_NAME` and `worker-N` do.
_STAND_IN = re.compile(r"(?i:(?<![a-z])(?:id|name|uuid|path)(?![a-z]))|[-_][NX]+$|[ |]")
_OVER_THREE = r"(?:[4-9]|[1-9]\d|four|five|six|seven|eight|ten)"


def _is_v2(host: SkillFormat) -> bool:
    return "v2" in host.features


class RefusedAddress(BadValue):
    """A child's name that is refused, or a target that reaches nobody."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        if not _is_v2(call.skill.format):
            return
        name, target = call.values.get("task_name"), call.values.get("target")
        if name and not _STAND_IN.search(name) and (why := name_problem(name)):
            yield self.finding(call.place("task_name"), f'the name "{name}" is refused', why)
        if not target or _STAND_IN.search(target) or THREAD_ID.fullmatch(target):
            return
        place, nobody = call.place("target"), f'the target "{target}" reaches nobody'
        if target in _FOR_THE_LEAD and target not in call.skill.spawned:
            yield self.finding(place, nobody, f'the Lead is "{ROOT}"')
        elif why := path_problem(target):
            yield self.finding(place, nobody, why)
        elif target == ROOT and call.tool.name != "send_message":
            message = f"`{call.tool.name}` is refused for the Lead"
            yield self.finding(place, message, "use `send_message`, while the Lead waits")


class RefusedOption(BadValue):
    """A timeout, a fork, an effort or a model that is refused."""

    def judge(self, call: ToolCall) -> Iterator[SkillFinding]:
        args, host = call.values, call.skill.format
        if _is_v2(host) and args.get("timeout_ms", 0) > MAX_TIMEOUT:
            message = f"`timeout_ms` cannot be over {MAX_TIMEOUT:,}"
            yield self.finding(call.place("timeout_ms"), message, "wait again if it times out")
        fork, effort, model = (
            args.get(key, "") for key in ("fork_turns", "reasoning_effort", "model")
        )
        if fork.isalnum() and fork != "N" and not FORK_TURNS.fullmatch(fork):
            message = f'`fork_turns` cannot be "{fork}"'
            yield self.finding(call.place("fork_turns"), message, 'use "none" or "all"')
        if host.version != VERSION:
            return
        # The catalogue of models differs between accounts, so these two are warnings.
        if effort in ("minimal", "none") and not model:
            message, fix = f'the default model has no effort "{effort}"', f"use {EFFORTS[0]}"
            yield self.finding(call.place("reasoning_effort"), message, fix, as_warning=True)
        if re.fullmatch(r"(gpt-|o)\d[\w.-]*|haiku|sonnet|opus", model) and model not in MODELS:
            message, fix = f'the host lists no model "{model}"', "leave `model` out"
            yield self.finding(call.place("model"), message, fix, as_warning=True)


class CodexBeliefs(FalseBelief):
    """What skills say of the v2 tools, and the recordings contradict."""

    claims = tuple(
        claim._replace(is_false_on=_is_v2)
        for claim in (
            Claim(
                topic="wait_agent",
                says=(
                    r"wait_agent(?:\(\))? (?:then )?returns (?!no)"
                    r"(?:[\w']+ ){0,3}(?:result|output|answer)"
                    r"|\b(?:result|output|answer)s? (?:from|of|returned by) wait_agent "
                    r"(?:contains|holds|includes)"
                ),
                message="`wait_agent` returns no content; the answers follow it as mail",
                fix="have the Lead read the final answers that arrive after the wait",
            ),
            Claim(
                topic="send_message",
                says=r"send_message (?:also )?(?:wakes|starts|resumes|triggers|to wake)\b",
                unless="followup_task",
                message="`send_message` does not start a child that has stopped",
                fix="use `followup_task`",
            ),
            Claim(
                topic="woken|wakes|wake you|callback",
                about=(r"\b(?:end (?:your|the) turn|stop|go idle|yield)\b", MEMBER),
                says=r"\b(?:you|lead|\w+ator) (?:will be|is|are) woken|\bwakes? you",
                unless="wait_agent|user",
                message="nothing that a child does wakes a Lead that has ended its turn",
                fix="have the Lead call `wait_agent` until every answer is in",
            ),
            Claim(
                topic="concurren|parallel|at once|at a time|simultaneous",
                says=(
                    rf"\b(?:up to|at most|max(?:imum)?(?: of)?:?|spawn|run|launch) {_OVER_THREE} "
                    r"(?:\w+ )?(?:sub-?agents|agents|workers|children)\b"
                ),
                unless=r"max_(?:concurrent_)?threads|config|includ|cli\b|codex exec",
                message="three children run at once, unless the user has raised that limit",
                fix="spawn three, and another each time that one has answered",
            ),
            Claim(
                topic="context|history",
                about=(MEMBER, "default|always|automatically"),
                says=r"\b(?:starts?|begins?) with (?:an? )?(?:clean|fresh|empty|no)\b",
                unless="fork_",
                message="a child inherits its parent's whole history by default",
                fix='spawn it with `fork_turns: "none"`',
            ),
            Claim(
                topic="read-only",
                about=(r"explorer|sandbox_mode|agent_type",),
                says=r"\b(?:prevents|enforces|guarantees|is enforced)\b",
                message="a role's read-only sandbox does not hold a child",
                fix="tell the child not to write, and have the Lead check",
            ),
        )
    )
