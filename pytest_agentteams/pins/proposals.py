"""Guesses at the passage that teaches a practice. They are offered, and never acted on."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from math import log, sqrt

from ..policy.practices import Practice
from ..skills.quotes.passages import Passage

MAX_PROPOSALS = 2
_LEAST_SCORE = 1.5
_RUNNER_UP = 0.8  # of the best score
_CUE_SCORE = 3
# Words that skills use, in English, Chinese, Japanese and Korean. A practice that is not here is
# found by the words of its own description.
_CUES = {
    "board-before-spawn": r"(before|first).{0,60}spawn|先.{0,12}任务|先にタスク|먼저",
    "minimal-roster": r"fewest|smallest team|no team|only spawn|spare|最少|精简|最小|최소",
    "respect-caps": r"\b(caps?|limits?|at most)\b|上限|最多|한도|최대",
    "disjoint-scopes": r"disjoint|overlap|same (file|path)|重叠|同一.?文件|重複|겹치",
    "correct-drift": r"\b(undo|revert|drift)|越界|撤销|回滚|元に戻|되돌",
    "wake-on-unblock": r"unblock|last blocker|\bwakes?\b|唤醒|解锁|解除|깨우",
    "reassign-stalled-owner": r"reassign|stall|stuck|unresponsive|重新分配|改派|再割り当て|재할당",
    "replan-stranded": r"replan|repoint|replacement|dependents|重新规划|再計画|재계획",
    "verify-before-accept": r"verif|before accept|验收|验证|核实|検証|검증",
    "delegate-search": r"\b(search|grep)|搜索|检索|検索|검색",
    "clean-shutdown": r"shut ?down|final answer|关闭|收尾|終了|종료",
    "wait-for-team": r"\bwait|等待|待機|대기",
    "end-turn": r"end (your|the) turn|结束.{0,4}(回合|本轮)|ターンを終|턴을 (종료|끝)",
    "greet-after-spawn": r"(right|immediately) after spawn|\bgreet",
    "stay-in-scope": r"\bscope|only.{0,20}files|范围|範囲|범위",
    "claim-before-work": r"\bclaim|认领|领取|着手|할당받",
    "reread-on-stale": r"stale|re-?read|过期|重新读取|再読|다시 읽",
    "complete-task": r"\bcomplete|标记.{0,4}完成|完了|완료",
    "report-before-idle": r"\breport|汇报|报告|報告|보고",
}


class Proposer:
    """Scores passages by a practice's cue, and by the rare words of its description."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._stems = {passage: _stems([*passage.under[-1:], passage.text]) for passage in passages}
        spread = Counter(stem for stems in self._stems.values() for stem in stems)
        most = log(len(passages) + 1)
        self._rarity = {stem: 1 - log(number) / most for stem, number in spread.items()}

    def propose(self, practice: Practice) -> list[Passage]:
        wanted, cue = _stems([practice.name, practice.does]), _CUES.get(practice.name)

        def score(passage: Passage) -> float:
            stems = self._stems[passage]
            shared = sum(self._rarity[stem] for stem in sorted(stems & wanted))
            is_cued = bool(cue and re.search(cue, passage.text, re.IGNORECASE))
            return shared / sqrt(max(1, len(stems) / 20)) + _CUE_SCORE * is_cued

        scores = {passage: score(passage) for passage in self._stems}
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:MAX_PROPOSALS]
        enough = max([_LEAST_SCORE, *(_RUNNER_UP * scores[passage] for passage in best)])
        return [passage for passage in best if scores[passage] >= enough]


def _stems(texts: Iterable[str]) -> set[str]:
    return {word[:5] for text in texts for word in re.findall("[a-z]{4,}", text.lower())}
