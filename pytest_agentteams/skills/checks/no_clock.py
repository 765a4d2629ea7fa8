"""The check `no-clock`."""

from collections.abc import Iterator

from ...rules.base import Severity
from ..findings import SkillFinding
from ..prose.names import is_compound
from ..prose.sentences import DURATION, MEMBER, mentions
from ..view import SkillView
from .base import Check, listed
from .claims import Claim, team_pages

_UNITS = "second| sec |minute| min|0min|5min|hour|0s|5s|0 s|秒|分|초|분"
_SILENCE = (
    r"(?:\bno|n't|\bnot|without|never) (?:\w+ ){0,2}(?:respon|repl|messag|report|progress|answer"
    r"|heard|updat)"
    r"|unresponsive|silen(?:t|ce)|stuck|stall|\bidle (?:for|>)|time[ds]?[ -]?out"
    r"|\bwait (?:up to|at most)"
    r"|无响应|超时|没有?回复|応答|タイムアウト|응답|타임아웃"
)
_TIMED_BY_OTHERS = (
    r"hook|\bci\b|bash|\btests?\b|http|\bapi\b|command|script|codex|\bcli\b|sleep|daemon|heartbeat"
    r"|taskoutput|tmux|process|server|\bago\b|teammateidle|\bparam|^.{300}"
)
_WAITS_OTHERWISE = "wait(|taskoutput|timeout_ms|sleep(|sleep "
_TIMEOUTS = (
    Claim(
        topic=_UNITS,
        about=(DURATION, _SILENCE, rf"{MEMBER}|shutdown|in_progress|\bowner|队友|成员|メイト|팀원"),
        says=r"^\W*\w",  # "if it does not answer in 30 s" is negative, and meant
        unless=rf"{_TIMED_BY_OTHERS}|\b(?:never|do not|don't) (?:wait|use|set|assume|treat|time)",
    ),
    Claim(
        topic=_UNITS,
        about=(rf"\bevery ~?(?:\d+-)?{DURATION}", rf"{MEMBER}|tasklist|team_task_list|\bboard"),
        says=r"\b(?:check|ping|monitor|look|review|call|run)\b",
        unless=_TIMED_BY_OTHERS,
    ),
)


class NoClock(Check):
    """The skill sets a time limit on a teammate, and gives the Lead no way to tell the time.

    A Lead that has ended its turn runs again only when mail comes. So "after five minutes of
    silence, reassign the task" never happens: silence is just what wakes nobody.
    """

    name = "no-clock"
    severity = Severity.WARNING
    fix = "act on the notice that a teammate has stopped, or have the Lead set a timer"

    def run(self, skill: SkillView) -> Iterator[SkillFinding]:
        timers = skill.format.behaviour.timers
        if not timers or any(_names(page.text, timers) for page in skill.pages):
            return
        message = "nothing wakes the Lead when this time is up"
        fix = f"act on the notice that a teammate has stopped, or use {listed(timers, 'or')}"
        for page in team_pages(skill):
            if mentions(page, _WAITS_OTHERWISE):
                continue
            for timeout in _TIMEOUTS:
                for place in timeout.places(page):
                    yield self.finding(place, message, fix, is_minor=True)


def _names(text: str, tools: tuple[str, ...]) -> bool:
    """A name of one word, such as `Monitor`, is also a common heading."""
    for tool in tools:
        forms = (tool,) if is_compound(tool) else (f"`{tool}`", f"{tool}(", f"{tool} tool")
        if any(form in text for form in forms):
            return True
    return False
